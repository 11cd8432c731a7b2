//! What is known of a customer.

pub mod limits;
