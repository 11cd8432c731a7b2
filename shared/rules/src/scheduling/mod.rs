//! Finding and judging times.

pub mod alternatives;
pub mod arranging;
pub mod availability;
pub mod conflicts;
mod minutes;
pub mod moving;
pub(crate) mod obstacles;
mod occupancy;
mod party;
pub(crate) mod planner;
pub mod preview;
pub mod query;
pub mod search;
mod staffing;
pub mod suggestions;
pub mod waitlist;
pub(crate) mod warnings;

pub use planner::Slot;
pub use staffing::Lead;

mod old_paths;
