//! Reading the `changes` chain into the outbox.

use slotkeeper_rules::audit::{Chain, Change, ChangeKind, Head};
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::events::endpoint::Endpoint;
use slotkeeper_rules::events::notice::{News, Notice};
use slotkeeper_store::{BusinessStore, Fate, Fault, Logged, MAX_RESENT, Outbox, delivery, log, outbox};

use crate::notifier::Notifier;
use crate::reminders::{self, Reminders};
use crate::waitlist;

const ENTRIES_AT_A_TIME: usize = 100;

/// How far the outbox has been filled.
pub struct Filled {
    /// The last entry of the `changes` chain that was read.
    pub head: u64,
    pub next_reminder: Option<Instant>,
}

/// Queues a notice for everything that is new. Gives `None` if no endpoint could want any.
pub async fn fill(
    notifier: &Notifier,
    store: BusinessStore<'_>,
    business: &Business,
    endpoints: &[Endpoint],
) -> Result<Option<Filled>, Fault> {
    let live = || endpoints.iter().filter(|endpoint| !endpoint.removed);
    let replaced = endpoints.iter().filter(|endpoint| endpoint.awaits_replacement(notifier.engine.world.now()));
    let Some(oldest) = live().chain(replaced).min_by_key(|endpoint| endpoint.since) else { return Ok(None) };
    loop {
        let mut outbox = outbox::progress(store).await?;
        let now = notifier.engine.world.now();
        let state = &mut outbox.value;
        state.reminded_until = state.reminded_until.max(oldest.created_at);
        let mut entries = unread(store, state, oldest.since).await?;
        let mut notices = vec![];
        let mut resent = vec![];

        for (n, Logged { entry, hash, .. }) in entries.iter().enumerate() {
            notices.extend(Notice::of_entry(entry, hash));
            let about = |change: &Change| live().find(|it| change.record.ends_with(it.id.as_str()));
            match entry.change.as_ref().and_then(|change| Some((change.event, about(change)?.queue().clone()))) {
                Some((ChangeKind::EndpointTested, id)) => {
                    notices.push(Notice {
                        only: Some(id),
                        ..Notice::new(&[hash.as_str()], entry.summary.at, entry.seq, News::Test)
                    });
                }
                Some((ChangeKind::EndpointResent, id)) => {
                    let failures = delivery::undelivered(store, Fate::GivenUp, &id, MAX_RESENT).await?;
                    resent.extend(failures.iter().map(|failed| (id.clone(), failed.queued.number)));
                    notices.extend(
                        failures.into_iter().map(|failed| Notice { only: Some(id.clone()), ..failed.queued.notice }),
                    );
                    // The entry stays unread until a round finds nothing more to send again.
                    if !resent.is_empty() {
                        entries.truncate(n);
                        break;
                    }
                }
                _ => {}
            }
        }
        let updates = waitlist::updates(store, business, &entries, now).await?;
        notices.extend(updates.iter().filter_map(|update| update.notice.clone()));

        match entries.last() {
            Some(Logged { entry, hash, .. }) => {
                state.read = Head { seq: entry.seq, hash: hash.clone() };
                state.read_at = entry.summary.at;
            }
            None if !resent.is_empty() => {}
            // Reminders come after the changes so far, which may have moved or cancelled their bookings.
            None => match reminders::find(store, business, state, now).await? {
                Reminders::Next(next_reminder) => return Ok(Some(Filled { head: state.read.seq, next_reminder })),
                Reminders::Due(due) => notices = due,
            },
        }
        if outbox::add(store, outbox, notices, &resent, notifier.outside.now()).await? {
            for update in updates {
                slotkeeper_store::waitlist::save_offered(store, &update.entry, &update.times).await?;
            }
        }
    }
}

/// The log entries after the last one that was read. Entries up to `since` are skipped, because no endpoint existed then.
async fn unread(store: BusinessStore<'_>, state: &Outbox, since: u64) -> Result<Vec<Logged>, Fault> {
    if state.read.seq <= since {
        return log::changes_from(store, since + 1, ENTRIES_AT_A_TIME).await;
    }
    let mut entries = log::changes_from(store, state.read.seq, ENTRIES_AT_A_TIME).await?;
    if entries.first().is_some_and(|first| first.hash == state.read.hash) {
        return Ok(entries.split_off(1));
    }
    // The last entry that was read is gone, so the log was restored from a backup and its numbers are being used again. Only
    // their times can tell which entries are new.
    let mut from = log::head(store, &Chain::changes()).await?.seq + 1;
    while from > since + 1
        && log::changes_from(store, from - 1, 1).await?.iter().any(|it| it.entry.summary.at > state.read_at)
    {
        from -= 1;
    }
    log::changes_from(store, from, ENTRIES_AT_A_TIME).await
}
