//! Prints replies as sentences and tables, safely for a terminal.

mod any_reply;
mod customers;
mod people;
pub mod replies;
mod tables;
pub mod terminal;
mod texts;
