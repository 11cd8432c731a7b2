//! Reminders are read off the agenda when they fall due, so they follow a move and need no cancelling.

use std::collections::BTreeMap;

use chrono::TimeDelta;
use slotkeeper_rules::base::time::{Instant, Interval};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::business::quiet::QuietHours;
use slotkeeper_rules::events::notice::{News, Notice};
use slotkeeper_rules::events::reminders::{Reminder, ReminderTimes};
use slotkeeper_store::{BusinessStore, Fault, Outbox};

/// More are left for the next round, so that one transaction holds them.
const MAX_AT_A_TIME: usize = 1000;

pub enum Reminders {
    /// These have fallen due, and the outbox has been moved on past them. If the rules are new, there may be none.
    Due(Vec<Notice>),
    /// When the next may be due. If that booking turns out to need none, the wake-up finds the one after it.
    Next(Option<Instant>),
}

pub async fn find(
    store: BusinessStore<'_>,
    business: &Business,
    state: &mut Outbox,
    now: Instant,
) -> Result<Reminders, Fault> {
    let (times, zone, since) = (ReminderTimes::of(business), &business.zone, state.reminded_until);
    let before =
        state.reminded_by.clone().unwrap_or_else(|| ReminderTimes { quiet: QuietHours::NONE, ..times.clone() });
    let (mut near, mut next) = (BTreeMap::new(), vec![]);
    for &hours in &times.hours {
        let (lead, slack) = (TimeDelta::hours(hours.into()), times.slack());
        // New rules may have put any upcoming booking's reminder in the past.
        let start = if before == times { since + lead - slack } else { now.min(since + lead - slack) };
        let starts = Interval { start, end: now + lead + slack };
        let later = Interval::lasting(starts.end, TimeDelta::days(365 * 200));
        let keep = |booking: Booking| _ = near.insert(booking.id.clone(), booking);
        let ((), first) = futures::try_join!(store.walk_agenda(starts, keep), store.agenda(later, None, 1))?;
        next.extend(first.items.first().map(|booking| times.due(booking.plan.start(), hours, zone)));
    }

    let mut notices = vec![];
    for booking in near.values() {
        next.extend(times.all(booking, zone).iter().map(|it| it.due).filter(|due| *due > now));
        // Under new rules, only what is still to come is caught up with.
        let due = times.fallen_due(&before, booking, [since, now], zone).into_iter();
        notices.extend(due.filter(|_| before == times || !booking.has_started(now)).map(|Reminder { hours, due }| {
            let (starts_at, lead) = (booking.plan.start(), TimeDelta::hours(hours.into()));
            let cause = format!("{} {hours} {} {:?}", booking.id, starts_at - lead, booking.moved_at);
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
        None => (state.reminded_until, state.reminded_by) = (since.max(now), Some(times)),
    }
    Ok(Reminders::Due(notices))
}
