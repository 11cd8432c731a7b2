//! Prints replies as sentences and tables, safely for a terminal.

pub mod people;
pub mod replies;
pub mod tables;
pub mod terminal;
