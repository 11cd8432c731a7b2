//! When a line's booking is: its date, start and length, from whichever of its cells have them.

use chrono::{NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};
use slotkeeper_rules::base::parse::{self, Time};
use slotkeeper_rules::base::time::{DAY, Zone, hh_mm, minute_of, minutes};
use slotkeeper_rules::business::Business;
use slotkeeper_rules::business::half_day::NEAR_HOURS;

use super::dates::{self, Order};
use super::grid::{Grid, Line};
use super::times::{self, Clock, Moment};

const NOON: u32 = DAY / 2;

pub struct Schedule {
    pub start: NaiveDateTime,
    /// As it would be read with no thought for the hours.
    pub written: Time,
    /// In minutes, for the visit or each of its services.
    pub length: Option<String>,
}

/// What the file as a whole settles.
pub struct Habits<'a> {
    business: &'a Business,
    order: Option<Order>,
    /// By minute of the day: how far it is from any time at which the business is open in some week.
    from_hours: Vec<u32>,
    /// Some start is written as 13:00 or later, or as before 1:00.
    has_24_hours: bool,
    /// Some start can only be the afternoon's, though it does not say so.
    has_12_hours: bool,
    minutes_are_named: bool,
}

impl<'a> Habits<'a> {
    pub fn of(grid: &Grid, business: &'a Business, order: Option<Order>) -> Self {
        let from_hours = (0..DAY).map(|at| business.minutes_from_hours(at, None)).collect();
        let mut habits = Self {
            business,
            order,
            from_hours,
            has_24_hours: false,
            has_12_hours: false,
            minutes_are_named: grid.has_own("minutes"),
        };
        let (mut has_24_hours, mut has_12_hours) = (false, false);
        let lines = grid.lines().flat_map(|line| ["date", "time"].map(|column| habits.moment(&line, column).ok()));
        let shown = lines.flatten().filter_map(|moment| {
            let start = moment.start.filter(|start| start.is_bare && start.time.minute() > 0);
            has_24_hours |= start.is_some_and(|start| !(60..NOON + 60).contains(&start.time.minute()));
            has_12_hours |=
                start.is_some_and(|start| start.may_be_later() && habits.is_only_later(start.time.minute()));
            moment.date
        });
        let shown = dates::order_shown(shown);
        (habits.order, habits.has_24_hours, habits.has_12_hours) =
            (order.or(shown), has_24_hours, has_12_hours && !has_24_hours);
        habits
    }

    fn moment(&self, line: &Line, column: &str) -> Result<Moment, String> {
        let Some(cell) = line.get(column) else { return Ok(Moment::default()) };
        let seasons = [1, 7].map(|month| NaiveDate::from_ymd_opt(2027, month, 1).unwrap_or_default());
        let is_own_offset = |time: Time| seasons.iter().any(|date| time.ending_on(*date, &self.business.zone).is_ok());
        let is_fraction = cell.starts_with("0.") || cell.starts_with("0,");
        match Moment::read(cell, is_own_offset).filter(|_| !is_fraction) {
            Some(moment) => Ok(moment),
            None if column == "date" => dates::read(cell, self.order).map(|_| Moment::default()),
            None if is_fraction => {
                Err(format!("The time {cell:?} is a bare number. Format the column as times, and save the file again."))
            }
            None => Err(format!("{cell:?} is not a time of day. Write it like 09:00 or 2:30 pm.")),
        }
    }

    fn is_only_later(&self, minute: u32) -> bool {
        self.from_hours[minute as usize] > NEAR_HOURS && self.from_hours[(minute + NOON) as usize] == 0
    }

    /// The minute of the day that `start` means.
    fn settle(&self, start: Clock, end: Option<Clock>) -> Result<u32, String> {
        let minute = start.time.minute();
        let end = end.filter(|end| !end.is_bare && start.is_bare && (60..NOON).contains(&minute));
        if let Some(end) = end {
            return Ok(if minute + NOON < end.time.minute() { minute + NOON } else { minute });
        }
        if !start.may_be_later() {
            return Ok(minute);
        }
        let [early, late] = [minute, minute + NOON].map(|at| self.from_hours[at as usize]);
        match () {
            _ if early <= late && !(late == 0 && self.has_12_hours) => Ok(minute),
            _ if early <= NEAR_HOURS && self.has_24_hours => Ok(minute),
            _ if self.is_only_later(minute) && !self.has_24_hours => Ok(minute + NOON),
            _ => Err(format!(
                "The time \"{}:{:02}\" could be before noon or after it. Add am or pm.",
                minute / 60,
                minute % 60
            )),
        }
    }

    fn date(&self, moments: [&Moment; 2]) -> Result<NaiveDate, String> {
        let dates = moments
            .iter()
            .flat_map(|it| &it.date)
            .map(|it| dates::read(it, self.order))
            .collect::<Result<Vec<_>, _>>()?;
        match dates[..] {
            [] => Err("It has no date.".into()),
            [one, other] if one != other => {
                Err(format!("It has two dates, {one} and {other}. Leave one unread, as in --column date="))
            }
            [date, ..] => parse::diary_date(&date.to_string()).map_err(|refusal| refusal.to_string()),
        }
    }

    /// A time with an offset, on the business's clock.
    fn wall(&self, date: NaiveDate, minute: u32, time: Time) -> NaiveDateTime {
        let wall = date.and_time(NaiveTime::MIN) + minutes(minute);
        time.offset().map_or(wall, |offset| self.business.zone.wall((wall - offset).and_utc()))
    }

    pub fn schedule(&self, line: &Line) -> Result<Schedule, String> {
        let (on, at, until) = (self.moment(line, "date")?, self.moment(line, "time")?, self.moment(line, "end")?);
        let (date, clock, zone) =
            (self.date([&on, &at])?, at.start.or(on.start).ok_or("It has no time.")?, &self.business.zone);
        // A spreadsheet writes a date alone as its midnight.
        if on
            .start
            .is_some_and(|other| other.time.minute() != 0 && other.time.minute() % NOON != clock.time.minute() % NOON)
        {
            return Err("Its date has another time than its time does.".into());
        }
        let end = until.start.or(at.end).or(on.end);
        let marked = on
            .start
            .filter(|other| !other.is_bare && other.time.minute() != 0 && clock.may_be_later())
            .unwrap_or(clock);
        let (minute, is_stamp) = (self.settle(marked, end)?, at.date.is_some() || at.start.is_none());
        if minute == DAY || (!is_stamp && clock.time.on(date, zone).is_err()) {
            return Err(format!("The time \"{}\" is not one of that day in {}.", clock.time, zone.name()));
        }
        let start = self.wall(date, minute, marked.time);
        let other_zone = line.get("time_zone").and_then(|name| Zone::try_from(name.to_owned()).ok());
        if let Some(other) =
            other_zone.filter(|other| clock.time.offset().is_none() && other.reaching(start) != zone.reaching(start))
        {
            return Err(format!(
                "Its time zone is {:?}. If its times are the business's all the same, add --column time_zone=",
                other.name()
            ));
        }

        let end_date = until.date.map(|it| dates::read(&it, self.order)).transpose()?;
        let by_end =
            end.map(|end| self.length_until(start, end_date.unwrap_or(date), end, end_date.is_none())).transpose()?;
        let stated = line
            .get("minutes")
            .map(|cell| cell.split('+').map(|it| self.length(it.trim())).collect::<Result<Vec<_>, _>>())
            .transpose()?;
        let length = match (stated, by_end) {
            (Some(stated), Some(by_end)) if stated.iter().sum::<u32>() != by_end => {
                return Err("Its length and its end disagree. Leave one unread, as in --column minutes=".into());
            }
            (stated, by_end) => stated.or(by_end.map(|it| vec![it])),
        };
        let length = length.map(|each| each.iter().map(u32::to_string).collect::<Vec<_>>().join("+"));
        Ok(Schedule { start, written: clock.time, length })
    }

    fn length(&self, cell: &str) -> Result<u32, String> {
        match times::length(cell) {
            Some(1..5) if !self.minutes_are_named && cell.parse::<f64>().is_ok() => {
                Err(format!("The length {cell:?} could be in hours. Write it like 2h or 120 min."))
            }
            length => length.ok_or_else(|| format!("{cell:?} is not a length. Write it like 90 or 1h 30min.")),
        }
    }

    /// An end that would come before the start is after noon or, if it `may_pass_midnight`, on the next day.
    fn length_until(
        &self,
        start: NaiveDateTime,
        date: NaiveDate,
        end: Clock,
        may_pass_midnight: bool,
    ) -> Result<u32, String> {
        let (zone, wall) = (&self.business.zone, self.wall(date, end.time.minute(), end.time));
        let later = [(0, true), (NOON, end.may_be_later()), (DAY, may_pass_midnight)];
        let mut readings = later
            .into_iter()
            .filter(|(_, may)| *may)
            .map(|(later, _)| (later, zone.reaching(wall + minutes(later)) - zone.reaching(start)));
        match readings.find(|(_, length)| *length > TimeDelta::zero()) {
            Some((later, length)) if later == 0 || length < minutes(NOON - 60) => {
                Ok(length.num_minutes().min(u32::MAX.into()) as u32)
            }
            _ => Err(format!("It ends at {}, which is not after its start at {}.", end.time, hh_mm(minute_of(start)))),
        }
    }
}
