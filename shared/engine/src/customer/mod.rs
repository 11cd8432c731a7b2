//! Decisions about customers, shared by the tools and the staff actions.

pub mod search;
