//! Finding the bookings that staff have to look at: those in conflict, and those whose prerequisite is not met.

pub mod conflicts;
pub mod prerequisites;
pub mod series_ends;
pub mod survey;
mod suspects;
