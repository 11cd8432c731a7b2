//! Giving a diary of format 1 its customers' records, a transaction's worth at a time.
//!
//! Whatever is booked or changed meanwhile keeps its own customer's record, so one pass over the bookings is enough.

use serde::{Deserialize, Serialize};
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::customer::identity::CustomerIdentity;

use crate::db::item::{Item, Stored};
use crate::unit_of_work::Write;
use crate::{Fault, Shelf, StoredConfig, UnitOfWork};

/// A little more than one transaction takes.
const AT_A_TIME: usize = 48;
/// The progress and the business file, each with its log entry, and the file's revision item.
const RESERVED: usize = 5;

/// How far it has come. It is a record, so each round is in the log.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Upgrade {
    after: Option<BookingId>,
    /// How many have been gone through.
    pub bookings: u64,
    pub is_done: bool,
}

impl UnitOfWork<'_> {
    /// Goes on from wherever the last round stopped.
    pub async fn upgrade(&mut self, config: &Stored<StoredConfig>) -> Result<Upgrade, Fault> {
        let place = Shelf::Business.at("upgrade");
        let old = self.store.get::<Upgrade>(place.clone()).await?;
        let mut progress = old.as_ref().map(|old| old.value.clone()).unwrap_or_default();
        if config.has_customers || progress.is_done {
            return Ok(Upgrade { is_done: true, ..progress });
        }
        let range = self.store.shelf(Shelf::Bookings).after(progress.after.as_ref().map(BookingId::as_str));
        let items = self.store.query(range, AT_A_TIME).await?;
        let page = items.iter().map(Item::stored).collect::<Result<Vec<Stored<Booking>>, _>>()?;
        self.load_to_add(page.iter().filter_map(|booking| CustomerIdentity::of(&booking.customer)).collect()).await?;
        progress.is_done = page.len() < AT_A_TIME;
        for booking in &page {
            if !self.list_if_room(booking).await? {
                progress.is_done = false;
                break;
            }
            (progress.after, progress.bookings) = (Some(booking.id.clone()), progress.bookings + 1);
        }
        self.put(ChangeKind::Upgraded, place, old.as_ref(), &progress)?;
        // Written in the first round too, its format stops an older program from booking behind this one's back.
        if old.is_none() || progress.is_done {
            let mut upgraded = config.value.clone();
            upgraded.has_customers = progress.is_done;
            self.replace_config(ChangeKind::Upgraded, config, &upgraded)?;
        }
        Ok(progress)
    }

    async fn list_if_room(&mut self, booking: &Stored<Booking>) -> Result<bool, Fault> {
        let Some(person) = CustomerIdentity::of(&booking.customer) else { return Ok(true) };
        if self.customer(&person)?.is_some_and(|customer| customer.listing(&booking.id).is_some()) {
            return Ok(true);
        }
        let (so_far, now) = (self.writes.clone(), self.now);
        self.change_customer(&person, |customer| customer.add(booking, now)).await?;
        // Otherwise someone who is being erased would come back.
        let unchanged = Write { expect: Some(booking.revision.seq), only_checks: true, ..Write::default() };
        self.writes.items.insert(Shelf::Bookings.at(&booking.id), unchanged);
        Ok(self.keep_if_room(so_far, RESERVED))
    }
}
