//! Amounts of money, kept exactly in the currency's minor units.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// An ISO 4217 currency.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Currency(iso_currency::Currency);

impl TryFrom<String> for Currency {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        iso_currency::Currency::from_code(&text.trim().to_uppercase())
            .filter(|currency| currency.exponent().is_some())
            .map(Self)
            .ok_or_else(|| format!("{text:?} is not a currency code such as \"BRL\""))
    }
}

impl From<Currency> for String {
    fn from(currency: Currency) -> Self {
        currency.code().into()
    }
}

impl Currency {
    pub fn code(self) -> &'static str {
        self.0.code()
    }

    pub fn symbol(self) -> String {
        self.0.symbol().to_string()
    }

    pub fn decimals(self) -> usize {
        self.0.exponent().unwrap_or(0).into()
    }

    /// A card is charged a multiple of this many minor units.
    pub fn smallest_charge(self) -> u64 {
        match (self.code(), self.decimals()) {
            ("MGA", _) => 100,
            (_, 3) => 10,
            _ => 1,
        }
    }

    pub fn amount(self, minor: u64) -> Money {
        Money { minor, currency: self }
    }
}

/// A price as it was written: `80`, `45.5` or `"45.50"`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[schemars(with = "serde_json::Value", inline, description = "")]
#[serde(untagged, expecting = "expected a price such as 80 or \"45.50\"")]
pub enum Amount {
    Number(serde_json::Number),
    Text(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Money {
    pub minor: u64,
    pub currency: Currency,
}

/// The most digits that an amount may have, in minor units. That is generous for any currency, and sums stay far from
/// overflow.
const MAX_DIGITS: u32 = 12;

impl Money {
    /// Reads a price. Fails, quoting the amount, if it is negative, too large or has more decimals than the currency.
    ///
    /// In BRL, `45.5` is 4550 minor units, and `45.505` is refused. So is `15.000`, which may mean fifteen thousand.
    pub fn parse(amount: &Amount, currency: Currency) -> Result<Self, String> {
        let text = match amount {
            Amount::Number(number) => number.to_string(),
            Amount::Text(text) => text.trim().to_owned(),
        };
        let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
        if whole.is_empty() || !whole.chars().chain(fraction.chars()).all(|c| c.is_ascii_digit()) {
            return Err(format!("{text:?} is not a price; write it like 80 or 45.50, with no sign or separators"));
        }
        let decimals = currency.decimals();
        let (kept, extra) = fraction.split_at(decimals.min(fraction.len()));
        // In much of the world "15.000" is fifteen thousand, so those zeros are not dropped.
        if !extra.is_empty() && (fraction.len() == 3 || extra.contains(|c| c != '0')) {
            return Err(format!("the price {text} has too many decimals: {} has {decimals}", currency.code()));
        }
        let minor = format!("{whole}{kept:0<decimals$}").parse().unwrap_or(u64::MAX);
        Self::of_minor(minor, currency).map_err(|_| format!("the price {text} is too large"))
    }

    /// Makes an amount from minor units, such as cents. Fails if it has more than twelve digits.
    pub fn of_minor(minor: u64, currency: Currency) -> Result<Self, String> {
        if minor < 10_u64.pow(MAX_DIGITS) { Ok(Self { minor, currency }) } else { Err(format!("{minor} is too large")) }
    }

    /// The amount without its currency: "45.50".
    pub fn decimal(self) -> String {
        let decimals = self.currency.decimals();
        let digits = format!("{:0>width$}", self.minor, width = decimals + 1);
        let (whole, fraction) = digits.split_at(digits.len() - decimals);
        if decimals == 0 { digits } else { format!("{whole}.{fraction}") }
    }
}

impl fmt::Display for Money {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", self.decimal(), self.currency.code())
    }
}

/// Divides `total` by `count`, rounding half up. Returns 0 if `count` is 0.
pub fn average(total: u64, count: u64) -> u64 {
    (total + count / 2).checked_div(count).unwrap_or(0)
}
