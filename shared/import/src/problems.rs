//! The rows that were refused, and a summary of them that gives each cause once.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

/// The max lines that the summary lists for one cause.
const MAX_LISTED: usize = 5;
/// A longer message, which must be quoting a long cell, loses its middle.
const MAX_BYTES: usize = 600;

#[derive(Serialize)]
pub struct BadRow {
    pub line: u64,
    message: String,
    /// The staff function's code or reason for refusing the row. A line that could not be read has none.
    #[serde(skip)]
    cause: Option<String>,
}

impl BadRow {
    pub(crate) fn new(line: u64, mut message: String) -> Self {
        if message.len() > MAX_BYTES {
            let [head, tail] = [MAX_BYTES / 2, message.len() - MAX_BYTES / 2].map(|n| message.floor_char_boundary(n));
            message = format!("{}…{}", &message[..head], &message[tail..]);
        }
        Self { line, message, cause: None }
    }

    pub(crate) fn with_cause(self, cause: Option<String>) -> Self {
        Self { cause, ..self }
    }

    /// The value that the message quotes.
    fn value(&self) -> Option<&str> {
        self.message.get(self.message.find('"')?..=self.message.rfind('"')?)
    }

    /// What rows with the same cause have in common: the stated cause, or else the message without its values, numbers and ids.
    fn cause(&self) -> String {
        let plain = self.message.replace(self.value().unwrap_or("\""), "");
        let words =
            plain.split(' ').filter(|word| !word.contains(|c: char| c.is_ascii_digit()) && !word.starts_with("BK-"));
        self.cause.clone().unwrap_or_else(|| words.collect())
    }
}

/// Lists up to `max` items, and says how many more there are, as in "2, 3, 5 and 14 more".
pub fn some_of<T: ToString>(items: impl ExactSizeIterator<Item = T>, max: usize) -> String {
    let more = items.len().saturating_sub(max);
    let first = items.take(max).map(|it| it.to_string()).collect::<Vec<_>>().join(", ");
    if more > 0 { format!("{first} and {more} more") } else { first }
}

/// One paragraph for each cause. `bad` must be in the order of its lines. `of` follows a line's number and names its file,
/// as in " of the client list".
pub fn by_cause(bad: &[BadRow], of: &str) -> Vec<String> {
    let mut causes = BTreeMap::<_, Vec<_>>::new();
    for row in bad {
        causes.entry(row.cause()).or_default().push(row);
    }
    let mut causes: Vec<Vec<&BadRow>> = causes.into_values().collect();
    causes.sort_by_key(|rows| rows[0].line);
    let paragraph = |rows: Vec<&BadRow>| {
        let mut text = format!("Line {}{of}: {}", rows[0].line, rows[0].message);
        if rows.len() > 1 {
            text += &format!(
                "\n  Rows like it: {} in all, on lines {}.",
                rows.len(),
                some_of(rows.iter().map(|it| it.line), MAX_LISTED)
            );
        }
        let others: BTreeSet<&str> =
            rows.iter().filter_map(|it| it.value()).filter(|it| Some(*it) != rows[0].value()).collect();
        if !others.is_empty() {
            text += &format!(
                " Others have {}.",
                some_of(others.iter().map(|it| &it[..it.floor_char_boundary(60)]), 2 * MAX_LISTED)
            );
        }
        text
    };
    causes.into_iter().map(paragraph).collect()
}
