//! The MCP tools: their arguments, descriptions and replies.

pub mod booking;
pub mod owner;
mod tool;

pub use tool::{ALL, Effect, INSTRUCTIONS, Tool};
