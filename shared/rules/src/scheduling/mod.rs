//! Finding and judging times.

pub mod availability;
mod conflicts;
mod minutes;
mod obstacles;
mod occupancy;
pub mod preview;
pub mod query;
pub mod search;
mod staffing;
pub mod waitlist;
