//! What a time is judged against: the business, its diary, the present moment, and the rules that apply to whoever
//! asks.

use chrono::NaiveDate;

use crate::base::limits::{MAX_CLEANUP_MINUTES, MAX_MINUTES};
use crate::base::parse::DIARY_DATES;
use crate::base::refusal::Refusal;
use crate::base::time::{Dates, Instant, Interval, minutes};
use crate::booking::diary::Diary;
use crate::business::Business;
use crate::business::hours::Opening;

/// Staff's searches look at least this many days either side of the date that they give, however short the customers'
/// horizon is.
const MIN_DAYS_FOR_STAFF: u64 = 60;

/// Which of the booking rules apply. No rule set allows a double booking.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RuleSet {
    /// Every rule.
    Customer,
    /// Every rule, when staff approve a customer's request. Notice is counted from when the customer asked.
    OnBehalf { asked_at: Instant },
    /// Every rule except notice.
    Owner,
    /// The rules for the times that staff are offered, which they can book with no warning: every rule except notice,
    /// the horizon and a customer's limits.
    Offered,
    /// Staff may book at short notice, in the past, beyond the horizon, off the grid, outside the hours, during time
    /// off, and past a customer's limits.
    Staff,
}

impl RuleSet {
    /// Whether staff read the result, so that a refusal may name the bookings that are in the way.
    pub(crate) fn are_for_staff(self) -> bool {
        matches!(self, Self::OnBehalf { .. } | Self::Offered | Self::Staff)
    }

    /// The dates to search for a time on or near `date`. For customers, that is the horizon. Staff have none, so their
    /// dates lie around `date`.
    pub fn dates_to_search(self, business: &Business, now: Instant, date: NaiveDate) -> Dates {
        let horizon = business.horizon(now);
        if self != Self::Offered {
            return horizon;
        }
        let days = u64::from(business.rules.max_days_ahead).max(MIN_DAYS_FOR_STAFF);
        let around = Dates::single(date.max(horizon.first)).widened(days, days);
        around.within(Dates { first: horizon.first, last: *DIARY_DATES.end() })
    }

    /// Refuses a date before today and, unless the times are offered to staff, a date beyond the horizon.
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

/// Everything that the functions of this folder need to judge a time.
#[derive(Clone, Copy)]
pub struct Availability<'a> {
    pub business: &'a Business,
    /// The diary must have loaded [`days_needed`] for the dates that are asked about. A day that is missing counts as
    /// full.
    pub diary: &'a Diary,
    pub now: Instant,
    pub rule_set: RuleSet,
}

/// The time that a booking can touch if it starts on one of `dates`, allowing for the longest visit and clean-up, and for travel.
pub(crate) fn reach(business: &Business, dates: Dates) -> Interval {
    let span = business.zone.span(dates);
    Interval { end: span.end + minutes(MAX_MINUTES + MAX_CLEANUP_MINUTES), ..span }.widened(business.travel())
}

/// The UTC days of the diary that must be loaded to judge bookings that start on `dates`.
pub fn days_needed(business: &Business, dates: Dates) -> Dates {
    reach(business, dates).days()
}

impl Availability<'_> {
    /// The earliest start that gives the business the notice that it asks for.
    pub(crate) fn earliest(&self) -> Instant {
        let notice = minutes(self.business.rules.min_notice_minutes);
        match self.rule_set {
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

/// Whether no hours open on `date`. The previous night's hours may still run into it.
pub(super) fn is_closed(openings: &[Opening], date: NaiveDate) -> bool {
    openings.iter().all(|opening| opening.opens.date() != date)
}

/// Refuses a visit that does not fit inside a single one of `date`'s `openings`. Returns when that opening closes.
pub(crate) fn check_open(openings: &[Opening], date: NaiveDate, during: Interval) -> Result<Instant, Refusal> {
    if is_closed(openings, date) && !openings.iter().any(|opening| opening.during.holds(during.start)) {
        return Err(Refusal::Closed { date });
    }
    let fitting = openings.iter().filter(|opening| opening.during.covers(during));
    fitting.map(|opening| opening.during.end).max().ok_or(Refusal::OutsideHours)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::fixture::{MON, Salon, TUE, date};

    #[test]
    fn customers_search_the_horizon_and_staff_search_around_their_date() {
        let salon = Salon::with(json!({"rules.max_days_ahead": 7}));
        let table = [
            (RuleSet::Customer, "2027-06-01", MON, "2027-01-18"),
            (RuleSet::Offered, "2027-06-01", "2027-04-02", "2027-07-31"),
            (RuleSet::Offered, "2026-12-01", MON, "2027-03-12"),
        ];
        for (rule_set, near, first, last) in table {
            let dates = rule_set.dates_to_search(&salon.business, salon.now, date(near));
            assert_eq!(dates, Dates { first: date(first), last: date(last) }, "{rule_set:?} near {near}");
        }
    }

    #[test]
    fn the_days_to_load_cover_a_whole_visit_and_its_clean_up_in_utc() {
        // A booking that starts just before midnight may hold its time for 28 more hours.
        let table =
            [("UTC", MON, "2027-01-13"), ("Asia/Tokyo", "2027-01-10", TUE), ("America/Los_Angeles", MON, "2027-01-13")];
        for (zone, first, last) in table {
            let days = days_needed(&Salon::with(json!({"time_zone": zone})).business, Dates::single(date(MON)));
            assert_eq!(days, Dates { first: date(first), last: date(last) }, "{zone}");
        }
    }
}
