//! Finding the bookings, waitlist entries and messages that are one customer's, on a number that others may share.

use slotkeeper_rules::base::id::{BookingId, CustomerId};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::customer::identity::CustomerRef;
use slotkeeper_rules::customer::message::Message;
use slotkeeper_rules::customer::record::{Customer, LeftBehind};
use slotkeeper_rules::scheduling::waitlist::WaitlistEntry;
use slotkeeper_store::{Fault, Needs, Stored, bookings, messages, waitlist};

use super::numbers;
use crate::CallContext;

/// Every place where something of hers may be: what a change has left behind, and each of her numbers.
pub fn places(customer: &Customer) -> Vec<LeftBehind> {
    let further = customer.other_phones.iter().chain(&customer.spare_phones).map(|phone| LeftBehind {
        under: CustomerRef { id: customer.id.clone(), phone: Some(phone.clone()) },
        ..customer.whereabouts()
    });
    customer.left_behind.iter().cloned().chain([customer.whereabouts()]).chain(further).collect()
}

/// Up to `limit` of the bookings that are `under` one id and number, the upcoming ones first. If there are none, the commit is
/// conditional on that.
pub async fn some_bookings(
    context: &mut CallContext<'_>,
    under: &CustomerRef,
    limit: usize,
) -> Result<Vec<Stored<Booking>>, Fault> {
    context.work.load(Needs { histories: vec![under.clone()], ..Needs::default() }).await?;
    let Some(history) = context.work.history(under)? else {
        context.work.check_history_unchanged(under);
        return Ok(vec![]);
    };
    let mut listed: Vec<_> = history.bookings.iter().collect();
    listed.sort_by_key(|it| (!it.is_upcoming(context.now), it.start()));
    let mut ids: Vec<BookingId> = listed.into_iter().take(limit).map(|it| it.id.clone()).collect();
    if ids.is_empty() {
        let unlisted = bookings::of_customer(context.store, under, None, limit).await?.items;
        ids = unlisted.into_iter().map(|booking| booking.id).collect();
    }
    let mut stored = bookings::by_ids(context.store, &ids).await?;
    let mut found: Vec<_> = ids.iter().filter_map(|id| stored.remove(id)).collect();
    found.retain(|booking| CustomerRef::of(&booking.customer).as_ref() == Some(under));
    if found.is_empty() { Err(Fault::transient("a customer's bookings were being written")) } else { Ok(found) }
}

/// The waitlist entries at `place` that have one of her names.
pub async fn waitlist_entries(context: &CallContext<'_>, place: &LeftBehind) -> Result<Vec<WaitlistEntry>, Fault> {
    let Some(phone) = &place.under.phone else { return Ok(vec![]) };
    let on_number = waitlist::of_phone(context.store, phone).await?;
    Ok(on_number.entries().filter(|entry| place.has_name(&entry.name)).cloned().collect())
}

/// The messages from the number at `place` that have one of her names or are about one of her bookings. If she has the number to
/// herself, those with no name are hers too.
pub async fn messages(
    context: &mut CallContext<'_>,
    customer: &Customer,
    place: &LeftBehind,
) -> Result<Vec<Stored<Message>>, Fault> {
    let Some(phone) = &place.under.phone else { return Ok(vec![]) };
    let mut messages = messages::from_phone(context.store, phone, usize::MAX).await?;
    if messages.is_empty() {
        return Ok(messages);
    }
    let ids: Vec<BookingId> = messages.iter().filter_map(|message| message.booking.clone()).collect();
    let store = context.store;
    let needs = Needs { numbers: vec![phone.clone()], ..Needs::default() };
    let (about, ()) = futures::try_join!(bookings::by_ids(store, &ids), context.work.load(needs))?;
    let is_hers_alone = !customer.other_phones.contains(phone) && !numbers::is_shared(context, phone, &customer.id)?;
    let own_ids: Vec<&CustomerId> = customer.left_behind.iter().map(|it| &it.under.id).chain([&customer.id]).collect();
    messages.retain(|message| {
        let booked_for = message.booking.as_ref().and_then(|id| about.get(id)?.customer.id.as_ref());
        let name = message.words.as_ref().and_then(|words| words.name.as_deref());
        booked_for.is_some_and(|id| own_ids.contains(&id)) || name.map_or(is_hers_alone, |name| place.has_name(name))
    });
    Ok(messages)
}
