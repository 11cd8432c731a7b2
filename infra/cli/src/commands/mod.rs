//! The commands that do more than send one staff action and print its reply.

pub mod business_file;
pub mod connect;
pub mod doctor;
pub mod export;
pub mod import;
pub mod invoke;
pub mod log;
pub mod payments;
pub mod texts;
pub mod workbook_reader;
