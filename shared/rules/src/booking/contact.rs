//! Who a booking is for, and what was said about them.

use rand::Rng;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::base::id::{self, CustomerId};
use crate::base::person_name::PersonName;
use crate::base::phone::Phone;
use crate::business::texts::Language;

/// How many reasons, and how many messages, a booking keeps. A booking is one DynamoDB item, and is copied several
/// times in one transaction.
const REASONS_KEPT: usize = 10;
/// More of staff's messages than this could take a text past Twilio's 1,600 characters.
const MESSAGES_IN_A_TEXT: usize = 3;

/// The personal details on a booking. Erasing a customer removes all of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contact {
    /// The customer's record. A booking of format 1 or 2 has none until the upgrade, and nor has an erased one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<CustomerId>,
    /// The name as it was given, whatever her record says later.
    pub name: String,
    /// The number that reaches the booking, which is its customer's main number.
    pub phone: Option<Phone>,
    /// The number that was given, if the booking was over or called off when its customer changed her number.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub given_phone: Option<Phone>,
    /// An unverified caller wrote the name, although the holder of the number has since verified the booking.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_named_by_a_stranger: bool,
    /// A caller replaced the name after the booking was made.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub wrote_name: bool,
    /// The language that the caller chose when booking. A language on the customer's record comes before it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language: Option<Language>,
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
            id: None,
            name: name.nfc().collect(),
            phone,
            given_phone: None,
            is_named_by_a_stranger: false,
            wrote_name: false,
            language: None,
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
        PersonName::parse(&self.name).is_same_as(&PersonName::parse(name))
    }

    /// The number that the booking was made under.
    pub fn phone_as_given(&self) -> Option<&Phone> {
        self.given_phone.as_ref().or(self.phone.as_ref())
    }

    /// Whether the two are for one customer. Until the upgrade has given both an id, their names and numbers decide.
    pub fn is_same_customer(&self, other: &Self) -> bool {
        match (&self.id, &other.id) {
            (Some(own), Some(theirs)) => own == theirs,
            _ => self.phone == other.phone && self.is_called(&other.name),
        }
    }

    pub fn reason_for(&self, revision: u32) -> Option<&str> {
        said_at(&self.reasons, revision)
    }

    pub fn message_for(&self, revision: u32) -> Option<&str> {
        said_at(&self.messages, revision)
    }

    /// What staff wrote for the customer with the changes after revision `after`, up to `last`: the latest few, as one text.
    pub fn messages_between(&self, after: u32, last: u32) -> Option<String> {
        let written = self.messages.iter().filter(|(revision, _)| after < *revision && *revision <= last);
        let mut messages: Vec<&str> = written.map(|(_, words)| words.as_str()).collect();
        messages.dedup();
        Some(messages[messages.len().saturating_sub(MESSAGES_IN_A_TEXT)..].join(" ")).filter(|it| !it.is_empty())
    }

    /// Every reason and message that the booking still has.
    pub fn words_kept(&self) -> impl Iterator<Item = &str> {
        let kept = self.reasons.iter().chain(&self.messages).map(|(_, words)| words);
        kept.chain(&self.request_reason).map(String::as_str)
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
        self.is_named_by_a_stranger = false;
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
