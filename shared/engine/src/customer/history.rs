//! The bookings that one phone number reaches, and what they tell of the customers who use it.

use std::cmp::Reverse;

use futures::future::try_join_all;
use slotkeeper_rules::access::caller::Claimed;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::customer::history::ListedBooking;
use slotkeeper_rules::customer::matching;
use slotkeeper_rules::customer::record::Customer;
use slotkeeper_store::customers::READ_OF_A_NUMBER;
use slotkeeper_store::{Fault, bookings, customers, phone_records};

use super::search::CustomerMatch;
use crate::{CallContext, Failure};

const MAX_PAST: usize = 20;
/// How many of a number's bookings are read to find one customer's. It is twenty years of weekly visits.
const MAX_READ: usize = 1000;

/// The upcoming bookings that a verified caller reaches, earliest first: those under her number, and those of anyone whom it acts
/// for. `include_past` adds the latest [`MAX_PAST`] past or cancelled ones. It also gives the customers whom she acts for.
pub async fn bookings(
    context: &CallContext<'_>,
    claimed: &Claimed,
    include_past: bool,
) -> Result<(Vec<Booking>, Vec<Customer>), Failure> {
    let own = async {
        let max_past = if include_past { MAX_PAST } else { 0 };
        if claimed.other.is_some() { Ok(vec![]) } else { under(context, claimed.phone(), max_past).await }
    };
    let (mut found, mut acted_for) = futures::try_join!(own, on_number(context, claimed.phone(), READ_OF_A_NUMBER))?;
    acted_for.retain(|customer| claimed.acts_for(customer));
    if acted_for.is_empty() {
        claimed.check_uncontradicted()?;
    }
    let mut reads = vec![];
    for phone in acted_for.iter().filter_map(|customer| customer.phone.as_ref()) {
        reads.push(under(context, phone, if include_past { MAX_READ } else { 0 }));
    }
    for (customer, on_her_number) in acted_for.iter().zip(try_join_all(reads).await?) {
        found.extend(on_her_number.into_iter().filter(|booking| is_hers(booking, customer)));
    }
    Ok((latest(context, found, if include_past { MAX_PAST } else { 0 }), acted_for))
}

/// A number's bookings from now on, and its latest `max_past` before now.
async fn under(context: &CallContext<'_>, phone: &Phone, max_past: usize) -> Result<Vec<Booking>, Fault> {
    let past = async {
        if max_past == 0 {
            return Ok(vec![]);
        }
        Ok(bookings::history(context.store, phone, Some(context.now), max_past).await?.items)
    };
    let future = bookings::history_during(context.store, phone, context.time_ahead(), None, usize::MAX);
    let (future, past) = futures::try_join!(future, past)?;
    Ok([future.items, past].concat())
}

/// The upcoming ones of `bookings` and the latest `max_others` of the rest, earliest first.
fn latest(context: &CallContext, bookings: Vec<Booking>, max_others: usize) -> Vec<Booking> {
    let (mut kept, mut others): (Vec<_>, Vec<_>) = bookings.into_iter().partition(|it| it.is_upcoming(context.now));
    others.sort_by_key(|booking| Reverse(booking.plan.start()));
    kept.extend(others.into_iter().take(max_others));
    kept.sort_by_key(|booking| booking.plan.start());
    kept
}

async fn on_number(context: &CallContext<'_>, phone: &Phone, limit: usize) -> Result<Vec<Customer>, Fault> {
    Ok(customers::on_number(context.store, phone, limit).await?.into_iter().map(|stored| stored.value).collect())
}

fn is_hers(booking: &Booking, customer: &Customer) -> bool {
    booking.customer.id.as_ref() == Some(&customer.id)
}

/// What is known of a verified caller.
pub struct ReturningCaller {
    /// The name of whoever the number books for most, who is taken to be the caller.
    pub name: Option<String>,
    /// The others whom it acts for, or has booked for lately. No name here is one that only unverified callers gave.
    pub others: Vec<String>,
    /// The caller's visits on the last day that they came, in order.
    pub last_visits: Vec<Booking>,
    pub next_booking: Option<Booking>,
}

/// Gives `None` unless the caller is verified, and has booked before or acts for someone.
pub async fn returning_caller(context: &CallContext<'_>) -> Result<Option<ReturningCaller>, Fault> {
    let Some(lookup) = context.call.caller.verified_phone(context.business) else { return Ok(None) };
    let phone = &lookup.phone;
    let (bookings, on_number) =
        futures::try_join!(under(context, phone, MAX_PAST), on_number(context, phone, READ_OF_A_NUMBER))?;
    let mut bookings = latest(context, bookings, MAX_PAST);
    let (own, acted_for): (Vec<_>, Vec<_>) =
        matching::known_to(phone, &on_number).into_iter().partition(|customer| customer.has_phone(phone));
    if bookings.is_empty() && acted_for.is_empty() {
        return Ok(None);
    }

    // Each name with its bookings. A stranger's bookings must not decide who the caller is taken for.
    let mut named: Vec<(&str, Vec<&Booking>)> = vec![];
    for booking in bookings.iter().filter(|booking| booking.is_verified()) {
        let recorded = own.iter().find(|customer| is_hers(booking, customer)).map(|customer| &customer.name);
        let before_the_upgrade =
            (booking.customer.id.is_none() && booking.has_trusted_name()).then_some(&booking.customer.name);
        let Some(name) = recorded.or(before_the_upgrade) else { continue };
        match named.iter_mut().find(|(_, theirs)| theirs[0].customer.is_same_customer(&booking.customer)) {
            Some((_, theirs)) => theirs.push(booking),
            None => named.push((name, vec![booking])),
        }
    }
    // When a party is booked, the caller gives their own name first.
    let is_companion = |booking: &Booking| booking.party.as_ref().is_some_and(|first| *first != booking.id);
    named.sort_by_key(|(_, theirs)| (Reverse(theirs.len()), is_companion(theirs[0]), theirs[0].created_at));
    let caller = named.first().map(|(_, theirs)| theirs[0].customer.clone());
    let mut names = named.into_iter().map(|(name, _)| name.to_owned());
    let name = names.next();
    let others = acted_for.into_iter().map(|customer| customer.name.clone()).chain(names).collect();

    if let Some(caller) = caller {
        bookings.retain(|booking| booking.customer.is_same_customer(&caller));
    }
    let next_booking = bookings.iter().find(|booking| booking.is_upcoming(context.now)).cloned();
    bookings.retain(|booking| ListedBooking::of(booking).is_a_visit(context.now));
    let last_day = bookings.last().map(|visit| visit.plan.promised.date());
    bookings.retain(|visit| Some(visit.plan.promised.date()) == last_day);
    Ok(Some(ReturningCaller { name, others, last_visits: bookings, next_booking }))
}

pub struct PhoneUsers {
    /// Each with the bookings that the caller reaches, newest first. Whoever has the newest comes first.
    pub users: Vec<(CustomerMatch, Vec<Booking>)>,
    /// The number has over [`MAX_READ`] bookings, and the older ones were not read.
    pub is_truncated: bool,
}

/// The customers whose main number is `phone`. A professional is given only their own.
pub async fn users_of(context: &mut CallContext<'_>, phone: &Phone) -> Result<PhoneUsers, Failure> {
    context.config.check_upgraded()?;
    context.summary.phone = Some(phone.masked());
    let caller = &context.call.caller;
    let phones = [phone];
    let (history, customers, numbers) = futures::try_join!(
        bookings::history(context.store, phone, None, MAX_READ),
        on_number(context, phone, MAX_READ),
        phone_records::of_phones(context.store, &phones)
    )?;
    let number = numbers.into_values().next();
    let mut users = vec![];
    for customer in customers.into_iter().filter(|customer| customer.has_phone(phone)) {
        let hers = history.items.iter().filter(|booking| is_hers(booking, &customer) && caller.reaches(booking));
        let hers: Vec<Booking> = hers.cloned().collect();
        if caller.staff.is_none() || !hers.is_empty() {
            users.push((CustomerMatch::of(customer, None, number.clone(), context.now), hers));
        }
    }
    users.sort_by_key(|(_, bookings)| Reverse(bookings.first().map(|newest| newest.plan.start())));
    if users.is_empty() && caller.staff.is_none() && number.is_some() {
        users.push((CustomerMatch::of_number(Some(phone.clone()), number), vec![]));
    }
    Ok(PhoneUsers { users, is_truncated: history.next.is_some() })
}
