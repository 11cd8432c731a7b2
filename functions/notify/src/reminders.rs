//! Reminders are read off the agenda when they fall due, so they follow a move and need no cancelling.

use std::collections::BTreeSet;

use chrono::TimeDelta;
use slotkeeper_rules::base::time::{Instant, Interval};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::events::notice::{News, Notice};
use slotkeeper_store::{BusinessStore, Fault, Outbox};

/// More are left for the next round, so that one transaction holds them.
const MOST_AT_A_TIME: usize = 1000;

fn leads(business: &Business) -> impl Iterator<Item = (u32, TimeDelta)> {
    let hours: BTreeSet<u32> = business.rules.reminder_hours.iter().copied().collect();
    hours.into_iter().map(|hours| (hours, TimeDelta::hours(hours.into())))
}

/// Those that have fallen due since `state.reminded_until`, which is moved on past them.
pub async fn due(
    store: BusinessStore<'_>,
    business: &Business,
    state: &mut Outbox,
    now: Instant,
) -> Result<Vec<Notice>, Fault> {
    let mut notices = vec![];
    for (hours, lead) in leads(business) {
        let remind = |booking: Booking| {
            if let Some(due) = booking.reminder_due(hours).filter(|due| state.reminded_until < *due && *due <= now) {
                let news = News::Reminder { booking: booking.id.clone(), starts_at: booking.plan.start(), hours };
                let cause = format!("{} {hours} {due} {:?}", booking.id, booking.moved_at);
                notices.push(Notice::new(&[business.id.as_str(), &cause], due, state.read.seq, news));
            }
        };
        let starts = Interval { start: now.max(state.reminded_until + lead), end: now + lead + TimeDelta::seconds(1) };
        store.walk_agenda(starts, remind).await?;
    }
    notices.sort_by_key(|notice| notice.at);
    if let Some(last) = notices.get(MOST_AT_A_TIME).or(notices.last()).map(|notice| notice.at) {
        notices.retain(|notice| notice.at <= last);
        state.reminded_until = last;
    }
    Ok(notices)
}

/// When the next one may be due. If that booking turns out to need none, the wake-up finds the one after it.
pub async fn next(store: BusinessStore<'_>, business: &Business, now: Instant) -> Result<Option<Instant>, Fault> {
    let mut times = vec![];
    for (_, lead) in leads(business) {
        let later = Interval::lasting(now + lead + TimeDelta::nanoseconds(1), TimeDelta::days(365 * 200));
        times.extend(store.agenda(later, None, 1).await?.items.first().map(|booking| booking.plan.start() - lead));
    }
    Ok(times.into_iter().min())
}
