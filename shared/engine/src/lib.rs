//! The loop through which every call runs, and the decisions behind every tool and staff action.
//!
//! `call/` is the loop. Every other folder holds functions that take a [`CallContext`], load what they need, apply the
//! rules, and note their writes in it. A tool or action only reads its arguments, calls one of these, and shapes the reply.

pub mod access;
pub mod booking;
mod call;
pub mod cursor;
pub mod customer;
pub mod diary;
pub mod jobs;
pub mod log_words;
pub mod money;
pub mod pending;
pub mod personal;
mod secrets;
pub mod setting_aside;
pub mod setup;
pub mod shelves;
pub mod view;

pub use booking::steps::Decided;
pub use call::context::CallContext;
pub use call::failure::Failure;
pub use call::host::{Checkpoints, Host};
pub use call::operation::{DeskForm, Handler, Operation, Shape, WriteMode};
pub use call::problem::Problem;
pub use call::reply::{Done, Reply};
pub use call::request::{Call, Requester};
pub use call::run::Engine;
pub use call::secret_changes::SecretChanges;
pub use call::world::World;
pub use call::{arguments, notes, on_record, schema};
pub use secrets::{MAX_SECRET_BYTES, SecretKind, Secrets};
pub use slotkeeper_store::{Access, Shelf};
