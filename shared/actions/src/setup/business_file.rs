//! Applying and reading the business file.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::access::caller::Entrance;
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::id::BusinessId;
use slotkeeper_rules::base::mistake::Mistake;
use slotkeeper_rules::base::money::Currency;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::base::time::Interval;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::block::Block;
use slotkeeper_rules::booking::conflict::Conflict;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::config::{self, Edits, List};
use slotkeeper_store::Writes;

use crate::parse::span;
use crate::view::{Conflicts, Warning};

#[derive(Deserialize, JsonSchema)]
pub struct Apply {
    pub config: Value,
    #[serde(default)]
    pub create: bool,
    /// From `config`. It makes this an edit of the file in force, as the desk's are.
    if_revision: Option<u64>,
    /// Gives up such edits, where the file does not have them.
    #[serde(default)]
    overwrite: bool,
    #[serde(default)]
    dry_run: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Applied {
    business: BusinessId,
    #[serde(flatten)]
    conflicts: Conflicts,
    /// What the file says to no effect. It is applied all the same.
    warnings: Vec<Warning>,
}

impl Apply {
    /// The edits that are on record once it is applied.
    fn edits(&self, context: &CallContext) -> Result<Edits, Refusal> {
        let (old, is_a_person) = (context.config, context.call.caller.entrance == Entrance::Desk);
        // These say who gets in, as keys do.
        if is_a_person && ["id", "oauth", "public"].iter().any(|key| old.file[key] != self.config[key]) {
            return Err(Refusal::NotAllowed);
        }
        match self.if_revision {
            Some(seen) if seen == old.applied => Ok(old.edits.and(&old.file, &self.config)),
            None if self.overwrite && !is_a_person => Ok(Edits::default()),
            None if !is_a_person => old.edits.check_kept(&old.file, &self.config).map(|()| Edits::default()),
            _ => Err(Refusal::StaleFile),
        }
    }
}

impl Operation for Apply {
    const NAME: &str = "apply";
    // So that no booking slips in unseen by the check of the currency or the list of conflicts.
    const WRITE_MODE: WriteMode = WriteMode::ChangesAlone;
    const ALLOWED: Allowed = Allowed::OWNER;
    const NEEDS_FILE: bool = false;
    type Output = Applied;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Applied, Failure> {
        let business = config::read_new(&self.config).map_err(Refusal::BadConfig)?;
        let edits = self.edits(context)?;
        if business.has_prerequisites() {
            context.config.check_upgraded()?;
        }
        let old_currency =
            Currency::deserialize(&context.config.file["currency"]).ok().filter(|old| *old != business.currency);
        if let Some(old) = old_currency
            && context.store.has_bookings().await?
        {
            let (old, new) = (old.code(), business.currency.code());
            let why = format!("it cannot become {new}, as there are bookings in {old}");
            return Err(Refusal::BadConfig(Mistake::at("currency", why)).into());
        }

        let (mut upcoming, ahead) = (vec![], Interval { start: context.now, ..span(context, None, None)? });
        let keep = |booking: Booking| upcoming.extend(Some(booking).filter(|booking| booking.is_upcoming(context.now)));
        let store = context.store;
        let ((), blocks, has_bookings) =
            futures::try_join!(store.walk_agenda(ahead, keep), store.blocks(ahead), store.has_bookings())?;
        check_ids_kept(context.business, &business, &upcoming, &blocks).map_err(Refusal::BadConfig)?;

        let old = context.config;
        let is_changed = old.is_new() || old.file != self.config || old.edits.is_empty() != edits.is_empty();
        let (mut found, lacking) = context.work.survey_for_file(&business, upcoming, is_changed).await?;
        let has_new_prerequisites = business.has_new_prerequisites(context.business);
        // One new booking would be enough to refuse another currency, or a new id for someone.
        if old_currency.is_none() && !config::seems_to_rename(context.business, &business) {
            context.work.file_may_be_overtaken(has_new_prerequisites);
        }
        if self.dry_run {
            context.work.writes = Writes::default();
        } else if is_changed {
            let new = old.replaced(self.config, &business, edits);
            // The hours of a diary that is still being set up were never really in force.
            if has_bookings {
                context.work.keep_past_hours(old, &new)?;
            }
            context.work.put_config(old, &new)?;
        }

        found.retain(|(_, open)| !open.iter().all(Conflict::is_from_outside_the_file));
        let mut warnings: Vec<Refusal> = config::contradictions(&business, context.now)
            .into_iter()
            .map(|explanation| Refusal::Contradiction { explanation })
            .collect();
        if has_new_prerequisites && lacking > 0 {
            warnings.push(Refusal::BookingsLack { bookings: lacking });
        }
        let warnings = warnings.iter().map(Warning::of).collect();
        Ok(Applied { business: business.id, conflicts: Conflicts::of(&found, context), warnings })
    }
}

fn check_ids_kept(old: &Business, new: &Business, upcoming: &[Booking], blocks: &[Block]) -> Result<(), Mistake> {
    // The id of each that has something upcoming, with its name on a booking.
    let mut held = BTreeMap::new();
    held.extend(blocks.iter().flat_map(|block| &block.staff).map(|id| ((List::Staff, id.as_str()), None)));
    for segment in upcoming.iter().flat_map(|booking| booking.plan.segments()) {
        held.insert((List::Staff, segment.staff_id.as_str()), Some(segment.staff.as_str()));
        held.extend(segment.needs.iter().map(|room| ((List::Resources, room.as_str()), None)));
        held.extend(
            segment.seat.then(|| ((List::Services, segment.service_id.as_str()), Some(segment.service.as_str()))),
        );
    }
    held.into_iter().try_for_each(|((list, id), name)| config::check_ids_kept(old, new, list, id, name))
}

#[derive(Deserialize, JsonSchema)]
pub struct Config {}

#[derive(Serialize, JsonSchema)]
pub struct File {
    config: Value,
    revision: u64,
}

impl Operation for Config {
    const NAME: &str = "config";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = Allowed::OWNER;
    const NEEDS_FILE: bool = false;
    type Output = File;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<File, Failure> {
        Ok(File { config: context.config.file.clone(), revision: context.config.applied })
    }
}
