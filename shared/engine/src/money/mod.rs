//! Decisions about money: payments that staff take, invoices for deposits, packs, and what waits for staff.

pub mod invoices;
pub mod packs;
pub mod paying;
pub mod view;
pub(crate) mod waiting;
