//! The one table of what headings and values mean, which is `words.toml`.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::LazyLock;

use serde::Deserialize;
use slotkeeper_rules::base::name::fold;
use slotkeeper_rules::base::status::{Payment, Status};

/// Longer than any heading, status or other word that is looked for.
const MAX_BYTES: usize = 100;

pub static WORDS: LazyLock<Words> =
    LazyLock::new(|| toml::from_str(include_str!("words.toml")).expect("the table of words"));

/// Without case, accents, spaces or punctuation.
pub fn keyword(text: &str) -> String {
    let text = &text[..text.floor_char_boundary(MAX_BYTES)];
    // Nearly every cell is looked up, and ASCII needs none of the slow work of folding.
    let folded = if text.is_ascii() { text.to_ascii_lowercase() } else { fold(text) };
    folded.replace(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric() || c == '¿', "")
}

#[derive(Deserialize)]
#[serde(from = "String")]
pub struct List(HashSet<String>);

impl From<String> for List {
    fn from(words: String) -> Self {
        Self(words.split(',').map(keyword).collect())
    }
}

impl List {
    pub fn has(&self, text: &str) -> bool {
        self.has_keyword(&keyword(text))
    }

    pub fn is_in(&self, keyword: &str) -> bool {
        self.0.iter().any(|word| keyword.contains(word))
    }

    pub fn has_keyword(&self, keyword: &str) -> bool {
        self.0.contains(keyword)
    }
}

/// By column, best first.
pub type Headings = BTreeMap<String, Vec<List>>;

#[derive(Deserialize)]
pub struct Words {
    pub diary: Headings,
    pub clients: Headings,
    pub both: Headings,
    status: HashMap<Status, List>,
    payment: HashMap<Payment, List>,
    pub words: Common,
    months: BTreeMap<u32, List>,
}

#[derive(Deserialize)]
pub struct Common {
    yes: List,
    no: List,
    pub nothing: List,
    pub anyone: List,
    pub free: List,
    pub totals: List,
    pub hours: List,
    pub minutes: List,
    pub lengths: List,
    pub phones: List,
    pub short_for_phone: List,
    pub faxes: List,
    pub ids: List,
    pub regions: List,
    pub addresses: List,
    pub after_a_name: List,
    pub around_a_status: List,
    archived: List,
    pub rescheduled: List,
    pub fillers: List,
    pub weekdays: List,
}

fn meaning<'a, T: Copy + 'a>(lists: impl IntoIterator<Item = (&'a T, &'a List)>, text: &str) -> Option<T> {
    let keyword = keyword(text);
    lists.into_iter().find(|(_, list)| list.has_keyword(&keyword)).map(|(meaning, _)| *meaning)
}

impl Words {
    pub fn status(&self, text: &str) -> Option<Status> {
        let first_word = text.split([' ', '_', '-', '(', ':']).next().unwrap_or(text);
        let is_cancelled =
            meaning(&self.status, first_word) == Some(Status::Cancelled) && keyword(first_word) != "cancellation";
        meaning(&self.status, text).or(is_cancelled.then_some(Status::Cancelled))
    }

    /// As [`Self::status`], for a cell that is known to hold a status, where a word such as "archived" counts too.
    pub fn stated(&self, text: &str) -> Option<Status> {
        self.status(text).or_else(|| self.is_set_aside(text).then_some(Status::Cancelled))
    }

    /// As [`Self::stated`], for a cell that may be free text: it must be a status, and say no more.
    pub fn exact_status(&self, text: &str) -> Option<Status> {
        meaning(&self.status, text).or_else(|| self.is_set_aside(text).then_some(Status::Cancelled))
    }

    pub fn is_set_aside(&self, text: &str) -> bool {
        self.words.archived.has(text) || self.words.rescheduled.has(text)
    }

    pub fn payment(&self, text: &str) -> Option<Payment> {
        meaning(&self.payment, text)
    }

    pub fn flag(&self, text: &str) -> Option<bool> {
        meaning([(&true, &self.words.yes), (&false, &self.words.no)], text)
    }

    pub fn month(&self, text: &str) -> Option<u32> {
        meaning(&self.months, text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_word_has_two_meanings_and_each_column_goes_by_its_own_name() {
        let is_apart = |lists: Vec<&List>| {
            let words: Vec<&String> = lists.into_iter().flat_map(|list| &list.0).collect();
            words.iter().collect::<HashSet<_>>().len() == words.len()
        };
        let columns = || WORDS.diary.iter().chain(&WORDS.clients).chain(&WORDS.both);
        assert!(is_apart(columns().flat_map(|(_, ranks)| ranks).collect()));
        assert!(is_apart(WORDS.status.values().collect()) && is_apart(WORDS.payment.values().collect()));
        assert!(is_apart(WORDS.months.values().collect()));
        assert_eq!(columns().find(|(name, ranks)| !ranks[0].has(name)).map(|(name, _)| name), None);
    }
}
