//! What a caller has asked an agent to pass on to staff.

use rand::Rng;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::base::id::{self, BookingId, MessageId};
use crate::base::phone::Phone;
use crate::base::time::Instant;
use crate::booking::verification::Verification;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Message {
    pub id: MessageId,
    pub at: Instant,
    /// What the caller said, and who they are. `None` once the message is erased.
    pub words: Option<Words>,
    pub verification: Verification,
    /// For an unverified message, the key that it came through, as the log names that key.
    pub through: Option<String>,
    pub booking: Option<BookingId>,
    pub is_dismissed: bool,
}

/// The personal part of a message, which erasure removes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Words {
    pub name: Option<String>,
    pub phone: Phone,
    pub text: String,
    /// Another number, on which a verified caller asks to be rung back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ring_back: Option<Phone>,
    /// Random text that goes into the log's digests. Once erasure has removed it, a guess cannot be checked against
    /// them.
    salt: String,
}

impl Words {
    pub fn new(name: Option<&str>, phone: Phone, text: &str, rng: &mut impl Rng) -> Self {
        let name = name.map(|name| name.nfc().collect());
        Self { name, phone, text: text.nfc().collect(), ring_back: None, salt: id::secret(rng) }
    }
}

impl Message {
    pub fn is_verified(&self) -> bool {
        self.verification == Verification::Verified
    }

    /// Whether `earlier`, a message from the same number, says the same and has not been dismissed.
    pub fn repeats(&self, earlier: &Self) -> bool {
        let said = |it: &Self| {
            (
                it.words.as_ref().map(|words| (words.name.clone(), words.text.clone(), words.ring_back.clone())),
                it.verification,
                it.booking.clone(),
            )
        };
        !earlier.is_dismissed && said(self) == said(earlier)
    }

    pub fn dismissed(&self) -> Self {
        Self { is_dismissed: true, ..self.clone() }
    }

    pub fn erased(&self) -> Self {
        Self { words: None, ..self.dismissed() }
    }
}
