//! Who a booking is for, and what was said about them.

use rand::Rng;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::base::id;
use crate::base::name::fold;
use crate::base::phone::Phone;

/// How many reasons, and how many messages, a booking keeps. A booking is one DynamoDB item, and is copied several
/// times in one transaction.
const REASONS_KEPT: usize = 10;

/// The personal details on a booking. Erasing a customer removes all of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contact {
    pub name: String,
    pub phone: Option<Phone>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub notes: String,
    /// Whether any of the notes came from the customer.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub wrote_notes: bool,
    /// The reason that the customer gave for the request that is waiting.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request_reason: Option<String>,
    /// The reasons given for the latest changes, each with the revision that it led to. Events quote them from here,
    /// because the log must not hold anyone's own words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    reasons: Vec<(u32, String)>,
    /// What staff wrote for the customer with the latest changes, each with its revision.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    messages: Vec<(u32, String)>,
    /// Random text that goes into the log's digests of the booking. Once erasure has removed it, a guessed name cannot
    /// be checked against them.
    salt: String,
}

impl Contact {
    pub const ERASED: &str = "(erased)";

    pub fn new(name: &str, phone: Option<Phone>, rng: &mut impl Rng) -> Self {
        Self {
            name: name.nfc().collect(),
            phone,
            notes: String::new(),
            wrote_notes: false,
            request_reason: None,
            reasons: vec![],
            messages: vec![],
            salt: id::secret(rng),
        }
    }

    pub fn is_erased(&self) -> bool {
        self.name == Self::ERASED && self.phone.is_none() && self.notes.is_empty()
    }

    pub fn is_called(&self, name: &str) -> bool {
        fold(&self.name) == fold(name)
    }

    pub fn reason_for(&self, revision: u32) -> Option<&str> {
        said_at(&self.reasons, revision)
    }

    pub fn message_for(&self, revision: u32) -> Option<&str> {
        said_at(&self.messages, revision)
    }

    /// Records the `reason` and the `message` of the change that led to `revision`.
    pub(crate) fn keep_words(&mut self, revision: u32, reason: Option<&str>, message: Option<&str>) {
        for (kept, words) in [(&mut self.reasons, reason), (&mut self.messages, message)] {
            kept.extend(words.map(|words| (revision, words.nfc().collect())));
            kept.drain(..kept.len().saturating_sub(REASONS_KEPT));
        }
    }

    pub(crate) fn rename(&mut self, name: &str) {
        self.name = name.nfc().collect();
    }

    /// Replaces the notes. `wrote_notes` stays set unless they are emptied, since the new notes may still hold the
    /// customer's words.
    pub(crate) fn replace_notes(&mut self, notes: &str) {
        self.notes = notes.nfc().collect();
        self.wrote_notes &= !notes.is_empty();
    }

    /// Whether the notes end with `note`.
    pub fn has_note(&self, note: &str) -> bool {
        self.notes.ends_with(&note.nfc().collect::<String>())
    }

    /// Adds a note that the customer wrote.
    pub(crate) fn add_own_note(&mut self, note: Option<&str>) {
        self.wrote_notes |= note.is_some();
        self.add_note(note);
    }

    pub fn add_note(&mut self, note: Option<&str>) {
        let notes = [Some(self.notes.as_str()), note].into_iter().flatten().filter(|text| !text.is_empty());
        self.notes = notes.collect::<Vec<_>>().join("\n").nfc().collect();
    }
}

fn said_at(kept: &[(u32, String)], revision: u32) -> Option<&str> {
    kept.iter().find(|(led_to, _)| *led_to == revision).map(|(_, words)| words.as_str())
}
