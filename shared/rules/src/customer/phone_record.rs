//! What staff have recorded about a phone number: whether it is barred or wants no texts, and a note for each customer
//! who uses it.

use rand::Rng;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::base::id::{self, PhoneRecordId};
use crate::base::name::fold;
use crate::base::phone::Phone;
use crate::base::refusal::{BadInput, Refusal};
use crate::customer::identity::CustomerIdentity;

const MAX_NOTES_PER_PHONE: usize = 50;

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
    /// A note with an empty name is about the number as a whole.
    notes: Vec<Note>,
    /// Random text that goes into the log's digests. Once erasure has removed it, a guess cannot be checked against
    /// them.
    salt: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Note {
    name: String,
    text: String,
}

impl PhoneRecord {
    pub fn new(phone: Phone, rng: &mut impl Rng) -> Self {
        let id = PhoneRecordId::random(rng);
        Self { id, phone: Some(phone), is_barred: false, wants_no_texts: false, notes: vec![], salt: id::secret(rng) }
    }

    pub fn customers(&self) -> impl Iterator<Item = CustomerIdentity> {
        self.notes.iter().map(|note| CustomerIdentity { name: note.name.clone(), phone: self.phone.clone() })
    }

    /// The note on the whole number, followed by the note on the customer called `name`.
    pub fn note_on(&self, name: &str) -> String {
        let mut notes: Vec<&Note> =
            ["", name].into_iter().filter_map(|name| self.position(name)).map(|n| &self.notes[n]).collect();
        notes.dedup();
        notes.iter().map(|note| note.text.as_str()).filter(|text| !text.is_empty()).collect::<Vec<_>>().join(" / ")
    }

    /// The note on the customer called `name`, without the note on the whole number.
    pub fn own_note(&self, name: &str) -> &str {
        self.position(name).map_or("", |n| &self.notes[n].text)
    }

    /// Refuses if the customer's note is no longer the one that staff have `seen`.
    pub fn check_note(&self, name: &str, seen: &str) -> Result<(), Refusal> {
        if self.own_note(name).trim().chars().eq(seen.trim().nfc()) { Ok(()) } else { Err(Refusal::StaleNote) }
    }

    pub fn knows(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.notes.iter().position(|note| fold(&note.name) == fold(name))
    }

    /// Sets the note on the customer called `name`. With no name, the note goes to the number's only customer or, if it
    /// has several or none, to the number as a whole.
    ///
    /// Fails if the number already has notes on 50 other customers.
    pub fn set(&mut self, name: Option<&str>, text: Option<&str>, names_on_number: &[&str]) -> Result<(), Refusal> {
        match (name, text, names_on_number) {
            (Some(name), ..) => self.set_note(name, text),
            (None, None, _) => Ok(()),
            (None, _, [only]) => self.set_note("", Some("")).and(self.set_note(only, text)),
            (None, ..) => self.set_note("", text),
        }
    }

    /// With no `text`, this only records that the customer exists. An empty text removes both the note and the
    /// customer.
    fn set_note(&mut self, name: &str, text: Option<&str>) -> Result<(), Refusal> {
        match (self.position(name), text) {
            (Some(n), Some("")) => _ = self.notes.remove(n),
            (Some(n), Some(text)) => self.notes[n].text = text.nfc().collect(),
            (Some(_), None) | (None, Some("")) => {}
            (None, _) if self.notes.len() >= MAX_NOTES_PER_PHONE => {
                return Err(BadInput::TooManyNotes { max: MAX_NOTES_PER_PHONE }.into());
            }
            (None, text) => {
                self.notes.push(Note { name: name.nfc().collect(), text: text.unwrap_or_default().nfc().collect() })
            }
        }
        Ok(())
    }

    /// Removes the customer called `name`, and returns their note if they were known.
    pub fn take_note(&mut self, name: &str) -> Option<String> {
        self.position(name).map(|n| self.notes.remove(n).text)
    }

    /// Appends `text` to the note on the customer called `name`.
    pub fn add_note(&mut self, name: &str, text: &str) -> Result<(), Refusal> {
        let own = self.position(name).map(|n| self.notes[n].text.clone()).unwrap_or_default();
        let both = [own.as_str(), text].into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" / ");
        self.set_note(name, Some(both.as_str()).filter(|both| !both.is_empty()))
    }

    /// Puts the record in the form in which it is stored.
    ///
    /// A number that is barred or wants no texts gets a nameless entry if it has no other, so that a search finds it. A
    /// record with nothing to say loses its number and salt.
    pub fn settled(mut self) -> Self {
        self.notes.retain(|note| !note.name.is_empty() || !note.text.is_empty());
        if (self.is_barred || self.wants_no_texts) && self.notes.is_empty() {
            self.notes.push(Note { name: String::new(), text: String::new() });
        }
        if self.notes.is_empty() {
            self.phone = None;
            self.salt = String::new();
        }
        self
    }

    /// Lifts the bar and the wish for no texts, and removes up to `limit` of the customers. A record with more takes
    /// several calls.
    pub fn erased(mut self, limit: usize) -> Self {
        self.notes.truncate(self.notes.len().saturating_sub(limit));
        Self { is_barred: false, wants_no_texts: false, ..self }.settled()
    }
}
