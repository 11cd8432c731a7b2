//! The one loop through which every call runs, and what a tool or staff action supplies to answer one.

pub mod booking;
mod call;
pub mod customer;
pub mod report;
pub mod view;

pub use booking::blocking::Blocked;
pub use booking::create::{Booked, Party};
pub use booking::moving::Moved;
pub use booking::search;
pub use booking::steps::Decided;
pub use call::context::CallContext;
pub use call::operation::{Handler, Operation, WriteMode};
pub use call::problem::Problem;
pub use call::reply::{Done, Failure, Reply};
pub use call::request::{Call, Requester};
pub use call::run::Engine;
pub use call::world::World;
pub use call::{arguments, names, notes, personal, schema};
pub use customer::search as customers;
