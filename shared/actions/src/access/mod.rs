//! Actions on who gets in.

pub mod feeds;
pub mod keys;
pub mod people;
pub mod sign_out;
