//! Who a booking is for, and what was said about them.

use rand::Rng;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::base::id;
use crate::base::phone::Phone;

/// All that erasing a customer removes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contact {
    pub name: String,
    pub phone: Option<Phone>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub notes: String,
    /// Why the customer asked for the change that waits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request_reason: Option<String>,
    /// The log holds digests of the booking. Once this is gone, no guess at a name can be tested against them.
    pub(crate) salt: String,
}

impl Contact {
    pub const ERASED: &str = "(erased)";

    pub fn new(name: &str, phone: Option<Phone>, rng: &mut impl Rng) -> Self {
        Self { name: name.nfc().collect(), phone, notes: String::new(), request_reason: None, salt: id::secret(rng) }
    }

    pub fn is_erased(&self) -> bool {
        self.name == Self::ERASED && self.phone.is_none() && self.notes.is_empty()
    }

    pub fn has_note(&self, note: &str) -> bool {
        self.notes.ends_with(&note.nfc().collect::<String>())
    }

    pub fn add_note(&mut self, note: Option<&str>) {
        let notes = [Some(self.notes.as_str()), note].into_iter().flatten().filter(|text| !text.is_empty());
        self.notes = notes.collect::<Vec<_>>().join("\n").nfc().collect();
    }
}
