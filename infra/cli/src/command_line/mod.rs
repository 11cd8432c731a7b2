//! Reads the command line, and prints its help.

mod action;
mod args;
mod help;

pub use action::ActionCommand;
pub use args::{Args, Command};
pub use help::completions;
