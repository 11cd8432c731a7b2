//! Notices that wait to be sent, the timers that wake their sender, and the counters that limit calls and texts.

pub mod booking_texts;
pub mod delivery;
pub mod messengers;
pub mod meters;
pub mod outbox;
pub mod quotas;
pub mod texts;
pub mod timers;
