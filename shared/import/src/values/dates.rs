//! Reads dates as spreadsheets write them.

use chrono::NaiveDate;
use unicode_normalization::UnicodeNormalization;

use super::words::WORDS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// What a cell can mean, read day first and month first. The two agree where the form leaves no doubt.
fn readings(cell: &str) -> (Option<NaiveDate>, Option<NaiveDate>) {
    let cell = cell.nfkc().collect::<String>().to_lowercase();
    let common = &WORDS.words;
    let is_number = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
    let words = cell
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| is_number(word) || !(word.is_empty() || common.fillers.has(word)));
    // "mar" is both a weekday and a month, so a weekday is only ever a fourth word.
    let [a, b, c] = match words.collect::<Vec<_>>()[..] {
        _ if cell.contains(':') => return (None, None),
        [a, b, c] => [a, b, c],
        [weekday, a, b, c] if common.weekdays.has(weekday) => [a, b, c],
        [a, b, c, weekday] if common.weekdays.has(weekday) => [a, b, c],
        _ => return (None, None),
    };

    let named = |word: &str| if is_number(word) { None } else { WORDS.month(word) };
    let date = |year: &str, month: &str, day: &str| {
        let century = [(4, 0), (2, 2000)].into_iter().find(|(digits, _)| *digits == year.len())?.1;
        let month = month.parse().ok().or_else(|| named(month))?;
        let day = ["st", "nd", "rd", "th", "o"].iter().find_map(|ending| day.strip_suffix(ending)).unwrap_or(day);
        NaiveDate::from_ymd_opt(century + year.parse::<i32>().ok()?, month, day.parse().ok()?)
    };
    let certain = if a.len() == 4 && a.parse::<u16>().is_ok() {
        date(a, b, c)
    } else if named(a).is_some() {
        date(c, a, b)
    } else if named(b).is_some() {
        date(c, b, a)
    } else if c.len() == 2 && cell.contains('-') {
        // 26-03-14 could have its year at either end.
        None
    } else {
        return (date(c, b, a), date(c, a, b));
    };
    (certain, certain)
}

pub fn is_a_date(cell: &str) -> bool {
    readings(cell) != (None, None)
}

/// The order that the file's own dates show, such as 31/01/2027, if they all agree on one.
pub fn order_shown(cells: impl Iterator<Item = impl AsRef<str>>) -> Option<DateOrder> {
    let mut shown = cells.filter_map(|cell| match readings(cell.as_ref()) {
        (Some(_), None) => Some(DateOrder::DayFirst),
        (None, Some(_)) => Some(DateOrder::MonthFirst),
        _ => None,
    });
    let first = shown.next()?;
    // This goes through every cell even after a disagreement, because the caller learns other things on the same pass.
    (shown.filter(|order| *order != first).count() == 0).then_some(first)
}

/// Fails if the cell is no date, or if it could be either of two dates and there is no `order` to say which.
pub fn read(cell: &str, order: Option<DateOrder>) -> Result<NaiveDate, String> {
    match (readings(cell), order) {
        ((Some(date), _), Some(DateOrder::DayFirst)) | ((_, Some(date)), Some(DateOrder::MonthFirst)) => Ok(date),
        ((Some(one), Some(other)), None) if one == other => Ok(one),
        ((None, None), _) if cell.parse::<f64>().is_ok() => {
            Err(format!("The date {cell:?} is a bare number. Format the column as dates, and save the file again."))
        }
        ((None, None), _) => Err(format!("{cell:?} is not a date. Write it like 2027-01-31.")),
        (_, Some(_)) => Err(format!("The date {cell:?} is not in the order that --dates gives.")),
        (_, None) => Err(format!(
            "The file does not settle whether {cell:?} has its day or its month first. Add --dates day-first or --dates month-first."
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_form_that_leaves_no_doubt_needs_no_order() {
        let forms = [
            "2027-03-04",
            "2027/3/4",
            "4 Mar 2027",
            "04-Mar-27",
            "March 4, 2027",
            "Thu, 4th March 2027",
            "qui., 4 de março de 2027",
            "jue 4 mar 2027",
        ];
        for form in forms {
            assert_eq!(read(form, None).unwrap().to_string(), "2027-03-04", "{form}");
        }
        assert_eq!(read("05/05/2027", None).unwrap().to_string(), "2027-05-05");
        assert_eq!(read("1 September 2027", None), read("1 Sept 2027", None));
    }

    #[test]
    fn another_row_settles_the_order_unless_rows_disagree() {
        assert_eq!(order_shown(["03/04/2027", "25/04/2027"].iter()), Some(DateOrder::DayFirst));
        assert_eq!(order_shown(["3/4/27", "4/25/27"].iter()), Some(DateOrder::MonthFirst));
        assert_eq!(order_shown(["25/04/2027", "04/25/2027"].iter()), None);
        assert_eq!(read("03.04.2027", Some(DateOrder::DayFirst)).unwrap().to_string(), "2027-04-03");
        assert!(read("03/04/2027", None).unwrap_err().contains("--dates day-first"));
    }

    #[test]
    fn what_cannot_be_read_for_certain_is_refused() {
        for cell in ["46450", "27-03-04", "2027-02-30", "10:05:00", "soon"] {
            assert!(read(cell, Some(DateOrder::DayFirst)).is_err(), "{cell}");
        }
    }
}
