//! Looking for a time, as staff.

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::booking::by_staff::staff_in_reach;
use slotkeeper_engine::booking::free_times::FreeTimes;
use slotkeeper_engine::booking::search::{self, SlotSearch};
use slotkeeper_engine::view::{At, clock, joined};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, shelves};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::id::StaffId;
use slotkeeper_rules::booking::plan::Plan;
use slotkeeper_rules::business::Business;
use slotkeeper_store::{Access, Shelf};

use crate::description::{CommandLine, HelpGroup, StaffAction, Usage};

/// List free times, and suggest those that leave no awkward gap.
#[derive(Deserialize, JsonSchema)]
pub struct FindSlots {
    #[serde(flatten)]
    search: SlotSearch,
    /// Adds each time's people, length and price.
    #[serde(default)]
    detailed: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct FreeTimesForStaff {
    #[serde(flatten)]
    found: FreeTimes,
    /// The suggestions.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    best: Vec<Offer>,
    /// Every free time of the day, or of the next that has any.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    offers: Vec<Offer>,
}

#[derive(Serialize, JsonSchema)]
struct Offer {
    date: NaiveDate,
    time: String,
    staff: String,
    /// One for each service.
    staff_ids: Vec<StaffId>,
    #[serde(flatten)]
    at: At,
    minutes: i64,
    price: String,
}

impl Offer {
    fn of(plan: &Plan, business: &Business) -> Self {
        Self {
            date: plan.promised.date(),
            time: clock(plan.promised),
            staff: joined(plan.segments(), |it| &it.staff),
            staff_ids: plan.segments().map(|it| it.staff_id.clone()).collect(),
            at: At::of(plan, business),
            minutes: plan.during().length().num_minutes(),
            price: plan.quote(),
        }
    }
}

impl StaffAction for FindSlots {
    const COMMAND: CommandLine = CommandLine::Derived(
        HelpGroup::Diary,
        &[
            Usage::Positional(&["service"]),
            Usage::RequiredUnless("service", &["booking_id"]),
            Usage::CommaSeparated("weekdays"),
            Usage::CommaSeparated("not_staff"),
            Usage::Help("service", "Needed without --booking"),
            Usage::Help("weekdays", "Search only these days, such as thu,fri"),
            Usage::Omitted(&["detailed"]),
        ],
    );
    const EXAMPLE: &str = r#"{"service": "haircut", "weekdays": ["thu"], "after": "14:00"}"#;
}

impl Operation for FindSlots {
    const NAME: &str = "find_slots";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = Allowed::DIARY;
    const ACCESS: Access = shelves::READ_DAYS.gets(&[Shelf::Bookings]);
    type Output = FreeTimesForStaff;

    async fn decide(mut self, context: &mut CallContext<'_>) -> Result<FreeTimesForStaff, Failure> {
        let services = self.search.extra_services.iter().chain(&self.search.service);
        self.search.staff = staff_in_reach(context, self.search.staff, services)?;
        let found = search::find_slots(context, &self.search, self.detailed).await?;
        let best = found
            .suggested_plans
            .iter()
            .filter(|_| self.detailed)
            .map(|plan| Offer::of(plan, context.business))
            .collect();
        let offers = found.day_plans.iter().map(|plan| Offer::of(plan, context.business)).collect();
        Ok(FreeTimesForStaff { found, best, offers })
    }
}
