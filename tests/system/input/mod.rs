//! The protocol, and arguments as people and models really send them.

mod any_value;
mod arguments;
mod protocol;
mod refusals;
mod typed;
