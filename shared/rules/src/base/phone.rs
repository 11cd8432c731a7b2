//! Phone numbers, read so that one person is one customer however the number was written.

use std::fmt;

use rlibphonenumber::{NumberLengthType, PHONE_NUMBER_UTIL, PhoneNumber, PhoneNumberFormat, PhoneNumberType, Region};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::base::name::is_invisible;
use crate::base::refusal::Refusal;

/// ANONYMOUS, RESTRICTED, BLOCKED, UNKNOWN and UNAVAILABLE, as a keypad spells them.
const STAND_INS: [&str; 5] = ["266696687", "7378742833", "2562533", "8656696", "86282452253"];
/// Anything shorter in a phone system's address is an extension.
const FEWEST_DIGITS: usize = 7;
/// Of a number in any script, with its spaces and dashes. The library is slow to refuse a long text.
const MOST_BYTES: usize = 100;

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

impl fmt::Display for Country {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl Country {
    /// Such as "55".
    fn code(self) -> String {
        PHONE_NUMBER_UTIL.get_country_code_for_region(self.0).map(|code| code.to_string()).unwrap_or_default()
    }

    /// Any two letters read as a country. This loads the numbering plans, to see whether it has one.
    pub(crate) fn check(self) -> Result<(), String> {
        PHONE_NUMBER_UTIL.get_country_code_for_region(self.0).map(drop).ok_or_else(|| no_country(&self.0.to_string()))
    }
}

fn no_country(text: &str) -> String {
    format!("{text:?} is not a two-letter country code such as \"BR\" or \"GB\"")
}

/// A number in E.164 form. Two are equal when they reach the same person.
#[derive(Clone, Debug, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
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
        PhoneLookup::parse(text, country).map(|lookup| lookup.phone)
    }

    /// The number that a platform says is calling. `None` for no number, or for a stand-in for a hidden one.
    pub fn of_caller(text: &str, country: Country) -> Option<PhoneLookup> {
        PhoneLookup::parse(text, country).ok().filter(|lookup| !lookup.is_stand_in)
    }

    fn of(number: PhoneNumber) -> Self {
        Self(number.format_as(PhoneNumberFormat::E164).into_owned())
    }

    /// The same for every spelling of one person's number.
    ///
    /// Argentina's 9 marks a mobile when dialling from abroad. It stays in the number, which is unreachable without it.
    pub fn identity(&self) -> String {
        self.0.strip_prefix("+549").map_or_else(|| self.0.clone(), |rest| format!("+54{rest}"))
    }

    /// By its numbering plan and not its code, which many countries may share.
    pub fn is_in(&self, country: Country) -> bool {
        let region = PHONE_NUMBER_UTIL
            .parse(&self.0, Some(country.0))
            .ok()
            .and_then(|it| PHONE_NUMBER_UTIL.get_region_for_number(&it));
        region == Some(country.0)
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

/// A number as someone gave it, and all that it may be stored as.
#[derive(Clone, Debug)]
pub struct PhoneLookup {
    pub phone: Phone,
    /// Format 1 took digits with no plus for a national number whenever their length allowed, and its bookings keep
    /// that reading.
    pub former: Option<Phone>,
    /// Carriers send it in place of a hidden number, so everyone who hides theirs has it.
    pub is_stand_in: bool,
}

impl PhoneLookup {
    pub fn parse(text: &str, country: Country) -> Result<Self, Refusal> {
        let (number, form) = unwrap(text).ok_or(Refusal::BadPhone)?;
        // The library would dial letters as a keypad does, turning "unknown" or "5.5E+12" into a number.
        if number.len() > MOST_BYTES || number.contains(|c: char| c.is_alphabetic() || "@#;,".contains(c)) {
            return Err(Refusal::BadPhone);
        }
        let read = |text: &str| PHONE_NUMBER_UTIL.parse(text, Some(country.0)).ok().map(modernise).filter(is_whole);
        let with_code = read(&format!("+{}", number.trim().trim_start_matches('+')));
        let national = if form == Form::International { None } else { read(&number) };

        // A valid reading beats one that is merely possible. Between equals, the business's own code is that code.
        let has_own_code = with_code.as_ref().is_some_and(|it| it.country_code.to_string() == country.code());
        let valid = |number: &Option<PhoneNumber>| number.clone().filter(PhoneNumber::is_valid);
        let found = match form {
            Form::International => with_code,
            _ if has_own_code && with_code.as_ref().is_some_and(PhoneNumber::is_valid) => with_code,
            Form::Address if !number.starts_with('+') => valid(&national).or(valid(&with_code)),
            _ => valid(&national)
                .or(valid(&with_code))
                .or(national.as_ref().and(with_code).filter(|_| has_own_code))
                .or(national.clone()),
        };
        // One that is merely possible may lose a digit when it is read again, and could then never be looked up.
        let is_stable = |it: &PhoneNumber| {
            let written = Phone::of(it.clone());
            it.is_valid() || read(&written.0).map(Phone::of) == Some(written)
        };
        let phone = Phone::of(found.filter(is_stable).ok_or(Refusal::BadPhone)?);
        let is_stand_in = [&number, &phone.0].iter().any(|it| is_stand_in(it, country));
        Ok(Self { former: national.map(Phone::of).filter(|former| *former != phone), is_stand_in, phone })
    }

    pub fn phones(&self) -> impl Iterator<Item = &Phone> {
        std::iter::once(&self.phone).chain(&self.former)
    }
}

/// It may have been given the country's code.
fn is_stand_in(number: &str, country: Country) -> bool {
    let digits: String = number.chars().filter(char::is_ascii_digit).collect();
    let is_zeros = digits.len() > 3 && digits[3..].bytes().all(|digit| digit == b'0');
    is_zeros
        || [&digits, digits.strip_prefix(&country.code()).unwrap_or(&digits)].iter().any(|it| STAND_INS.contains(it))
}

/// The end of a caller's number, which is the same in every spelling. It needs neither the country nor the plans.
pub fn last_digits(text: &str) -> Option<String> {
    let digits: Vec<char> = unwrap(text)?.0.chars().filter(|c| c.is_numeric()).collect();
    Some(digits[digits.len().saturating_sub(8)..].iter().collect())
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Plain,
    /// The digits start with a country code.
    International,
    /// From a SIP address, whose user may as well be an extension.
    Address,
}

/// The number in a messaging platform's or a phone system's wrapper. `None` if that holds no one person's number.
fn unwrap(text: &str) -> Option<(String, Form)> {
    let text: String = text.nfkc().filter(|c| !is_invisible(*c)).collect::<String>().trim().to_lowercase();
    if let Some(id) = text.strip_suffix("@s.whatsapp.net").or(text.strip_suffix("@c.us")) {
        let id = id.trim_start_matches("whatsapp:");
        return Some((id.split_once(':').map_or(id, |(number, _device)| number).into(), Form::International));
    }
    if let Some(number) = text.strip_prefix("whatsapp:") {
        return Some((number.into(), Form::International));
    }
    // What comes before the brackets is a display name, which the caller chooses.
    let address = text.rsplit_once('<').map_or(text.as_str(), |(_, rest)| rest.split('>').next().unwrap_or(rest));
    let Some((scheme @ ("sip" | "sips" | "tel"), address)) = address.split_once(':') else {
        return Some((text, Form::Plain));
    };
    let (user, host) = address.split_once('@').unwrap_or((address, ""));
    let mut parts = user.split(';');
    let number = parts.next()?.trim().replace("%2b", "+");
    let context =
        parts.clone().find_map(|part| part.strip_prefix("phone-context=")).filter(|_| !number.starts_with('+'));
    let is_short = number.chars().filter(char::is_ascii_digit).count() < FEWEST_DIGITS;
    match context {
        _ if parts.any(|part| part.starts_with("ext=")) || host.starts_with("anonymous.invalid") => None,
        _ if is_short && (scheme != "tel" || context.is_some()) => None,
        Some(prefix) if prefix.starts_with('+') => Some((format!("{prefix}{number}"), Form::International)),
        None if scheme == "tel" => Some((number, Form::Plain)),
        _ => Some((number, Form::Address)),
    }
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
