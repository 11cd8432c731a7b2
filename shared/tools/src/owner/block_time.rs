use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::diary::blocks::{self, BlockOutcome};
use slotkeeper_engine::view::stamp;
use slotkeeper_engine::{Access, CallContext, Failure, Operation, WriteMode, shelves};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::limits::MAX_BLOCK_REASON;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::booking::block::BlockTimes;

use super::Appointment;
use crate::{Effect, Tool};

pub static TOOL: Tool = Tool::of::<BlockTime>("Block time", Effect::Alters);

const MAX_SHOWN: usize = 50;

/// Stops time being offered to customers. Appointments that are already in it stay, and are returned as conflicts: tell
/// the user of them. To lift a block, pass only undo.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct BlockTime {
    /// YYYY-MM-DD.
    date: Option<String>,
    /// YYYY-MM-DD. The same hours on each day up to this one, included.
    until: Option<String>,
    /// HH:MM. Leave out for the start of the day.
    start: Option<String>,
    /// HH:MM. Leave out for the rest of the day.
    end: Option<String>,
    /// A staff id or name. Leave out to block everyone or, with a professional's own key, that person.
    professional_id: Option<String>,
    /// For staff. Customers never hear it.
    #[schemars(length(max = MAX_BLOCK_REASON))]
    reason: Option<String>,
    /// The blockId to lift.
    undo: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct BlockChanged {
    block_id: String,
    /// blocked or lifted.
    status: &'static str,
    /// Left out if it is for everyone.
    #[serde(skip_serializing_if = "Option::is_none")]
    professional_id: Option<String>,
    starts_at: String,
    ends_at: String,
    /// The first 50.
    conflicts: Vec<Appointment>,
    conflict_count: usize,
}

impl Operation for BlockTime {
    const NAME: &str = "block_time";
    // A booking that was made meanwhile would be missing from the list of conflicts.
    const WRITE_MODE: WriteMode = WriteMode::ChangesAlone;
    const ALLOWED: Allowed = super::ALLOWED;
    const ACCESS: Access = shelves::CHANGE_BLOCK;
    type Output = BlockChanged;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<BlockChanged, Failure> {
        let caller = &context.call.caller;
        let zone = &context.business.zone;
        let until = self.until.as_deref();
        let start = self.start.as_deref();
        let end = self.end.as_deref();
        let BlockOutcome { block, conflicts } = match (&self.date, &self.undo) {
            (Some(date), None) => {
                let staff = caller.scope(context.business, self.professional_id.as_deref())?;
                let blocked =
                    blocks::block(context, staff, BlockTimes { date, until, start, end }, self.reason).await?;
                // A block in the past is probably a model's wrong year, which would leave the time that was meant on offer.
                if blocked.block.during.end <= context.now {
                    return Err(Refusal::InPast.into());
                }
                blocked
            }
            (None, Some(id)) if until.or(start).or(end).is_none() => blocks::unblock(context, id).await?,
            _ => {
                return Err(BadInput::BlockOrUndo.into());
            }
        };
        context.note_conflicts(&conflicts);
        let seen: Vec<_> =
            conflicts.iter().filter_map(|(it, _)| Appointment::of(it, caller.staff.as_ref(), context)).collect();
        Ok(BlockChanged {
            block_id: block.id.to_string(),
            status: if block.lifted { "lifted" } else { "blocked" },
            professional_id: block.staff.map(|staff| staff.to_string()),
            starts_at: stamp(block.during.start, zone),
            ends_at: stamp(block.during.end, zone),
            conflict_count: seen.len(),
            conflicts: seen.into_iter().take(MAX_SHOWN).collect(),
        })
    }
}
