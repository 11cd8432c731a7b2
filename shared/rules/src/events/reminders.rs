//! When a booking's reminders are due.

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use crate::base::time::{Instant, Zone};
use crate::booking::Booking;
use crate::business::Business;
use crate::business::quiet::QuietHours;

/// A reminder waits for the quiet hours to end only if it would still come at least this long before the booking.
const LEAST_USEFUL: TimeDelta = TimeDelta::hours(1);
/// A reminder that cannot wait is sent this long before the quiet hours begin, which leaves time for a few attempts.
const BEFORE_QUIET: TimeDelta = TimeDelta::minutes(30);

/// The settings that decide when reminders are due.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReminderTimes {
    /// How many hours before a booking each reminder is due, smallest first.
    pub hours: Vec<u32>,
    pub quiet: QuietHours,
}

/// One reminder of one booking.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reminder {
    pub hours: u32,
    pub due: Instant,
}

impl ReminderTimes {
    pub fn of(business: &Business) -> Self {
        let hours: std::collections::BTreeSet<u32> = business.rules.reminder_hours.iter().copied().collect();
        Self { hours: hours.into_iter().collect(), quiet: business.rules.quiet_hours }
    }

    /// The furthest that the quiet hours can move a reminder, on a night when the clocks go back too.
    pub fn slack(&self) -> TimeDelta {
        self.quiet.length() + BEFORE_QUIET + TimeDelta::hours(2)
    }

    /// When the reminder that comes `hours` before `start` is due, allowing for the quiet hours. A later `start` is
    /// never reminded earlier.
    ///
    /// With quiet hours of 21:00-08:00, a two-hour reminder for 09:30 is due at 08:00. One for 08:30 is due at 20:30
    /// the evening before.
    pub fn due(&self, start: Instant, hours: u32, zone: &Zone) -> Instant {
        let plain = start - TimeDelta::hours(hours.into());
        match [plain, plain + BEFORE_QUIET].into_iter().find_map(|it| self.quiet.around(it, zone)) {
            Some(quiet) if start - quiet.end < LEAST_USEFUL => quiet.start - BEFORE_QUIET,
            Some(quiet) if quiet.holds(plain) => quiet.end,
            _ => plain,
        }
    }

    /// The reminders of an active booking, latest first. Two that the quiet hours move to the same time become one.
    pub fn all(&self, booking: &Booking, zone: &Zone) -> Vec<Reminder> {
        let reminder = |&hours: &u32| Reminder { hours, due: self.due(booking.plan.start(), hours, zone) };
        let mut all: Vec<Reminder> = self.hours.iter().filter(|_| booking.status.is_active()).map(reminder).collect();
        all.dedup_by_key(|reminder| reminder.due);
        all
    }

    /// The reminders that have fallen due between `since` and `now`. `before` is the settings that were in force at
    /// `since`.
    ///
    /// A customer who booked or moved after a reminder was due does not get it, unless a change of settings put it in
    /// the place of one that they were still owed.
    pub fn fallen_due(
        &self,
        before: &Self,
        booking: &Booking,
        [since, now]: [Instant; 2],
        zone: &Zone,
    ) -> Vec<Reminder> {
        let is_owed = |it: &Reminder| it.due > since.max(booking.moved_at.unwrap_or(booking.created_at));
        let mut passed = self.all(booking, zone);
        let old = before.all(booking, zone);
        passed.retain(|it| it.due <= now);
        let was_settled = |it: &Reminder| old.iter().any(|old| old.hours == it.hours && !is_owed(old));
        let overtaken = passed.first().filter(|it| !is_owed(it) && !was_settled(it) && old.iter().any(is_owed));
        let overtaken = overtaken.filter(|_| self != before).map(|it| Reminder { due: now, ..*it });
        passed.into_iter().filter(is_owed).chain(overtaken).collect()
    }
}
