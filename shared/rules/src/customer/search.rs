//! Finding customers by whatever staff remember of them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::base::country::Country;
use crate::base::id::BookingId;
use crate::base::limits::MAX_WORDS;
use crate::base::name::{fold, words};
use crate::base::phone::{Phone, PhoneLookup};
use crate::base::refusal::{BadInput, Refusal};
use crate::customer::identity::{CustomerIdentity, CustomerKey};

/// A longer word is cut to this length before it becomes a search term.
const MAX_WORD_BYTES: usize = 200;
/// A search by phone number needs at least this many of its last digits.
pub const MIN_DIGITS: usize = 4;
/// The most customers that one term lists. A term is one DynamoDB item, and is rewritten for each new customer who has
/// it.
const MAX_CUSTOMERS: usize = 5000;

/// An entry of the search index: the customers who have one word in their name, or the same last four digits.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SearchTerm {
    /// The customers with this term, oldest first.
    #[serde(rename = "people")]
    pub customers: Vec<CustomerKey>,
    /// Whether too many customers have had this term. It then lists no one, and does not narrow a search.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub overflowed: bool,
}

impl SearchTerm {
    pub fn add(&mut self, key: &CustomerKey) {
        self.remove(key);
        self.overflowed |= self.customers.len() >= MAX_CUSTOMERS;
        if self.overflowed { self.customers.clear() } else { self.customers.push(key.clone()) }
    }

    pub fn remove(&mut self, key: &CustomerKey) {
        self.customers.retain(|it| it != key);
    }

    pub fn finds(&self, key: &CustomerKey) -> bool {
        self.overflowed || self.customers.contains(key)
    }
}

/// The distinct words of a name that can be searched for.
fn known_words(name: &str) -> BTreeSet<String> {
    words(name).iter().take(MAX_WORDS).map(|word| word[..word.floor_char_boundary(MAX_WORD_BYTES)].to_owned()).collect()
}

/// The term for a phone number, such as `#0100`. No word has a `#`, so the two kinds of term cannot collide.
fn last_digits(digits: &str) -> String {
    format!("#{}", &digits[digits.len().saturating_sub(MIN_DIGITS)..])
}

impl CustomerIdentity {
    /// The search terms under which the customer is listed.
    pub fn search_terms(&self) -> BTreeSet<String> {
        known_words(&self.name).into_iter().chain(self.phone.iter().map(|it| last_digits(&it.identity()))).collect()
    }
}

#[derive(Debug)]
pub enum Search {
    Booking(BookingId),
    /// The last digits of a phone number. If they also read as a whole number, `whole` has its forms.
    Number {
        digits: String,
        whole: Vec<Phone>,
    },
    /// Prefixes, each of which must start some word of the name.
    Name(BTreeSet<String>),
}

impl Search {
    /// Reads a booking id, at least four digits of a number, or words of a name. Fails if `typed` has no letters or
    /// digits.
    pub fn parse(typed: &str, country: Country) -> Result<Self, Refusal> {
        if let Some(id) = BookingId::parse(typed) {
            return Ok(Self::Booking(id));
        }
        let digits = words(typed).concat();
        let is_digits = digits.len() >= MIN_DIGITS && digits.bytes().all(|it| it.is_ascii_digit());
        match PhoneLookup::parse(typed, country) {
            Ok(lookup) => {
                let digits = if is_digits { digits } else { lookup.phone.identity() };
                Ok(Self::Number { digits, whole: lookup.phones().cloned().collect() })
            }
            Err(_) if is_digits => Ok(Self::Number { digits, whole: vec![] }),
            Err(_) if digits.is_empty() => Err(BadInput::EmptySearch.into()),
            Err(_) => Ok(Self::Name(known_words(typed))),
        }
    }

    pub fn of_number(phone: &Phone) -> Self {
        Self::Number { digits: phone.identity(), whole: vec![phone.clone()] }
    }

    /// The prefixes to look up in the index. A customer who fits the search has a term that starts with each of them.
    pub fn prefixes(&self) -> Vec<String> {
        match self {
            Self::Booking(_) => vec![],
            Self::Number { digits, .. } => vec![last_digits(digits)],
            Self::Name(words) => words.iter().cloned().collect(),
        }
    }

    pub fn fits(&self, identity: &CustomerIdentity) -> bool {
        match self {
            Self::Booking(_) => true,
            Self::Number { digits, whole } => identity.phone.as_ref().is_some_and(|phone| {
                whole.contains(phone) || [phone.to_string(), phone.identity()].iter().any(|it| it.ends_with(digits))
            }),
            Self::Name(starts) => {
                let own = known_words(&identity.name);
                starts.iter().all(|start| own.iter().any(|word| word.starts_with(start)))
            }
        }
    }

    /// The sort key of a result. Names that match whole words come first, so "ana" puts Ana before Anabela. Ties are
    /// alphabetical.
    pub fn order(&self, identity: &CustomerIdentity) -> impl Ord + use<> {
        let whole =
            if let Self::Name(starts) = self { starts.intersection(&known_words(&identity.name)).count() } else { 0 };
        (Reverse(whole), fold(&identity.name))
    }
}

/// The customers who may fit a search, according to the index.
pub struct Candidates {
    /// The customers, ordered by how many whole words they match, and then newest first.
    pub keys: Vec<CustomerKey>,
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
        let mut tallies = BTreeMap::<&CustomerKey, (usize, usize, usize)>::new();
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
        let key = |n: usize| CustomerIdentity { name: format!("Walk-in {n}"), phone: None }.key();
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
