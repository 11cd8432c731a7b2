//! How items are read from DynamoDB and written to it. This is the same for every kind of record.

pub(crate) mod access;
pub(crate) mod budget;
pub(crate) mod commit;
pub(crate) mod fault;
pub(crate) mod item;
pub mod log;
pub(crate) mod range;
pub mod receipts;
pub(crate) mod record;
pub(crate) mod store;
pub(crate) mod tables;
pub(crate) mod write;
