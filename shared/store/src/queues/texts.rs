//! What has been texted to each number, and the links that texts carry.

use std::collections::BTreeSet;

use chrono::TimeDelta;
use slotkeeper_rules::access::link::{self, Link, Token};
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::events::texting::Texted;

use crate::unit_of_work::Write;
use crate::{BusinessStore, Fault, Sending, Shelf, UnitOfWork};

/// A booking can be moved this far ahead, and its link must still work.
const FURTHEST_MOVE: TimeDelta = TimeDelta::days(730);

impl BusinessStore<'_> {
    pub async fn texted(&self, phone: &Phone) -> Result<Option<Texted>, Fault> {
        Ok(self.get(Shelf::Texted.at(phone.identity())).await?.map(|stored| stored.value))
    }

    /// The identities of those of `phones` that have opted out at Twilio.
    pub async fn opted_out(&self, phones: impl Iterator<Item = &Phone>) -> Result<BTreeSet<String>, Fault> {
        let found = self.get_many(phones.map(|phone| Shelf::Texted.at(phone.identity())).collect()).await?;
        Ok(found
            .into_iter()
            .filter(|(_, item)| item.value().is_ok_and(|it: Texted| it.has_opted_out))
            .map(|(place, _)| place.sk)
            .collect())
    }

    pub async fn link(&self, token: &Token) -> Result<Option<Link>, Fault> {
        Ok(self.get(Shelf::Links.at(token.digest().as_str())).await?.map(|stored| stored.value))
    }

    /// When the booking's first link was sent.
    pub async fn first_told(&self, booking: &BookingId) -> Result<Option<Instant>, Fault> {
        Ok(self.get(Shelf::Links.at(booking)).await?.map(|stored| stored.value))
    }

    /// It is saved with `sending`.
    pub async fn add_link(
        &self,
        sending: &mut Sending,
        token: &Token,
        booking: &Booking,
        phone: &Phone,
        now: Instant,
    ) -> Result<(), Fault> {
        let expires = Some(booking.plan.during().end + FURTHEST_MOVE + link::LASTS);
        if self.first_told(&booking.id).await?.is_none() {
            sending.unsaved.push((Shelf::Links.at(&booking.id), Write::put(&now, expires)?));
        }
        sending.unsaved.push((
            Shelf::Links.at(token.digest().as_str()),
            Write::put(&Link::new(token, booking.id.clone(), phone), expires)?,
        ));
        Ok(())
    }
}

impl Sending {
    pub fn keep_texted(&mut self, phone: &Phone, texted: &Texted, now: Instant) -> Result<(), Fault> {
        let place = Shelf::Texted.at(phone.identity());
        self.unsaved.retain(|(other, _)| *other != place);
        self.unsaved.push((place, Write::put(texted, (!texted.has_opted_out).then(|| now + TimeDelta::days(2)))?));
        Ok(())
    }
}

impl UnitOfWork<'_> {
    pub fn forget_texted(&mut self, phone: &Phone) {
        self.writes.items.insert(Shelf::Texted.at(phone.identity()), Write::default());
    }
}
