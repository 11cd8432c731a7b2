//! Decisions about customers, shared by the tools and the staff actions.

pub mod history;
pub mod messages;
pub mod phone_record;
pub mod profile;
pub mod search;
pub mod waitlist;
