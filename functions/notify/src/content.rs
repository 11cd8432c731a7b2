//! Loading what a notice says, at the moment of sending. Things may have changed since it was queued: the customer may have
//! been erased, or the booking moved.

use chrono::{NaiveDate, TimeDelta};
use slotkeeper_rules::access::quota::key_id;
use slotkeeper_rules::base::id::{BookingId, CalendarId, MessageId, WaitlistId};
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::status::Status;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::request::Asks;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::business::texts::TextKind;
use slotkeeper_rules::calendars::calendar::Calendar;
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::customer::message::Message;
use slotkeeper_rules::customer::record::Customer;
use slotkeeper_rules::events::notice::{News, Notice};
use slotkeeper_rules::events::owed::OwedText;
use slotkeeper_rules::events::reminders::ReminderTimes;
use slotkeeper_rules::events::standing::Standing;
use slotkeeper_rules::lifecycle::EventKind;
use slotkeeper_store::{BusinessStore, Fault, UnitOfWork, booking_texts, calendars, conflicts, customers};

use crate::draft::{self, TextDraft};
use crate::news::{BookingChange, FailingCalendar, LeftMessage, LoadedNews};
use crate::waitlist;

pub struct NoticeContent {
    pub news: LoadedNews,
    /// The text for the customer, if they have a number and it is not too late to tell them.
    pub draft: Option<Box<TextDraft>>,
    /// The record of the customer whom the news is about, if she has one.
    pub customer: Option<Box<Customer>>,
}

/// What is to become of a notice, as things now stand.
pub enum Verdict {
    Send(NoticeContent),
    /// Keep it until this time, or until a change bears on it.
    Wait(Instant),
    /// Never send it. Staff can see the reason in the list of undelivered notices.
    Drop(&'static str),
    /// There is nothing to say to this endpoint.
    Skip,
}

/// A change to another booking can end a conflict, so a reminder that waits for one is judged again this often.
const CONFLICT_RECHECKED: TimeDelta = TimeDelta::hours(1);
const ERASED: Verdict = Verdict::Drop("The customer was erased.");

fn send(news: LoadedNews, draft: Option<TextDraft>) -> Verdict {
    Verdict::Send(NoticeContent { news, draft: draft.map(Box::new), customer: None })
}

/// Loads a notice's content, unless the notice should now wait or be dropped.
pub async fn load(
    store: BusinessStore<'_>,
    business: &Business,
    notice: &Notice,
    now: Instant,
) -> Result<Verdict, Fault> {
    let loader = Loader { store, business, now };
    let date = business.zone.date(notice.at);
    let mut verdict = match &notice.news {
        News::Change { kind, booking, facts, text, grouping, .. } => {
            let booking = loader.booking(booking).await?;
            // A receiver that keeps its own diary must still hear that an erased customer's time is free.
            if booking.customer.is_erased() && *kind != EventKind::Cancelled {
                return Ok(ERASED);
            }
            let party = if booking.bill.deposit_due() > 0 {
                slotkeeper_store::bookings::of_party(store, &booking, now).await?
            } else {
                vec![]
            };
            let draft =
                text.as_ref().and_then(|text| TextDraft::of_event(&booking, &party, facts, text, business, now));
            let change = BookingChange { kind: *kind, booking, facts: *facts.clone(), grouping: *grouping };
            send(LoadedNews::Change(Box::new(change)), draft)
        }
        News::NewNumber { .. } => Verdict::Skip,
        News::Untold { booking, revision, why } => loader.untold(booking, *revision, why).await?,
        News::Reminder { booking, starts_at, hours } => loader.reminder(booking, *starts_at, *hours).await?,
        News::Opened { waitlist_entry, date, times } => loader.opening(waitlist_entry, *date, times).await?,
        News::Message { id } => loader.message(id).await?,
        News::CalendarFailing { id } => loader.failing_calendar(id).await?,
        News::AllowanceReached { through } => {
            send(LoadedNews::AllowanceReached { key_id: key_id(through).into(), date }, None)
        }
        News::TextsCapped => send(LoadedNews::TextsCapped { date }, None),
        News::TextsFailing { why } => send(LoadedNews::TextsFailing { why: why.clone() }, None),
        News::Test => send(LoadedNews::Test, None),
    };
    if let Verdict::Send(NoticeContent { news, draft, customer }) = &mut verdict {
        let found = draft::fit_to_customer(store, business, draft.as_deref_mut(), loader.customer(news)).await?;
        *customer = found.map(Box::new);
    }
    Ok(verdict)
}

struct Loader<'a> {
    store: BusinessStore<'a>,
    business: &'a Business,
    now: Instant,
}

impl Loader<'_> {
    /// A read can see a transaction's log entry before it sees the booking, so a missing booking is worth another try.
    async fn booking(&self, id: &BookingId) -> Result<Booking, Fault> {
        Ok(self.store.get::<Booking>(id).await?.ok_or_else(|| Fault::transient("a booking was being written"))?.value)
    }

    async fn customer(&self, news: &LoadedNews) -> Result<Option<Customer>, Fault> {
        let named = |name: &String, phone: &Phone| CustomerIdentity { name: name.clone(), phone: Some(phone.clone()) };
        let Self { store, now, .. } = *self;
        match news {
            LoadedNews::Change(change) => draft::customer_of(store, &change.booking, now).await,
            LoadedNews::Reminder { booking, .. } | LoadedNews::Untold { booking, .. } => {
                draft::customer_of(store, booking, now).await
            }
            LoadedNews::Opened { entry, .. } => customers::named(store, &named(&entry.name, &entry.phone)).await,
            LoadedNews::Message(message) => match &message.words.name {
                Some(name) => customers::named(store, &named(name, &message.words.phone)).await,
                None => Ok(None),
            },
            _ => Ok(None),
        }
    }

    async fn untold(&self, id: &BookingId, revision: u32, why: &str) -> Result<Verdict, Fault> {
        let (booking, owed) = futures::try_join!(self.booking(id), booking_texts::owed(self.store, id))?;
        if booking.customer.is_erased() {
            return Ok(ERASED);
        }
        let is_open =
            |owed: &OwedText| owed.revision == revision && owed.until > self.now && !owed.is_marked_told(&booking);
        if !owed.as_ref().is_some_and(is_open) {
            return Ok(Verdict::Drop("The customer had been told, or the booking had changed."));
        }
        Ok(send(LoadedNews::Untold { booking: Box::new(booking), why: why.into() }, None))
    }

    async fn reminder(&self, id: &BookingId, starts_at: Instant, hours_before: u32) -> Result<Verdict, Fault> {
        let Self { store, business, now } = *self;
        let booking = self.booking(id).await?;
        if booking.customer.is_erased() {
            return Ok(ERASED);
        }
        if !booking.status.is_active() || booking.plan.start() != starts_at {
            return Ok(Verdict::Drop("The booking had changed."));
        }
        if booking.has_started(now) {
            return Ok(Verdict::Drop("The appointment started before it could be sent."));
        }
        let reminders = ReminderTimes::of(business).all(&booking, &business.zone);
        if reminders.iter().any(|later| later.hours < hours_before && later.due <= now) {
            return Ok(Verdict::Drop("A later reminder was due."));
        }
        // The customer is not reminded of an appointment that may not take place.
        if booking.request.as_ref().is_some_and(|request| request.asks == Asks::Cancel)
            || booking.status == Status::PendingConfirmation
        {
            return Ok(Verdict::Wait(starts_at));
        }
        if conflicts::include(&mut UnitOfWork::new(store, now), business, &booking).await? {
            return Ok(Verdict::Wait(starts_at.min(now + CONFLICT_RECHECKED)));
        }
        if let Some(quiet) = business.rules.quiet_hours.around(now, &business.zone) {
            return Ok(Verdict::Wait(quiet.end.min(starts_at)));
        }
        let draft = TextDraft::of(&booking, &Standing::of(&booking, business), TextKind::Reminder, business);
        Ok(send(LoadedNews::Reminder { booking: Box::new(booking), hours_before }, draft))
    }

    async fn opening(&self, id: &WaitlistId, date: NaiveDate, opened: &[String]) -> Result<Verdict, Fault> {
        let Self { store, business, now } = *self;
        let Some(entry) = slotkeeper_store::waitlist::entry(store, date, id).await? else {
            return Ok(Verdict::Drop("The customer is no longer on the waitlist."));
        };
        let free = waitlist::free_for(&mut UnitOfWork::new(store, now), business, &entry, now).await?;
        let times: Vec<String> = opened.iter().filter(|time| free.contains(time)).cloned().collect();
        if times.is_empty() {
            return Ok(Verdict::Drop("The time had passed or been taken."));
        }
        if let Some(quiet) = business.rules.quiet_hours.around(now, &business.zone) {
            return Ok(Verdict::Wait(quiet.end));
        }
        let draft = TextDraft::of_opening(&entry, &times, business);
        Ok(send(LoadedNews::Opened { entry: Box::new(entry), times }, draft))
    }

    async fn message(&self, id: &MessageId) -> Result<Verdict, Fault> {
        let message =
            self.store.get::<Message>(id).await?.ok_or_else(|| Fault::transient("a message was being written"))?;
        let Some(words) = message.words.clone() else { return Ok(ERASED) };
        let booking = match &message.booking {
            Some(id) => Some(self.booking(id).await?),
            None => None,
        };
        let message = LeftMessage {
            id: id.clone(),
            words,
            is_verified: message.is_verified(),
            is_dismissed: message.is_dismissed,
            booking,
        };
        Ok(send(LoadedNews::Message(Box::new(message)), None))
    }

    async fn failing_calendar(&self, id: &CalendarId) -> Result<Verdict, Fault> {
        let Some(calendar) = self.store.get::<Calendar>(id).await?.filter(|calendar| calendar.is_failing) else {
            return Ok(Verdict::Drop("The calendar could be read again, or was removed."));
        };
        let status = calendars::status(self.store, &calendar).await?;
        let staff_id = calendar.holder.staff.clone();
        let staff = self.business.member_by_id(&staff_id).map_or(staff_id.to_string(), |it| it.name.clone());
        let calendar =
            FailingCalendar { id: id.clone(), staff_id, staff, read_at: status.read_at, error: status.error };
        Ok(send(LoadedNews::CalendarFailing(calendar), None))
    }
}
