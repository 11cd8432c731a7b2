//! Actions on what waits for staff.

pub mod answer;
pub mod list;
