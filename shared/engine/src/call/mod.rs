//! The life of one call: its arguments, the loop that decides and commits it, its reply and its receipt.

pub mod arguments;
pub(crate) mod context;
pub(crate) mod failure;
pub(crate) mod host;
pub mod notes;
pub mod on_record;
pub(crate) mod operation;
pub(crate) mod problem;
pub(crate) mod receipt;
pub(crate) mod reply;
pub(crate) mod request;
pub(crate) mod run;
pub mod schema;
pub(crate) mod secret_changes;
pub(crate) mod world;
