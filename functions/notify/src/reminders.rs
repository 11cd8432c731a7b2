//! Reminders are read off the agenda when they fall due, so they follow a move and need no cancelling.

use std::collections::BTreeMap;

use chrono::{SecondsFormat, TimeDelta};
use slotkeeper_rules::base::time::{Instant, Interval};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::business::quiet::QuietHours;
use slotkeeper_rules::events::notice::{News, Notice};
use slotkeeper_rules::events::reminders::{Reminder, ReminderTimes};
use slotkeeper_store::{BusinessStore, Fault, Outbox, bookings};

/// One transaction can queue this many reminders. Any more are left for the next round.
const MAX_AT_A_TIME: usize = 1000;

pub enum Reminders {
    /// These have fallen due, and the outbox's state has been moved past them. The list may be empty if only the business's
    /// reminder settings have changed.
    Due(Vec<Notice>),
    /// None is due, and this is when the next may be. If that booking turns out to need no reminder, that run finds the next.
    Next(Option<Instant>),
}

/// What a reminder's notice id is a digest of. Receivers use that id to spot a repeat, so this wording must not change.
///
/// It holds the time of the last move, so a booking that moves away and back again gets a new reminder.
fn cause(booking: &Booking, hours: u32) -> String {
    let due = (booking.plan.start() - TimeDelta::hours(hours.into())).format("%Y-%m-%d %H:%M:%S%.f UTC");
    let moved_at = match booking.moved_at {
        Some(at) => format!("Some({})", at.to_rfc3339_opts(SecondsFormat::AutoSi, true)),
        None => "None".into(),
    };
    format!("{} {hours} {due} {moved_at}", booking.id)
}

pub async fn find(
    store: BusinessStore<'_>,
    business: &Business,
    state: &mut Outbox,
    now: Instant,
) -> Result<Reminders, Fault> {
    let times = ReminderTimes::of(business);
    let zone = &business.zone;
    let since = state.reminded_until;
    // The settings that the previous run went by.
    let before =
        state.reminded_by.clone().unwrap_or_else(|| ReminderTimes { quiet: QuietHours::NONE, ..times.clone() });
    let mut near = BTreeMap::new();
    let mut next = vec![];
    for &hours in &times.hours {
        let lead = TimeDelta::hours(hours.into());
        let slack = times.slack();
        // New settings may have put any upcoming booking's reminder in the past.
        let start = if before == times { since + lead - slack } else { now.min(since + lead - slack) };
        let starts = Interval { start, end: now + lead + slack };
        let later = Interval::lasting(starts.end, TimeDelta::days(365 * 200));
        let keep = |booking: Booking| _ = near.insert(booking.id.clone(), booking);
        let ((), first) =
            futures::try_join!(bookings::walk_agenda(store, starts, keep), bookings::agenda(store, later, None, 1))?;
        next.extend(first.items.first().map(|booking| times.due(booking.plan.start(), hours, zone)));
    }

    let mut notices = vec![];
    for booking in near.values() {
        next.extend(times.all(booking, zone).iter().map(|it| it.due).filter(|due| *due > now));
        // After a change of settings, reminders are caught up only for appointments that have not started.
        let due = times.fallen_due(&before, booking, [since, now], zone).into_iter();
        notices.extend(due.filter(|_| before == times || !booking.has_started(now)).map(|Reminder { hours, due }| {
            let starts_at = booking.plan.start();
            let cause = cause(booking, hours);
            let news = News::Reminder { booking: booking.id.clone(), starts_at, hours };
            Notice::new(&[business.id.as_str(), &cause], due, state.read.seq, news)
        }));
    }
    notices.sort_by_key(|notice| notice.at);
    match notices.get(MAX_AT_A_TIME).map(|notice| notice.at).filter(|last| *last < now) {
        Some(last) => {
            notices.retain(|notice| notice.at <= last);
            state.reminded_until = last;
        }
        None if notices.is_empty() && state.reminded_by.as_ref() == Some(&times) => {
            return Ok(Reminders::Next(next.into_iter().min()));
        }
        None => {
            state.reminded_until = since.max(now);
            state.reminded_by = Some(times);
        }
    }
    Ok(Reminders::Due(notices))
}
