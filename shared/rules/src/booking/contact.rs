//! Who a booking is for, and what was said about them.

use rand::Rng;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::base::id;
use crate::base::name::fold;
use crate::base::phone::Phone;

/// A booking is one DynamoDB item, and is copied several times in one transaction.
const REASONS_KEPT: usize = 10;

/// All that erasing a customer removes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contact {
    pub name: String,
    pub phone: Option<Phone>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub notes: String,
    /// Whether any of the notes came from the customer.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub wrote_notes: bool,
    /// Why the customer asked for the change that waits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request_reason: Option<String>,
    /// The reasons given for the latest changes, each with the revision that it led to. Events quote them from here,
    /// as the log may hold no one's words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    reasons: Vec<(u32, String)>,
    /// Likewise, what staff wrote for the customer to read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    messages: Vec<(u32, String)>,
    /// The log holds digests of the booking. Once this is gone, no guess at a name can be tested against them.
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

    pub(crate) fn keep_words(&mut self, revision: u32, reason: Option<&str>, message: Option<&str>) {
        for (kept, words) in [(&mut self.reasons, reason), (&mut self.messages, message)] {
            kept.extend(words.map(|words| (revision, words.nfc().collect())));
            kept.drain(..kept.len().saturating_sub(REASONS_KEPT));
        }
    }

    pub(crate) fn rename(&mut self, name: &str) {
        self.name = name.nfc().collect();
    }

    /// What the customer wrote may be among the new notes too.
    pub(crate) fn replace_notes(&mut self, notes: &str) {
        self.notes = notes.nfc().collect();
        self.wrote_notes &= !notes.is_empty();
    }

    pub fn has_note(&self, note: &str) -> bool {
        self.notes.ends_with(&note.nfc().collect::<String>())
    }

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
