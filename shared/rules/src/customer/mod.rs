//! What is known of a customer.

pub mod limits;
pub mod message;
pub mod person;
pub mod phone_record;
pub mod prerequisites;
pub mod record;
pub mod search;

use self::limits::ActiveBookings;
use self::record::Customer;

/// What the rules know of whoever a booking is for.
#[derive(Clone, Copy, Debug)]
pub struct Standing<'a> {
    /// What their phone has booked. Empty without one.
    pub active: &'a ActiveBookings,
    /// `None` for someone new.
    pub record: Option<&'a Customer>,
    pub is_barred: bool,
}

impl Standing<'_> {
    pub const UNKNOWN: Standing<'static> = {
        static NONE: ActiveBookings = ActiveBookings::NONE;
        Standing { active: &NONE, record: None, is_barred: false }
    };
}
