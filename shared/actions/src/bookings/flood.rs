//! Clearing what unverified callers have booked, waited for and said, a transaction's worth at a time.

use chrono::DateTime;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::access::quota::{PUBLIC, through_key};
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::{BookingId, KeyId};
use slotkeeper_rules::base::parse;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::base::time::{Dates, Instant, Interval};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::customer::message::Message;
use slotkeeper_rules::lifecycle::{Cancellation, Command, Grouping};
use slotkeeper_rules::scheduling::waitlist::WaitlistEntry;
use slotkeeper_store::{Needs, Stored};

use crate::cursor::Cursor;
use crate::customers::erase::MESSAGES_AT_A_TIME;
use crate::parse::{span, wall};
use crate::view::StaffBooking;

/// More bookings than one transaction holds.
const AT_A_TIME: usize = 25;
/// How many bookings a cursor lists. The diary is read once for each so many.
const MAX_IN_A_CURSOR: usize = 500;

#[derive(Deserialize, JsonSchema)]
pub struct CancelUnverified {
    since: String,
    /// A key's id, or "public". Left out for all of them. A blank names none.
    #[schemars(length(min = 0))]
    key_id: Option<String>,
    #[serde(default)]
    dry_run: bool,
    cursor: Option<Cursor<Progress>>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
struct Tally {
    cancelled: usize,
    waitlist_removed: usize,
    messages_dismissed: usize,
}

#[derive(Default, Serialize, Deserialize)]
struct Progress {
    #[serde(flatten)]
    tally: Tally,
    /// The bookings that the last reading of the diary found, and that have yet to be cancelled.
    #[serde(default)]
    to_cancel: Vec<BookingId>,
}

#[derive(Serialize, JsonSchema)]
pub struct Cleared {
    dry_run: bool,
    #[serde(flatten)]
    tally: Tally,
    /// In a dry run, the first of those that would be cancelled.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    bookings: Vec<StaffBooking>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<Cursor<Progress>>,
}

/// Which unverified bookings and entries are meant.
struct Flood {
    since: Instant,
    through: Option<String>,
}

impl Flood {
    fn has(&self, verification: Verification, made_at: Instant, through: &Option<String>) -> bool {
        verification == Verification::Unverified
            && made_at >= self.since
            && (self.through.is_none() || *through == self.through)
    }

    fn has_booking(&self, booking: &Booking, now: Instant) -> bool {
        // An imported one was not made when its record was.
        booking.is_upcoming(now)
            && booking.origin.is_none()
            && self.has(booking.counts_as(), booking.created_at, &booking.through)
    }

    fn has_entry(&self, entry: &WaitlistEntry) -> bool {
        self.has(entry.verification, entry.joined_at, &entry.through)
    }

    async fn bookings(&self, context: &CallContext<'_>) -> Result<Vec<Booking>, Failure> {
        let mut bookings = vec![];
        let keep = |booking: Booking| bookings.extend(Some(booking).filter(|it| self.has_booking(it, context.now)));
        context.store.walk_agenda(Interval { start: context.now, ..span(context, None, None)? }, keep).await?;
        Ok(bookings)
    }

    async fn entries(&self, context: &CallContext<'_>) -> Result<Vec<WaitlistEntry>, Failure> {
        let mut entries =
            context.store.waitlist(Dates { first: context.today(), last: *parse::DIARY_DATES.end() }).await?;
        entries.retain(|entry| self.has_entry(entry));
        Ok(entries)
    }

    async fn messages(&self, context: &CallContext<'_>) -> Result<Vec<Stored<Message>>, Failure> {
        let mut messages = context.store.inbox(usize::MAX).await?;
        messages.retain(|message| self.has(message.verification, message.at, &message.through));
        Ok(messages)
    }

    /// Removes a transaction's worth of the flood's waitlist entries. False if there are none.
    async fn clear_waitlist(&self, context: &mut CallContext<'_>, tally: &mut Tally) -> Result<bool, Failure> {
        let entries = self.entries(context).await?;
        tally.waitlist_removed += context.work.remove_unverified_entries(&entries);
        Ok(!entries.is_empty())
    }

    /// Dismisses a transaction's worth of the flood's messages. False if there are none.
    async fn clear_messages(&self, context: &mut CallContext<'_>, tally: &mut Tally) -> Result<bool, Failure> {
        let messages = self.messages(context).await?;
        for old in messages.iter().take(MESSAGES_AT_A_TIME) {
            context.work.put_message(ChangeKind::Dismissed, Some(old), &old.dismissed())?;
            tally.messages_dismissed += 1;
        }
        Ok(!messages.is_empty())
    }

    /// Cancels a transaction's worth of the flood's bookings. False if there are none.
    async fn clear_bookings(&self, context: &mut CallContext<'_>, progress: &mut Progress) -> Result<bool, Failure> {
        if progress.to_cancel.is_empty() {
            progress.to_cancel =
                self.bookings(context).await?.into_iter().take(MAX_IN_A_CURSOR).map(|it| it.id).collect();
        }
        let ids: Vec<BookingId> = progress.to_cancel.iter().take(AT_A_TIME).cloned().collect();
        let mut stored = context.store.bookings(&ids).await?;
        stored.retain(|_, booking| self.has_booking(booking, context.now));
        let people: Vec<CustomerIdentity> =
            stored.values().filter_map(|booking| CustomerIdentity::of(&booking.customer)).collect();
        let phones = people.iter().filter_map(|person| person.phone.clone()).collect();
        let days = stored.values().flat_map(|booking| booking.uses()).map(|used| used.busy.during.days()).collect();
        context.work.load(Needs { days, phones, people, ..Needs::default() }).await?;
        for id in &ids {
            if let Some(booking) = stored.get(id) {
                let cancellation = Cancellation { among: Grouping::All, ..Cancellation::default() };
                let cancelled = context.decide(booking, Command::Cancel(cancellation)).await?;
                if !context.save_if_room(&cancelled).await? {
                    break;
                }
                progress.tally.cancelled += 1;
            }
            progress.to_cancel.remove(0);
        }
        Ok(!ids.is_empty())
    }
}

impl CancelUnverified {
    async fn flood(&self, context: &CallContext<'_>) -> Result<Flood, Failure> {
        let since = DateTime::parse_from_rfc3339(&self.since).map(|it| it.to_utc()).or_else(|_| {
            let (date, time) = self.since.split_once(['T', ' ']).unwrap_or((&self.since, "00:00"));
            wall(context.business, date, time).map(|wall| context.business.zone.reaching(wall))
        })?;
        let through = match self.key_id.as_deref() {
            None => None,
            Some(typed) if typed.eq_ignore_ascii_case(PUBLIC) => Some(PUBLIC.into()),
            Some(typed) => {
                let unknown = || Refusal::NoSuchKey;
                let key = context.store.key_by_id(&KeyId::parse(typed).ok_or_else(unknown)?).await?;
                Some(through_key(&key.ok_or_else(unknown)?.id))
            }
        };
        Ok(Flood { since, through })
    }
}

impl Operation for CancelUnverified {
    const NAME: &str = "cancel_unverified";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::FRONT_DESK;
    type Output = Cleared;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Cleared, Failure> {
        let flood = self.flood(context).await?;
        if self.dry_run {
            let (bookings, entries, messages) =
                futures::try_join!(flood.bookings(context), flood.entries(context), flood.messages(context))?;
            let tally = Tally {
                cancelled: bookings.len(),
                waitlist_removed: entries.len(),
                messages_dismissed: messages.len(),
            };
            let bookings = bookings.iter().take(crate::action::PAGE).map(|it| StaffBooking::of(it, context)).collect();
            return Ok(Cleared { dry_run: true, tally, bookings, cursor: None });
        }

        let mut progress = self.cursor.map(|cursor| cursor.0).unwrap_or_default();
        // The waitlist goes first, or its invented numbers would be told of each time that is freed.
        let has_more = (progress.to_cancel.is_empty()
            && (flood.clear_waitlist(context, &mut progress.tally).await?
                || flood.clear_messages(context, &mut progress.tally).await?))
            || flood.clear_bookings(context, &mut progress).await?;
        Ok(Cleared {
            dry_run: false,
            tally: progress.tally,
            bookings: vec![],
            cursor: has_more.then_some(Cursor(progress)),
        })
    }
}
