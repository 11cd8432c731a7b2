//! The page that a text links to. Whoever has the link is treated as the verified caller of that booking and its party.
//!
//! Messaging apps fetch links to preview them, so a GET changes nothing. The token is in the path, so no path is ever logged.

mod calendar;
mod details;
mod form;
mod link;
mod operation;
mod routes;
mod times;
mod views;

pub use operation::{ACCESS, USE_PAGE};
pub use routes::routes;
