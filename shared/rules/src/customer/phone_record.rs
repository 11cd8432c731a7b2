//! What staff have recorded about a phone number, whoever uses it: a bar, a wish for no texts, and a note.

use rand::Rng;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::base::id::{self, PhoneRecordId};
use crate::base::phone::Phone;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PhoneRecord {
    /// The name by which the log refers to this record. It is random, because the log must hold nothing that reveals
    /// the number.
    pub id: PhoneRecordId,
    /// The number. It is removed once there is nothing left to record about it.
    pub phone: Option<Phone>,
    pub is_barred: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub wants_no_texts: bool,
    /// The note with an empty name is about the number as a whole. Format 2 also kept each customer's note here, and the
    /// upgrade moves those to their records.
    notes: Vec<Note>,
    /// Random text that goes into the log's digests. Once erasure has removed it, a guess cannot be checked against
    /// them.
    salt: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub name: String,
    pub text: String,
}

impl PhoneRecord {
    pub fn new(phone: Phone, rng: &mut impl Rng) -> Self {
        let id = PhoneRecordId::random(rng);
        Self { id, phone: Some(phone), is_barred: false, wants_no_texts: false, notes: vec![], salt: id::secret(rng) }
    }

    /// The note that is about everyone who uses the number.
    pub fn shared_note(&self) -> &str {
        self.notes.iter().find(|note| note.name.is_empty()).map_or("", |note| &note.text)
    }

    pub fn set_shared_note(&mut self, text: &str) {
        self.notes.retain(|note| !note.name.is_empty());
        self.notes.push(Note { name: String::new(), text: text.nfc().collect() });
    }

    /// Takes out the first note that format 2 kept here on one customer.
    pub fn take_note_of_format_2(&mut self) -> Option<Note> {
        self.notes.iter().position(|note| !note.name.is_empty()).map(|n| self.notes.remove(n))
    }

    /// Puts the record in the form in which it is stored. A record with nothing to say loses its number and salt.
    pub fn settled(mut self) -> Self {
        self.notes.retain(|note| !note.name.is_empty() || !note.text.is_empty());
        if !self.is_barred && !self.wants_no_texts && self.notes.is_empty() {
            self.phone = None;
            self.salt = String::new();
        }
        self
    }

    pub fn erased(self) -> Self {
        Self { is_barred: false, wants_no_texts: false, notes: vec![], ..self }.settled()
    }
}
