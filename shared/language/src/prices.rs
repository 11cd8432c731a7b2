//! Prices as the business's country writes them, by Unicode's CLDR.

use icu_experimental::dimension::currency::CurrencyType;
use icu_experimental::dimension::currency::formatter::CurrencyFormatter;
use icu_locale::Locale;
use slotkeeper_rules::base::money::Money;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::business::texts::Language;

use crate::dates::{locale, locale_of_country, plain};

/// Writes "R$ 1.250,50" in Brazil and "$28" in the United States, whatever the reader's `language`. That language is used only
/// where the country writes in another script.
fn price(money: Money, business: &Business, language: Language) -> String {
    let local = locale_of_country(business);
    if local.id.script.is_some_and(|script| script.as_str() == "Latn") {
        written(money, &local)
    } else {
        written(money, &locale(&format!("{}-{}", crate::code(language), business.country)))
    }
}

/// A price for a customer to read or hear, after "from" if it is only the least that it may cost.
pub fn quote(money: Money, is_from: bool, business: &Business, language: Language) -> String {
    let price = price(money, business, language);
    if is_from { format!("{} {price}", crate::pick(language, ["from", "a partir de", "desde"])) } else { price }
}

fn written(money: Money, locale: &Locale) -> String {
    let exact = money.decimal();
    let (whole, cents) = exact.split_once('.').unwrap_or((&exact, ""));
    let Some(text) = by_cldr(money, locale) else { return money.to_string() };
    if cents.chars().all(|digit| digit == '0') {
        without_cents(text, whole.len())
    } else if digits(&text).eq(digits(&exact)) {
        text
    } else {
        // CLDR rounds a currency whose cents are seldom used, such as the Colombian peso.
        money.to_string()
    }
}

fn by_cldr(money: Money, locale: &Locale) -> Option<String> {
    let currency = CurrencyType::try_from_str(money.currency.code()).ok()?;
    let formatter = CurrencyFormatter::try_new_symbol(locale.into(), currency, Default::default()).ok()?;
    let amount = money.decimal().parse().ok()?;
    Some(plain(formatter.format_fixed_decimal(&amount)))
}

fn digits(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(char::is_ascii_digit)
}

/// Takes out all digits after the first `whole_digits`, with the separator before them. The formatter has no option for that.
fn without_cents(mut text: String, whole_digits: usize) -> String {
    let ends: Vec<usize> = text.match_indices(|c: char| c.is_ascii_digit()).map(|(at, _)| at + 1).collect();
    if let (Some(from), Some(to)) = (ends.get(whole_digits - 1), ends.last()) {
        text.replace_range(*from..*to, "");
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_price_has_its_locales_form_and_is_never_rounded() {
        for (tag, code, minor, wanted) in [
            ("pt-BR", "BRL", 125_050, "R$ 1.250,50"),
            ("pt-BR", "BRL", 125_000, "R$ 1.250"),
            ("en-US", "USD", 2800, "$28"),
            ("en-US", "USD", 0, "$0"),
            ("en-US", "USD", 50, "$0.50"),
            ("es-ES", "EUR", 4500, "45 €"),
            ("es-CL", "CLP", 15_000, "$15.000"),
            ("es-CO", "COP", 4_500_000, "$ 45.000"),
            ("es-CO", "COP", 4550, "45.50 COP"),
        ] {
            let currency = code.to_owned().try_into().unwrap();
            assert_eq!(written(Money { minor, currency }, &locale(tag)), wanted);
        }
    }
}
