//! Actions on payments, packs and the card provider.

pub mod packs;
pub mod payments;
pub mod stripe;
