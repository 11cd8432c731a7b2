//! The bookings that a change left without what they need first, as when a patch test is cancelled.
//!
//! Like conflicts, they are only where to look, and each is judged again when it is read.

use std::collections::BTreeSet;

use chrono::TimeDelta;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::customer::person::Person;
use slotkeeper_rules::customer::prerequisites::check_plan;

use crate::item::Item;
use crate::unit_of_work::Write;
use crate::{BusinessStore, Fault, Shelf, UnitOfWork};

type Unmet = BTreeSet<(BookingId, Instant)>;

impl UnitOfWork<'_> {
    /// Of the customers of `bookings`.
    pub(crate) fn unmet_of<'b>(
        &self,
        business: &Business,
        bookings: impl Iterator<Item = &'b Booking>,
    ) -> Result<Unmet, Fault> {
        let mut unmet = Unmet::new();
        for person in bookings.filter_map(|booking| Person::of(&booking.customer)) {
            unmet.extend(self.customer(&person)?.into_iter().flat_map(|it| it.unmet(business, self.now)));
        }
        Ok(unmet)
    }

    /// Those that the latest change to `cause` left so.
    pub(crate) fn note_unmet(&mut self, cause: &Booking, mut unmet: Unmet) -> Result<(), Fault> {
        unmet.retain(|(id, _)| *id != cause.id || !cause.waived);
        if let Some(last) = unmet.iter().map(|(_, start)| *start).max() {
            let write = Write::put(&Vec::from_iter(unmet.iter().map(|(id, _)| id)), Some(last + TimeDelta::days(1)))?;
            self.writes.items.insert(Shelf::Unmet.at(format!("{}#{}", cause.id, cause.revision())), write);
        }
        Ok(())
    }
}

impl BusinessStore<'_> {
    /// Those that still lack it, and that staff have not let stand.
    pub async fn unmet(&self, business: &Business, now: Instant) -> Result<Vec<(Booking, Refusal)>, Fault> {
        if !business.has_prerequisites() {
            return Ok(vec![]);
        }
        let items = self.query(self.shelf(Shelf::Unmet), usize::MAX).await?;
        let ids = items.iter().map(Item::value).collect::<Result<Vec<Vec<BookingId>>, _>>()?.concat();
        let bookings = self.bookings(&ids).await?.into_values().map(|stored| stored.value);
        let bookings = bookings.filter(|booking| booking.is_upcoming(now) && !booking.waived);
        let bookings: Vec<_> = bookings.filter_map(|it| Some((Person::of(&it.customer)?.key(), it))).collect();
        let customers = self.customers(bookings.iter().map(|(key, _)| key)).await?;
        let judge = |(key, booking): (_, Booking)| {
            let lacks = check_plan(business, &booking.plan, &booking.id, customers.get(&key), now).err()?;
            Some((booking, lacks))
        };
        Ok(bookings.into_iter().filter_map(judge).collect())
    }
}
