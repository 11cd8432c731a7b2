//! Staff's own calendars: the busy times that were read from them, and the days that may be holidays.

pub mod calendar;
pub mod holiday;
