//! A booking's life, from the preview to its last mark.

mod changing;
mod lifecycle;
mod making;
mod party;
mod paths;
pub mod properties;
mod requests;
mod selling;
mod services;
mod standing;
