//! The deposit that a service asks for, and who has to pay it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::money::{Amount, Currency, Money, average};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deposit {
    Fixed(Money),
    Percent(u8),
}

impl Deposit {
    /// Reads `50` or `"30%"`.
    pub fn parse(written: &Amount, currency: Currency) -> Result<Self, String> {
        let Amount::Text(text) = written else { return Money::parse(written, currency).map(Self::Fixed) };
        let Some(number) = text.trim().strip_suffix('%') else {
            return Money::parse(written, currency).map(Self::Fixed);
        };
        let percent = number.trim().parse().ok().filter(|percent| *percent <= 100);
        percent.map(Self::Percent).ok_or_else(|| format!("{text:?} is not a whole percentage from 0% to 100%"))
    }

    /// The deposit on a service that costs `price`, in minor units. It is never more than a final price.
    pub fn on(self, price: Money, is_price_from: bool) -> u64 {
        let step = price.currency.smallest_charge();
        match self {
            // A business that enters no prices can still take deposits.
            Self::Fixed(amount) if is_price_from || price.minor == 0 => amount.minor,
            Self::Fixed(amount) => amount.minor.min(price.minor),
            Self::Percent(percent) => (average(price.minor * u64::from(percent), 100 * step) * step).min(price.minor),
        }
    }
}

impl std::fmt::Display for Deposit {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Fixed(amount) => amount.fmt(out),
            Self::Percent(percent) => write!(out, "{percent}%"),
        }
    }
}

// Which verified customers pay deposits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DepositFrom {
    #[default]
    Everyone,
    // Those with no visit yet, or with a no-show in the last year.
    New,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deposit_can_be_charged_and_is_no_more_than_a_final_price() {
        let cases = [
            ("30%", "USD", 29_000, false, 8700),
            ("25 %", "USD", 4550, false, 1138),
            ("33%", "KWD", 10_100, false, 3330),
            ("33%", "MGA", 1_010_000, false, 333_300),
            ("50", "USD", 4000, false, 4000),
            ("50", "USD", 4000, true, 5000),
            ("50", "USD", 0, false, 5000),
        ];
        for (written, code, price, is_from, wanted) in cases {
            let currency = Currency::try_from(code.to_owned()).unwrap();
            let deposit = Deposit::parse(&Amount::Text(written.into()), currency).unwrap();
            assert_eq!(deposit.on(currency.amount(price), is_from), wanted, "{written} of {price} {code}");
        }
    }
}
