//! The commands that keep running and answer requests.

pub mod pages;
mod port;
pub mod serve;
pub mod stdio;
pub mod table;
