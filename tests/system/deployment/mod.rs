//! The SAM template and the console events keep up with the code.

mod limits;
mod template;
