//! Finding the bookings that staff have to look at.

pub(crate) mod conflicts;
pub(crate) mod prerequisites;
pub(crate) mod survey;
pub(crate) mod suspects;
