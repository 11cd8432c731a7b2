//! News for the outside world.

pub mod delivery;
pub mod endpoint;
pub mod notice;
