//! The bookings that may lack what they need first, as when a patch test is cancelled. `suspects.rs` says how they are kept.

use std::collections::{BTreeMap, BTreeSet};

use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::customer::identity::{CustomerIdentity, CustomerKey};
use slotkeeper_rules::customer::prerequisites::{Unsure, check_plan};
use slotkeeper_rules::customer::record::Customer;

use crate::{BusinessStore, Fault, Shelf, UnitOfWork};

impl UnitOfWork<'_> {
    /// Of the customers of `bookings`, the upcoming bookings that may lack what they need first.
    pub(crate) fn unsure_of<'b>(
        &self,
        business: &Business,
        bookings: impl Iterator<Item = &'b Booking>,
    ) -> Result<BTreeSet<Unsure>, Fault> {
        let mut unsure = BTreeSet::new();
        for person in bookings.filter_map(|booking| CustomerIdentity::of(&booking.customer)) {
            unsure.extend(self.customer(&person)?.into_iter().flat_map(|it| it.unsure(business, self.now)));
        }
        Ok(unsure)
    }

    /// Notes the bookings that the latest change to `cause` has made `unsure`.
    pub(crate) fn note_unmet(&mut self, cause: &Booking, mut unsure: BTreeSet<Unsure>) -> Result<(), Fault> {
        unsure.retain(|it| it.booking != cause.id || !cause.waived);
        self.list_unsure(&format!("{}#{}", cause.id, cause.revision()), &unsure)
    }

    /// Notes those of `upcoming` that may lack what they need first under `business`, and gives how many lack it already.
    pub(crate) async fn note_all_unmet(
        &mut self,
        cause: &str,
        business: &Business,
        upcoming: &[Booking],
    ) -> Result<usize, Fault> {
        let held = upcoming.iter().filter(|booking| is_held_to_a_rule(business, booking, self.now)).cloned().collect();
        let (held, customers) = self.store.with_customers(held).await?;
        let ids: BTreeSet<_> = held.iter().map(|(_, booking)| &booking.id).collect();
        let mut unsure: BTreeSet<Unsure> = customers.values().flat_map(|it| it.unsure(business, self.now)).collect();
        unsure.retain(|it| ids.contains(&it.booking));
        self.list_unsure(cause, &unsure)?;
        Ok(unsure.iter().filter(|it| it.is_lacking).count())
    }

    fn list_unsure(&mut self, cause: &str, unsure: &BTreeSet<Unsure>) -> Result<(), Fault> {
        self.writes.list(Shelf::Unmet, cause, unsure.iter().map(|it| (it.booking.clone(), it.start)).collect())
    }
}

fn is_held_to_a_rule(business: &Business, booking: &Booking, now: Instant) -> bool {
    let mut services = booking.plan.segments().filter_map(|segment| business.service_by_id(&segment.service_id));
    booking.is_upcoming(now) && !booking.waived && services.any(|service| service.requires.is_some())
}

impl BusinessStore<'_> {
    /// Each booking with its customer's key, and those customers' records.
    async fn with_customers(
        &self,
        bookings: Vec<Booking>,
    ) -> Result<(Vec<(CustomerKey, Booking)>, BTreeMap<CustomerKey, Customer>), Fault> {
        let bookings: Vec<_> =
            bookings.into_iter().filter_map(|it| Some((CustomerIdentity::of(&it.customer)?.key(), it))).collect();
        let customers = self.customers(bookings.iter().map(|(key, _)| key)).await?;
        Ok((bookings, customers))
    }

    /// Of the bookings that were noted and are `wanted`, the earliest `most` that still lack it, and that staff have not let stand.
    pub async fn unmet(
        &self,
        business: &Business,
        now: Instant,
        most: usize,
        wanted: impl Fn(&Booking) -> bool,
    ) -> Result<Vec<(Booking, Refusal)>, Fault> {
        if !business.has_prerequisites() {
            return Ok(vec![]);
        }
        let mut suspects = self.suspects(Shelf::Unmet, now).await?;
        let mut found = BTreeMap::new();
        while let Some(ids) = suspects.next(&found, most) {
            let bookings = self.bookings(&ids).await?.into_values().map(|stored| stored.value);
            let held: Vec<Booking> = bookings.filter(|it| wanted(it) && is_held_to_a_rule(business, it, now)).collect();
            let (held, customers) = self.with_customers(held).await?;
            for (key, booking) in held {
                if let Err(lacks) = check_plan(business, &booking.plan, &booking.id, customers.get(&key), now) {
                    found.insert(booking.id.clone(), (booking, lacks));
                }
            }
        }
        let mut found: Vec<(Booking, Refusal)> = found.into_values().collect();
        found.sort_by_key(|(booking, _)| booking.plan.start());
        found.truncate(most);
        Ok(found)
    }
}
