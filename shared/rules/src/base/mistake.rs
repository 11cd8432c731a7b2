//! A mistake in the business file, and where it is.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

/// A mistake in the file. `path` leads to it: `["staff", "0", "services"]`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Mistake {
    pub path: Vec<String>,
    pub message: String,
}

impl Mistake {
    /// Makes a mistake at a dotted path such as `staff.0.services`. Positions in lists count from 0.
    pub fn at(path: &str, message: impl Into<String>) -> Self {
        Self { path: path.split_terminator('.').map(String::from).collect(), message: message.into() }
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let step = |step: &String| if step.parse::<usize>().is_ok() { format!("[{step}]") } else { format!(".{step}") };
        match self.path.iter().map(step).collect::<String>().strip_prefix('.') {
            Some(path) => write!(out, "{path}: {}.", self.message),
            None => write!(out, "The business file: {}.", self.message),
        }
    }
}
