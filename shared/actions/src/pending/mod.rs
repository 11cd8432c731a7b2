//! Actions on what waits for staff.

pub mod answer;
pub mod holidays;
pub mod list;
pub mod pager;
