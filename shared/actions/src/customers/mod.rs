//! Actions on customers.

pub mod erase;
pub mod merge;
pub mod profile;
pub mod search;
pub mod set;
mod view;
pub mod waitlist;
