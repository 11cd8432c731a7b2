//! Decisions about bookings, shared by the tools and the staff actions.

pub mod by_link;
pub mod by_staff;
pub mod correction;
pub mod course;
pub mod disowning;
pub mod free_times;
pub mod listing;
pub mod moving;
pub mod needs_change;
pub mod previews;
mod renaming;
pub mod repeating;
pub mod requests;
pub mod search;
pub mod steps;
