//! The bookings that one phone number reaches, and what they tell of the customers who use it.

use std::cmp::Reverse;

use futures::future::try_join_all;
use slotkeeper_rules::access::caller::Claimed;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::customer::record::Customer;
use slotkeeper_store::{Fault, bookings, customers, phone_records};

use super::carers;
use super::search::CustomerMatch;
use crate::{CallContext, Failure};

pub(super) const MAX_PAST: usize = 20;
/// How many of a number's bookings are read to find one customer's. It is twenty years of weekly visits.
const MAX_READ: usize = 1000;

/// The upcoming bookings that a verified caller reaches, earliest first: those under her number, and those of anyone whom it acts
/// for. `include_past` adds the latest [`MAX_PAST`] past or cancelled ones. It also gives the customers who have her number.
pub async fn bookings(
    context: &CallContext<'_>,
    claimed: &Claimed,
    include_past: bool,
) -> Result<(Vec<Booking>, Vec<Customer>), Failure> {
    let own = async {
        let max_past = if include_past { MAX_PAST } else { 0 };
        if claimed.other.is_some() { Ok(vec![]) } else { under(context, claimed.phone(), max_past).await }
    };
    let (mut found, on_number) = futures::try_join!(own, carers::on_number(context.store, claimed))?;
    let acted_for: Vec<&Customer> = on_number.iter().filter(|customer| claimed.acts_for(customer)).collect();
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
    Ok((latest(context, found, if include_past { MAX_PAST } else { 0 }), on_number))
}

/// A number's bookings from now on, and its latest `max_past` before now.
pub(super) async fn under(context: &CallContext<'_>, phone: &Phone, max_past: usize) -> Result<Vec<Booking>, Fault> {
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
