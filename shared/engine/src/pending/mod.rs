//! What waits for staff to decide or look at.

mod holidays;
mod pager;
pub mod queue;
pub mod untold;

use std::collections::{BTreeMap, BTreeSet};

use slotkeeper_rules::access::quota::AllowanceReached;
use slotkeeper_rules::base::id::{BookingId, CalendarId, CustomerId, HolidayId, MessageId, SeriesId, StaffId};
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::calendars::holiday::Holiday;
use slotkeeper_rules::customer::message::Message;
use slotkeeper_rules::events::health::Failures;
use slotkeeper_rules::lifecycle::{Command, Transition};
use slotkeeper_store::{
    CalendarStatus, InConflict, alerts, bookings, calendars, conflicts, prerequisites, series_ends,
};

use self::pager::{Bookmarks, List, Pager};
use self::untold::Untold;
use crate::booking::steps;
use crate::cursor::{Cursor, PAGE_SIZE};
use crate::customer::messages;
use crate::customer::review::{self, ToReview};
use crate::{CallContext, Failure};

/// The action that takes this listing's cursor. The action `day` gives its first page too.
pub const ACTION: &str = "pending";
/// How many bookings in conflict a reply shows in full.
pub const MAX_CONFLICTS: usize = 500;

/// One page. A professional is shown only what concerns their own diary.
#[derive(Default)]
pub struct PendingItems<'a> {
    /// Bookings whose customer has asked for a late move or cancellation.
    pub requests: Vec<Booking>,
    pub unconfirmed: Vec<Booking>,
    /// Bookings that are in doubt or lack a prerequisite, each with the reasons.
    pub doubtful: Vec<(Booking, String)>,
    /// Bookings with money to give back or decide about, or that is stuck at Stripe, each with the reason.
    pub money: Vec<(Booking, String)>,
    /// Newest first, each with the booking that it is about. A professional gets those about their own bookings.
    pub messages: Vec<(Message, Option<Booking>)>,
    pub texts_capped: bool,
    pub texts_failing: Option<Failures>,
    pub cursor: Option<Cursor>,

    // The rest are only on the first page.
    pub conflicts: Vec<InConflict>,
    pub untold: Vec<Untold>,
    /// The last booking of each series that ends within two weeks.
    pub series_ending: Vec<Booking>,
    pub customers: ToReview,
    pub holidays: Vec<Holiday<'a>>,
    pub calendars_failing: Vec<(CalendarId, StaffId, CalendarStatus)>,
    pub allowances_reached: Vec<AllowanceReached>,
}

pub async fn list<'a>(context: &mut CallContext<'a>, cursor: Option<Cursor>) -> Result<PendingItems<'a>, Failure> {
    let previous = cursor.map(|cursor| cursor.read(ACTION)).transpose()?;
    page(context, previous, PAGE_SIZE).await
}

/// The instant at which the business's present day began. Bookings before it are past.
fn start_of_today(context: &CallContext) -> Instant {
    context.business.business_day(context.business.business_day_of(context.now)).start
}

/// The page after the `previous` one, with up to `size` items of each list.
async fn page<'a>(
    context: &mut CallContext<'a>,
    previous: Option<Bookmarks>,
    size: usize,
) -> Result<PendingItems<'a>, Failure> {
    let store = context.store;
    let business = context.business;
    let caller = &context.call.caller;
    let today = context.today();
    let is_first_page = previous.is_none();
    let is_professional = caller.staff.is_some();
    // Reading one more than a page holds shows whether there is another page.
    let max_unmet = if is_first_page { size.saturating_add(1) } else { usize::MAX };
    let max_conflicts = if is_first_page { MAX_CONFLICTS } else { 0 };
    // Every waiting booking is read. They are stored in order of time, so any one page of them could leave out a whole
    // kind, or all of one professional's.
    let now = context.now;
    let to_review = async {
        if is_first_page && !is_professional { review::list(store, now).await } else { Ok(ToReview::default()) }
    };
    let (
        customers,
        waiting,
        mut inbox,
        allowances_reached,
        unmet,
        conflicts,
        stored_holidays,
        calendars_failing,
        texts,
        may_end,
        money_due,
    ) = futures::try_join!(
        to_review,
        bookings::awaiting_staff(store, None, usize::MAX),
        slotkeeper_store::messages::inbox(store, usize::MAX),
        alerts::on(store, today),
        prerequisites::unmet(store, business, context.now, max_unmet, |booking| caller.reaches(booking)),
        conflicts::list(&mut context.work, business, max_conflicts, |booking| caller.reaches(booking)),
        slotkeeper_store::holidays::current(store, context.config),
        calendars::failing(store),
        untold::read(store),
        async { if is_first_page { series_ends::suspects(store, today).await } else { Ok(vec![]) } },
        bookings::with_money_due(store, now),
    )?;

    let (status, owed) = texts;
    let texts_capped = status.capped_on == Some(today);
    let texts_failing = status.failing.clone();
    let mut items = PendingItems { conflicts, customers, texts_capped, texts_failing, ..PendingItems::default() };
    if is_first_page {
        items.holidays = holidays::undecided(context, &stored_holidays).await?;
        items.calendars_failing = calendars_failing;
        items.calendars_failing.retain(|(_, staff, _)| caller.staff.as_ref().is_none_or(|own| own == staff));
        if !is_professional {
            items.allowances_reached = allowances_reached;
        }
    }

    let waiting: Vec<&Booking> = waiting.items.iter().filter(|booking| caller.reaches(booking)).collect();
    let doubts = waiting.iter().filter_map(|booking| Some((*booking, booking.open_doubt()?.to_string())));
    let unmet = unmet.iter().map(|(booking, lacks)| (booking, lacks.to_string()));
    let mut reasons: BTreeMap<&BookingId, (&Booking, Vec<String>)> = BTreeMap::new();
    for (booking, why) in doubts.chain(unmet) {
        reasons.entry(&booking.id).or_insert((booking, vec![])).1.push(why);
    }
    let mut pager = Pager::new(previous, start_of_today(context), size);
    items.requests = pager.bookings(List::Requests, waiting.iter().copied().filter(|it| it.request.is_some()));
    let unconfirmed = waiting.iter().copied().filter(|booking| booking.is_unconfirmed());
    items.unconfirmed = pager.bookings(List::Unconfirmed, unconfirmed);
    for booking in pager.bookings(List::Doubtful, reasons.values().map(|(booking, _)| *booking)) {
        let why = reasons[&booking.id].1.join(" ");
        items.doubtful.push((booking, why));
    }

    let with_money = waiting.iter().copied().chain(&money_due).filter(|_| !is_professional);
    let money: BTreeMap<_, _> =
        with_money.filter_map(|it| Some((&it.id, (it, crate::money::waiting::why(it, now)?)))).collect();
    for booking in pager.bookings(List::Money, money.values().map(|(booking, _)| *booking)) {
        let why = money[&booking.id].1.clone();
        items.money.push((booking, why));
    }
    // Only its booking tells whether a message is a professional's, so theirs are paged once the bookings have been read.
    let mut messages = if is_professional { vec![] } else { pager.messages(std::mem::take(&mut inbox)) };
    let unpaged = inbox.iter().map(|message| &message.value);
    let ids: BTreeSet<BookingId> = messages.iter().chain(unpaged).filter_map(|it| it.booking.clone()).collect();
    let ids = Vec::from_iter(ids);
    let calls = untold::calls(context, &status, if is_first_page { &owed } else { &[] });
    let ending = series_ends::last_bookings(store, &may_end, today, now);
    let (bookings, calls, ending) = futures::try_join!(bookings::by_ids(store, &ids), calls, ending)?;
    items.series_ending = ending.into_iter().filter(|booking| caller.reaches(booking)).collect();
    items.untold = calls;
    let booking_of = |message: &Message| message.booking.as_ref().and_then(|id| bookings.get(id));
    if is_professional {
        inbox.retain(|message| booking_of(message).is_some_and(|booking| caller.reaches(booking)));
        messages = pager.messages(inbox);
    }
    for message in messages {
        let booking = booking_of(&message).map(|stored| stored.value.clone());
        items.messages.push((message, booking));
    }
    items.cursor = pager.next_page().map(|bookmarks| Cursor::new(ACTION, &bookmarks)).transpose()?;
    Ok(items)
}

pub enum DismissedItem {
    Booking(Box<Transition>),
    Message(MessageId),
    Holiday(HolidayId),
    Duplicate(CustomerId),
    Series(SeriesId),
}

/// Takes the possible holiday or duplicate, message, series or booking whose id was `typed` off its list. A booking is kept as it is.
pub async fn dismiss(
    context: &mut CallContext<'_>,
    typed: &str,
    if_revision: Option<u32>,
) -> Result<DismissedItem, Failure> {
    if let Some(id) = HolidayId::parse(typed) {
        holidays::dismiss(context, &id).await?;
        return Ok(DismissedItem::Holiday(id));
    }
    if let Some(id) = SeriesId::parse(typed) {
        let upcoming = bookings::of_series(context.store, &id, context.now).await?;
        upcoming.iter().find(|booking| context.call.caller.reaches(booking)).ok_or(Refusal::NoBooking)?;
        series_ends::dismiss(&mut context.work, &id).await?;
        return Ok(DismissedItem::Series(id));
    }
    // Only the front desk answers messages, so for a professional a message's id is refused like any other that names no booking.
    if let Some(id) = MessageId::parse(typed).filter(|_| context.call.caller.staff.is_none()) {
        messages::dismiss(context, &id).await?;
        return Ok(DismissedItem::Message(id));
    }
    if let Some(id) = CustomerId::parse(typed).filter(|_| context.call.caller.staff.is_none()) {
        review::dismiss(context, &id).await?;
        return Ok(DismissedItem::Duplicate(id));
    }
    Ok(DismissedItem::Booking(steps::change_by_id(context, typed, if_revision, Command::Dismiss).await?.into()))
}
