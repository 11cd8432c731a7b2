//! Looking for free times: a day's list, and the nearest alternatives to a time that cannot be had.

use std::ops::RangeInclusive;

use chrono::{NaiveDate, NaiveDateTime};
use schemars::JsonSchema;
use serde::Serialize;

use crate::base::parse::Time;
use crate::base::refusal::Refusal;
use crate::base::time::{DAY, Dates, Instant, Zone, minute_of};
use crate::booking::plan::Plan;
use crate::scheduling::availability::{Availability, Day};
use crate::scheduling::query::SlotQuery;

pub const MOST_ALTERNATIVES: usize = 3;

/// Bounds on the start time, in minutes after midnight.
pub type Window = RangeInclusive<u32>;
pub const ALL_DAY: Window = 0..=DAY;

/// Reads the arguments `after` and `before`.
pub fn window(after: Option<&str>, before: Option<&str>, date: NaiveDate, zone: &Zone) -> Result<Window, Refusal> {
    let bound = |typed: Option<&str>, default: &u32| match typed.map(Time::parse).transpose()? {
        Some(time) => time.ending_on(date, zone).map(|_| time.minute()),
        None => Ok(*default),
    };
    let window = bound(after, ALL_DAY.start())?..=bound(before, ALL_DAY.end())?;
    if window.is_empty() {
        return Err(Refusal::BadInput("\"after\" is later than \"before\", so no time could match.".into()));
    }
    Ok(window)
}

#[derive(Debug)]
pub struct Slot {
    pub wall: NaiveDateTime,
    pub start: Instant,
    /// The names of those who can do the visit or, if it takes several, begin it.
    pub staff: Vec<String>,
    pub seats_left: Option<u32>,
}

// Why a day has no free time, from the furthest from having one to the nearest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Shortage {
    Closed,
    StaffOff,
    OutsideHours,
    TooSoon,
    Full,
}

impl Availability<'_> {
    /// The free times on `date`, in order, or why there are none.
    pub fn slots(&self, query: &SlotQuery, date: NaiveDate, window: &Window) -> Result<Vec<Slot>, Shortage> {
        let day = Day::new(*self, query, date);
        let open = day.starts();
        let wanted: Vec<_> = open.iter().filter(|start| window.contains(&minute_of(start.wall))).copied().collect();
        let slots = day.slots(&wanted);
        if !slots.is_empty() {
            return Ok(slots);
        }

        Err(match day.last_staffed(&wanted) {
            Some(start) if self.check_notice(start).is_ok() => Shortage::Full,
            _ if day.is_closed() => Shortage::Closed,
            Some(_) => Shortage::TooSoon,
            None if open.is_empty() => Shortage::OutsideHours,
            None if wanted.is_empty() && day.last_staffed(&open).is_some() => Shortage::OutsideHours,
            None => Shortage::StaffOff,
        })
    }

    /// The first of `dates` with a free time. Otherwise the shortage on the day that came nearest to having one.
    pub fn first_free(
        &self,
        query: &SlotQuery,
        dates: Dates,
        window: &Window,
    ) -> Result<(NaiveDate, Vec<Slot>), Shortage> {
        let mut nearest = Shortage::Closed;
        for date in dates.iter() {
            match self.slots(query, date, window) {
                Ok(slots) => return Ok((date, slots)),
                Err(shortage) => nearest = nearest.max(shortage),
            }
        }
        Err(nearest)
    }

    /// The bookable times on `dates` that are nearest to `target`, nearest first.
    pub fn alternatives(&self, query: &SlotQuery, target: Instant, dates: Dates) -> Vec<Plan> {
        let distance = |instant: Instant| (instant - target).abs();
        let least_distance = |date: NaiveDate| {
            let span = self.business.zone.span(Dates::single(date));
            distance(target.clamp(span.start, span.end))
        };
        let mut dates: Vec<NaiveDate> = dates.iter().collect();
        dates.sort_by_cached_key(|date| least_distance(*date));

        let mut nearest: Vec<Slot> = vec![];
        for date in dates {
            if nearest.get(MOST_ALTERNATIVES - 1).is_some_and(|last| distance(last.start) < least_distance(date)) {
                break;
            }
            nearest.extend(self.slots(query, date, &ALL_DAY).unwrap_or_default());
            nearest.sort_by_key(|slot| (distance(slot.start), slot.start));
            nearest.truncate(MOST_ALTERNATIVES);
        }
        nearest.iter().filter_map(|slot| self.plan(query, slot.wall).ok()).collect()
    }
}
