//! Actions on bookings.

pub mod book;
pub mod cancel;
pub mod change;
pub mod class_session;
pub mod edit;
pub mod flood;
pub mod list;
pub mod slots;
