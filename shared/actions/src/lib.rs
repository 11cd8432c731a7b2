//! The staff actions: one JSON object in, one out. The staff function, the desk and the command all come here.
//!
//! An action is an adapter. It describes and parses its arguments, has `slotkeeper_engine` decide, and shapes the reply.

mod access;
mod action;
mod bookings;
mod customers;
pub mod description;
mod diary;
mod function;
mod import;
mod log;
mod money;
mod money_entries;
mod parse;
mod pending;
mod setup;
mod view;

pub use access::people::PersonView;
pub use action::{Action, CALL_TOOL, DESK_SHAPES, LATEST, known_name};
pub use function::latest::Latest;
pub use function::request::Invocation;
pub use function::{StaffFunction, access};
