//! What the tests share: a business on the embedded database, driven from outside through its MCP endpoint and its
//! staff function.

pub mod browser;
pub mod line;
pub mod receiver;
pub mod shop;
#[path = "../simulation/mod.rs"]
pub mod simulation;
pub mod tables;
pub mod twilio;
