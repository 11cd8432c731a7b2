//! Items that are worked out from records, and written in the same transaction. Each file has one kind's key, its reads, and the
//! records that must bear it out. [`UnitOfWork`](crate::UnitOfWork) loads the ones that rules read, and keeps them up to date.

pub(crate) mod away;
pub(crate) mod days;
pub mod erased_rows;
pub mod histories;
pub(crate) mod namesakes;
pub(crate) mod phones;
pub mod requests;
pub mod search_terms;
pub(crate) mod series_dates;
pub(crate) mod wide_blocks;
