//! The OAuth authorisation server through which people sign their assistants in.
//!
//! A business has one if it has invited anyone, unless its file names another issuer.

pub mod authorize;
mod client;
mod html;
pub mod issuer;
pub mod registration;
pub mod token;
