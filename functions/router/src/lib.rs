//! The MCP endpoint. It checks who is calling, their role and their rate, and hands each call to its tool.

mod access;
mod address;
mod admission;
mod dispatch;
mod endpoint;
mod invoke;
mod metadata;
mod oauth;
mod protocol;
mod rate;
mod response;

pub use access::ACCESS;
pub use endpoint::Router;
pub use invoke::{InProcess, Invoke, Lambda, function_name};
pub use oauth::metadata_urls;
pub use protocol::serve_stdio;
pub use slotkeeper_tools::Tool;
