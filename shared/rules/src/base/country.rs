//! A business's country, and reading a phone number as it would be dialled there.

use std::fmt;
use std::sync::LazyLock;

use rlibphonenumber::{PHONE_NUMBER_UTIL, PhoneNumber, Region};
use serde::Deserialize;

/// Loads the world's numbering plans, which takes about 5 ms.
///
/// Calling this is optional: the first phone number to be read loads them otherwise. A Lambda function calls it on a
/// second thread during Init, so that no call has to wait.
pub fn load_numbering_plans() {
    LazyLock::force(&PHONE_NUMBER_UTIL);
}

/// The country whose numbers may be typed without a country code.
///
/// Any two letters deserialize as a country, so that reading the business file does not load the numbering plans.
/// [`Self::check`] rejects an unknown one when a file is applied.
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
    fn calling_code(self) -> Option<i32> {
        PHONE_NUMBER_UTIL.get_country_code_for_region(self.0)
    }

    /// The country's calling code, such as "55". It is empty for an unknown country.
    pub(super) fn code(self) -> String {
        self.calling_code().map(|code| code.to_string()).unwrap_or_default()
    }

    /// Fails if the country has no numbering plan, as with "UK", which should be "GB".
    pub(crate) fn check(self) -> Result<(), String> {
        self.calling_code().map(drop).ok_or_else(|| no_country(&self.to_string()))
    }

    /// Reads a number of any country, as it would be dialled from this one.
    pub(super) fn parse(self, text: &str) -> Option<PhoneNumber> {
        PHONE_NUMBER_UTIL.parse(text, Some(self.0)).ok()
    }

    /// Reads a number that has this country's calling code. Returns `None` for any other number.
    pub(super) fn parse_own(self, text: &str) -> Option<PhoneNumber> {
        // Given a region, the library retries an unknown code after a plus as a prefix for dialling abroad.
        let region = (!text.contains('+')).then_some(self.0);
        let number = PHONE_NUMBER_UTIL.parse(text, region).ok()?;
        (Some(number.country_code) == self.calling_code()).then_some(number)
    }

    /// Whether `number` is in this country's own numbering plan. A Canadian number shares the code +1 with the United
    /// States, but is not in it.
    pub(super) fn has(self, number: &str) -> bool {
        self.parse_own(number).and_then(|number| PHONE_NUMBER_UTIL.get_region_for_number(&number)) == Some(self.0)
    }
}

fn no_country(text: &str) -> String {
    format!("{text:?} is not a two-letter country code such as \"BR\" or \"GB\"")
}
