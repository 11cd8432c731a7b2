//! How a business is set up: its file, and where its news is sent.

pub mod business_file;
pub mod endpoints;
