//! Bookings. This file describes the record, `read.rs` lists bookings from their copies, and `write.rs` stores one.

pub(crate) mod money_due;
pub(crate) mod read;
pub(crate) mod review;
mod write;

pub use money_due::{on_invoice, with_money_due};
pub use read::*;
pub use write::*;

use slotkeeper_rules::audit::Entry;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::customer::history::{BookingHistory, ListedBooking};
use slotkeeper_rules::customer::identity::CustomerRef;
use slotkeeper_rules::customer::limits::ActiveBookings;

use crate::Shelf;
use crate::db::item::{ItemKey, sortable};
use crate::db::record::{DiaryState, Link, Record};
use crate::derived::{days, erased_rows, histories, phones, requests};

impl Record for Booking {
    const SHELF: Shelf = Shelf::Bookings;
    type Id = BookingId;

    fn id(&self) -> BookingId {
        self.id.clone()
    }

    fn copies(&self) -> Vec<ItemKey> {
        let by_start = format!("{}#{}", sortable(self.plan.start()), self.id);
        let mut copies = vec![Shelf::Agenda.at(&by_start)];
        let by_customer = CustomerRef::of(&self.customer).map(|customer| read::history_prefix(&customer));
        if let Some(prefix) = by_customer.or_else(|| self.phone().map(Phone::identity)) {
            copies.push(Shelf::History.at(format!("{prefix}#{by_start}")));
        }
        if self.waits() {
            copies.push(Shelf::AwaitingStaff.at(&by_start));
        }
        if let Some(series) = &self.series {
            copies.push(Shelf::Series.at(format!("{series}#{by_start}")));
        }
        copies.extend(money_due::keys(self));
        copies
    }

    fn phone(&self) -> Option<&Phone> {
        self.customer.phone.as_ref()
    }

    fn links(&self, diary: DiaryState) -> Vec<Link> {
        let mut links = days::links(self.uses());
        if let Some(customer) = CustomerRef::of(&self.customer) {
            let listed = ListedBooking::of(self);
            // A very long history stops listing some of its bookings, and only counts them.
            let lists_it =
                move |it: BookingHistory| it.listing(&listed.id).map_or(it.unlisted > 0, |found| *found == listed);
            links.push(Link::to(histories::key(&customer), lists_it));
        }
        if let Some(phone) = &self.customer.phone
            && ActiveBookings::must_list(self, diary.now)
        {
            let booking = self.clone();
            links.push(Link::to(phones::active_bookings_key(phone), move |it: ActiveBookings| it.lists(&booking)));
        }
        links
    }

    fn link_left_by(&self, entry: &Entry, is_latest: bool) -> Option<Link> {
        requests::link_left_by(entry).or_else(|| erased_rows::link_left_by(entry, self, is_latest))
    }
}
