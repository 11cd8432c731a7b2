//! Joining, leaving and listing the waitlist.

use chrono::NaiveDate;
use futures::future::try_join_all;
use slotkeeper_rules::access::caller::Claimed;
use slotkeeper_rules::base::id::WaitlistId;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::time::Dates;
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::customer::limits::CustomerLimits;
use slotkeeper_rules::customer::matching;
use slotkeeper_rules::customer::prerequisites::in_words;
use slotkeeper_rules::customer::record::Customer;
use slotkeeper_rules::scheduling::availability::RuleSet;
use slotkeeper_rules::scheduling::query::SlotQuery;
use slotkeeper_rules::scheduling::search::{self, Shortage, Window};
use slotkeeper_rules::scheduling::waitlist::{WaitlistCriteria, WaitlistEntry};
use slotkeeper_store::{Fault, messengers, prerequisites, quotas, waitlist};

use super::carers;
use crate::{CallContext, Failure};

/// How many of a number's entries an agent is shown.
const MAX_LISTED: usize = 10;
/// Up to this many entries, one transaction can remove those of several numbers. Each takes up to three actions.
const MAX_REMOVED_TOGETHER: usize = 25;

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
    /// Something is connected that would send her a message about an opening.
    pub will_be_told: bool,
    /// What the services require first, unless she is known to have it.
    pub needs_first: Option<String>,
    /// Her record, if the caller may know of it.
    pub customer: Option<Customer>,
}

/// An entry for someone whom the caller acts for goes under her main number, as her bookings do.
pub async fn join(
    context: &mut CallContext<'_>,
    claimed: &Claimed,
    name: String,
    query: &SlotQuery<'_>,
    date: NaiveDate,
    window: Window,
) -> Result<Joined, Failure> {
    let business = context.business;
    query.check_for_sale(None)?;
    RuleSet::Customer.check_date(business, context.now, date)?;
    let store = context.store;
    let call = context.call;
    let today = context.today();
    let mut phone = claimed.phone();
    let (is_connected, on_number, mut own, queue, count, ()) = futures::try_join!(
        messengers::any(store),
        carers::on_number(store, claimed),
        waitlist::of_phone(store, phone),
        waitlist::on(store, Dates::single(date)),
        quotas::count(store, call.caller.allowance(business, &call.actor), today),
        context.load(Dates::single(date), Some(phone)),
    )?;
    let acted_for = carers::acted_for(claimed, &name, &on_number);
    if let Some(hers) = acted_for.and_then(|customer| customer.phone.as_ref()) {
        context.work.phone_state(phone)?.check_not_barred(context.actor())?;
        phone = hers;
        (own, ()) =
            futures::try_join!(waitlist::of_phone(store, phone), context.load(Dates::single(date), Some(phone)))?;
    } else {
        claimed.check_uncontradicted()?;
    }
    context.work.phone_state(phone)?.check_not_barred(context.actor())?;

    let is_verified = claimed.verification == Verification::Verified;
    let mut entry = WaitlistEntry {
        id: WaitlistId::random(&mut context.rng),
        criteria: WaitlistCriteria::of(query, date, window.clone()),
        name,
        phone: phone.clone(),
        verification: claimed.verification,
        through: (!is_verified).then(|| call.actor.clone()),
        joined_at: context.now,
        position: queue.iter().map(|entry| entry.position + 1).max().unwrap_or(0),
        free_then: vec![],
    };
    let history = prerequisites::history_of(&mut context.work, business, &entry).await?;
    let bookable = entry.criteria.query_for(business, history.as_deref(), context.now)?;
    let availability = context.availability(RuleSet::Customer);
    let active = context.work.active_bookings(phone)?;
    let limits = CustomerLimits::new(acted_for.map(|it| &it.id), &entry.name, claimed.verification, active, None);
    entry.free_then = entry.criteria.times(&availability, limits, history.as_deref());
    let shortage = |query: &SlotQuery| search::slots(availability, query, date, &window).err();
    let is_lacking = !is_verified || shortage(&bookable) == Some(Shortage::NeedsFirst);

    let customer =
        acted_for.or_else(|| matching::named(&entry.name, on_number.iter().filter(|it| it.has_phone(phone))));
    let number = context.work.phone_record(phone)?.map(|record| &record.value);
    let gets_texts = match customer {
        // A stranger must not learn that the number has opted out.
        _ if !is_verified => phone.is_in(business.country),
        Some(customer) => customer.gets_texts(number),
        None => !number.is_some_and(|number| number.wants_no_texts),
    };
    let joined = Joined {
        may_tell_id: true,
        free_now: entry.free_then.clone(),
        is_hopeless: entry.free_then.is_empty() && shortage(query).is_some_and(|why| why != Shortage::Full),
        will_be_told: is_connected && gets_texts,
        needs_first: in_words(business, query.service_ids()).filter(|_| is_lacking),
        customer: customer.cloned(),
        entry: entry.clone(),
    };
    if let Some(earlier) = entry.repeats(own.entries()) {
        return Ok(Joined { entry: earlier.clone(), may_tell_id: is_verified, ..joined });
    }
    // A carer must learn nothing of the others on the number, so their entries do not count.
    let counts = |entry: &&WaitlistEntry| acted_for.is_none_or(|customer| is_hers(entry, customer));
    entry.check_room(own.entries().filter(|entry| entry.criteria.date >= today).filter(counts))?;
    context.check_quota(count.as_ref()).await?;
    context.use_quota(count)?;
    waitlist::join(&mut context.work, own, entry, today)?;
    Ok(joined)
}

pub struct Left {
    pub removed: Vec<WaitlistEntry>,
    /// There were more entries than one transaction can remove.
    pub has_more: bool,
}

/// Removes the entry whose id was `typed` or, with no id, all that a verified number reaches: its own entries, and those of anyone
/// whom it acts for.
pub async fn leave(context: &mut CallContext<'_>, claimed: &Claimed, typed: Option<&str>) -> Result<Left, Failure> {
    if typed.is_none() {
        claimed.check_may_list()?;
    }
    let store = context.store;
    let (own, mut acted_for) =
        futures::try_join!(waitlist::of_phone(store, claimed.phone()), carers::on_number(store, claimed))?;
    acted_for.retain(|customer| claimed.acts_for(customer));
    if acted_for.is_empty() {
        claimed.check_uncontradicted()?;
    }
    let today = context.today();
    let is_meant = |entry: &WaitlistEntry| {
        let is_own = claimed.other.is_none() && entry.phone == *claimed.phone();
        (is_own || acted_for.iter().any(|customer| is_hers(entry, customer)))
            && entry.criteria.date >= today
            && typed.is_none_or(|typed| WaitlistId::parse(typed).as_ref() == Some(&entry.id))
    };
    let reads: Vec<_> = numbers_of(&acted_for).into_iter().map(|phone| waitlist::of_phone(store, phone)).collect();
    let theirs = try_join_all(reads).await?;
    let mut removed = vec![];
    let mut meant = 0;
    for on_number in [own].iter().chain(&theirs) {
        meant += on_number.entries().filter(|entry| is_meant(entry)).count();
        if removed.is_empty() || meant <= MAX_REMOVED_TOGETHER {
            removed.extend(waitlist::leave(&mut context.work, on_number, is_meant)?);
        }
    }
    Ok(Left { has_more: meant > removed.len(), removed })
}

fn is_hers(entry: &WaitlistEntry, customer: &Customer) -> bool {
    customer.has_phone(&entry.phone) && customer.answers_to(&entry.name)
}

/// The customers' main numbers, each once.
fn numbers_of(customers: &[Customer]) -> Vec<&Phone> {
    let mut numbers = vec![];
    for phone in customers.iter().filter_map(|customer| customer.phone.as_ref()) {
        if !numbers.contains(&phone) {
            numbers.push(phone);
        }
    }
    numbers
}

/// A number's entries from today on, the verified ones first.
pub async fn entries_of(context: &CallContext<'_>, phone: &Phone) -> Result<Vec<WaitlistEntry>, Fault> {
    if !context.business.waitlist {
        return Ok(vec![]);
    }
    let own = waitlist::of_phone(context.store, phone).await?;
    Ok(own.entries().filter(|entry| entry.criteria.date >= context.today()).cloned().collect())
}

/// What a caller is shown of her `own` entries and those of the customers whom she has `acted_for`, by date. If there are too
/// many, those that unverified callers made are left out first.
pub async fn listed(
    context: &CallContext<'_>,
    own: Vec<WaitlistEntry>,
    acted_for: &[Customer],
) -> Result<Vec<WaitlistEntry>, Fault> {
    let mut entries = own;
    let reads: Vec<_> = numbers_of(acted_for).into_iter().map(|phone| entries_of(context, phone)).collect();
    let on_their_numbers = try_join_all(reads).await?.into_iter().flatten();
    entries.extend(on_their_numbers.filter(|entry| acted_for.iter().any(|customer| is_hers(entry, customer))));
    entries.sort_by_key(|entry| entry.verification == Verification::Unverified);
    entries.truncate(MAX_LISTED);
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
