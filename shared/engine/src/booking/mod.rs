//! Decisions about bookings, shared by the tools and the staff actions.

pub mod by_link;
pub mod by_staff;
pub mod correction;
pub mod disowning;
pub mod listing;
pub mod previews;
pub mod requests;
pub mod search;
pub mod steps;
