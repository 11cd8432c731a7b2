//! Who gets in: accounts at the hosted desk, agents' keys, and calendar feeds.

pub mod accounts;
pub mod feeds;
pub mod keys;
