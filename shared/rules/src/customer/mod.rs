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

/// What the rules need to know about the customer that a booking is for.
#[derive(Clone, Copy, Debug)]
pub struct CustomerState<'a> {
    /// The active bookings under the customer's phone number. The list is empty if they have no phone.
    pub active: &'a ActiveBookings,
    /// The customer's record, or `None` for a new customer.
    pub record: Option<&'a Customer>,
    pub is_barred: bool,
}

impl CustomerState<'_> {
    pub const UNKNOWN: CustomerState<'static> = {
        static NONE: ActiveBookings = ActiveBookings::NONE;
        CustomerState { active: &NONE, record: None, is_barred: false }
    };
}
