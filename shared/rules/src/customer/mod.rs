//! What is known of a customer.

pub mod history;
pub mod identity;
pub mod limits;
pub mod matching;
pub mod merging;
pub mod message;
pub mod note_line;
pub mod packs;
pub mod phone_record;
pub mod prerequisites;
pub mod record;
pub mod search;

use self::history::{BookingHistory, ListedBooking};
use self::limits::ActiveBookings;
use self::record::Customer;

/// What the rules need to know about the customer that a booking is for.
#[derive(Clone, Copy, Debug)]
pub struct CustomerState<'a> {
    /// The active bookings under the customer's phone number. The list is empty if they have no phone.
    pub active: &'a ActiveBookings,
    /// Her bookings. The second has those of format 2 that the upgrade has yet to reach.
    pub histories: [Option<&'a BookingHistory>; 2],
    /// Her record, if it exists and has been read.
    pub record: Option<&'a Customer>,
    /// Her number is barred, or the one that acts for her is.
    pub is_barred: bool,
    /// The call is from one of her `other_phones`, which must learn nothing of anyone else on her number.
    pub is_by_proxy: bool,
}

impl<'a> CustomerState<'a> {
    pub const UNKNOWN: CustomerState<'static> = {
        static NONE: ActiveBookings = ActiveBookings::NONE;
        CustomerState { active: &NONE, histories: [None; 2], record: None, is_barred: false, is_by_proxy: false }
    };

    pub fn bookings(&self) -> impl Iterator<Item = &'a ListedBooking> + Clone + use<'a> {
        self.histories.into_iter().flatten().flat_map(|history| &history.bookings)
    }
}
