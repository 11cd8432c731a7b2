//! Reads prices as spreadsheets write them.

use slotkeeper_rules::base::money::Currency;
use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}

/// The cell without the business's own currency sign, and without the spaces or apostrophes between thousands.
fn bare(cell: &str, currency: Currency) -> String {
    let cell = cell.nfkc().collect::<String>().to_uppercase();
    let symbol = currency.symbol().nfkc().collect::<String>().to_uppercase();
    let dollar = if symbol.contains('$') { "$" } else { &symbol };
    cell.replace(currency.code(), "").replace(&symbol, "").replace(dollar, "").replace([' ', '\'', '’'], "")
}

/// The number with a decimal point and nothing else, if it is well formed with `mark`.
fn reading(bare: &str, mark: DecimalMark) -> Option<String> {
    let (decimal, thousands) = if mark == DecimalMark::Point { ('.', ',') } else { (',', '.') };
    if bare.contains('E') {
        return bare.replace(decimal, ".").parse::<f64>().ok().filter(|it| it.is_finite()).map(|it| it.to_string());
    }
    let (whole, fraction) = bare.split_once(decimal).unwrap_or((bare, ""));
    let groups: Vec<&str> = whole.split(thousands).collect();
    // India groups in twos above the thousands: 1,23,456.
    let is_grouped =
        |(last, rest): (&&str, &[&str])| last.len() == 3 && rest.iter().all(|it| (1..=3).contains(&it.len()));
    let is_whole = groups.len() == 1 || (groups.split_last().is_some_and(is_grouped) && !whole.starts_with('0'));
    let whole = groups.concat();
    let is_number = is_whole && !whole.is_empty() && whole.chars().chain(fraction.chars()).all(|c| c.is_ascii_digit());
    is_number.then(|| if fraction.is_empty() { whole } else { format!("{whole}.{fraction}") })
}

/// The mark that the file's own prices show, such as 45,50, if they all agree on one.
pub fn mark_shown(cells: impl Iterator<Item = impl AsRef<str>>, currency: Currency) -> Option<DecimalMark> {
    let mut shown = cells.map(|cell| bare(cell.as_ref(), currency)).filter_map(|bare| {
        match (reading(&bare, DecimalMark::Point), reading(&bare, DecimalMark::Comma)) {
            (Some(_), None) => Some(DecimalMark::Point),
            (None, Some(_)) => Some(DecimalMark::Comma),
            _ => None,
        }
    });
    let first = shown.next()?;
    shown.all(|mark| mark == first).then_some(first)
}

/// The price as a plain number, such as `1250.5`. `mark` decides only a cell that could be read both ways, such as 1.250.
pub fn read(cell: &str, mark: Option<DecimalMark>, currency: Currency) -> Result<String, String> {
    let bare = bare(cell, currency);
    let (point, comma) = match (reading(&bare, DecimalMark::Point), reading(&bare, DecimalMark::Comma)) {
        (None, None) => return Err(format!("{cell:?} is not a price in {}.", currency.code())),
        (Some(only), None) | (None, Some(only)) => return Ok(only),
        (Some(point), Some(comma)) => (point, comma),
    };
    match (mark, currency.decimals()) {
        _ if point == comma => Ok(point),
        (Some(DecimalMark::Point), _) => Ok(point),
        (Some(DecimalMark::Comma), _) => Ok(comma),
        // A currency with no decimals, or with three, settles what three digits after a mark are.
        (None, decimals @ (0 | 3)) => Ok(if point.contains('.') == (decimals == 3) { point } else { comma }),
        (None, _) => {
            Err(format!("The price {cell:?} could be {point} or {comma}. Add --decimals point or --decimals comma."))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn currency(code: &str) -> Currency {
        code.to_owned().try_into().unwrap()
    }

    #[test]
    fn one_price_in_many_spellings() {
        for cell in ["1250.5", "1250,5", "1,250.5", "1.250,5", "1\u{a0}250,5", "R$ 1.250,5", "1250.5 brl", "1.2505E+03"]
        {
            assert_eq!(read(cell, None, currency("BRL")).unwrap(), "1250.5", "{cell}");
        }
    }

    #[test]
    fn three_digits_after_a_mark_are_settled_by_the_file_or_the_currency() {
        assert!(read("1.250", None, currency("BRL")).unwrap_err().contains("--decimals"));
        let mark = mark_shown(["1.250", "45,50"].iter(), currency("BRL"));
        assert_eq!(read("1.250", mark, currency("BRL")).unwrap(), "1250");
        assert_eq!(read("15.000", None, currency("CLP")).unwrap(), "15000");
        assert_eq!(read("12.500", None, currency("KWD")).unwrap(), "12.500");
    }

    #[test]
    fn another_currency_or_a_word_is_refused() {
        for cell in ["80 USD", "€80", "n/a", "NaN", "#REF!", "-5", "1,2,3"] {
            assert!(read(cell, None, currency("BRL")).is_err(), "{cell}");
        }
    }
}
