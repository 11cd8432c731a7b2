//! Writes to the terminal. Customers write names and notes, so no control character of theirs gets through.

use std::io::{IsTerminal, Write};
use std::time::{Duration, Instant};

use anyhow::Result;
use serde_json::Value;

/// Whether the character could move the cursor, or recolour or reorder the text around it.
fn is_unsafe(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Makes text safe for one cell of a table.
pub fn cell(text: &str) -> String {
    text.replace(['\n', '\r', '\t'], " ").replace(is_unsafe, "\u{fffd}")
}

/// Makes text safe, and keeps its line breaks.
pub fn lines(text: &str) -> String {
    text.lines().map(cell).collect::<Vec<_>>().join("\n")
}

/// Prints on standard output.
pub fn say(text: &str) -> Result<()> {
    Ok(writeln!(std::io::stdout(), "{}", lines(text))?)
}

/// Prints on standard error.
pub fn complain(text: &str) {
    let _ = writeln!(std::io::stderr(), "{}", lines(text));
}

/// Prints the text unchanged to a file or a program. To a terminal, it prints as [`say`] does.
pub fn exactly(text: &str) -> Result<()> {
    if std::io::stdout().is_terminal() { say(text) } else { Ok(writeln!(std::io::stdout(), "{text}")?) }
}

/// Prints JSON with every unsafe character escaped. JSON itself requires that of only some control characters.
pub fn json(value: &Value) -> Result<()> {
    let escape = |c: char| if is_unsafe(c) && c != '\n' { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    say(&format!("{value:#}").chars().map(escape).collect::<String>())
}

/// Shows a line on standard error, at most once a second, for work that takes longer than that.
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
            self.last = Instant::now();
            self.shown = true;
        }
    }
}
