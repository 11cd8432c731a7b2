//! News for the outside world: what is sent to webhooks, staff and customers, and when.

pub mod attempt;
pub mod delivery;
pub mod due;
pub mod endpoint;
pub mod event_text;
mod format_1;
pub mod health;
pub mod notice;
pub mod owed;
pub mod reminders;
pub mod sent;
pub mod sentence;
pub mod standing;
pub mod texting;
pub mod twilio;
