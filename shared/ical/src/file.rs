//! Cutting a calendar file into pieces that calcard parses one at a time.
//!
//! Parsed whole, a file takes more than ten times its size in memory, mostly for descriptions and guests that are never read.

use std::borrow::Cow;
use std::collections::BTreeMap;

use calcard::icalendar::ICalendar;
use calcard::{Entry, Parser};

/// The properties of an event that bear on whether and when it takes time.
const WANTED: [&str; 11] =
    ["UID", "DTSTART", "DTEND", "DURATION", "RRULE", "RDATE", "EXDATE", "RECURRENCE-ID", "STATUS", "TRANSP", "SUMMARY"];
/// The largest piece that is parsed. That is room for a repeating event with about 15,000 changed occurrences.
const MAX_PIECE_BYTES: usize = 4 << 20;
const NOT_A_CALENDAR: &str = "it is not a calendar; look for the address in iCal or ICS format";

#[derive(Default)]
pub struct CalendarFile {
    /// The calendar's `X-WR-CALNAME`, where Google puts its owner's address.
    pub name: String,
    /// The text of every `VTIMEZONE`.
    zones: String,
    /// The text of the events that share each UID.
    series: BTreeMap<String, String>,
    events_without_uid: Vec<String>,
}

/// An event whose lines are being gathered.
#[derive(Default)]
struct OpenEvent {
    uid: Option<String>,
    text: String,
    /// How many components, such as alarms, are open inside the event. Their lines are not the event's own.
    depth: usize,
}

impl CalendarFile {
    /// Groups a file's events by UID, keeping only the lines that matter. Fails unless the text begins and ends as a
    /// calendar.
    pub fn split(text: &str) -> Result<Self, String> {
        let mut lines = unfolded(text.trim_start_matches('\u{feff}').trim_start());
        if !lines.next().is_some_and(|first| is(&first, "BEGIN:VCALENDAR")) {
            return Err(NOT_A_CALENDAR.into());
        }
        // A reply that was cut short would otherwise free the times that it lacks.
        if !text.trim_end().lines().next_back().is_some_and(|last| is(last, "END:VCALENDAR")) {
            return Err("the calendar is cut short".into());
        }

        let mut file = Self::default();
        let mut event: Option<OpenEvent> = None;
        let mut is_in_zone = false;
        for line in lines {
            let (name, rest) = line.split_once([':', ';']).unwrap_or_default();
            if is(&line, "BEGIN:VEVENT") {
                file.close(event.replace(OpenEvent::default()));
            } else if is(&line, "END:VEVENT") || is(&line, "END:VCALENDAR") {
                file.close(event.take());
            } else if let Some(event) = &mut event {
                event.add(&line, name, rest);
            } else if is_in_zone || is(&line, "BEGIN:VTIMEZONE") {
                is_in_zone = !is(&line, "END:VTIMEZONE");
                file.zones.extend([&line, "\r\n"]);
            } else if is(name, "X-WR-CALNAME") {
                file.name = rest.rsplit(':').next().unwrap_or_default().trim().into();
            }
        }
        Ok(file)
    }

    fn close(&mut self, event: Option<OpenEvent>) {
        let Some(event) = event else { return };
        let text = format!("BEGIN:VEVENT\r\n{}END:VEVENT\r\n", event.text);
        match event.uid {
            Some(uid) => self.series.entry(uid).or_default().push_str(&text),
            None => self.events_without_uid.push(text),
        }
    }

    /// A calendar that holds only the file's time zones.
    pub fn zones(&self) -> Result<ICalendar, String> {
        parse(&self.zones)
    }

    /// A calendar for each UID, which holds a repeating event together with its changed occurrences.
    pub fn series(&self) -> impl Iterator<Item = Result<ICalendar, String>> {
        self.series.values().chain(&self.events_without_uid).map(|text| parse(text))
    }
}

impl OpenEvent {
    fn add(&mut self, line: &str, name: &str, rest: &str) {
        let is_a_refusal = || is(name, "ATTENDEE") && rest.to_ascii_uppercase().contains("DECLINED");
        if is(name, "BEGIN") {
            self.depth += 1;
        } else if is(name, "END") {
            self.depth = self.depth.saturating_sub(1);
        } else if self.depth == 0 && (WANTED.iter().any(|wanted| is(name, wanted)) || is_a_refusal()) {
            self.text.extend([line, "\r\n"]);
            if is(name, "UID") && !rest.is_empty() {
                self.uid = Some(rest.into());
            }
        }
    }
}

fn is(text: &str, word: &str) -> bool {
    text.trim_ascii_end().eq_ignore_ascii_case(word)
}

/// Joins folded lines: a line that starts with a space or a tab continues the one before it.
fn unfolded(text: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let mut lines = text.lines().peekable();
    std::iter::from_fn(move || {
        let mut line = Cow::Borrowed(lines.next()?);
        while let Some(more) = lines.next_if(|next| next.starts_with([' ', '\t'])) {
            line.to_mut().push_str(&more[1..]);
        }
        Some(line)
    })
}

fn parse(components: &str) -> Result<ICalendar, String> {
    if components.len() > MAX_PIECE_BYTES {
        return Err("one event in it, or its list of time zones, is over 4 MiB".into());
    }
    match Parser::new(&format!("BEGIN:VCALENDAR\r\n{components}END:VCALENDAR\r\n")).entry() {
        Entry::ICalendar(calendar) => Ok(calendar),
        _ => Err(NOT_A_CALENDAR.into()),
    }
}
