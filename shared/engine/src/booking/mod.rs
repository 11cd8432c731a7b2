//! Decisions about bookings and the diary, shared by the tools and the staff actions.

pub mod blocking;
pub mod create;
pub mod moving;
pub mod search;
pub mod steps;
