//! Turns a business's changes and reminders into numbered notices, and delivers those to each endpoint.
//!
//! One run for one business (`run`) first fills the `outbox`, and then takes each endpoint through it (`delivery`). A notice
//! holds only ids, so its `content` is loaded when it is sent, and is then written as a webhook's `payload` or a `letter` to
//! staff. Customers' `texts` are not sent notice by notice: each says how its booking stands at that moment.
//!
//! Any number of runs may overlap, and any may die, because every step is a conditional write.

mod access;
mod changed;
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
mod sender;
mod subscription;
mod texts;
mod twilio;
mod waitlist;
mod webhook;

pub use access::ACCESS;
pub use mail::Mail;
pub use notifier::Notifier;
