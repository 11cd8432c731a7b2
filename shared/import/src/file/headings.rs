//! Which column of a file holds what.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use csv::StringRecord;

use super::phones::PHONE_COLUMNS;
use super::words::{List, WORDS, keyword};

/// As many as a spreadsheet has.
pub const MAX_COLUMNS: usize = 16_384;
/// Of the headings that are not read.
const MAX_SHOWN: usize = 40;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Diary,
    Clients,
}

/// A column's heading, as the user gave it. An empty one leaves the column unread.
#[derive(Clone)]
pub struct Named {
    column: &'static str,
    heading: String,
}

impl Kind {
    fn columns(self) -> impl Iterator<Item = (&'static str, &'static [List])> {
        let own = if self == Self::Diary { &WORDS.diary } else { &WORDS.clients };
        own.iter().chain(&WORDS.both).map(|(column, ranks)| (column.as_str(), &ranks[..]))
    }

    /// Of each, one is enough.
    fn required(self) -> &'static [&'static [&'static str]] {
        const NAME: &[&str] = &["customer_name", "first_name"];
        if self == Self::Diary { &[&["date", "time"], &["service"], NAME] } else { &[NAME, &PHONE_COLUMNS] }
    }

    pub fn option(self) -> &'static str {
        if self == Self::Diary { "--column" } else { "--client-column" }
    }

    pub fn named(self, text: &str) -> Result<Named, String> {
        let columns = || self.columns().map(|(column, _)| column);
        let named = text.split_once('=').and_then(|(name, heading)| {
            Some(Named { column: columns().find(|it| keyword(it) == keyword(name))?, heading: heading.trim().into() })
        });
        named.ok_or_else(|| {
            format!("write COLUMN=HEADING, where COLUMN is one of: {}", columns().collect::<Vec<_>>().join(", "))
        })
    }
}

/// What is looked for in a file.
#[derive(Clone, Copy)]
pub struct Sought<'a> {
    pub kind: Kind,
    pub named: &'a [Named],
}

impl Sought<'_> {
    /// For each column that `headings` have, the positions that could be meant.
    pub fn find(self, headings: &StringRecord) -> BTreeMap<&'static str, Vec<usize>> {
        let keywords: Vec<String> = headings.iter().take(MAX_COLUMNS).map(keyword).collect();
        let positions =
            |is_meant: &dyn Fn(usize) -> bool| (0..keywords.len()).filter(|n| is_meant(*n)).collect::<Vec<_>>();
        // Two headings may differ only in their punctuation.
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

    pub fn names(self) -> Vec<&'static str> {
        self.named.iter().map(|it| it.column).collect()
    }

    /// The first name of each column that is required and not `found`.
    pub fn lacks(self, found: &BTreeMap<&str, Vec<usize>>) -> Vec<&'static str> {
        self.kind
            .required()
            .iter()
            .filter(|any| !any.iter().any(|it| found.contains_key(it)))
            .map(|any| any[0])
            .collect()
    }

    pub fn columns(self, headings: &StringRecord) -> Result<Columns> {
        let (found, option) = (self.find(headings), self.kind.option());
        let all = || quoted(headings.iter());
        if let Some(named) = self.named.iter().find(|it| !it.heading.is_empty() && !found.contains_key(it.column)) {
            bail!("it has no heading {:?}. Its headings are: {}", named.heading, all());
        }
        if let [first, ..] = &self.lacks(&found)[..] {
            let lacks = self.lacks(&found).join(", ");
            bail!(
                "no heading is known for: {lacks}. Name each, as in {option} {first}=\"Its heading\". Its headings are: {}",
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
        Ok(Columns(found.into_iter().map(|(column, positions)| (column, positions[0])).collect()))
    }
}

fn quoted<'a>(headings: impl Iterator<Item = &'a str>) -> String {
    let shown = headings.filter(|it| !it.is_empty()).take(MAX_SHOWN);
    shown.map(|it| format!("{:?}", &it[..it.floor_char_boundary(60)])).collect::<Vec<_>>().join(", ")
}

/// The position of each column that is read.
pub struct Columns(pub BTreeMap<&'static str, usize>);

impl Columns {
    pub fn explained(&self, headings: &StringRecord) -> String {
        let mut read: Vec<_> = self.0.iter().map(|(column, n)| (*n, *column)).collect();
        read.sort_unstable();
        let unread =
            quoted(headings.iter().enumerate().filter(|(n, _)| read.iter().all(|(it, _)| it != n)).map(|(_, it)| it));
        let read = read.iter().map(|(n, column)| format!("{} as {column}", quoted([&headings[*n]].into_iter())));
        let read = format!("  Read: {}.", read.collect::<Vec<_>>().join(", "));
        if unread.is_empty() { read } else { format!("{read}\n  Not read: {unread}.") }
    }
}
