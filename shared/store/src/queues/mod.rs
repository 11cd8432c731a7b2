//! Work that waits to be sent, and the counters that limit it.

pub(crate) mod delivery;
pub(crate) mod meters;
pub(crate) mod outbox;
pub(crate) mod quotas;
pub(crate) mod texts;
pub(crate) mod timers;
