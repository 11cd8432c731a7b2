//! Actions on customers.

pub mod erase;
pub mod profile;
pub mod search;
pub mod waitlist;
