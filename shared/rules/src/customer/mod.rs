//! What is known of a customer.

pub mod identity;
pub mod limits;
pub mod message;
pub mod phone_record;
pub mod prerequisites;
pub mod record;
pub mod search;

use self::limits::ActiveBookings;
use self::record::Customer;

/// What the rules know of whoever a booking is for.
#[derive(Clone, Copy, Debug)]
pub struct CustomerState<'a> {
    /// What their phone has booked. Empty without one.
    pub active: &'a ActiveBookings,
    /// `None` for someone new.
    pub record: Option<&'a Customer>,
    pub is_barred: bool,
}

impl CustomerState<'_> {
    pub const UNKNOWN: CustomerState<'static> = {
        static NONE: ActiveBookings = ActiveBookings::NONE;
        CustomerState { active: &NONE, record: None, is_barred: false }
    };
}
