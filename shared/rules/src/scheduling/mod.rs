//! Finding free times, and judging whether one time can be booked.
//!
//! A [`query::SlotQuery`] says what is wanted, and an [`availability::Availability`] holds what it is judged against.
//! Start at `planner`, which has the rules in the order of their refusals. It asks `staffing` who can do the visit,
//! which asks `occupancy` who and what is busy. [`search`], [`suggestions`] and [`alternatives`] list times by those
//! rules. [`conflicts`], `obstacles` and `warnings` judge a plan that already exists.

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
pub mod selling;
mod staffing;
pub mod suggestions;
pub mod waitlist;
pub(crate) mod warnings;

pub use planner::Slot;
pub use staffing::Lead;
