use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, view};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::id::WaitlistId;
use slotkeeper_rules::base::name::check_customer_name;
use slotkeeper_rules::base::parse;
use slotkeeper_rules::base::time::Dates;
use slotkeeper_rules::customer::limits::CustomerLimits;
use slotkeeper_rules::scheduling::availability::{Terms, check_horizon};
use slotkeeper_rules::scheduling::query::SlotQuery;
use slotkeeper_rules::scheduling::search;
use slotkeeper_rules::scheduling::waitlist::{WaitlistCriteria, WaitlistEntry};

use super::changing::claim;
use crate::{Effect, Tool};

pub static TOOL: Tool = Tool { for_waitlist: true, ..Tool::of::<JoinWaitlist>("Join the waitlist", Effect::Adds) };

/// When a day is full: the customer gets a message if a time opens. It books and holds nothing. Give them the id.
#[derive(Deserialize, JsonSchema)]
struct JoinWaitlist {
    /// Id or name.
    service: String,
    #[serde(default)]
    extra_services: Vec<String>,
    /// YYYY-MM-DD.
    date: String,
    /// Id or name. Leave out for anyone.
    staff: Option<String>,
    /// Earliest start, HH:MM.
    after: Option<String>,
    /// Latest start, HH:MM.
    before: Option<String>,
    #[schemars(length(max = 100))]
    customer_name: String,
    /// Needed unless the platform supplies the caller's number.
    customer_phone: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Joined {
    status: &'static str,
    wish: view::WaitlistEntry,
    /// Times that fit and can be booked already.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    free_now: Vec<String>,
}

impl Operation for JoinWaitlist {
    const NAME: &str = "join_waitlist";
    const WRITE_MODE: WriteMode = WriteMode::Reads;
    const ALLOWED: Allowed = super::ALLOWED;
    type Output = Joined;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Joined, Failure> {
        let (business, store, caller, now) = (context.business, context.store, &context.call.caller, context.now);
        caller.check_has_phone(business, self.customer_phone.as_deref())?;
        let date = parse::date(&self.date)?;
        let window = search::window(self.after.as_deref(), self.before.as_deref(), date, &business.zone)?;
        let claimed = claim(context, self.customer_phone.as_deref())?;
        check_customer_name(&self.customer_name)?;
        caller.check_may_book(&claimed)?;
        let query = SlotQuery::new(business, &self.service, &self.extra_services, self.staff.as_deref())?;
        check_horizon(business, now, date)?;

        let (day, phone) = (Dates::single(date), claimed.phone);
        let (old, queue, ()) =
            futures::try_join!(store.waitlist_entries(&phone), store.waitlist(day), context.load(day, Some(&phone)))?;
        let criteria = WaitlistCriteria::of(&query, date, window);
        let booked = context.work.active_bookings(&phone)?;
        let customer = CustomerLimits::new(&self.customer_name, claimed.verification, booked, None);
        let free_now = criteria.times(&context.availability(Terms::Customer), customer);

        let mut waiting = old.value.clone();
        waiting.forget_before(business.zone.date(now));
        let entry = waiting.join(WaitlistEntry {
            id: WaitlistId::random(&mut context.rng),
            criteria,
            name: self.customer_name,
            phone: phone.clone(),
            verification: claimed.verification,
            joined_at: now,
            place: queue.iter().map(|entry| entry.place + 1).max().unwrap_or(0),
            free_then: free_now.clone(),
        })?;
        context.work.put_waitlist_entries(&phone, &old, waiting)?;
        Ok(Joined { status: "waiting", wish: view::WaitlistEntry::of(&entry), free_now })
    }
}
