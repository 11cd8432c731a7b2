//! News for the outside world: what is sent to webhooks, staff and customers, and when.

pub mod delivery;
pub mod endpoint;
mod format_1;
pub mod notice;
pub mod reminders;
pub mod texting;
pub mod twilio;
