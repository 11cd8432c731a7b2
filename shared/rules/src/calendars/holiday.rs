//! Possible holidays: events of two or more whole days that a staff member's own calendar marks as free.
//!
//! Google and Outlook mark every whole-day event as free by default, so such an event may be a week away, or only a note of
//! the school holidays. Staff are asked which. Only its dates are kept, and never its title.

use std::collections::BTreeSet;

use chrono::{Days, NaiveDate, TimeDelta};
use serde::{Deserialize, Serialize};

use crate::access::key::Holder;
use crate::base::digest::Digest;
use crate::base::id::{CalendarId, HolidayId};
use crate::base::time::{Dates, Instant, Interval, Zone};
use crate::booking::diary::Diary;
use crate::business::rota::Rota;
use crate::business::{Business, Staff};

/// One block can cover a year, so only the first year of a longer event is kept.
const LONGEST: Days = Days::new(365);

/// The whole days of one free event, as a calendar gives them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FreeDays {
    pub first: NaiveDate,
    pub last: NaiveDate,
    /// For a repeating event, a number that all its occurrences share.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub series: Option<u64>,
}

impl FreeDays {
    /// The whole days inside `during`. Returns `None` unless there are at least two.
    pub fn within(during: Interval, series: Option<u64>, zone: &Zone) -> Option<Self> {
        let first = zone.date(during.start - TimeDelta::seconds(1)).succ_opt()?;
        let last = zone.date(during.end).pred_opt()?.min(first + LONGEST);
        (last > first).then_some(Self { first, last, series })
    }
}

/// One calendar's possible holidays. They are stored apart from the calendar, whose address the desk may not read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Holidays {
    pub calendar: CalendarId,
    pub holder: Holder,
    found: Vec<FreeDays>,
    dismissed: BTreeSet<HolidayId>,
}

impl Holidays {
    pub fn new(calendar: CalendarId, holder: Holder) -> Self {
        Self { calendar, holder, found: vec![], dismissed: BTreeSet::new() }
    }

    /// An event that happens once gets a new id when its dates change, so staff are asked again. The occurrences of a
    /// repeating event share one id, so they are dismissed together.
    fn id_of(&self, days: &FreeDays) -> HolidayId {
        let event = days.series.map_or_else(|| format!("{} {}", days.first, days.last), |series| series.to_string());
        HolidayId::from_bits(Digest::of_parts(&[self.calendar.as_str(), &event]).bits())
    }

    pub fn has(&self, id: &HolidayId) -> bool {
        self.found.iter().any(|days| self.id_of(days) == *id)
    }

    /// Replaces the events with those that the calendar now has. An event that is still there stays dismissed.
    pub fn with_found(&self, found: &[FreeDays]) -> Self {
        let ids: BTreeSet<HolidayId> = found.iter().map(|days| self.id_of(days)).collect();
        Self { found: found.to_vec(), dismissed: &self.dismissed & &ids, ..self.clone() }
    }

    pub fn dismissing(&self, id: HolidayId) -> Self {
        let mut new = self.clone();
        new.dismissed.insert(id);
        new
    }

    /// The holidays that are not dismissed and still have working time in them, earliest first. A repeating event
    /// counts only as far ahead as customers can book.
    pub fn upcoming<'a>(&self, business: &'a Business, now: Instant) -> Vec<Holiday<'a>> {
        let Some(staff) = business.member_by_id(&self.holder.staff) else { return vec![] };
        let horizon = business.horizon(now);
        let holiday = |days: &FreeDays| {
            let id = self.id_of(days);
            let repeats = days.series.is_some();
            if self.dismissed.contains(&id) || (repeats && days.first > horizon.last) {
                return None;
            }
            let dates = Dates { first: days.first.max(horizon.first), last: days.last };
            let each_date: Vec<NaiveDate> = dates.iter().collect();
            let first =
                each_date.iter().find_map(|date| working_times(business, staff, *date, now).first().copied())?;
            let last = each_date.iter().rev().find_map(|date| working_times(business, staff, *date, now).pop())?;
            Some(Holiday { id, staff, dates, repeats, outer_shifts: [first, last] })
        };
        self.found.iter().filter_map(holiday).collect()
    }
}

/// The times from `now` on at which `staff` works in the openings that begin on `date`.
fn working_times(business: &Business, staff: &Staff, date: NaiveDate, now: Instant) -> Vec<Interval> {
    let openings = business.openings(date);
    let shifts = Rota::new(business, staff, None, date, &openings).shifts;
    let own = openings.iter().filter(|opening| opening.opens.date() == date);
    let times = own.flat_map(|opening| shifts.iter().map(|shift| shift.within(opening.during)));
    times.map(|time| Interval { start: time.start.max(now), ..time }).filter(|time| time.start < time.end).collect()
}

/// A possible holiday that lies ahead.
pub struct Holiday<'a> {
    pub id: HolidayId,
    pub staff: &'a Staff,
    /// The holiday's dates, from today if it has begun.
    pub dates: Dates,
    pub repeats: bool,
    /// The first and the last working time in the holiday. Only these two are checked, so that the desk need not read
    /// every day of a long leave.
    pub outer_shifts: [Interval; 2],
}

impl Holiday<'_> {
    /// Whether blocks or a calendar's busy times cover the holiday. `diary` must have loaded the days of its outer
    /// shifts.
    pub fn is_kept_free(&self, business: &Business, diary: &Diary) -> bool {
        self.outer_shifts.iter().all(|shift| {
            let blocked = diary.blocks(business, &self.staff.id, *shift).into_iter().map(|(_, time)| time);
            let taken: Vec<Interval> = blocked.chain(diary.away(&self.staff.id, *shift)).collect();
            shift.without(&taken).is_empty()
        })
    }
}
