//! Reads a line's date, start and length, from whichever of its cells have them.

use chrono::{NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};
use slotkeeper_rules::base::parse::{self, Time};
use slotkeeper_rules::base::time::{DAY, Zone, hh_mm, minute_of, minutes};
use slotkeeper_rules::business::Business;
use slotkeeper_rules::business::half_day::NEAR_HOURS;

use crate::file::{Grid, Line};
use crate::values::dates::{self, DateOrder};
use crate::values::times::{self, DateTimeCell, WrittenTime};

/// Noon as a minute of the day, which is also how many minutes there are in twelve hours.
const NOON: u32 = DAY / 2;

/// When a line's booking is.
pub struct Timing {
    /// The start, on the business's clock.
    pub start: NaiveDateTime,
    /// The start as it is written. For "2:30" that is the night, even where `start` is in the afternoon.
    pub written: Time,
    /// The minutes of the whole visit, or of each of its services. It is empty if the line does not say.
    lengths: Vec<u32>,
}

impl Timing {
    /// A length too great to be a real one is left out here, and is refused when the row is checked.
    pub fn total_minutes(&self) -> u32 {
        self.lengths.iter().filter(|length| **length <= u16::MAX.into()).sum()
    }

    /// The lengths as a row has them, such as `120+45`.
    pub fn joined_lengths(&self) -> Option<Box<str>> {
        let lengths: Vec<String> = self.lengths.iter().map(u32::to_string).collect();
        (!lengths.is_empty()).then(|| lengths.join("+").into())
    }
}

/// Reads a line's timing by the conventions that the file as a whole shows.
pub struct TimingReader<'a> {
    business: &'a Business,
    order: Option<DateOrder>,
    /// For each minute of the day, how many minutes it is from any time at which the business is ever open.
    from_hours: Vec<u32>,
    /// The file uses the 24-hour clock: some start is written as 13:00 or later, or as before 1:00.
    has_24_hours: bool,
    /// The file uses the 12-hour clock without am or pm: some such start can only be in the afternoon.
    has_12_hours: bool,
    /// The lengths are headed "Minutes", so even a small number is not in hours.
    lengths_are_minutes: bool,
}

impl<'a> TimingReader<'a> {
    pub fn new(grid: &Grid, business: &'a Business, order: Option<DateOrder>) -> Self {
        let reader = Self {
            business,
            order,
            from_hours: (0..DAY).map(|minute| business.minutes_from_hours(minute, None)).collect(),
            has_24_hours: false,
            has_12_hours: false,
            lengths_are_minutes: grid.header.has_own_name("minutes"),
        };
        let mut has_24_hours = false;
        let mut has_12_hours = false;
        // One pass over the file finds both its clock and the order of its dates.
        let cells = grid.lines().flat_map(|line| ["date", "time"].map(|column| reader.cell(&line, column).ok()));
        let dates = cells.flatten().filter_map(|cell| {
            if let Some(start) = cell.start.filter(|start| start.is_bare && start.time.minute() > 0) {
                has_24_hours |= !(60..NOON + 60).contains(&start.time.minute());
                has_12_hours |= start.may_be_after_noon() && reader.is_open_only_after_noon(start.time.minute());
            }
            cell.date
        });
        let order_shown = dates::order_shown(dates);
        Self { order: order.or(order_shown), has_24_hours, has_12_hours: has_12_hours && !has_24_hours, ..reader }
    }

    pub fn read(&self, line: &Line) -> Result<Timing, String> {
        let date_cell = self.cell(line, "date")?;
        let time_cell = self.cell(line, "time")?;
        let end_cell = self.cell(line, "end")?;
        let date = self.date([&date_cell, &time_cell])?;
        let written = time_cell.start.or(date_cell.start).ok_or("It has no time.")?;
        // A spreadsheet writes a date alone as its midnight, so midnight in the date's cell is no time.
        let beside_date = date_cell.start.filter(|it| it.time.minute() != 0);
        if beside_date.is_some_and(|other| other.time.minute() % NOON != written.time.minute() % NOON) {
            return Err("Its date has another time than its time does.".into());
        }
        let end = end_cell.start.or(time_cell.end).or(date_cell.end);
        // The time beside the date may have the am or pm that the time's own cell lacks.
        let clearest = beside_date.filter(|other| !other.is_bare && written.may_be_after_noon()).unwrap_or(written);
        let minute = self.minute_meant(clearest, end)?;
        // A date and time in one cell may be in any zone, and is converted. A time alone must be the business's.
        let is_with_its_date = time_cell.date.is_some() || time_cell.start.is_none();
        let zone = &self.business.zone;
        if minute == DAY || (!is_with_its_date && written.time.on(date, zone).is_err()) {
            return Err(format!("The time \"{}\" is not one of that day in {}.", written.time, zone.name()));
        }
        let start = self.wall(date, minute, clearest.time);
        if written.time.offset().is_none() {
            self.check_time_zone(line, start)?;
        }

        let end_date = end_cell.date.map(|it| dates::read(&it, self.order)).transpose()?;
        let until_end =
            end.map(|end| self.length_until(start, end_date.unwrap_or(date), end, end_date.is_none())).transpose()?;
        Ok(Timing { start, written: written.time, lengths: self.lengths(line, until_end)? })
    }

    fn cell(&self, line: &Line, column: &str) -> Result<DateTimeCell, String> {
        let Some(cell) = line.get(column) else { return Ok(DateTimeCell::default()) };
        let seasons = [1, 7].map(|month| NaiveDate::from_ymd_opt(2027, month, 1).unwrap_or_default());
        let is_own_offset = |time: Time| seasons.iter().any(|date| time.ending_on(*date, &self.business.zone).is_ok());
        // A spreadsheet stores a time as a fraction of a day, and shows that if the cell has lost its format.
        let is_fraction = cell.starts_with("0.") || cell.starts_with("0,");
        match DateTimeCell::read(cell, is_own_offset).filter(|_| !is_fraction) {
            Some(read) => Ok(read),
            None if column == "date" => dates::read(cell, self.order).map(|_| DateTimeCell::default()),
            None if is_fraction => {
                Err(format!("The time {cell:?} is a bare number. Format the column as times, and save the file again."))
            }
            None => Err(format!("{cell:?} is not a time of day. Write it like 09:00 or 2:30 pm.")),
        }
    }

    /// Whether the business is never open near this minute before noon, but is open twelve hours later.
    fn is_open_only_after_noon(&self, minute: u32) -> bool {
        self.from_hours[minute as usize] > NEAR_HOURS && self.from_hours[(minute + NOON) as usize] == 0
    }

    /// The minute of the day that `start` means. It fails if a time such as "8:00" could as well be the evening.
    fn minute_meant(&self, start: WrittenTime, end: Option<WrittenTime>) -> Result<u32, String> {
        let minute = start.time.minute();
        // In "2:00 - 3:00 pm", the end shows which half of the day the start is in.
        if let Some(end) = end.filter(|end| !end.is_bare && start.is_bare && (60..NOON).contains(&minute)) {
            return Ok(if minute + NOON < end.time.minute() { minute + NOON } else { minute });
        }
        if !start.may_be_after_noon() {
            return Ok(minute);
        }
        let [early, late] = [minute, minute + NOON].map(|at| self.from_hours[at as usize]);
        let morning_fits_best = early <= late && !(late == 0 && self.has_12_hours);
        if morning_fits_best || (early <= NEAR_HOURS && self.has_24_hours) {
            Ok(minute)
        } else if self.is_open_only_after_noon(minute) && !self.has_24_hours {
            Ok(minute + NOON)
        } else {
            let time = format!("{}:{:02}", minute / 60, minute % 60);
            Err(format!("The time \"{time}\" could be before noon or after it. Add am or pm."))
        }
    }

    /// The date that either cell has. It fails if they have none, or have different ones.
    fn date(&self, cells: [&DateTimeCell; 2]) -> Result<NaiveDate, String> {
        let written = cells.iter().flat_map(|cell| &cell.date);
        let dates = written.map(|date| dates::read(date, self.order)).collect::<Result<Vec<_>, _>>()?;
        match dates[..] {
            [] => Err("It has no date.".into()),
            [one, other] if one != other => {
                Err(format!("It has two dates, {one} and {other}. Leave one unread, as in --column date="))
            }
            [date, ..] => parse::diary_date(&date.to_string()).map_err(|refusal| refusal.to_string()),
        }
    }

    /// That minute of `date`, converted to the business's clock if `time` has an offset from UTC.
    fn wall(&self, date: NaiveDate, minute: u32, time: Time) -> NaiveDateTime {
        let wall = date.and_time(NaiveTime::MIN) + minutes(minute);
        time.offset().map_or(wall, |offset| self.business.zone.wall((wall - offset).and_utc()))
    }

    /// Refuses a line that names a time zone in which `start` would be another instant than it is for the business.
    fn check_time_zone(&self, line: &Line, start: NaiveDateTime) -> Result<(), String> {
        let named = line.get("time_zone").and_then(|name| Zone::try_from(name.to_owned()).ok());
        match named.filter(|zone| zone.reaching(start) != self.business.zone.reaching(start)) {
            Some(other) => Err(format!(
                "Its time zone is {:?}. If its times are the business's all the same, add --column time_zone=",
                other.name()
            )),
            None => Ok(()),
        }
    }

    /// The lengths that the line states, or else the minutes until its end. It fails if the two disagree.
    fn lengths(&self, line: &Line, until_end: Option<u32>) -> Result<Vec<u32>, String> {
        let Some(cell) = line.get("minutes") else { return Ok(Vec::from_iter(until_end)) };
        let stated = cell.split('+').map(|it| self.length(it.trim())).collect::<Result<Vec<_>, _>>()?;
        if until_end.is_some_and(|until_end| stated.iter().sum::<u32>() != until_end) {
            return Err("Its length and its end disagree. Leave one unread, as in --column minutes=".into());
        }
        Ok(stated)
    }

    fn length(&self, cell: &str) -> Result<u32, String> {
        match times::length(cell) {
            Some(1..5) if !self.lengths_are_minutes && cell.parse::<f64>().is_ok() => {
                Err(format!("The length {cell:?} could be in hours. Write it like 2h or 120 min."))
            }
            length => length.ok_or_else(|| format!("{cell:?} is not a length. Write it like 90 or 1h 30min.")),
        }
    }

    /// The minutes from `start` to `end` on `date`. An end that would come before the start is taken to be after noon or,
    /// if it `may_pass_midnight`, on the next day, provided that the visit then lasts less than eleven hours.
    fn length_until(
        &self,
        start: NaiveDateTime,
        date: NaiveDate,
        end: WrittenTime,
        may_pass_midnight: bool,
    ) -> Result<u32, String> {
        let zone = &self.business.zone;
        let wall = self.wall(date, end.time.minute(), end.time);
        let shifts = [(0, true), (NOON, end.may_be_after_noon()), (DAY, may_pass_midnight)];
        let mut readings = shifts
            .into_iter()
            .filter(|(_, is_possible)| *is_possible)
            .map(|(shift, _)| (shift, zone.reaching(wall + minutes(shift)) - zone.reaching(start)));
        match readings.find(|(_, length)| *length > TimeDelta::zero()) {
            Some((shift, length)) if shift == 0 || length < minutes(NOON - 60) => {
                Ok(length.num_minutes().min(u32::MAX.into()) as u32)
            }
            _ => Err(format!("It ends at {}, which is not after its start at {}.", end.time, hh_mm(minute_of(start)))),
        }
    }
}
