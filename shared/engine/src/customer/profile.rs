//! All that staff can see of one customer.

use std::cmp::Reverse;

use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::customer::record::{CustomerSummary, ListedBooking};
use slotkeeper_store::{Needs, bookings, texts};

use crate::cursor::PAGE_SIZE;
use crate::{CallContext, Failure};

pub struct Profile {
    pub note: String,
    /// The note on the number as a whole, which is about everyone who uses it.
    pub shared_note: String,
    pub is_barred: bool,
    pub gets_texts: bool,
    pub summary: CustomerSummary,
    /// Soonest first.
    pub upcoming: Vec<Booking>,
    /// All other bookings, latest first.
    pub history: Vec<Booking>,
    /// The customer has more bookings than these two lists hold.
    pub is_truncated: bool,
}

pub async fn load(context: &mut CallContext<'_>, customer: &CustomerIdentity) -> Result<Profile, Failure> {
    context.summary.phone = customer.phone.as_ref().map(Phone::masked);
    let phones = Vec::from_iter(customer.phone.clone());
    context.work.load(Needs { phones, customers: vec![customer.clone()], ..Needs::default() }).await?;
    let phone_record = customer.phone.as_ref().map(|phone| context.work.phone_record(phone)).transpose()?.flatten();
    let record = context.work.customer_state(customer)?.record;
    if record.is_none() && customer.phone.is_none() {
        return Err(Refusal::NoSuchWalkIn.into());
    }

    let listed = record.map_or(&[][..], |record| &record.bookings);
    let (mut upcoming, mut history): (Vec<_>, Vec<_>) = listed.iter().partition(|it| it.is_upcoming(context.now));
    upcoming.sort_by_key(|booking| booking.start());
    history.sort_by_key(|booking| Reverse(booking.start()));
    let is_truncated = upcoming.len().max(history.len()) > PAGE_SIZE || record.is_some_and(|it| it.unlisted > 0);
    upcoming.truncate(PAGE_SIZE);
    history.truncate(PAGE_SIZE);
    let ids: Vec<BookingId> = upcoming.iter().chain(&history).map(|booking| booking.id.clone()).collect();
    let (mut stored, opted_out) = futures::try_join!(
        bookings::by_ids(context.store, &ids),
        texts::opted_out(context.store, customer.phone.iter())
    )?;

    let mut in_full =
        |listed: Vec<&ListedBooking>| listed.iter().filter_map(|it| Some(stored.remove(&it.id)?.value)).collect();
    let note_on = |name: &str| phone_record.map_or("", |record| record.own_note(name)).to_owned();
    Ok(Profile {
        note: note_on(&customer.name),
        shared_note: if customer.name.is_empty() { String::new() } else { note_on("") },
        is_barred: phone_record.is_some_and(|record| record.is_barred),
        gets_texts: opted_out.is_empty() && phone_record.is_none_or(|record| !record.wants_no_texts),
        summary: record.and_then(|record| record.summary(None, context.now)).unwrap_or_default(),
        upcoming: in_full(upcoming),
        history: in_full(history),
        is_truncated,
    })
}
