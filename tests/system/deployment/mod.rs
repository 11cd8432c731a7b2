//! The SAM template and the console events keep up with the code.

mod iam;
mod limits;
mod template;
