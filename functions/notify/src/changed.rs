//! What has changed in the diary since an endpoint last judged what it holds. Only that is judged again, so waiting costs nothing.

use std::collections::BTreeSet;

use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::events::delivery::Held;
use slotkeeper_store::{BusinessStore, Fault, log};

/// The changes that may bear on any day and any booking.
pub const TO_EVERY_DAY: [ChangeKind; 7] = [
    ChangeKind::Blocked,
    ChangeKind::Unblocked,
    ChangeKind::FileApplied,
    ChangeKind::SessionArranged,
    ChangeKind::CalendarAdded,
    ChangeKind::CalendarChanged,
    ChangeKind::CalendarRemoved,
];
/// Past this many entries, it is simpler to judge everything.
const MAX_ENTRIES: usize = 100;

pub enum Changed {
    Everything,
    Bookings(BTreeSet<BookingId>),
}

impl Changed {
    pub const NOTHING: Self = Self::Bookings(BTreeSet::new());

    /// What the entries of the `changes` chain after `judged` changed, up to `head`.
    pub async fn between(store: BusinessStore<'_>, judged: u64, head: u64) -> Result<Self, Fault> {
        let count = match head.checked_sub(judged).and_then(|count| usize::try_from(count).ok()) {
            Some(0) => return Ok(Self::NOTHING),
            Some(count) if count <= MAX_ENTRIES => count,
            _ => return Ok(Self::Everything),
        };
        let entries = log::changes_from(store, judged + 1, count).await?;
        let mut changes = entries.iter().filter_map(|logged| logged.entry.change.as_ref());
        if entries.len() < count || changes.any(|change| TO_EVERY_DAY.contains(&change.event)) {
            return Ok(Self::Everything);
        }
        Ok(Self::Bookings(entries.into_iter().filter_map(|logged| logged.entry.summary.booking_id).collect()))
    }

    pub fn bears_on(&self, held: &Held) -> bool {
        match self {
            Self::Everything => true,
            Self::Bookings(ids) => held.queued.notice.news.booking().is_some_and(|id| ids.contains(id)),
        }
    }
}
