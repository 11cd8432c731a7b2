//! Finding and judging times.

pub mod alternatives;
pub mod arranging;
pub mod availability;
mod conflicts;
mod minutes;
pub mod moving;
mod obstacles;
mod occupancy;
mod party;
pub mod preview;
pub mod query;
pub mod search;
mod staffing;
pub mod suggestions;
pub mod waitlist;
