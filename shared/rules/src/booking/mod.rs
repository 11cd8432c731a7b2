//! Bookings, requests and blocks, and what a day holds.

pub mod arrangement;
pub mod block;
pub mod conflict;
pub mod contact;
pub mod diary;
pub mod hold;
mod model;

pub mod plan;
pub mod repeats;
pub mod request;
pub mod verification;
mod whereabouts;

pub use model::*;
