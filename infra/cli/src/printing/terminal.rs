//! Writing to the terminal. Customers write names and notes, so no control character of theirs gets through.

use std::io::{IsTerminal, Write};
use std::time::{Duration, Instant};

use anyhow::Result;
use serde_json::Value;

/// Moves the cursor, recolours or reorders the text around it.
fn is_unsafe(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text for one cell of a table.
pub fn cell(text: &str) -> String {
    text.replace(['\n', '\r', '\t'], " ").replace(is_unsafe, "\u{fffd}")
}

/// The same for text that keeps its line breaks.
pub fn lines(text: &str) -> String {
    text.lines().map(cell).collect::<Vec<_>>().join("\n")
}

pub fn say(text: &str) -> Result<()> {
    Ok(writeln!(std::io::stdout(), "{}", lines(text))?)
}

pub fn complain(text: &str) {
    let _ = writeln!(std::io::stderr(), "{}", lines(text));
}

/// For a file or a program, the text unchanged. For a terminal, as [`say`].
pub fn exactly(text: &str) -> Result<()> {
    if std::io::stdout().is_terminal() { say(text) } else { Ok(writeln!(std::io::stdout(), "{text}")?) }
}

/// JSON itself escapes only some control characters.
pub fn json(value: &Value) -> Result<()> {
    let escape = |c: char| if is_unsafe(c) && c != '\n' { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    say(&format!("{value:#}").chars().map(escape).collect::<String>())
}

/// A line on standard error, at most once a second, for work that takes longer than that.
pub struct Progress {
    last: Instant,
    shown: bool,
}

impl Default for Progress {
    fn default() -> Self {
        Self { last: Instant::now(), shown: false }
    }
}

impl Progress {
    pub fn show(&mut self, text: &str) {
        if self.last.elapsed() >= Duration::from_secs(1) {
            let overwrite = if self.shown && std::io::stderr().is_terminal() { "\x1b[A\x1b[K" } else { "" };
            let _ = writeln!(std::io::stderr(), "{overwrite}{text}");
            (self.last, self.shown) = (Instant::now(), true);
        }
    }
}
