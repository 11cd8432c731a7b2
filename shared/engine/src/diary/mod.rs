//! The diary as a whole: its blocks and outside calendars, the layout of its days, and reports on it.

pub mod blocks;
pub mod calendars;
pub mod day;
pub mod layout;
pub mod report;
