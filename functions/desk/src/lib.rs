//! The hosted front desk: its page, the people who sign in to it, and the OAuth server for their assistants.
//!
//! Secrets travel in cookies, bodies and fragments, none of which is ever logged.

mod access;
mod account;
mod cookies;
mod join;
mod oauth;
pub mod page;
mod request;
mod response;
mod routes;
mod staff;

pub use access::access;
pub use account::{HANDLERS, SHAPES};
pub use request::Desk;
pub use routes::routes;
pub use staff::{You, with_qr};
