//! Work that waits to be sent, and the counters that limit it.

pub(crate) mod delivery;
pub(crate) mod due;
pub(crate) mod meter;
pub(crate) mod outbox;
pub(crate) mod quota;
pub(crate) mod texts;
