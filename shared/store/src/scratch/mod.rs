//! What callers leave in the scratch table for a while.

pub(crate) mod waitlist;
