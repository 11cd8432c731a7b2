use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, view};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::id::WaitlistId;
use slotkeeper_rules::base::name::check_customer_name;
use slotkeeper_rules::base::parse;
use slotkeeper_rules::base::time::Dates;
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::customer::limits::CustomerLimits;
use slotkeeper_rules::scheduling::availability::RuleSet;
use slotkeeper_rules::scheduling::query::SlotQuery;
use slotkeeper_rules::scheduling::search::{self, Shortage};
use slotkeeper_rules::scheduling::waitlist::{WaitlistCriteria, WaitlistEntry};

use super::changing::claim;
use crate::{Effect, Tool};

pub static TOOL: Tool =
    Tool { switch: Some("waitlist"), ..Tool::of::<JoinWaitlist>("Join the waitlist", Effect::Adds) };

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
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<&'static str>,
}

const HOPELESS: &str = "That is not offered then at all, so no cancellation can open a time. Tell the customer, offer another day, and use leave_waitlist.";

impl Operation for JoinWaitlist {
    const NAME: &str = "join_waitlist";
    // A refusal may put on record that an allowance is used up.
    const WRITE_MODE: WriteMode = WriteMode::SeldomChanges;
    const ALLOWED: Allowed = super::ALLOWED;
    type Output = Joined;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Joined, Failure> {
        let (business, store, caller, now) = (context.business, context.store, &context.call.caller, context.now);
        caller.check_has_phone(business, self.customer_phone.as_deref())?;
        let date = parse::date(&self.date)?;
        let window = search::window(self.after.as_deref(), self.before.as_deref(), date, business)?;
        let claimed = claim(context, self.customer_phone.as_deref())?;
        check_customer_name(&self.customer_name)?;
        caller.check_may_book(&claimed)?;
        let query = SlotQuery::new(business, &self.service, &self.extra_services, self.staff.as_deref())?;
        RuleSet::Customer.check_date(business, now, date)?;

        let (day, phone) = (Dates::single(date), claimed.phone().clone());
        let (today, through) = (context.today(), &context.call.actor);
        let count = store.count(caller.allowance(business, through), today);
        let (old, queue, count, ()) =
            futures::try_join!(store.waitlist_of(&phone), store.waitlist(day), count, context.load(day, Some(&phone)))?;
        let criteria = WaitlistCriteria::of(&query, date, window.clone());
        let standing = context.work.standing_of_phone(&phone)?;
        standing.check_not_barred(context.actor())?;
        let customer = CustomerLimits::new(&self.customer_name, claimed.verification, standing.active, None);
        let free_now = criteria.times(&context.availability(RuleSet::Customer), customer);

        let shortage = || context.availability(RuleSet::Customer).slots(&query, date, &window).err();
        let warning = (free_now.is_empty() && shortage().is_some_and(|it| it != Shortage::Full)).then_some(HOPELESS);

        let is_verified = claimed.verification == Verification::Verified;
        let entry = WaitlistEntry {
            id: WaitlistId::random(&mut context.rng),
            criteria,
            name: self.customer_name,
            phone,
            verification: claimed.verification,
            through: (!is_verified).then(|| through.clone()),
            joined_at: now,
            place: queue.iter().map(|entry| entry.place + 1).max().unwrap_or(0),
            free_then: free_now.clone(),
        };
        if let Some(same) = entry.repeats(old.entries()) {
            let mut wish = view::WaitlistEntry::of(same);
            // With the id, anyone who knows her details could take her off the list.
            wish.id = wish.id.filter(|_| is_verified);
            return Ok(Joined { status: "waiting", wish, free_now, warning });
        }
        entry.check_room(old.entries().filter(|it| it.criteria.date >= today))?;
        context.check_quota(count.as_ref()).await?;
        count.into_iter().try_for_each(|count| context.work.add_to_count(count))?;
        let wish = view::WaitlistEntry::of(&entry);
        context.work.join_waitlist(old, entry, today)?;
        Ok(Joined { status: "waiting", wish, free_now, warning })
    }
}
