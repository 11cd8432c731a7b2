//! What has been texted to each number, and the links to the customer's page that texts carry.

use std::collections::BTreeSet;

use chrono::TimeDelta;
use slotkeeper_rules::access::link::{self, Link, LinkToken};
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::events::texting::Texted;

use crate::db::item::ItemKey;
use crate::db::write::Write;
use crate::queues::delivery::Sending;
use crate::{BusinessStore, Fault, Shelf, UnitOfWork};

/// A booking can be moved this far ahead, and its link must still work then.
const FURTHEST_MOVE: TimeDelta = TimeDelta::days(730);
/// How long a number's count of texts is kept. An opt-out is kept for good.
const COUNT_KEPT_FOR: TimeDelta = TimeDelta::days(2);

fn texted_key(phone: &Phone) -> ItemKey {
    Shelf::Texted.at(phone.identity())
}

pub async fn sent_to(store: BusinessStore<'_>, phone: &Phone) -> Result<Option<Texted>, Fault> {
    store.value_at(texted_key(phone)).await
}

/// The identities of those of `phones` that have opted out at Twilio.
pub async fn opted_out(
    store: BusinessStore<'_>,
    phones: impl Iterator<Item = &Phone>,
) -> Result<BTreeSet<String>, Fault> {
    let mut found = store.items_at(phones.map(texted_key).collect()).await?;
    found.retain(|_, item| item.value().is_ok_and(|texted: Texted| texted.has_opted_out));
    Ok(found.into_keys().map(|key| key.sk).collect())
}

/// Records what a number has been texted. It is written when `sending` is next saved.
pub fn note_sent(sending: &mut Sending, phone: &Phone, texted: &Texted, now: Instant) -> Result<(), Fault> {
    let key = texted_key(phone);
    sending.unsaved.retain(|(other, _)| *other != key);
    sending.unsaved.push((key, Write::put(texted, (!texted.has_opted_out).then(|| now + COUNT_KEPT_FOR))?));
    Ok(())
}

/// Forgets a number's count of texts, and its opt-out.
pub fn forget(work: &mut UnitOfWork<'_>, phone: &Phone) {
    work.writes.items.insert(texted_key(phone), Write::delete());
}

/// As [`forget`], but only if the number has opted out at Twilio.
pub async fn forget_opt_out(work: &mut UnitOfWork<'_>, phone: &Phone) -> Result<(), Fault> {
    if sent_to(work.store, phone).await?.is_some_and(|texted| texted.has_opted_out) {
        forget(work, phone);
    }
    Ok(())
}

pub(crate) async fn erase(work: &mut UnitOfWork<'_>, phone: &Phone) -> Result<Option<usize>, Fault> {
    if sent_to(work.store, phone).await?.is_none() {
        return Ok(None);
    }
    forget(work, phone);
    Ok(Some(1))
}

pub async fn link(store: BusinessStore<'_>, token: &LinkToken) -> Result<Option<Link>, Fault> {
    store.value_at(Shelf::Links.at(token.digest().as_str())).await
}

/// When the booking's first link was sent.
pub async fn first_link_sent(store: BusinessStore<'_>, booking: &BookingId) -> Result<Option<Instant>, Fault> {
    store.value_at(Shelf::Links.at(booking)).await
}

/// Adds a link to `booking`. It is written when `sending` is next saved.
pub async fn add_link(
    store: BusinessStore<'_>,
    sending: &mut Sending,
    token: &LinkToken,
    booking: &Booking,
    phone: &Phone,
    now: Instant,
) -> Result<(), Fault> {
    let expires = Some(booking.plan.during().end + FURTHEST_MOVE + link::LASTS);
    if first_link_sent(store, &booking.id).await?.is_none() {
        sending.unsaved.push((Shelf::Links.at(&booking.id), Write::put(&now, expires)?));
    }
    let link = Link::new(token, booking.id.clone(), phone);
    sending.unsaved.push((Shelf::Links.at(token.digest().as_str()), Write::put(&link, expires)?));
    Ok(())
}
