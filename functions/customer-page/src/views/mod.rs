//! The page's views. They have no script. Of what a caller wrote, they show only a first name that can be trusted.

mod booking;
mod cancelling;
mod moving;
mod parts;

pub use parts::{FRAME, View};
