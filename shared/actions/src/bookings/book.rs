//! Booking as staff: once, as a series, or at the end of one.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::booking::by_staff::{self, BookingDetails, staff_in_reach};
use slotkeeper_engine::cursor::Cursor;
use slotkeeper_engine::jobs::Round;
use slotkeeper_engine::jobs::series::{BookSeries, Repeat, Series, SeriesResults};
use slotkeeper_engine::jobs::series_extension::ExtendSeries;
use slotkeeper_engine::view::Warning;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, jobs, shelves};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::limits::MAX_NAME;
use slotkeeper_rules::base::name::check_customer_name;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::lifecycle::Actor;
use slotkeeper_rules::scheduling::query::SlotQuery;
use slotkeeper_store::{Access, Shelf};

use crate::description::{CommandLine, HelpGroup, StaffAction, Usage};
use crate::parse::phone;
use crate::view::StaffBooking;

/// Book at once, at any time that overlaps no other booking.
#[derive(Deserialize, JsonSchema)]
pub struct Book {
    service: String,
    /// Another service in the same visit. There may be several.
    #[serde(default)]
    extra_services: Vec<String>,
    date: String,
    time: String,
    /// One person, or one for each service: "ana + cleo". The default is anyone who is at work and free.
    staff: Option<String>,
    /// The default is where that person works then.
    place: Option<String>,
    #[schemars(length(max = MAX_NAME))]
    customer_name: String,
    customer_phone: Option<String>,
    notes: Option<String>,
    /// Refuse, instead of warning, if the business is closed, the person is off, the day has passed, or the customer is barred
    /// or needs something first.
    #[serde(default)]
    strict: bool,
    /// Hold it until the customer has paid its services' deposit.
    #[serde(default)]
    deposit: bool,
    repeat: Option<Repeat>,
    cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
pub struct Booked {
    /// For a series, its first booking.
    booking: StaffBooking,
    warnings: Vec<Warning>,
    #[serde(flatten)]
    series: Option<Series>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<Cursor>,
}

impl Booked {
    fn of_series(round: Round<(Booking, SeriesResults)>, context: &CallContext) -> Self {
        let (first, SeriesResults { warnings, series }) = round.outcome;
        Self { booking: StaffBooking::of(&first, context), warnings, series: Some(series), cursor: round.cursor }
    }
}

impl StaffAction for Book {
    const COMMAND: CommandLine =
        CommandLine::Derived(HelpGroup::Diary, &[Usage::Positional(&["service", "date", "time"])]);
    const EXAMPLE: &str = r#"{
        "service": "haircut",
        "date": "2027-01-13",
        "time": "10:00",
        "staff": "ana",
        "customer_name": "Carla Dias",
        "customer_phone": "+5511955550100",
        "idempotency_key": "carla-2027-01-13",
        "by": "Ana"
    }"#;
}

impl Operation for Book {
    const NAME: &str = "book";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::DIARY;
    const ACCESS: Access =
        shelves::ADD_BOOKING.and(shelves::PUT_IN_A_SERIES).lists(&[Shelf::Series]).deletes(&[Shelf::ActiveBookings]);
    type Output = Booked;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Booked, Failure> {
        let start = Actor::Staff.start(context.business, &self.date, &self.time)?;
        let (phone, is_phone_doubtful) = phone(context.business, self.customer_phone.as_deref())?;
        check_customer_name(&self.customer_name)?;
        let staff = staff_in_reach(context, self.staff, self.extra_services.iter().chain([&self.service]))?;
        let details = BookingDetails {
            query: SlotQuery::new(
                context.business,
                &self.service,
                &self.extra_services,
                staff.as_deref(),
                self.place.as_deref(),
            )?,
            name: &self.customer_name,
            phone,
            is_phone_doubtful,
            notes: self.notes.as_deref(),
            strict: self.strict,
            asks_deposit: self.deposit,
        };

        let Some(repeat) = self.repeat else {
            let booked = by_staff::book(context, &details, start).await?;
            let booking = StaffBooking::of(booked.booking(), context);
            return Ok(Booked { booking, warnings: Warning::all(&booked), series: None, cursor: None });
        };
        let job = BookSeries { details, first_start: start, repeat, series: None };
        Ok(Booked::of_series(jobs::round(context, job, self.cursor).await?, context))
    }
}

/// Add dates to the end of a standing appointment.
#[derive(Deserialize, JsonSchema)]
pub struct Extend {
    /// Any of its bookings.
    booking_id: String,
    /// How many dates to add.
    count: u64,
    /// How many weeks apart they are. The default is as before.
    every_weeks: Option<u64>,
    /// Refuse, instead of warning, if the person is off then, or the customer is barred or needs something first.
    #[serde(default)]
    strict: bool,
    cursor: Option<Cursor>,
}

impl StaffAction for Extend {
    const COMMAND: CommandLine = CommandLine::Derived(HelpGroup::Diary, &[Usage::Positional(&["booking_id", "count"])]);
    const EXAMPLE: &str =
        r#"{"booking_id": "BK-7QF3M2XA", "count": 10, "idempotency_key": "carla-spring", "by": "Ana"}"#;
}

impl Operation for Extend {
    const NAME: &str = "extend";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::DIARY;
    const ACCESS: Access = Book::ACCESS;
    type Output = Booked;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Booked, Failure> {
        let Self { booking_id, count, every_weeks, strict, cursor } = self;
        let job = ExtendSeries { booking_id: &booking_id, count, every_weeks, strict };
        Ok(Booked::of_series(jobs::round(context, job, cursor).await?, context))
    }
}
