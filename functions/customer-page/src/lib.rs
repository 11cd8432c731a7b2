//! The page that a text links to. Whoever has the link is treated as the verified caller of that one booking.
//!
//! Messaging apps fetch links to preview them, so a GET changes nothing. The token is in the path, so no path is ever logged.

mod calendar;
mod change;
mod html;
mod link;
mod routes;
mod times;

pub use change::ACCESS;
pub use change::USE_PAGE;
pub use routes::routes;
