//! The staff function, which turns a payload into a call.

pub mod latest;
pub mod request;
pub mod tool;
