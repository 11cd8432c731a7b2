//! The one rule for whether a time can be had. Listing, booking, moving, approving and importing all ask it.

use chrono::NaiveDate;

use crate::base::limits::{MAX_CLEANUP_MINUTES, MAX_MINUTES};
use crate::base::parse::DIARY_DATES;
use crate::base::refusal::Refusal;
use crate::base::time::{Dates, Instant, Interval, minutes};
use crate::booking::diary::Diary;
use crate::business::Business;
use crate::business::hours::Opening;

/// How far a search by staff looks from the date that they give, however short the agents' horizon is.
const MIN_DAYS_FOR_STAFF: u64 = 60;

/// Which rules apply.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RuleSet {
    /// All of them.
    Customer,
    /// All of them, as staff apply them for a customer. Notice is judged from when the customer asked.
    OnBehalf { asked_at: Instant },
    /// All but notice.
    Owner,
    /// The times that staff are offered, which are those that they can book with no warning: all but notice, the horizon and limits.
    Offered,
    /// Free of notice, the past, the horizon, the grid, hours, time off and limits, but never of an overlap.
    Staff,
}

impl RuleSet {
    pub(crate) fn are_for_staff(self) -> bool {
        matches!(self, Self::OnBehalf { .. } | Self::Offered | Self::Staff)
    }

    /// The dates to look through for a time on or near `date`. Staff have no horizon, so theirs lie around that date.
    pub fn dates_to_search(self, business: &Business, now: Instant, date: NaiveDate) -> Dates {
        let horizon = business.horizon(now);
        if self != Self::Offered {
            return horizon;
        }
        let days = u64::from(business.rules.max_days_ahead).max(MIN_DAYS_FOR_STAFF);
        let around = Dates::single(date.max(horizon.first)).widened(days, days);
        around.within(Dates { first: horizon.first, last: *DIARY_DATES.end() })
    }

    /// Refuses a date before today and, except for staff, one after the last that can be booked.
    pub fn check_date(self, business: &Business, now: Instant, date: NaiveDate) -> Result<(), Refusal> {
        let Dates { first, last } = business.horizon(now);
        if date < first {
            Err(Refusal::InPast)
        } else if date > last && self != Self::Offered {
            Err(Refusal::TooFar { last })
        } else {
            Ok(())
        }
    }
}

#[derive(Clone, Copy)]
pub struct Availability<'a> {
    pub business: &'a Business,
    /// Must know [`days_needed`] for the dates asked about.
    pub diary: &'a Diary,
    pub now: Instant,
    pub terms: RuleSet,
}

/// The time that a booking which starts on one of `dates` can touch.
pub(crate) fn reach(business: &Business, dates: Dates) -> Interval {
    let span = business.zone.span(dates);
    Interval { end: span.end + minutes(MAX_MINUTES + MAX_CLEANUP_MINUTES), ..span }
}

/// The UTC days of that.
pub fn days_needed(business: &Business, dates: Dates) -> Dates {
    reach(business, dates).days()
}

impl Availability<'_> {
    /// The first start that leaves the business the notice that it asks for.
    pub(crate) fn earliest(&self) -> Instant {
        let notice = minutes(self.business.rules.min_notice_minutes);
        match self.terms {
            RuleSet::Customer => self.now + notice,
            RuleSet::OnBehalf { asked_at } => asked_at + notice,
            RuleSet::Owner | RuleSet::Offered | RuleSet::Staff => self.now,
        }
    }

    pub(crate) fn check_notice(&self, start: Instant) -> Result<(), Refusal> {
        let earliest = self.earliest();
        if start < earliest {
            return Err(Refusal::TooSoon { earliest: self.business.zone.wall(earliest) });
        }
        Ok(())
    }
}

/// Whether nothing opens on `date`. The night before may still run into it.
pub(super) fn is_closed(openings: &[Opening], date: NaiveDate) -> bool {
    openings.iter().all(|opening| opening.opens.date() != date)
}

/// Refuses a visit that does not fit inside one of `date`'s `openings`. Gives that one's end.
pub(crate) fn check_open(openings: &[Opening], date: NaiveDate, during: Interval) -> Result<Instant, Refusal> {
    if is_closed(openings, date) && !openings.iter().any(|opening| opening.during.holds(during.start)) {
        return Err(Refusal::Closed { date });
    }
    let fitting = openings.iter().filter(|opening| opening.during.covers(during));
    fitting.map(|opening| opening.during.end).max().ok_or(Refusal::OutsideHours)
}
