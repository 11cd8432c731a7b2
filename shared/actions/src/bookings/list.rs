//! Listing and showing bookings.

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::booking::listing;
use slotkeeper_engine::cursor::Cursor;
use slotkeeper_engine::jobs::series;
use slotkeeper_engine::pending::untold;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::repeats::Repeats;
use slotkeeper_rules::events::due::Due;
use slotkeeper_store::{Access, Shelf, booking_texts};

use crate::description::{CommandLine, HelpGroup, StaffAction, Usage};
use crate::parse::{span, span_from_today};
use crate::view::{LastTextView, StaffBooking};

/// List bookings of every status.
#[derive(Deserialize, JsonSchema)]
pub struct ListBookings {
    /// The first date. The default is today or, for one customer's number, the date of their first booking.
    from: Option<String>,
    /// The last date.
    to: Option<String>,
    /// Only this customer's bookings.
    customer_phone: Option<String>,
    cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
pub struct BookingList {
    bookings: Vec<StaffBooking>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<Cursor>,
}

impl StaffAction for ListBookings {
    const COMMAND: CommandLine = CommandLine::Derived(HelpGroup::Diary, &[]);
    const EXAMPLE: &str = r#"{"from": "2027-01-11", "to": "2027-01-17"}"#;
}

impl Operation for ListBookings {
    const NAME: &str = "bookings";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = Allowed::FRONT_DESK;
    const ACCESS: Access = Access::NONE.lists(&[Shelf::Agenda, Shelf::History]);
    type Output = BookingList;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<BookingList, Failure> {
        let from = self.from.as_deref();
        let to = self.to.as_deref();
        let after = self.cursor.map(|cursor| cursor.read(Self::NAME)).transpose()?;
        let during =
            if self.customer_phone.is_some() { span(context, from, to)? } else { span_from_today(context, from, to)? };
        let phone = self.customer_phone.map(|typed| Phone::parse(&typed, context.business.country)).transpose()?;
        let page = listing::page(context, during, phone.as_ref(), after.as_ref()).await?;
        Ok(BookingList {
            bookings: page.items.iter().map(|booking| StaffBooking::of(booking, context)).collect(),
            cursor: page.next.map(|next| Cursor::new(Self::NAME, &next)).transpose()?,
        })
    }
}

/// Show one booking, and what its customer was last texted.
#[derive(Deserialize, JsonSchema)]
pub struct ShowBooking {
    booking_id: String,
}

#[derive(Serialize, JsonSchema)]
pub struct ShownBooking {
    booking: StaffBooking,
    texts: BookingTexts,
    #[serde(skip_serializing_if = "Option::is_none")]
    series: Option<SeriesSummary>,
}

/// A standing appointment, without the dates that are called off.
#[derive(Serialize, JsonSchema)]
struct SeriesSummary {
    /// Left out if its dates keep to no whole number of weeks.
    #[serde(skip_serializing_if = "Option::is_none")]
    every_weeks: Option<u32>,
    count: usize,
    upcoming: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    last_date: Option<NaiveDate>,
}

impl SeriesSummary {
    fn of(series: &[Booking], now: Instant) -> Self {
        let standing = || series.iter().filter(|booking| !booking.status.is_called_off());
        Self {
            every_weeks: Repeats::weeks_of(series),
            count: standing().count(),
            upcoming: standing().filter(|booking| booking.is_upcoming(now)).count(),
            last_date: standing().map(|booking| booking.plan.promised.date()).max(),
        }
    }
}

#[derive(Serialize, JsonSchema)]
struct BookingTexts {
    last: Option<LastTextView>,
    /// A text about a change is still to go.
    waiting: bool,
    /// Why the latest change has not reached the customer, if someone should ring her.
    untold: Option<String>,
}

impl StaffAction for ShowBooking {
    const COMMAND: CommandLine = CommandLine::Derived(HelpGroup::Diary, &[Usage::Positional(&["booking_id"])]);
    const EXAMPLE: &str = r#"{"booking_id": "BK-7QF3M2XA"}"#;
}

impl Operation for ShowBooking {
    const NAME: &str = "booking";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = Allowed::DIARY;
    const ACCESS: Access = Access::NONE
        .gets(&[Shelf::Bookings, Shelf::LastTexts, Shelf::OwedTexts, Shelf::TextsStatus])
        .lists(&[Shelf::Series]);
    type Output = ShownBooking;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<ShownBooking, Failure> {
        let store = context.store;
        let id = BookingId::parse(&self.booking_id);
        let texts = async {
            let Some(id) = &id else { return Ok(Default::default()) };
            let last = booking_texts::last(store, std::slice::from_ref(id));
            Ok(futures::try_join!(last, booking_texts::owed(store, id), booking_texts::status(store))?)
        };
        let ((mut last, owed, status), booking) =
            futures::try_join!(texts, context.booking(&self.booking_id, |_| true))?;
        let owed =
            owed.filter(|owed| status.queue.as_ref() == Some(&owed.queue) && untold::is_open(owed, &booking, context));
        let sees_it_all = untold::is_the_callers(&booking, context);
        let texts = BookingTexts {
            last: last
                .remove(&booking.id)
                .filter(|_| sees_it_all)
                .map(|last| LastTextView::of(last, &booking, context)),
            waiting: owed.as_ref().is_some_and(|owed| owed.due != Due::NEVER && !status.is_removed),
            untold: owed.filter(|_| sees_it_all).and_then(|owed| untold::why(&owed, &status, context)),
        };
        let mut summary = None;
        if booking.series.is_some() {
            let mut all = series::of_its_customer(context, &booking, Instant::UNIX_EPOCH).await?;
            all.retain(|other| context.call.caller.reaches(other));
            summary = Some(SeriesSummary::of(&all, context.now));
        }
        Ok(ShownBooking { booking: StaffBooking::of(&booking, context), texts, series: summary })
    }
}
