//! Reads times and lengths as spreadsheets write them: alone, after a date, or as a range.

use slotkeeper_rules::base::parse::Time;
use unicode_normalization::UnicodeNormalization;

use super::dates;
use super::words::WORDS;

/// This is longer than any date with its times.
const MAX_BYTES: usize = 100;
const TOO_MANY_MINUTES: u32 = 1_000_000;
const BEFORE_A_TIME: [&str; 5] = ["at ", "às ", "as ", "a las ", "a la "];
const BETWEEN_TIMES: [&str; 8] = ["-", "–", "—", " to ", " às ", " as ", " a ", " até "];

/// A time as it was written.
#[derive(Clone, Copy, Debug)]
pub struct WrittenTime {
    pub time: Time,
    /// The time has no am, pm or offset from UTC.
    pub is_bare: bool,
    /// The hour has a leading zero, as in 02:30, which only the 24-hour clock gives it.
    is_padded: bool,
}

impl WrittenTime {
    fn read(text: &str) -> Option<Self> {
        let text = text.trim();
        let time = Time::parse(text.strip_suffix("hs").or(text.strip_suffix("hrs")).unwrap_or(text)).ok()?;
        let is_bare = !text.replace("gmt", "").contains('m') && time.offset().is_none();
        Some(Self { time, is_bare, is_padded: text.starts_with('0') })
    }

    /// Whether the time could mean the same hour after noon, as "2:30" could.
    pub fn may_be_after_noon(self) -> bool {
        self.is_bare && !self.is_padded && (60..12 * 60).contains(&self.time.minute())
    }
}

/// What one cell has of a date, a time and an end.
#[derive(Debug, Default)]
pub struct DateTimeCell {
    pub date: Option<String>,
    pub start: Option<WrittenTime>,
    pub end: Option<WrittenTime>,
}

/// Reads one time, or a range. `is_offset` says whether what follows a dash is an offset from UTC, where it could be either.
fn times(text: &str, is_offset: impl Fn(Time) -> bool) -> Option<(WrittenTime, Option<WrittenTime>)> {
    let text = text.trim_matches([' ', ',', '-', '|', '@']);
    let text = BEFORE_A_TIME.iter().find_map(|word| text.strip_prefix(word)).unwrap_or(text);
    let range = |(start, end): (&str, &str)| {
        let has_seconds = |it: &str| it.matches(':').count() > 1;
        (has_seconds(start) == has_seconds(end)).then_some((WrittenTime::read(start)?, Some(WrittenTime::read(end)?)))
    };
    let one = WrittenTime::read(text);
    let range = BETWEEN_TIMES.iter().find_map(|word| range(text.split_once(word)?));
    one.filter(|one| range.is_none() || (is_offset(one.time) && !text.contains(" - "))).map(|one| (one, None)).or(range)
}

impl DateTimeCell {
    /// In "13:30-14:00", the second part could be an end or an offset from UTC. It is an offset if `is_own_offset` says so.
    pub fn read(cell: &str, is_own_offset: impl Fn(Time) -> bool) -> Option<Self> {
        let cell = Some(cell).filter(|cell| cell.len() <= MAX_BYTES)?.nfkc().collect::<String>().to_lowercase();
        let both = |date: &str, (start, end)| {
            dates::is_a_date(date).then(|| Self { date: Some(date.into()), start: Some(start), end })
        };
        if let Some((start, end)) = times(&cell, &is_own_offset) {
            return Some(Self { date: None, start: Some(start), end });
        }
        if dates::is_a_date(&cell) {
            return Some(Self { date: Some(cell), ..Self::default() });
        }
        if let Some(stamp) = cell.split_once('t').and_then(|(date, time)| both(date, times(time, |_| true)?)) {
            return Some(stamp);
        }
        cell.match_indices([' ', ',']).map(|(n, _)| cell.split_at(n)).find_map(|(left, right)| {
            let date_first = times(right, &is_own_offset).and_then(|read| both(left, read));
            date_first.or_else(|| both(right, times(left, &is_own_offset)?))
        })
    }
}

/// Whether the cell is a date, with or without a time.
pub fn has_a_date(cell: &str) -> bool {
    DateTimeCell::read(cell, |_| true).is_some_and(|it| it.date.is_some())
}

/// Reads a length as minutes: `90`, `1h 30min`, `1h30`, `1:30`, `1,5 hours` or `PT1H30M`.
pub fn length(cell: &str) -> Option<u32> {
    let cell = cell.nfkc().collect::<String>().to_lowercase().replace(',', ".");
    if let [hours, minutes, ref seconds @ ..] =
        cell.split(':').map(|it| it.trim().parse::<u16>().ok()).collect::<Option<Vec<_>>>().unwrap_or_default()[..]
    {
        let total = u32::from(hours) * 60 + u32::from(minutes);
        return (minutes < 60 && matches!(seconds, [] | [0]) && total < TOO_MANY_MINUTES).then_some(total);
    }
    let is_digit = |c: char| c.is_ascii_digit() || c == '.';
    let common = &WORDS.words;
    let mut rest = cell.strip_prefix("pt").unwrap_or(&cell).trim_end_matches('.');
    let mut total = 0.0;
    let mut has_minutes = false;
    while !rest.is_empty() {
        let (number, after) = rest.split_at(rest.find(|c| !is_digit(c)).unwrap_or(rest.len()));
        let (words, after) = after.split_at(after.find(|c: char| c.is_ascii_digit()).unwrap_or(after.len()));
        let number: f64 = number.parse().ok()?;
        let unit: String = words.split_whitespace().filter(|it| !common.fillers.has(it)).collect();
        match unit.trim_end_matches('.') {
            "s" if number == 0.0 => {}
            _ if has_minutes => return None,
            unit if common.hours.has(unit) => total += 60.0 * number,
            unit if common.minutes.has(unit) || (unit.is_empty() && after.is_empty()) => {
                total += number;
                has_minutes = true;
            }
            _ => return None,
        }
        rest = after;
    }
    (total.fract() == 0.0 && total < f64::from(TOO_MANY_MINUTES)).then_some(total as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_length_in_many_spellings() {
        let spellings = [
            "90",
            "90.0",
            "90 min.",
            "1h 30min",
            "1h30",
            "1:30",
            "01:30:00",
            "1,5 h",
            "1 hora e 30 minutos",
            "PT01H30M00S",
        ];
        for cell in spellings {
            assert_eq!(length(cell), Some(90), "{cell}");
        }
        for cell in ["1.5", "-90", "1:75", "30-45", "30 45", "long", "2 days", "1:30:15", "20030:00"] {
            assert_eq!(length(cell), None, "{cell}");
        }
    }

    #[test]
    fn a_date_and_its_times_in_one_cell() {
        let cells = [
            ("13 Jan 2027, 1:30pm", "13:30"),
            ("January 13, 2027 at 1:30\u{202f}PM", "13:30"),
            ("13/01/2027 às 13h30", "13:30"),
            ("mié, 13 de enero de 2027 a las 1:30 p. m.", "13:30"),
            ("1:30pm - Wednesday, January 13, 2027", "13:30"),
            ("2027-01-13 13:30:00-14:45:00", "13:30 14:45"),
            ("13.01.2027 1:30 PM – 2:45 PM", "13:30 14:45"),
            ("2027-01-13T13:30-14:00", "13:30-14:00"),
            ("2027-01-13 13:30:00-05:00", "13:30-05:00"),
            ("2027-01-13T13:30:00.000Z", "13:30+00:00"),
        ];
        for (cell, wanted) in cells {
            let DateTimeCell { date, start, end } = DateTimeCell::read(cell, |_| false).expect(cell);
            assert_eq!(
                dates::read(&date.unwrap(), Some(dates::DateOrder::DayFirst)).unwrap().to_string(),
                "2027-01-13",
                "{cell}"
            );
            assert_eq!(
                start.into_iter().chain(end).map(|it| it.time.to_string()).collect::<Vec<_>>().join(" "),
                wanted,
                "{cell}"
            );
        }
    }
}
