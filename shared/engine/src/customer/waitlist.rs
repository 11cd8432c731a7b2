//! Joining, leaving and listing the waitlist.

use chrono::NaiveDate;
use slotkeeper_rules::access::caller::Claimed;
use slotkeeper_rules::base::id::WaitlistId;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::time::Dates;
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::customer::limits::CustomerLimits;
use slotkeeper_rules::scheduling::availability::RuleSet;
use slotkeeper_rules::scheduling::query::SlotQuery;
use slotkeeper_rules::scheduling::search::{self, Shortage, Window};
use slotkeeper_rules::scheduling::waitlist::{WaitlistCriteria, WaitlistEntry};
use slotkeeper_store::{Fault, quotas, waitlist};

use crate::{CallContext, Failure};

/// How many of a number's entries an agent is shown.
const MAX_LISTED: usize = 10;

pub struct Joined {
    /// The new entry, or an earlier one for the same thing.
    pub entry: WaitlistEntry,
    /// False if an unverified caller repeated an entry. Its id would let anyone who knows a customer's name and number
    /// take them off the list.
    pub may_tell_id: bool,
    /// The times that fit and can be booked already.
    pub free_now: Vec<String>,
    /// The service is not offered then at all, so no cancellation can open a time.
    pub is_hopeless: bool,
}

pub async fn join(
    context: &mut CallContext<'_>,
    claimed: &Claimed,
    name: String,
    query: &SlotQuery<'_>,
    date: NaiveDate,
    window: Window,
) -> Result<Joined, Failure> {
    claimed.check_uncontradicted()?;
    RuleSet::Customer.check_date(context.business, context.now, date)?;
    let store = context.store;
    let call = context.call;
    let today = context.today();
    let phone = claimed.phone();
    let (own, queue, count, ()) = futures::try_join!(
        waitlist::of_phone(store, phone),
        waitlist::on(store, Dates::single(date)),
        quotas::count(store, call.caller.allowance(context.business, &call.actor), today),
        context.load(Dates::single(date), Some(phone)),
    )?;
    let customer = context.work.phone_state(phone)?;
    customer.check_not_barred(context.actor())?;

    let criteria = WaitlistCriteria::of(query, date, window.clone());
    let availability = context.availability(RuleSet::Customer);
    let free_now =
        criteria.times(&availability, CustomerLimits::new(None, &name, claimed.verification, customer.active, None));
    let is_hopeless = free_now.is_empty()
        && search::slots(availability, query, date, &window).is_err_and(|why| why != Shortage::Full);

    let is_verified = claimed.verification == Verification::Verified;
    let entry = WaitlistEntry {
        id: WaitlistId::random(&mut context.rng),
        criteria,
        name,
        phone: phone.clone(),
        verification: claimed.verification,
        through: (!is_verified).then(|| call.actor.clone()),
        joined_at: context.now,
        position: queue.iter().map(|entry| entry.position + 1).max().unwrap_or(0),
        free_then: free_now.clone(),
    };
    if let Some(earlier) = entry.repeats(own.entries()) {
        return Ok(Joined { entry: earlier.clone(), may_tell_id: is_verified, free_now, is_hopeless });
    }
    entry.check_room(own.entries().filter(|entry| entry.criteria.date >= today))?;
    context.check_quota(count.as_ref()).await?;
    context.use_quota(count)?;
    waitlist::join(&mut context.work, own, entry.clone(), today)?;
    Ok(Joined { entry, may_tell_id: true, free_now, is_hopeless })
}

pub struct Left {
    pub removed: Vec<WaitlistEntry>,
    /// There were more entries than one transaction can remove.
    pub has_more: bool,
}

/// Removes the entry whose id was `typed` or, with no id, all of a verified number's entries.
pub async fn leave(context: &mut CallContext<'_>, claimed: &Claimed, typed: Option<&str>) -> Result<Left, Failure> {
    claimed.check_uncontradicted()?;
    if typed.is_none() {
        claimed.check_may_list()?;
    }
    let own = waitlist::of_phone(context.store, claimed.phone()).await?;
    let today = context.today();
    let is_meant = |entry: &WaitlistEntry| {
        entry.criteria.date >= today && typed.is_none_or(|typed| WaitlistId::parse(typed).as_ref() == Some(&entry.id))
    };
    let removed = waitlist::leave(&mut context.work, &own, is_meant)?;
    let has_more = own.entries().filter(|entry| is_meant(entry)).count() > removed.len();
    Ok(Left { removed, has_more })
}

/// A number's entries from today on, by date. If there are too many, those that unverified callers made are left out first.
pub async fn entries_of(context: &CallContext<'_>, phone: &Phone) -> Result<Vec<WaitlistEntry>, Fault> {
    if !context.business.waitlist {
        return Ok(vec![]);
    }
    let own = waitlist::of_phone(context.store, phone).await?;
    let current = own.entries().filter(|entry| entry.criteria.date >= context.today());
    let mut entries: Vec<_> = current.take(MAX_LISTED).cloned().collect();
    entries.sort_by_key(|entry| entry.criteria.date);
    Ok(entries)
}

/// Everyone's entries from today on, or for one `date`. They are in order of date, and then of joining.
pub async fn all_entries(context: &CallContext<'_>, date: Option<NaiveDate>) -> Result<Vec<WaitlistEntry>, Fault> {
    let ahead = context.dates_ahead();
    let mut entries = waitlist::on(context.store, date.map_or(ahead, Dates::single).within(ahead)).await?;
    entries.sort_by_key(|entry| entry.criteria.date);
    Ok(entries)
}
