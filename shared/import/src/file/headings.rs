//! Works out which column of a file holds what.
//!
//! A *column* is one of our names, such as `customer_phone`. A *heading* is what a file calls it, such as "Mobile".

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use csv::StringRecord;

use super::limits::MAX_COLUMNS;
use crate::values::words::{WORDS, WordList, keyword};

/// A line's phone number comes from the first of these columns that it fills.
pub const PHONE_COLUMNS: [&str; 3] = ["customer_phone", "other_phone", "third_phone"];
/// The most headings that a message lists.
const MAX_HEADINGS_SHOWN: usize = 40;

#[derive(Clone, Copy, PartialEq)]
pub enum FileKind {
    Diary,
    Clients,
}

/// A column whose heading the user gave. An empty heading leaves the column unread.
#[derive(Clone)]
pub struct NamedColumn {
    column: &'static str,
    heading: String,
}

impl FileKind {
    /// Each column of such a file, with the ranks of its known headings, best first.
    fn columns(self) -> impl Iterator<Item = (&'static str, &'static [WordList])> {
        let own = if self == Self::Diary { &WORDS.diary } else { &WORDS.clients };
        own.iter().chain(&WORDS.both).map(|(column, ranks)| (column.as_str(), &ranks[..]))
    }

    /// A file must have at least one column of each of these lists.
    fn required(self) -> &'static [&'static [&'static str]] {
        const NAME: &[&str] = &["customer_name", "first_name"];
        if self == Self::Diary { &[&["date", "time"], &["service"], NAME] } else { &[NAME, &PHONE_COLUMNS] }
    }

    /// The option that a message tells the user to name a column with.
    pub(crate) fn option(self) -> &'static str {
        if self == Self::Diary { "--column" } else { "--client-column" }
    }

    /// Reads `COLUMN=HEADING`, such as `date=Scheduled date`. It fails if such a file has no such column.
    pub fn named(self, text: &str) -> Result<NamedColumn, String> {
        let columns = || self.columns().map(|(column, _)| column);
        let named = text.split_once('=').and_then(|(name, heading)| {
            let column = columns().find(|column| keyword(column) == keyword(name))?;
            Some(NamedColumn { column, heading: heading.trim().into() })
        });
        named.ok_or_else(|| {
            format!("write COLUMN=HEADING, where COLUMN is one of: {}", columns().collect::<Vec<_>>().join(", "))
        })
    }
}

/// For each column that a file has, the positions of the headings that could be it.
type Candidates = BTreeMap<&'static str, Vec<usize>>;

/// The columns to look for in a file.
#[derive(Clone, Copy)]
pub struct ColumnSearch<'a> {
    pub kind: FileKind,
    pub named: &'a [NamedColumn],
}

impl ColumnSearch<'_> {
    pub(super) fn find(self, headings: &StringRecord) -> Candidates {
        let keywords: Vec<String> = headings.iter().take(MAX_COLUMNS).map(keyword).collect();
        let positions =
            |is_meant: &dyn Fn(usize) -> bool| (0..keywords.len()).filter(|n| is_meant(*n)).collect::<Vec<_>>();
        // Two headings may differ only in their punctuation, so an exact match comes first.
        let of_heading = |heading: &str| match positions(&|n| headings[n] == *heading) {
            _ if heading.is_empty() => vec![],
            none if none.is_empty() => positions(&|n| !keywords[n].is_empty() && keywords[n] == keyword(heading)),
            exact => exact,
        };
        let taken: Vec<usize> = self.named.iter().flat_map(|it| of_heading(&it.heading)).collect();
        let found = self.kind.columns().map(|(column, ranks)| {
            let mut ranked =
                ranks.iter().map(|rank| positions(&|n| rank.has_keyword(&keywords[n]) && !taken.contains(&n)));
            let named = self.named.iter().rfind(|it| it.column == column).map(|it| of_heading(&it.heading));
            (column, named.or_else(|| ranked.find(|found| !found.is_empty())).unwrap_or_default())
        });
        found.filter(|(_, positions)| !positions.is_empty()).collect()
    }

    /// The required columns that were not `found`. Where one of several would do, the first is given.
    pub(super) fn lacks(self, found: &Candidates) -> Vec<&'static str> {
        let unmet = self.kind.required().iter().filter(|any| !any.iter().any(|column| found.contains_key(column)));
        unmet.map(|any| any[0]).collect()
    }

    /// Settles which heading each column has. It fails if a required column has none, or if any column could have two.
    pub(super) fn header(self, headings: StringRecord) -> Result<Header> {
        let found = self.find(&headings);
        let option = self.kind.option();
        let all = || quoted(headings.iter());
        if let Some(named) = self.named.iter().find(|it| !it.heading.is_empty() && !found.contains_key(it.column)) {
            bail!("it has no heading {:?}. Its headings are: {}", named.heading, all());
        }
        let lacking = self.lacks(&found);
        if let Some(first) = lacking.first() {
            bail!(
                "no heading is known for: {}. Name each, as in {option} {first}=\"Its heading\". Its headings are: {}",
                lacking.join(", "),
                all()
            );
        }
        if let Some((column, positions)) = found.iter().find(|(_, positions)| positions.len() > 1) {
            let [one, other] = [0, 1].map(|n| &headings[positions[n]]);
            if one == other {
                bail!("it has two columns headed {one:?}. Rename one");
            }
            bail!("both {one:?} and {other:?} could be the {column}. Say which, as in {option} {column}={one:?}");
        }
        let positions = found.into_iter().map(|(column, positions)| (column, positions[0])).collect();
        Ok(Header { headings, positions, named: self.named.iter().map(|it| it.column).collect() })
    }
}

fn quoted<'a>(headings: impl Iterator<Item = &'a str>) -> String {
    let shown = headings.filter(|it| !it.is_empty()).take(MAX_HEADINGS_SHOWN);
    shown.map(|it| format!("{:?}", &it[..it.floor_char_boundary(60)])).collect::<Vec<_>>().join(", ")
}

/// A file's headings, and the column that each is read as.
pub struct Header {
    pub(super) headings: StringRecord,
    /// The position of each column that is read.
    positions: BTreeMap<&'static str, usize>,
    /// The columns that the user gave a heading for, or said not to read.
    named: Vec<&'static str>,
}

impl Header {
    pub(super) fn position(&self, column: &str) -> Option<usize> {
        self.positions.get(column).copied()
    }

    pub(super) fn heading_of(&self, column: &str) -> Option<&str> {
        self.headings.get(self.position(column)?)
    }

    /// Stops reading `column`.
    pub(super) fn ignore(&mut self, column: &str) {
        self.positions.remove(column);
    }

    /// How many cells there are up to the last heading.
    pub(super) fn width(&self) -> usize {
        (0..self.headings.len()).rfind(|position| !self.headings[*position].is_empty()).map_or(0, |last| last + 1)
    }

    /// Whether the heading of `column` is the column's own name, as "Minutes" is of `minutes`.
    pub fn has_own_name(&self, column: &str) -> bool {
        self.heading_of(column).is_some_and(|heading| keyword(heading) == keyword(column))
    }

    /// Whether the user gave a heading for `column`, or said not to read it.
    pub fn is_named(&self, column: &str) -> bool {
        self.named.contains(&column)
    }

    /// Whether the user said not to read `column`.
    pub fn is_declined(&self, column: &str) -> bool {
        self.is_named(column) && self.position(column).is_none()
    }

    /// Whether there is nothing to ask about `column`: it is read, or the user said not to read it.
    pub fn is_settled(&self, column: &str) -> bool {
        self.position(column).is_some() || self.is_named(column)
    }

    /// The headings that are not read, with their positions.
    pub fn unread(&self) -> impl Iterator<Item = (usize, &str)> {
        let is_read = |position: usize| self.positions.values().any(|it| *it == position);
        self.headings.iter().enumerate().filter(move |(position, heading)| !heading.is_empty() && !is_read(*position))
    }

    /// Lists the headings that are read, each with its column, and then those that are not.
    pub(super) fn explanation(&self) -> String {
        let mut read: Vec<_> = self.positions.iter().map(|(column, position)| (*position, *column)).collect();
        read.sort_unstable();
        let read = read.iter().map(|(n, column)| format!("{} as {column}", quoted([&self.headings[*n]].into_iter())));
        let read = format!("  Read: {}.", read.collect::<Vec<_>>().join(", "));
        let unread = quoted(self.unread().map(|(_, heading)| heading));
        if unread.is_empty() { read } else { format!("{read}\n  Not read: {unread}.") }
    }
}
