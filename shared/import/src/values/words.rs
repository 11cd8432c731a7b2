//! The one table of what headings and values mean, which is `words.toml`.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::LazyLock;

use serde::Deserialize;
use slotkeeper_rules::base::name::{fold, words};
use slotkeeper_rules::base::status::{PaymentStatus, Status};
use slotkeeper_rules::business::texts::Language;

/// This is longer than any heading, status or other word that is looked for.
const MAX_BYTES: usize = 100;

pub static WORDS: LazyLock<Words> =
    LazyLock::new(|| toml::from_str(include_str!("words.toml")).expect("the table of words"));

/// The form in which words are compared: without case, accents, spaces or punctuation.
pub fn keyword(text: &str) -> String {
    let text = &text[..text.floor_char_boundary(MAX_BYTES)];
    // Nearly every cell is looked up, and ASCII needs none of the slow work of folding.
    let folded = if text.is_ascii() { text.to_ascii_lowercase() } else { fold(text) };
    folded.replace(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric() || c == '¿', "")
}

/// Keywords that have the same meaning.
#[derive(Deserialize)]
#[serde(from = "String")]
pub struct WordList(HashSet<String>);

impl From<String> for WordList {
    fn from(words: String) -> Self {
        Self(words.split(',').map(keyword).collect())
    }
}

impl WordList {
    pub fn has(&self, text: &str) -> bool {
        self.has_keyword(&keyword(text))
    }

    /// Whether any of the list's words is part of `keyword`.
    pub fn is_in(&self, keyword: &str) -> bool {
        self.0.iter().any(|word| keyword.contains(word))
    }

    /// Whether `text` has one of the list's words as a word of its own.
    pub fn has_a_word_of(&self, text: &str) -> bool {
        words(&text[..text.floor_char_boundary(MAX_BYTES)]).iter().any(|word| self.has_keyword(word))
    }

    /// Whether some word of `text` starts with one of the list's words.
    pub fn starts_a_word_of(&self, text: &str) -> bool {
        words(text).iter().any(|word| self.0.iter().any(|start| word.starts_with(start)))
    }

    pub fn has_keyword(&self, keyword: &str) -> bool {
        self.0.contains(keyword)
    }
}

/// Each column's known headings, in ranks with the best first.
pub type Headings = BTreeMap<String, Vec<WordList>>;

#[derive(Deserialize)]
pub struct Words {
    pub diary: Headings,
    pub clients: Headings,
    pub exported_clients: Headings,
    pub both: Headings,
    status: HashMap<Status, WordList>,
    payment: HashMap<PaymentStatus, WordList>,
    pub words: CommonWords,
    languages: Languages,
    months: BTreeMap<u32, WordList>,
}

#[derive(Deserialize)]
struct Languages {
    en: WordList,
    pt: WordList,
    es: WordList,
}

/// The `[words]` table, whose lists `words.toml` explains.
#[derive(Deserialize)]
pub struct CommonWords {
    yes: WordList,
    no: WordList,
    pub nothing: WordList,
    pub anyone: WordList,
    pub free: WordList,
    pub totals: WordList,
    pub totals_or_names: WordList,
    pub generations: WordList,
    pub hours: WordList,
    pub minutes: WordList,
    pub lengths: WordList,
    pub phones: WordList,
    pub short_for_phone: WordList,
    pub faxes: WordList,
    pub ids: WordList,
    pub mobiles: WordList,
    pub notes: WordList,
    pub medical: WordList,
    pub allergies: WordList,
    pub choices: WordList,
    pub channels: WordList,
    pub bars: WordList,
    pub deaths: WordList,
    pub barred: WordList,
    pub dead: WordList,
    pub in_good_standing: WordList,
    pub marketing: WordList,
    pub mail: WordList,
    pub texting: WordList,
    pub off: WordList,
    pub on: WordList,
    pub refusals: WordList,
    pub consents: WordList,
    pub personal: WordList,
    pub regions: WordList,
    pub addresses: WordList,
    pub after_a_name: WordList,
    pub around_a_status: WordList,
    archived: WordList,
    pub rescheduled: WordList,
    pub fillers: WordList,
    pub weekdays: WordList,
}

fn meaning<'a, T: Copy + 'a>(lists: impl IntoIterator<Item = (&'a T, &'a WordList)>, text: &str) -> Option<T> {
    let keyword = keyword(text);
    lists.into_iter().find(|(_, list)| list.has_keyword(&keyword)).map(|(meaning, _)| *meaning)
}

impl Words {
    /// Reads a status. Text that only starts with a word for cancelled counts too, such as "cancelled by customer".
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

    /// Whether the text is a word such as "archived" or "rescheduled", which counts as cancelled.
    pub fn is_set_aside(&self, text: &str) -> bool {
        self.words.archived.has(text) || self.words.rescheduled.has(text)
    }

    pub fn payment(&self, text: &str) -> Option<PaymentStatus> {
        meaning(&self.payment, text)
    }

    pub fn flag(&self, text: &str) -> Option<bool> {
        meaning([(&true, &self.words.yes), (&false, &self.words.no)], text)
    }

    /// Reads a language's name or code, with or without a region, as in "pt-BR" or "English (UK)".
    pub fn language(&self, text: &str) -> Option<Language> {
        let Languages { en, pt, es } = &self.languages;
        let name = text.split([' ', '_', '-', '(']).next()?;
        meaning([(&Language::En, en), (&Language::Pt, pt), (&Language::Es, es)], name)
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
        let is_apart = |lists: Vec<&WordList>| {
            let words: Vec<&String> = lists.into_iter().flat_map(|list| &list.0).collect();
            words.iter().collect::<HashSet<_>>().len() == words.len()
        };
        let columns = || WORDS.diary.iter().chain(&WORDS.clients).chain(&WORDS.exported_clients).chain(&WORDS.both);
        assert!(is_apart(columns().flat_map(|(_, ranks)| ranks).collect()));
        assert!(is_apart(WORDS.status.values().collect()) && is_apart(WORDS.payment.values().collect()));
        assert!(is_apart(WORDS.months.values().collect()));
        assert_eq!(columns().find(|(name, ranks)| !ranks[0].has(name)).map(|(name, _)| name), None);
    }
}
