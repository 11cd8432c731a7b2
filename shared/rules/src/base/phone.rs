//! Phone numbers, read so that one person is one customer however the number was written.

use std::fmt;

use rlibphonenumber::{NumberLengthType, PHONE_NUMBER_UTIL, PhoneNumber, PhoneNumberFormat, PhoneNumberType};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::base::country::Country;
use crate::base::name::is_invisible;
use crate::base::refusal::Refusal;

/// The numbers that carriers send in place of a hidden one: ANONYMOUS, RESTRICTED, BLOCKED, UNKNOWN and UNAVAILABLE on
/// a keypad.
const STAND_INS: [&str; 5] = ["266696687", "7378742833", "2562533", "8656696", "86282452253"];
/// In a SIP or `tel:` address, a number with fewer digits than this is an internal extension.
const MIN_DIGITS: usize = 7;
/// The longest text that is read as a number, with room for any script, spaces and dashes. The library is slow to
/// refuse a long text.
const MAX_BYTES: usize = 100;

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
    /// Reads a number as someone in `country` would write it. Fails as [`PhoneLookup::parse`] does.
    pub fn parse(text: &str, country: Country) -> Result<Self, Refusal> {
        PhoneLookup::parse(text, country).map(|lookup| lookup.phone)
    }

    /// As [`Self::parse`], and refuses a stand-in for a hidden number, which is no one's.
    pub fn of_someone(text: &str, country: Country) -> Result<Self, Refusal> {
        let lookup = PhoneLookup::parse(text, country)?;
        if lookup.is_stand_in { Err(Refusal::HiddenNumber) } else { Ok(lookup.phone) }
    }

    /// Reads the number that a platform says is calling. Returns `None` if it is no number, or a stand-in for a hidden
    /// one.
    pub fn of_caller(text: &str, country: Country) -> Option<PhoneLookup> {
        PhoneLookup::parse(text, country).ok().filter(|lookup| !lookup.is_stand_in)
    }

    /// The text by which numbers are compared and keyed. It is the same for every spelling of one number.
    ///
    /// Argentina's 9, as in `+549…`, marks a mobile when dialling from abroad. The identity drops it, but the number
    /// keeps it, as it is unreachable without it.
    pub fn identity(&self) -> String {
        self.0.strip_prefix("+549").map_or_else(|| self.0.clone(), |rest| format!("+54{rest}"))
    }

    /// The number that was meant, if format 1 stored this one by putting the business's calling code before a number that had its
    /// own. In Brazil it stored `12025550143` as `+5512025550143`, and this gives `+12025550143`.
    pub fn reread(&self, country: Country) -> Option<Self> {
        let typed = self.0.strip_prefix('+')?.strip_prefix(&country.code())?;
        let lookup = PhoneLookup::parse(typed, country).ok()?;
        let is_in_use = PhoneLookup::parse(&self.0, country).is_ok_and(|stored| !stored.is_doubtful);
        (lookup.former.as_ref() == Some(self) && !is_in_use).then_some(lookup.phone)
    }

    pub fn is_in(&self, country: Country) -> bool {
        country.has(&self.0)
    }

    /// `None` where the numbering plan cannot tell a mobile from a landline, as in the United States.
    pub fn is_mobile(&self) -> Option<bool> {
        match PHONE_NUMBER_UTIL.get_number_type(&PHONE_NUMBER_UTIL.parse(&self.0, None).ok()?) {
            PhoneNumberType::Mobile => Some(true),
            PhoneNumberType::FixedLineOrMobile | PhoneNumberType::Unknown => None,
            _ => Some(false),
        }
    }

    /// A form for the log, with enough digits to recognise the number and too few to dial it: `+551•••100`.
    pub fn masked(&self) -> String {
        let shown = if self.0.len() > 10 { 3 } else { 1 };
        let tail = self.0.get(self.0.len().saturating_sub(shown)..);
        format!("{}•••{}", self.0.get(..4).unwrap_or_default(), tail.unwrap_or_default())
    }
}

/// A number that someone gave, and how it was read.
#[derive(Clone, Debug)]
pub struct PhoneLookup {
    pub phone: Phone,
    /// How format 1 read the same text, if that differs. It took digits with no plus for a national number whenever
    /// their length allowed. The ids of the rows that it imported rest on that reading.
    pub former: Option<Phone>,
    /// Whether carriers send this number in place of a hidden one, so that it identifies no one.
    pub is_stand_in: bool,
    /// Whether the number probably has a digit missing or doubled. It can still be looked up.
    pub is_doubtful: bool,
}

impl PhoneLookup {
    /// Reads a national or international number, which may be inside a WhatsApp id, a SIP address or a `tel:` URI.
    ///
    /// Fails if the text has letters or an extension, or is too short to dial from anywhere. In Brazil, `11 95555-0100`
    /// and `whatsapp:+5511955550100` are the same number, and `95555-0100` is refused for want of an area code.
    pub fn parse(text: &str, country: Country) -> Result<Self, Refusal> {
        let (number, form) = extract_number(text).ok_or(Refusal::BadPhone)?;
        // The library would dial letters as a keypad does, turning "unknown" or "5.5E+12" into a number.
        if number.len() > MAX_BYTES || number.contains(|c: char| c.is_alphabetic() || "@#;,".contains(c)) {
            return Err(Refusal::BadPhone);
        }
        let read = |text: &str| country.parse(text).and_then(Interpretation::of);
        let with_plus = format!("+{}", number.trim().trim_start_matches('+'));
        let with_own_code = country.parse_own(&with_plus).and_then(Interpretation::of);
        let national = if form == Form::International { None } else { read(&number) };

        // A valid interpretation beats one that is merely possible. Between equals, leading digits that match the
        // business's own calling code are taken as that code.
        let valid = |interpretation: &Option<Interpretation>| interpretation.clone().filter(|it| it.is_valid);
        let surely = || valid(&with_own_code).or_else(|| valid(&national)).or_else(|| valid(&read(&with_plus)));
        let found = match form {
            Form::International => read(&with_plus),
            Form::Address if !number.starts_with('+') => surely(),
            _ => surely().or(national.as_ref().and(with_own_code)).or(national.clone()),
        };
        // A merely possible number may lose a digit when it is read again, and could then never be looked up.
        let is_stable =
            |it: &Interpretation| it.is_valid || read(&it.phone.0).is_some_and(|again| again.phone == it.phone);
        let Interpretation { phone, is_valid } = found.filter(is_stable).ok_or(Refusal::BadPhone)?;
        let is_taken_as_foreign = form == Form::Plain
            && !number.contains('+')
            && national.as_ref().is_none_or(|national| national.phone != phone)
            && !phone.0[1..].starts_with(&country.code());
        let is_doubtful =
            !is_valid || is_cut_short(&number, &phone) || (is_taken_as_foreign && looks_national(&number, country));
        let is_stand_in = [&number, &phone.0].iter().any(|it| is_stand_in(it, country));
        let former = national.map(|it| it.phone).filter(|former| *former != phone);
        Ok(Self { phone, former, is_stand_in, is_doubtful })
    }

    pub fn phones(&self) -> impl Iterator<Item = &Phone> {
        std::iter::once(&self.phone).chain(&self.former)
    }
}

/// Whether a number with no plus was probably meant as one of `country`'s own: it starts with an area code in brackets, or it
/// is valid there with one more digit, or without one that is doubled. In the US, `352-555-014` would otherwise be Luxembourg's,
/// and `202-555-01433` Egypt's.
fn looks_national(number: &str, country: Country) -> bool {
    let digits: Vec<char> = number.chars().filter(|c| c.is_numeric()).collect();
    let longer: String = digits.iter().chain(&['5']).collect();
    let doubled = (1..digits.len()).filter(|n| digits[*n] == digits[n - 1]);
    let shorter = doubled.map(|dropped| digits[..dropped].iter().chain(&digits[dropped + 1..]).collect());
    let is_valid =
        |digits: String| country.parse_own(&digits).is_some_and(|number| PHONE_NUMBER_UTIL.is_valid_number(&number));
    number.starts_with('(') || shorter.chain([longer]).any(is_valid)
}

/// Whether a Brazilian mobile was given its ninth digit although it was typed like `98765-432`, with that digit and without its last.
fn is_cut_short(number: &str, phone: &Phone) -> bool {
    let groups: Vec<&str> = number.split(|c: char| !c.is_ascii_digit()).filter(|group| !group.is_empty()).collect();
    let with_area = phone.0.strip_prefix("+55").filter(|national| national.len() == 11);
    with_area.is_some_and(|national| !groups.concat().ends_with(national))
        && groups.last().is_some_and(|last| last.len() == 3)
}

/// Whether `number` is all zeros or one of the [`STAND_INS`], with or without the country's calling code in front.
fn is_stand_in(number: &str, country: Country) -> bool {
    let digits: String = number.chars().filter(char::is_ascii_digit).collect();
    let is_zeros = digits.len() > 3 && digits[3..].bytes().all(|digit| digit == b'0');
    is_zeros
        || [&digits, digits.strip_prefix(&country.code()).unwrap_or(&digits)].iter().any(|it| STAND_INS.contains(it))
}

/// The last eight digits of a caller's number, which are the same in every spelling. This needs neither the country nor
/// the numbering plans.
pub fn last_digits(text: &str) -> Option<String> {
    let digits: Vec<char> = extract_number(text)?.0.chars().filter(|c| c.is_numeric()).collect();
    (!digits.is_empty()).then(|| digits[digits.len().saturating_sub(8)..].iter().collect())
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Plain,
    /// The digits start with a country code.
    International,
    /// The number comes from a SIP address, so it may be an internal extension.
    Address,
}

/// Takes the number out of a WhatsApp id, a SIP address or a `tel:` URI. Other text is returned as it is.
///
/// Returns `None` for an anonymous address or an extension, which is no one customer's number.
fn extract_number(text: &str) -> Option<(String, Form)> {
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
    let is_short = number.chars().filter(char::is_ascii_digit).count() < MIN_DIGITS;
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
    let area = national / 100_000_000;
    let line = national % 100_000_000;
    number.national_number = match number.country_code {
        55 if (11..=99).contains(&area) && line >= 60_000_000 => (area * 10 + 9) * 100_000_000 + line,
        52 if national / 10_000_000_000 == 1 => national % 10_000_000_000,
        _ => national,
    };
    number
}

/// One way of reading some digits, such as a national number or one with a calling code.
#[derive(Clone)]
struct Interpretation {
    phone: Phone,
    /// Whether the number is in a range that is in use.
    is_valid: bool,
}

impl Interpretation {
    /// `None` unless the number is long enough to dial from anywhere, area code included.
    fn of(number: PhoneNumber) -> Option<Self> {
        let number = modernise(number);
        let length =
            PHONE_NUMBER_UTIL.is_possible_number_for_type_with_reason(&number, PhoneNumberType::FixedLineOrMobile);
        let phone = PHONE_NUMBER_UTIL.format(&number, PhoneNumberFormat::E164);
        let is_valid = PHONE_NUMBER_UTIL.is_valid_number(&number);
        (is_valid || matches!(length, Ok(NumberLengthType::IsPossible)))
            .then(|| Self { phone: Phone(phone.into_owned()), is_valid })
    }
}
