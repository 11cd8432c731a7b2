//! The ids that Slotkeeper makes, and those that the business file chooses.

use std::fmt;

use rand::{Rng, RngExt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::limits::MAX_ID;

/// The characters of a generated id. It leaves out 0, 1, I, L, O and U, which are easily misheard or misread.
const ALPHABET: &[u8] = b"23456789ABCDEFGHJKMNPQRSTVWXYZ";
/// The number of characters after the prefix, which gives about 39 bits.
const LENGTH: usize = 8;

macro_rules! id {
    ($(#[$attribute:meta])* $name:ident) => {
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
        #[schemars(inline)]
        $(#[$attribute])*
        pub struct $name(String);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str(&self.0)
            }
        }
    };
}

/// Defines an id that Slotkeeper generates, such as `BK-7QF3M2XA`.
macro_rules! made_id {
    ($name:ident, $prefix:literal) => {
        id!($name);

        impl $name {
            pub fn random(rng: &mut impl Rng) -> Self {
                Self::from_bits(rng.random())
            }

            pub fn from_bits(bits: u64) -> Self {
                Self(format!("{}-{}", $prefix, spell(bits)))
            }

            /// Reads an id in any letter case, with any spaces or dashes, as when it was read aloud: `bk 7qf3 m2xa`.
            /// Returns `None` if the prefix, the length or a character is wrong.
            pub fn parse(text: &str) -> Option<Self> {
                let plain = text.to_uppercase().replace(|c: char| !c.is_alphanumeric(), "");
                let code = plain.strip_prefix($prefix).filter(|code| code.len() == LENGTH)?;
                code.bytes().all(|byte| ALPHABET.contains(&byte)).then(|| Self(format!("{}-{code}", $prefix)))
            }
        }
    };
}

fn spell(bits: u64) -> String {
    let base = ALPHABET.len() as u64;
    let digits = std::iter::successors(Some(bits), |rest| Some(rest / base));
    digits.take(LENGTH).map(|rest| char::from(ALPHABET[(rest % base) as usize])).collect()
}

made_id!(BookingId, "BK");
made_id!(RequestId, "RQ");
made_id!(BlockId, "BL");
made_id!(KeyId, "KEY");
made_id!(SeriesId, "SR");
made_id!(EndpointId, "WH");
made_id!(FeedId, "FD");
made_id!(WaitlistId, "WL");
made_id!(CalendarId, "CAL");
made_id!(HolidayId, "HD");
made_id!(MessageId, "MS");
made_id!(PhoneRecordId, "PH");
made_id!(CustomerId, "CU");
made_id!(AccountId, "PR");
made_id!(SignInId, "SI");
made_id!(OwnedPackId, "PK");

id!(
    /// It is also the secret in the link at which the invoice is paid.
    InvoiceId
);

impl InvoiceId {
    /// This many letters and digits make 130 bits.
    const LENGTH: usize = 22;

    pub fn random(rng: &mut impl Rng) -> Self {
        Self((0..Self::LENGTH).map(|_| char::from(rng.sample(rand::distr::Alphanumeric))).collect())
    }

    pub fn parse(text: &str) -> Option<Self> {
        (text.len() == Self::LENGTH && text.bytes().all(|byte| byte.is_ascii_alphanumeric())).then(|| Self(text.into()))
    }
}

/// Defines an id that the owner chooses in the business file, such as `haircut`.
macro_rules! chosen_id {
    ($name:ident, $check:ident) => {
        id!(
            #[serde(try_from = "String")]
            $name
        );

        impl TryFrom<String> for $name {
            type Error = String;

            fn try_from(text: String) -> Result<Self, String> {
                $check(&text).map(|()| Self(text))
            }
        }
    };
}

chosen_id!(BusinessId, check_alias);
chosen_id!(ServiceId, check_word);
chosen_id!(StaffId, check_word);
chosen_id!(RoomId, check_word);
chosen_id!(PlaceId, check_word);
chosen_id!(PackId, check_word);

fn check_word(text: &str) -> Result<(), String> {
    let allowed = |c: char| c.is_alphanumeric() || "-_".contains(c);
    if (1..=MAX_ID).contains(&text.chars().count()) && text.chars().all(allowed) {
        return Ok(());
    }
    Err(format!("{text:?} is not an id; use 1 to {MAX_ID} letters, digits, \"-\" and \"_\""))
}

/// A business's id also names a Lambda alias, which is ASCII and cannot be a number.
fn check_alias(text: &str) -> Result<(), String> {
    check_word(text)?;
    if text.is_ascii() && text.contains(|c: char| c.is_ascii_lowercase()) && text == text.to_lowercase() {
        return Ok(());
    }
    Err(format!("{text:?} is not a business id; use lower-case letters without accents, digits, \"-\" and \"_\""))
}

/// 128 random bits, in hexadecimal.
pub fn secret(rng: &mut impl Rng) -> String {
    hex::encode(rng.random::<[u8; 16]>())
}
