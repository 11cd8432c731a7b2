//! How items are read from DynamoDB and written to it.

pub(crate) mod access;
pub(crate) mod budget;
pub(crate) mod commit;
pub(crate) mod fault;
pub(crate) mod item;
pub(crate) mod log;
pub(crate) mod receipts;
pub(crate) mod store;
pub(crate) mod tables;
pub(crate) mod write;
