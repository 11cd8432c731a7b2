//! Bookings, requests and blocks, and what a day holds.

mod amounts;
pub mod arrangement;
pub mod bill;
pub mod block;
pub mod checkout;
pub mod conflict;
pub mod contact;
pub mod diary;
pub mod hold;
mod model;
pub mod money_news;
pub mod payment;
pub mod plan;
pub mod repeats;
pub mod request;
mod stored;
pub mod verification;
mod whereabouts;

pub use model::*;
