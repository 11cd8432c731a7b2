//! Taking time out of someone's day or everyone's, and giving it back.

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::booking::by_staff::staff_in_reach;
use slotkeeper_engine::diary::blocks::{self, BlockOutcome};
use slotkeeper_engine::view::clock;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, shelves};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::id::{BlockId, StaffId};
use slotkeeper_rules::base::limits::MAX_BLOCK_REASON;
use slotkeeper_rules::base::refusal::BadInput;
use slotkeeper_rules::booking::block::{Block, BlockTimes};
use slotkeeper_rules::business::Business;
use slotkeeper_store::{Access, Shelf};

use crate::description::{CommandLine, HelpGroup, StaffAction, Usage};
use crate::parse::span_from_today;
use crate::view::Conflicts;

#[derive(Serialize, JsonSchema)]
pub struct BlockView {
    block_id: BlockId,
    /// `None` for everyone.
    staff_id: Option<StaffId>,
    date: NaiveDate,
    #[serde(skip_serializing_if = "Option::is_none")]
    until: Option<NaiveDate>,
    /// The times are those of each day.
    start: String,
    end: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

impl BlockView {
    fn of(Block { id, staff, during, daily, reason, .. }: Block, business: &Business) -> Self {
        let zone = &business.zone;
        let day = daily.map_or(during, |daily| daily.on(daily.until, business));
        Self {
            block_id: id,
            staff_id: staff,
            date: zone.date(during.start),
            until: daily.map(|daily| daily.until),
            start: clock(zone.wall(day.start)),
            end: clock(zone.wall(day.end)),
            reason,
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct BlockChanged {
    #[serde(flatten)]
    block: BlockView,
    #[serde(flatten)]
    conflicts: Conflicts,
}

impl BlockChanged {
    fn of(BlockOutcome { block, conflicts }: BlockOutcome, context: &CallContext) -> Self {
        Self { block: BlockView::of(block, context.business), conflicts: Conflicts::of(&conflicts, context) }
    }
}

/// Stop offering someone's time, or everyone's.
#[derive(Deserialize, JsonSchema)]
pub struct BlockTime {
    /// A person, or "everyone".
    ///
    /// Left out, it means everyone too. A blank names no one.
    #[schemars(length(min = 0))]
    staff: Option<String>,
    date: String,
    /// Block the same time on each day up to this one.
    until: Option<String>,
    /// The default is the start of the day, or for today the present time.
    start: Option<String>,
    /// The default is the end of the day.
    end: Option<String>,
    /// For staff to read.
    #[schemars(length(max = MAX_BLOCK_REASON))]
    reason: Option<String>,
    /// Refuses a block that is there already, instead of giving that one. The desk's Undo would otherwise lift it.
    #[serde(default)]
    if_new: bool,
}

impl StaffAction for BlockTime {
    const COMMAND: CommandLine = CommandLine::Derived(
        HelpGroup::Diary,
        &[Usage::Positional(&["staff", "date", "start", "end"]), Usage::Required("staff"), Usage::Omitted(&["if_new"])],
    );
    const EXAMPLE: &str = r#"{"staff": "ana", "date": "2027-01-13", "start": "13:00", "end": "18:00", "by": "Ana"}"#;
}

impl Operation for BlockTime {
    const NAME: &str = "block";
    // A booking that was made meanwhile would be missing from the list of conflicts.
    const WRITE_MODE: WriteMode = WriteMode::ChangesAlone;
    const ALLOWED: Allowed = Allowed::DIARY;
    const ACCESS: Access = shelves::CHANGE_BLOCK;
    type Output = BlockChanged;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<BlockChanged, Failure> {
        let staff = match staff_in_reach(context, self.staff, [])? {
            None => None,
            Some(typed) => match context.business.member(&typed) {
                Err(_) if typed.eq_ignore_ascii_case("everyone") => None,
                member => Some(member?.id.clone()),
            },
        };
        let times = BlockTimes {
            date: &self.date,
            until: self.until.as_deref(),
            start: self.start.as_deref(),
            end: self.end.as_deref(),
        };
        let blocked = blocks::block(context, staff, times, self.reason).await?;
        if self.if_new && !context.work.writes.changes_anything() {
            return Err(BadInput::BlockedAlready.into());
        }
        Ok(BlockChanged::of(blocked, context))
    }
}

/// Undo a block.
#[derive(Deserialize, JsonSchema)]
pub struct Unblock {
    block_id: String,
}

impl StaffAction for Unblock {
    const COMMAND: CommandLine = CommandLine::Derived(HelpGroup::Diary, &[Usage::Positional(&["block_id"])]);
    const EXAMPLE: &str = r#"{"block_id": "BL-3NZ5RJ7E", "by": "Ana"}"#;
}

impl Operation for Unblock {
    const NAME: &str = "unblock";
    // A booking that was made meanwhile, in the time of a class that is on again, would be missing from the conflicts.
    const WRITE_MODE: WriteMode = WriteMode::ChangesAlone;
    const ALLOWED: Allowed = Allowed::DIARY;
    const ACCESS: Access = shelves::CHANGE_BLOCK;
    type Output = BlockChanged;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<BlockChanged, Failure> {
        Ok(BlockChanged::of(blocks::unblock(context, &self.block_id).await?, context))
    }
}

/// List blocked time.
#[derive(Deserialize, JsonSchema)]
pub struct Blocks {
    /// The first date. The default is today.
    from: Option<String>,
    /// The last date.
    to: Option<String>,
}

#[derive(Serialize)]
pub struct BlockList {
    blocks: Vec<BlockView>,
}

impl StaffAction for Blocks {
    const COMMAND: CommandLine = CommandLine::Derived(HelpGroup::Diary, &[]);
}

impl Operation for Blocks {
    const NAME: &str = "blocks";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = Allowed::Staff;
    const ACCESS: Access = Access::NONE.lists(&[Shelf::Blocks]);
    type Output = BlockList;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<BlockList, Failure> {
        let blocks = slotkeeper_store::blocks::during(
            context.store,
            span_from_today(context, self.from.as_deref(), self.to.as_deref())?,
        )
        .await?;
        Ok(BlockList { blocks: blocks.into_iter().map(|block| BlockView::of(block, context.business)).collect() })
    }
}
