//! The payments function. It serves the page at which a deposit is paid, and every minute it ends holds and makes refunds. It alone
//! can read Stripe's key.
//!
//! Stripe is called only between decisions, never inside one, since a decision may run again. What is to be asked is stored first,
//! with its idempotency key, and the answer is stored by the next decision. So a crash at any point leaves work that can be repeated.

mod function;
mod operation;
mod page;
mod routes;
mod till;
mod timer;

pub use function::Payments;
pub use operation::{ACCESS, SETTLE};
pub use routes::TIMER_PATH;
