//! Clearing a flood: the bookings, waitlist entries and messages that unverified callers have made since some time.

use slotkeeper_rules::access::quota::{PUBLIC, through_key};
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::customer::message::Message;
use slotkeeper_rules::lifecycle::{Cancellation, Command, Grouping};
use slotkeeper_rules::scheduling::waitlist::WaitlistEntry;
use slotkeeper_store::{Fault, Needs, Stored, bookings, messages, waitlist};

use super::{BOOKINGS_PER_BATCH, Batch, Job, Tally};
use crate::access::keys;
use crate::booking::steps;
use crate::{CallContext, Failure};

/// How many bookings one reading of the whole diary queues up for cancelling.
const MAX_QUEUED: usize = 500;

pub struct Flood {
    since: Instant,
    /// The key that it came through, as the log names it. `None` stands for all keys and the public address.
    through: Option<String>,
}

impl Flood {
    /// `key_id` is the id of a key, or "public", as staff typed it.
    pub async fn new(context: &CallContext<'_>, since: Instant, key_id: Option<&str>) -> Result<Self, Failure> {
        let through = match key_id {
            None => None,
            Some(typed) if typed.eq_ignore_ascii_case(PUBLIC) => Some(PUBLIC.into()),
            Some(typed) => Some(through_key(&keys::find(context, typed).await?.id)),
        };
        Ok(Self { since, through })
    }

    /// Counts what clearing the flood would do, and gives the bookings that it would cancel.
    pub async fn dry_run(&self, context: &CallContext<'_>) -> Result<(Tally, Vec<Booking>), Fault> {
        let (bookings, entries, messages) =
            futures::try_join!(self.bookings(context), self.waitlist_entries(context), self.messages(context))?;
        let tally = Tally {
            cancelled: bookings.len(),
            waitlist_entries: entries.len(),
            messages: messages.len(),
            ..Tally::default()
        };
        Ok((tally, bookings))
    }

    fn includes(&self, verification: Verification, made_at: Instant, through: &Option<String>) -> bool {
        verification == Verification::Unverified
            && made_at >= self.since
            && (self.through.is_none() || *through == self.through)
    }

    fn includes_booking(&self, booking: &Booking, now: Instant) -> bool {
        // An imported booking's `created_at` is the time of the import, and not when the customer booked.
        let is_imported = booking.origin.is_some();
        booking.rests_on_a_strangers_word(now)
            && !is_imported
            && self.includes(booking.counts_as(), booking.created_at, &booking.through)
    }

    async fn bookings(&self, context: &CallContext<'_>) -> Result<Vec<Booking>, Fault> {
        let mut bookings = vec![];
        let keep = |booking: Booking| {
            if self.includes_booking(&booking, context.now) {
                bookings.push(booking);
            }
        };
        bookings::walk_agenda(context.store, context.time_ahead(), keep).await?;
        Ok(bookings)
    }

    async fn waitlist_entries(&self, context: &CallContext<'_>) -> Result<Vec<WaitlistEntry>, Fault> {
        let mut entries = waitlist::on(context.store, context.dates_ahead()).await?;
        entries.retain(|entry| self.includes(entry.verification, entry.joined_at, &entry.through));
        Ok(entries)
    }

    async fn messages(&self, context: &CallContext<'_>) -> Result<Vec<Stored<Message>>, Fault> {
        let mut messages = messages::inbox(context.store, usize::MAX).await?;
        messages.retain(|message| self.includes(message.verification, message.at, &message.through));
        Ok(messages)
    }

    /// Removes a batch of the flood's waitlist entries. Returns false if none is left.
    async fn clear_waitlist(&self, context: &mut CallContext<'_>, tally: &mut Tally) -> Result<bool, Fault> {
        let entries = self.waitlist_entries(context).await?;
        tally.waitlist_entries += waitlist::remove_unverified(&mut context.work, &entries);
        Ok(!entries.is_empty())
    }

    /// Dismisses a batch of the flood's messages. Returns false if none is left.
    async fn clear_messages(&self, context: &mut CallContext<'_>, tally: &mut Tally) -> Result<bool, Fault> {
        let messages = self.messages(context).await?;
        for old in messages.iter().take(messages::MAX_PER_TRANSACTION) {
            context.work.put_if_changed(ChangeKind::Dismissed, Some(old), &old.dismissed())?;
            tally.messages += 1;
        }
        Ok(!messages.is_empty())
    }

    /// Cancels a batch of bookings from the front of `queue`, and takes them off it.
    async fn cancel_queued(
        &self,
        context: &mut CallContext<'_>,
        queue: &mut Vec<BookingId>,
        tally: &mut Tally,
    ) -> Result<(), Failure> {
        let ids = &queue[..queue.len().min(BOOKINGS_PER_BATCH)];
        let mut stored = bookings::by_ids(context.store, ids).await?;
        // A booking may have changed since it was queued.
        stored.retain(|_, booking| self.includes_booking(booking, context.now));
        let bookings: Vec<_> = ids.iter().filter_map(|id| stored.remove(id)).collect();
        let days = bookings.iter().flat_map(|booking| booking.uses()).map(|used| used.busy.during.days()).collect();
        context.work.load(Needs { days, ..steps::needs_for_customers(&bookings) }).await?;

        let cancel = Command::Cancel(Cancellation { grouping: Grouping::Flood, ..Cancellation::default() });
        let cancelled = steps::change_while_room(context, &bookings, |_| cancel).await?.len();
        tally.cancelled += cancelled;
        let first_left = bookings.get(cancelled).map(|booking| &booking.id);
        let done = ids.iter().take_while(|id| Some(*id) != first_left).count();
        queue.drain(..done);
        Ok(())
    }
}

impl Job for Flood {
    /// The bookings that the last reading of the diary found, and that have yet to be cancelled.
    type Position = Vec<BookingId>;
    type Outcome = ();

    /// Rounds go on until one finds nothing to clear.
    async fn next_batch(
        self,
        context: &mut CallContext<'_>,
        from: Option<Vec<BookingId>>,
        tally: &mut Tally,
    ) -> Result<Batch<(), Vec<BookingId>>, Failure> {
        let mut queue = from.unwrap_or_default();
        if queue.is_empty() {
            // The waitlist is cleared first. Otherwise its invented numbers would be texted about each time that is freed.
            if self.clear_waitlist(context, tally).await? || self.clear_messages(context, tally).await? {
                return Ok(Batch { outcome: (), next: Some(queue) });
            }
            queue = self.bookings(context).await?.into_iter().take(MAX_QUEUED).map(|booking| booking.id).collect();
            if queue.is_empty() {
                return Ok(Batch { outcome: (), next: None });
            }
        }
        self.cancel_queued(context, &mut queue, tally).await?;
        Ok(Batch { outcome: (), next: Some(queue) })
    }
}
