//! Actions on the diary as a whole.

pub mod blocks;
pub mod calendars;
pub mod day;
pub mod report;
