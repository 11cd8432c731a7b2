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
/// A client's numbers come from all of these columns, in this order.
pub const CLIENT_PHONE_COLUMNS: [&str; 5] =
    ["customer_phone", "other_phone", "third_phone", "spare_phones", "other_phones"];
/// Besides those of phone numbers, these are the columns of a client list that may have several headings.
const GATHERED: [&str; 8] = ["email", "notes", "alert", "texts", "no_texts", "barred", "may_book", "deceased"];
/// What a client list's heading is read as if it says what kind of number another heading has.
const PHONE_LABEL: &str = "phone_label";
/// The user names a client list's heading as this, to say that it holds nothing that is wanted.
pub const UNREAD: &str = "unread";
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
        let tables: &[_] = if self == Self::Diary {
            &[&WORDS.diary, &WORDS.both]
        } else {
            &[&WORDS.clients, &WORDS.exported_clients, &WORDS.both]
        };
        let columns = tables.iter().copied().flatten().map(|(column, ranks)| (column.as_str(), &ranks[..]));
        Vec::from_iter(columns).into_iter()
    }

    /// Whether every heading that could be `column` is read, as opposed to only the best.
    fn gathers(self, column: &str) -> bool {
        self == Self::Clients && (GATHERED.contains(&column) || CLIENT_PHONE_COLUMNS.contains(&column))
    }

    /// A file must have at least one column of each of these lists.
    fn required(self) -> &'static [&'static [&'static str]] {
        const NAME: &[&str] = &["customer_name", "first_name"];
        const CONTACT: &[&str] = &["customer_phone", "other_phone", "third_phone", "spare_phones", "email"];
        if self == Self::Diary { &[&["date", "time"], &["service"], NAME] } else { &[NAME, CONTACT] }
    }

    /// The option that a message tells the user to name a column with.
    pub(crate) fn option(self) -> &'static str {
        if self == Self::Diary { "--column" } else { "--client-column" }
    }

    /// Reads `COLUMN=HEADING`, such as `date=Scheduled date`. It fails if such a file has no such column.
    pub fn named(self, text: &str) -> Result<NamedColumn, String> {
        let columns = || self.columns().map(|(column, _)| column).chain((self == Self::Clients).then_some(UNREAD));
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
        let is_export = is_exported_client_list(&keywords);
        let mut found = Candidates::new();
        for (column, ranks) in self.kind.columns() {
            let named: Vec<&str> = self.named.iter().filter(|it| it.column == column).map(|it| &*it.heading).collect();
            let mut ranked =
                ranks.iter().map(|rank| positions(&|n| rank.has_keyword(&keywords[n]) && !taken.contains(&n)));
            let headings = if self.kind.gathers(column) {
                let mut all: Vec<usize> = named.iter().flat_map(|heading| of_heading(heading)).collect();
                for mut rank in ranked.filter(|_| !named.contains(&"")) {
                    rank.sort_by_key(|n| !WORDS.words.mobiles.is_in(&keywords[*n]));
                    all.extend(rank);
                }
                all
            } else if let Some(heading) = named.last() {
                of_heading(heading)
            } else if WORDS.exported_clients.contains_key(column) && !is_export {
                vec![]
            } else {
                ranked.find(|found| !found.is_empty()).unwrap_or_default()
            };
            if !headings.is_empty() {
                found.insert(column, headings);
            }
        }
        for named in self.named.iter().filter(|it| it.column == UNREAD) {
            found.entry(UNREAD).or_default().extend(of_heading(&named.heading));
        }
        found
    }

    fn declines(self, column: &str) -> bool {
        self.named.iter().any(|it| it.column == column && it.heading.is_empty())
    }

    /// The required columns that were not `found`. Where one of several would do, the first is given.
    pub(super) fn lacks(self, found: &Candidates) -> Vec<&'static str> {
        let has_no_phones = self.kind == FileKind::Clients && self.declines("customer_phone");
        let is_met = |column: &&str| found.contains_key(column) || (*column == "customer_phone" && has_no_phones);
        let unmet = self.kind.required().iter().filter(|any| !any.iter().any(is_met));
        unmet.map(|any| any[0]).collect()
    }

    /// Settles which heading each column has. It fails if a required column has none, or if any column could have two.
    pub(super) fn header(self, headings: StringRecord) -> Result<Header> {
        let mut found = self.find(&headings);
        let option = self.kind.option();
        let all = || quoted(headings.iter());
        let is_there = |named: &str| {
            headings.iter().any(|it| it == named || (!keyword(it).is_empty() && keyword(it) == keyword(named)))
        };
        if let Some(named) = self.named.iter().find(|it| !it.heading.is_empty() && !is_there(&it.heading)) {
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
        let waived = found.remove(UNREAD).unwrap_or_default();
        let is_ambiguous =
            |(column, positions): &(&&str, &Vec<usize>)| positions.len() > 1 && !self.kind.gathers(column);
        if let Some((column, positions)) = found.iter().find(is_ambiguous) {
            let [one, other] = [0, 1].map(|n| &headings[positions[n]]);
            if one == other {
                bail!("it has two columns headed {one:?}. Rename one");
            }
            bail!("both {one:?} and {other:?} could be the {column}. Say which, as in {option} {column}={one:?}");
        }
        let keywords: Vec<String> = headings.iter().take(MAX_COLUMNS).map(keyword).collect();
        let mut header = Header {
            is_exported_client_list: self.kind == FileKind::Clients && is_exported_client_list(&keywords),
            kind: self.kind,
            headings,
            positions: found,
            labels: BTreeMap::new(),
            waived,
            named: self.named.iter().map(|it| it.column).collect(),
        };
        if self.kind == FileKind::Clients {
            header.read_phone_labels();
        }
        if self.kind == FileKind::Clients && !self.declines("notes") {
            header.read_other_notes();
        }
        Ok(header)
    }
}

/// No other product's list has both of these headings.
fn is_exported_client_list(keywords: &[String]) -> bool {
    ["customer_id", "spare_phones"].iter().all(|column| keywords.contains(&keyword(column)))
}

fn quoted<'a>(headings: impl Iterator<Item = &'a str>) -> String {
    let shown = headings.filter(|it| !it.is_empty()).take(MAX_HEADINGS_SHOWN);
    shown.map(|it| format!("{:?}", &it[..it.floor_char_boundary(60)])).collect::<Vec<_>>().join(", ")
}

/// A file's headings, and the column that each is read as.
pub struct Header {
    kind: FileKind,
    pub(super) headings: StringRecord,
    /// The positions of each column that is read. Only some columns of a client list have more than one.
    positions: BTreeMap<&'static str, Vec<usize>>,
    /// For the position of a heading such as "Phone 1 - Value", that of "Phone 1 - Label".
    pub(super) labels: BTreeMap<usize, usize>,
    /// The positions of the headings that the user named as [`UNREAD`].
    waived: Vec<usize>,
    pub is_exported_client_list: bool,
    /// The columns that the user gave a heading for, or said not to read.
    named: Vec<&'static str>,
}

impl Header {
    pub(super) fn position(&self, column: &str) -> Option<usize> {
        self.positions(column).first().copied()
    }

    pub fn positions(&self, column: &str) -> &[usize] {
        self.positions.get(column).map_or(&[], Vec::as_slice)
    }

    /// The headings of `column`, with their positions.
    pub fn headings_of(&self, column: &str) -> impl Iterator<Item = (usize, &str)> {
        self.positions(column).iter().map(|position| (*position, &self.headings[*position]))
    }

    /// Pairs each heading of phone numbers with the one that has their labels, if there is one.
    fn read_phone_labels(&mut self) {
        let label_of = |(position, heading): (usize, &str)| {
            let heading = keyword(heading);
            let stem = heading.strip_suffix("value").unwrap_or(&heading);
            let is_its_label = |other: &str| matches!(keyword(other).strip_prefix(stem), Some("label" | "type"));
            Some((position, self.open().find(|(_, other)| is_its_label(other))?.0))
        };
        let labels: BTreeMap<usize, usize> =
            CLIENT_PHONE_COLUMNS.iter().flat_map(|column| self.headings_of(column)).filter_map(label_of).collect();
        self.positions.insert(PHONE_LABEL, labels.values().copied().collect());
        self.labels = labels;
    }

    /// Adds to the notes each unread heading such as "Colour notes".
    fn read_other_notes(&mut self) {
        let notes = self.open().filter(|(_, heading)| WORDS.words.notes.has_a_word_of(heading));
        let notes: Vec<usize> = notes.map(|(position, _)| position).collect();
        if !notes.is_empty() {
            self.positions.entry("notes").or_default().extend(notes);
        }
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
        let is_read = |position: usize| self.positions.values().any(|it| it.contains(&position));
        self.headings.iter().enumerate().filter(move |(position, heading)| !heading.is_empty() && !is_read(*position))
    }

    /// As [`Self::unread`], less the headings that the user said to leave unread.
    pub fn open(&self) -> impl Iterator<Item = (usize, &str)> {
        self.unread().filter(|(position, _)| !self.waived.contains(position))
    }

    /// Lists the headings that are read, each with its column, and then those that are not.
    pub(super) fn explanation(&self) -> String {
        let mut read: Vec<_> =
            self.positions.iter().flat_map(|(column, positions)| positions.iter().map(|n| (*n, *column))).collect();
        read.sort_unstable();
        // Any of a client list's headings for numbers may give the main one.
        let has_any_as_main = self.kind == FileKind::Clients && !self.is_exported_client_list;
        let read = read.iter().map(|(n, column)| {
            let column =
                if has_any_as_main && CLIENT_PHONE_COLUMNS.contains(column) { "phone numbers" } else { *column };
            format!("{} as {column}", quoted([&self.headings[*n]].into_iter()))
        });
        let read = format!("  Read: {}.", read.collect::<Vec<_>>().join(", "));
        let unread = quoted(self.unread().map(|(_, heading)| heading));
        if unread.is_empty() { read } else { format!("{read}\n  Not read: {unread}.") }
    }
}
