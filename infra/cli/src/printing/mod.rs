//! Prints replies as sentences and tables, safely for a terminal.

mod any_reply;
mod customers;
mod money;
mod people;
pub mod replies;
pub mod tables;
pub mod terminal;
mod texts;
