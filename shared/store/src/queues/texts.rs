//! What has been texted to each number, and the links to the customer's page that texts carry.

use std::collections::BTreeSet;

use chrono::{NaiveDate, TimeDelta};
use slotkeeper_rules::access::link::{self, Link, LinkToken};
use slotkeeper_rules::base::id::{BookingId, WaitlistId};
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::events::texting::Texted;
use slotkeeper_rules::scheduling::waitlist::WaitlistEntry;

use crate::db::commit;
use crate::db::item::ItemKey;
use crate::db::write::Write;
use crate::queues::delivery::Sending;
use crate::scratch::waitlist;
use crate::{BusinessStore, Fault, Shelf, UnitOfWork};

/// A booking can be moved this far ahead, and its link must still work then.
const FURTHEST_MOVE: TimeDelta = TimeDelta::days(730);
/// After this long with no text, a number is told again how to stop them. An opt-out is kept for good.
const TEXTED_KEPT_FOR: TimeDelta = TimeDelta::days(365);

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

/// Where a text's number came from.
#[derive(Clone, Debug)]
pub enum NumberSource {
    Booking(BookingId),
    WaitlistEntry(NaiveDate, WaitlistId),
}

impl NumberSource {
    fn key(&self) -> ItemKey {
        match self {
            Self::Booking(id) => Shelf::Bookings.at(id),
            Self::WaitlistEntry(date, id) => waitlist::date_key(*date, id),
        }
    }

    pub fn waitlist_entry(&self) -> Option<&WaitlistId> {
        if let Self::WaitlistEntry(_, id) = self { Some(id) } else { None }
    }

    /// The number that it has now, and the `seq` of its item.
    pub async fn read(&self, store: BusinessStore<'_>) -> Result<Option<(Phone, u64)>, Fault> {
        Ok(match self {
            Self::Booking(id) => {
                store.get::<Booking>(id).await?.and_then(|it| Some((it.customer.phone.clone()?, it.seq())))
            }
            Self::WaitlistEntry(..) => {
                store.stored_at::<WaitlistEntry>(self.key()).await?.map(|it| (it.phone.clone(), it.seq()))
            }
        })
    }
}

/// A number that is being texted, as it was read.
#[derive(Debug)]
pub struct TextedNumber {
    pub texted: Texted,
    phone: Phone,
    source: NumberSource,
    source_seq: u64,
}

impl TextedNumber {
    /// Gives `None` if `source` no longer has this number.
    pub async fn read(store: BusinessStore<'_>, phone: &Phone, source: &NumberSource) -> Result<Option<Self>, Fault> {
        let (found, texted) = futures::try_join!(source.read(store), sent_to(store, phone))?;
        let texted = texted.unwrap_or_default();
        let found = found.filter(|(current, _)| current == phone);
        Ok(found.map(|(phone, source_seq)| Self { texted, phone, source: source.clone(), source_seq }))
    }

    /// Changes what is kept under the number, on condition that its source still has it. Otherwise a text that was on its way
    /// during an erasure would write the number back.
    pub async fn update(
        self,
        store: BusinessStore<'_>,
        now: Instant,
        change: impl Fn(&mut Texted),
    ) -> Result<(), Fault> {
        let mut number = Some(self);
        while let Some(Self { mut texted, phone, source, source_seq }) = number {
            change(&mut texted);
            let put = Write::put(&texted, (!texted.has_opted_out).then(|| now + TEXTED_KEPT_FOR))?;
            if commit::unlogged(store, vec![(texted_key(&phone), put), (source.key(), Write::check(source_seq))])
                .await?
            {
                break;
            }
            number = Self::read(store, &phone, &source).await?;
        }
        Ok(())
    }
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
        sending.unsaved.insert(Shelf::Links.at(&booking.id), Write::put(&now, expires)?);
    }
    let link = Link::new(token, booking.id.clone(), phone);
    sending.unsaved.insert(Shelf::Links.at(token.digest().as_str()), Write::put(&link, expires)?);
    Ok(())
}
