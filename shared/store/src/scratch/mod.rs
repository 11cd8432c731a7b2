//! What callers leave in the scratch table for a while. None of it is in the log, and all of it expires.

pub mod previews;
pub mod waitlist;
