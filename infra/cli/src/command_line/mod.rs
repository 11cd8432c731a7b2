//! Reads the command line, and prints its help.

pub mod action;
pub mod args;
pub mod help;
