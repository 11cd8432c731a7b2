//! Finding customers by whatever staff remember of them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::base::country::Country;
use crate::base::id::{BookingId, CustomerId};
use crate::base::limits::MAX_WORDS;
use crate::base::name::{fold, words};
use crate::base::phone::{Phone, PhoneLookup};
use crate::base::refusal::{BadInput, Refusal};
use crate::customer::record::Customer;

/// A longer word is cut to this length before it becomes a search term.
const MAX_WORD_BYTES: usize = 200;
/// A search by phone number needs at least this many of its last digits.
pub const MIN_DIGITS: usize = 4;
/// The most customers that one term lists. A term is one DynamoDB item, and is rewritten for each new customer who has
/// it.
const MAX_CUSTOMERS: usize = 5000;
/// The words that are often written as one with the word after them, as in "van Kirk" and "Mc Donald".
const PARTICLES: [&str; 18] =
    ["d", "da", "de", "del", "della", "den", "der", "di", "du", "el", "la", "le", "mac", "mc", "o", "st", "van", "von"];

/// An entry of the search index: the customers who have one word in their name, or the same last four digits.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SearchTerm {
    /// The customers with this term, oldest first.
    pub customers: Vec<CustomerId>,
    /// Whether too many customers have had this term. It then lists no one, and does not narrow a search.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub overflowed: bool,
}

impl SearchTerm {
    pub fn add(&mut self, key: &CustomerId) {
        self.remove(key);
        self.overflowed |= self.customers.len() >= MAX_CUSTOMERS;
        if self.overflowed { self.customers.clear() } else { self.customers.push(key.clone()) }
    }

    pub fn remove(&mut self, key: &CustomerId) {
        self.customers.retain(|it| it != key);
    }

    pub fn finds(&self, key: &CustomerId) -> bool {
        self.overflowed || self.customers.contains(key)
    }
}

/// The first [`MAX_WORDS`] distinct `words`, each cut to the length of a term.
fn as_terms(words: impl IntoIterator<Item = String>) -> BTreeSet<String> {
    let mut terms = BTreeSet::new();
    for word in words {
        if terms.len() < MAX_WORDS {
            terms.insert(word[..word.floor_char_boundary(MAX_WORD_BYTES)].to_owned());
        }
    }
    terms
}

/// The other ways in which people type parts of a name: "vankirk" for "van Kirk", "annmarie" for "Ann-Marie", and "brien" for
/// "O'Brien".
fn respellings(name: &str) -> Vec<String> {
    let mut found = vec![];
    let mut joined = String::new();
    for word in words(name).into_iter().rev() {
        if PARTICLES.contains(&word.as_str()) && !joined.is_empty() {
            joined.insert_str(0, &word);
            found.push(joined.clone());
        } else {
            joined = word;
        }
    }
    for piece in fold(name).split(' ') {
        found.push(words(piece).concat());
        found.extend(piece.split_once('\'').map(|(_, rest)| words(rest).concat()));
    }
    found.retain(|word| !word.is_empty());
    found
}

/// The term for a phone number, such as `#0100`. No word has a `#`, so the two kinds of term cannot collide.
fn last_digits(digits: &str) -> String {
    format!("#{}", &digits[digits.len().saturating_sub(MIN_DIGITS)..])
}

impl Customer {
    /// The search terms under which the customer is listed.
    pub fn search_terms(&self) -> BTreeSet<String> {
        self.name_terms().into_iter().chain(self.phones().map(|it| last_digits(&it.identity()))).collect()
    }

    fn name_terms(&self) -> BTreeSet<String> {
        as_terms(self.names().flat_map(words).chain(self.names().flat_map(respellings)))
    }
}

#[derive(Clone, Debug)]
pub enum Search {
    Booking(BookingId),
    Customer(CustomerId),
    /// The last digits of a phone number, and the `whole` number if they also read as one.
    Number {
        digits: String,
        whole: Option<Phone>,
    },
    /// Prefixes, each of which must start some word of the name. They are in the order in which they were typed.
    Name(Vec<String>),
}

impl Search {
    /// Reads an id, at least four digits of a number, or words of a name. Fails if `typed` has no letters or digits.
    pub fn parse(typed: &str, country: Country) -> Result<Self, Refusal> {
        if let Some(id) = BookingId::parse(typed) {
            return Ok(Self::Booking(id));
        }
        // Without its dash, an id cannot be told from a name such as "Cuthberths".
        if let Some(id) = CustomerId::parse(typed).filter(|_| typed.contains('-')) {
            return Ok(Self::Customer(id));
        }
        let digits = words(typed).concat();
        let is_digits = digits.len() >= MIN_DIGITS && digits.bytes().all(|it| it.is_ascii_digit());
        match PhoneLookup::parse(typed, country) {
            Ok(lookup) => {
                let digits = if is_digits { digits } else { lookup.phone.identity() };
                Ok(Self::Number { digits, whole: Some(lookup.phone) })
            }
            Err(_) if is_digits => Ok(Self::Number { digits, whole: None }),
            Err(_) if digits.is_empty() => Err(BadInput::EmptySearch.into()),
            Err(_) => Ok(Self::Name(words(typed))),
        }
    }

    /// The searches to try if this one finds no one. Each has two neighbouring words as one, so "mc donald" finds McDonald.
    pub fn with_words_joined(&self) -> Vec<Self> {
        let Self::Name(words) = self else { return vec![] };
        let joined = |n: usize| Self::Name([&words[..n - 1], &[words[n - 1..=n].concat()], &words[n + 1..]].concat());
        (1..words.len().min(4)).map(joined).collect()
    }

    /// The prefixes to look up in the index. A customer who fits the search has a term that starts with each of them.
    pub fn prefixes(&self) -> BTreeSet<String> {
        match self {
            Self::Booking(_) | Self::Customer(_) => BTreeSet::new(),
            Self::Number { digits, .. } => [last_digits(digits)].into(),
            Self::Name(words) => as_terms(words.iter().cloned()),
        }
    }

    pub fn fits(&self, customer: &Customer) -> bool {
        match self {
            Self::Booking(_) | Self::Customer(_) => true,
            Self::Number { .. } => customer.phones().any(|phone| self.fits_number(phone)),
            Self::Name(_) => {
                let own = customer.name_terms();
                self.prefixes().iter().all(|start| own.iter().any(|word| word.starts_with(start)))
            }
        }
    }

    pub fn fits_number(&self, phone: &Phone) -> bool {
        let Self::Number { digits, whole } = self else { return false };
        whole.as_ref() == Some(phone) || [phone.to_string(), phone.identity()].iter().any(|it| it.ends_with(digits))
    }

    /// The sort key of a result. Verified names come first, and then those that match whole words, so "ana" puts Ana before
    /// Anabela. Ties are alphabetical.
    pub fn order(&self, customer: &Customer) -> impl Ord + use<> {
        let whole = self.prefixes().intersection(&customer.name_terms()).count();
        (!customer.is_verified, Reverse(whole), fold(&customer.name), customer.id.clone())
    }
}

/// The customers who may fit a search, according to the index.
pub struct Candidates {
    /// The customers, ordered by how many whole words they match, and then newest first.
    pub keys: Vec<CustomerId>,
    /// Whether every prefix could be used. If one had overflowed, some candidates may not fit.
    pub is_exact: bool,
}

impl Candidates {
    /// Intersects the terms that were `found` for each prefix. Returns `None` if every prefix has overflowed, so that
    /// all customers must be read.
    pub fn of(found: &[(String, BTreeMap<String, SearchTerm>)]) -> Option<Self> {
        let narrowing: Vec<_> = found.iter().filter(|(_, terms)| terms.values().all(|term| !term.overflowed)).collect();
        // For each customer: how many prefixes found them, how many of those were whole words, and how recently they
        // were added.
        let mut tallies = BTreeMap::<&CustomerId, (usize, usize, usize)>::new();
        for (n, (prefix, terms)) in narrowing.iter().enumerate() {
            for (word, term) in terms {
                for (age, key) in term.customers.iter().rev().enumerate() {
                    let (prefixes, whole, _) = tallies.entry(key).or_insert((0, 0, age));
                    *prefixes += usize::from(*prefixes == n);
                    *whole += usize::from(word == prefix);
                }
            }
        }
        let mut fitting: Vec<_> =
            tallies.into_iter().filter(|(_, (prefixes, ..))| *prefixes == narrowing.len()).collect();
        fitting.sort_by_key(|(_, (_, whole, age))| (Reverse(*whole), *age));
        let keys = fitting.into_iter().map(|(key, _)| key.clone()).collect();
        (!narrowing.is_empty()).then_some(Self { keys, is_exact: narrowing.len() == found.len() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_term_that_overflows_finds_everyone_and_narrows_nothing() {
        let key = |n: usize| CustomerId::from_bits(n as u64);
        let mut walk = SearchTerm { customers: (0..MAX_CUSTOMERS).map(key).collect(), overflowed: false };
        assert!(!walk.finds(&key(MAX_CUSTOMERS)));
        walk.add(&key(MAX_CUSTOMERS));
        assert!(walk.finds(&key(MAX_CUSTOMERS)) && walk.finds(&key(7)));
        let found = |word: &str, term: &SearchTerm| (word.to_owned(), [(word.to_owned(), term.clone())].into());
        assert!(Candidates::of(&[found("walk", &walk)]).is_none());
        let seven = SearchTerm { customers: vec![key(7)], overflowed: false };
        let narrowed = Candidates::of(&[found("walk", &walk), found("7", &seven)]).unwrap();
        assert_eq!((narrowed.keys, narrowed.is_exact), (vec![key(7)], false));
    }
}
