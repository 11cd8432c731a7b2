//! How items are read from DynamoDB and written to it.

pub(crate) mod budget;
pub(crate) mod commit;
pub(crate) mod fault;
pub(crate) mod item;
pub(crate) mod read;
pub(crate) mod tables;
pub(crate) mod unit_of_work;
pub(crate) mod versioned;
