//! Phone numbers, read so that one person is one customer however the number was written.

use std::fmt;

use rlibphonenumber::{NumberLengthType, PHONE_NUMBER_UTIL, PhoneNumber, PhoneNumberFormat, PhoneNumberType, Region};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::base::name::is_invisible;
use crate::base::refusal::Refusal;

/// The country whose numbers may be typed without a country code.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Country(Region);

impl TryFrom<String> for Country {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Region::from_code(&text.trim().to_uppercase()).map(Self).map_err(|_| no_country(&text))
    }
}

impl Country {
    /// Any two letters read as a country. This loads the numbering plans, to see whether it has one.
    pub(crate) fn check(self) -> Result<(), String> {
        PHONE_NUMBER_UTIL.get_country_code_for_region(self.0).map(drop).ok_or_else(|| no_country(&self.0.to_string()))
    }
}

fn no_country(text: &str) -> String {
    format!("{text:?} is not a two-letter country code such as \"BR\" or \"GB\"")
}

/// A number in E.164 form. Two are equal when they reach the same person.
#[derive(Clone, Debug, Eq, Serialize, Deserialize)]
pub struct Phone(String);

impl PartialEq for Phone {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl fmt::Display for Phone {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl Phone {
    pub fn parse(text: &str, country: Country) -> Result<Self, Refusal> {
        let text: String = text.nfkc().filter(|c| !is_invisible(*c)).collect::<String>().trim().to_lowercase();
        let (number, international) = unwrap(&text);
        // The library would dial letters as a keypad does, turning "unknown" or "5.5E+12" into a number.
        if number.contains(|c: char| c.is_alphabetic() || "@#;,".contains(c)) {
            return Err(Refusal::BadPhone);
        }
        let read = |text: &str| PHONE_NUMBER_UTIL.parse(text, Some(country.0)).ok().map(modernise);
        let with_code = || read(&format!("+{}", number.trim().trim_start_matches('+')));
        let found = if international {
            with_code().filter(is_whole)
        } else {
            read(number).filter(is_whole).or_else(|| with_code().filter(PhoneNumber::is_valid))
        };
        found.map(|number| Self(number.format_as(PhoneNumberFormat::E164).into_owned())).ok_or(Refusal::BadPhone)
    }

    /// The same for every spelling of one person's number.
    ///
    /// Argentina's 9 marks a mobile when dialling from abroad. It stays in the number, which is unreachable without it.
    pub fn identity(&self) -> String {
        self.0.strip_prefix("+549").map_or_else(|| self.0.clone(), |rest| format!("+54{rest}"))
    }

    /// Enough to recognise in the log, too little to dial: `+551•••100`.
    pub fn masked(&self) -> String {
        let shown = if self.0.len() > 10 { 3 } else { 1 };
        let tail = self.0.get(self.0.len().saturating_sub(shown)..);
        format!("{}•••{}", self.0.get(..4).unwrap_or_default(), tail.unwrap_or_default())
    }

    /// Loads the numbering plans, so that the first caller does not wait for them.
    pub fn warm_up() {
        let _ = Self::parse("+55 11 95555-0100", Country(Region::BR));
    }
}

/// Takes off a messaging platform's wrapper, and says whether the digits must then start with a country code.
fn unwrap(text: &str) -> (&str, bool) {
    if let Some(id) = text.strip_suffix("@s.whatsapp.net").or(text.strip_suffix("@c.us")) {
        let id = id.trim_start_matches("whatsapp:");
        return (id.split_once(':').map_or(id, |(number, _device)| number), true);
    }
    text.strip_prefix("whatsapp:").map_or((text.trim_start_matches("tel:"), false), |number| (number, true))
}

/// Adds Brazil's ninth digit to a mobile that lacks it, and drops Mexico's retired 1.
fn modernise(mut number: PhoneNumber) -> PhoneNumber {
    let national = number.national_number;
    let (area, line) = (national / 100_000_000, national % 100_000_000);
    number.national_number = match number.country_code {
        55 if (11..=99).contains(&area) && line >= 60_000_000 => (area * 10 + 9) * 100_000_000 + line,
        52 if national / 10_000_000_000 == 1 => national % 10_000_000_000,
        _ => national,
    };
    number
}

/// Whether the number is long enough to dial from anywhere, area code included.
fn is_whole(number: &PhoneNumber) -> bool {
    let length = PHONE_NUMBER_UTIL.is_possible_number_for_type_with_reason(number, PhoneNumberType::FixedLineOrMobile);
    matches!(length, Ok(NumberLengthType::IsPossible)) || number.is_valid()
}
