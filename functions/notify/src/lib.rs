//! Turns a business's changes and reminders into numbered notices, and delivers those to each endpoint.
//!
//! One run for one business (`run`) first fills the `outbox`, and then takes each endpoint through it (`delivery`). A notice
//! holds only ids, so its `content` is loaded when it is sent, and is then written as a webhook's `payload`, a `letter` to
//! staff, or a customer's text (`draft`).
//!
//! Any number of runs may overlap, and any may die, because every step is a conditional write.

mod access;
mod content;
mod delivery;
mod draft;
mod letter;
mod mail;
mod news;
mod notifier;
mod outbox;
mod payload;
mod reminders;
mod run;
mod subscription;
mod texting;
mod twilio;
mod waitlist;
mod webhook;

pub use access::ACCESS;
pub use mail::Mail;
pub use notifier::Notifier;
