//! Items that are worked out from records.

pub(crate) mod customers;
