//! The bookings under one phone number, and what they tell of the customers who use it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use slotkeeper_rules::base::name::fold;
use slotkeeper_rules::base::phone::{Phone, PhoneLookup};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::customer::record::ListedBooking;
use slotkeeper_store::{Fault, bookings, phone_records};

use crate::{CallContext, Failure};

const MAX_PAST: usize = 20;
/// How many of a number's bookings are read to find its users. It is twenty years of weekly visits.
const MAX_READ: usize = 1000;

/// The number's upcoming bookings, earliest first. `include_past` adds the latest [`MAX_PAST`] past or cancelled ones.
pub async fn bookings(
    context: &CallContext<'_>,
    phone: &PhoneLookup,
    include_past: bool,
) -> Result<Vec<Booking>, Fault> {
    let past = async {
        if include_past {
            Ok(bookings::history(context.store, phone, Some(context.now), MAX_PAST).await?.items)
        } else {
            Ok(vec![])
        }
    };
    let future = bookings::history_during(context.store, phone, context.time_ahead(), None, usize::MAX);
    let (future, past) = futures::try_join!(future, past)?;
    let (mut bookings, inactive): (Vec<_>, Vec<_>) =
        future.items.into_iter().partition(|booking| booking.is_upcoming(context.now));
    if include_past {
        bookings.extend(inactive.into_iter().rev().chain(past).take(MAX_PAST));
    }
    bookings.sort_by_key(|booking| booking.plan.start());
    Ok(bookings)
}

/// What is known of a verified caller who has booked before.
pub struct ReturningCaller {
    /// One booking for each customer whom the number books for. The one who is booked for most comes first, and is taken
    /// to be the caller. A name that only unverified callers gave is left out.
    pub customers: Vec<Booking>,
    /// The caller's visits on the last day that they came, in order.
    pub last_visits: Vec<Booking>,
    pub next_booking: Option<Booking>,
}

/// Gives `None` unless the caller is verified and has booked before.
pub async fn returning_caller(context: &CallContext<'_>) -> Result<Option<ReturningCaller>, Fault> {
    let Some(phone) = context.call.caller.verified_phone(context.business) else { return Ok(None) };
    let mut bookings = bookings(context, &phone, true).await?;
    if bookings.is_empty() {
        return Ok(None);
    }
    let mut by_name = BTreeMap::<String, Vec<&Booking>>::new();
    for booking in bookings.iter().filter(|booking| booking.is_verified()) {
        by_name.entry(fold(&booking.customer.name)).or_default().push(booking);
    }
    // When a party is booked, the caller gives their own name first.
    let is_companion = |booking: &Booking| booking.party.as_ref().is_some_and(|first| *first != booking.id);
    let mut by_name: Vec<_> = by_name.into_values().collect();
    by_name.sort_by_key(|theirs| (Reverse(theirs.len()), is_companion(theirs[0]), theirs[0].created_at));
    let customers: Vec<Booking> = by_name.into_iter().map(|theirs| theirs[0].clone()).collect();

    if let Some(caller) = customers.first() {
        bookings.retain(|booking| booking.customer.is_called(&caller.customer.name));
    }
    let next_booking = bookings.iter().find(|booking| booking.is_upcoming(context.now)).cloned();
    bookings.retain(|booking| ListedBooking::of(booking).is_a_visit(context.now));
    let last_day = bookings.last().map(|visit| visit.plan.promised.date());
    bookings.retain(|visit| Some(visit.plan.promised.date()) == last_day);
    Ok(Some(ReturningCaller { customers, last_visits: bookings, next_booking }))
}

/// One of the customers who use a number.
pub struct PhoneUser {
    pub name: String,
    pub phone: Phone,
    /// False if only unverified callers have given this name.
    pub is_verified: bool,
    pub note: String,
    pub is_barred: bool,
    /// Those that the caller reaches, newest first.
    pub bookings: Vec<Booking>,
}

pub struct PhoneUsers {
    pub users: Vec<PhoneUser>,
    /// The number has over [`MAX_READ`] bookings, so a name that is only on older ones is missing.
    pub is_truncated: bool,
}

pub async fn users_of(context: &mut CallContext<'_>, lookup: &PhoneLookup) -> Result<PhoneUsers, Failure> {
    let caller = &context.call.caller;
    context.summary.phone = Some(lookup.phone.masked());
    let phones = [&lookup.phone];
    let (history, records) = futures::try_join!(
        bookings::history(context.store, lookup, None, MAX_READ),
        phone_records::of_phones(context.store, &phones)
    )?;
    let record = records.values().next();
    let user = |name: &str, phone: &Phone, is_verified| PhoneUser {
        name: name.into(),
        phone: phone.clone(),
        is_verified,
        note: record.map(|record| record.note_on(name)).unwrap_or_default(),
        is_barred: record.is_some_and(|record| record.is_barred),
        bookings: vec![],
    };

    let mut users: Vec<PhoneUser> = vec![];
    let mut positions = BTreeMap::new();
    for booking in history.items.into_iter().filter(|booking| caller.reaches(booking)) {
        let position = *positions.entry(fold(&booking.customer.name)).or_insert_with(|| {
            users.push(user(&booking.customer.name, booking.customer.phone.as_ref().unwrap_or(&lookup.phone), false));
            users.len() - 1
        });
        users[position].is_verified |= booking.is_verified();
        users[position].bookings.push(booking);
    }
    // Staff may have noted or barred someone who has no booking. A professional sees only their own customers.
    if let Some(record) = record.filter(|_| caller.staff.is_none()) {
        for noted in record.customers() {
            if !positions.contains_key(&fold(&noted.name)) && (!noted.name.is_empty() || positions.is_empty()) {
                users.push(user(&noted.name, &lookup.phone, true));
            }
        }
    }
    Ok(PhoneUsers { users, is_truncated: history.next.is_some() })
}
