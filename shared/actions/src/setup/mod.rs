//! Actions on how the business is set up.

pub mod business_file;
pub mod endpoints;
pub mod upgrade;
