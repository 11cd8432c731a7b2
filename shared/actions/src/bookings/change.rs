//! Moving and marking a booking, as staff.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::booking::by_staff::staff_in_reach;
use slotkeeper_engine::booking::steps;
use slotkeeper_engine::cursor::Cursor;
use slotkeeper_engine::jobs::series_move::{MoveResults, MoveSeries, MovedDates};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, jobs, shelves};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::limits::MAX_ADDED_MESSAGE;
use slotkeeper_rules::base::money::Amount;
use slotkeeper_rules::base::parse;
use slotkeeper_rules::base::refusal::BadInput;
use slotkeeper_rules::base::status::{PaymentStatus, Status};
use slotkeeper_rules::lifecycle::{Amendment, Command, Mark};
use slotkeeper_rules::scheduling::moving::NewServices;
use slotkeeper_store::{Access, Shelf};

use crate::description::{CommandLine, HelpGroup, StaffAction, Usage};
use crate::parse::money;
use crate::view::{OneBooking, StaffBooking};

/// Move a booking, or change its services.
#[derive(Deserialize, JsonSchema)]
pub struct Move {
    booking_id: String,
    /// The default is the same date.
    new_date: Option<String>,
    /// The default is the same time.
    new_time: Option<String>,
    /// A service in place of all those that it has.
    service: Option<String>,
    /// A service that follows the first. There may be several.
    #[serde(default)]
    extra_services: Vec<String>,
    /// One person, or one for each service: "ana + cleo". The default is the same people.
    staff: Option<String>,
    /// The default is the same place.
    place: Option<String>,
    /// Also move the later bookings of its series, by as many days, and to the same time, people and place.
    #[serde(default)]
    rest_of_series: bool,
    /// The default is the price that was agreed.
    price: Option<Amount>,
    /// For the customer to read, in their text.
    #[schemars(length(max = MAX_ADDED_MESSAGE))]
    message: Option<String>,
    /// Do it only if the booking is still at this revision.
    if_revision: Option<u32>,
    /// Refuse, instead of warning, if the business is closed, the person is off, the day has passed, or the customer is barred
    /// or needs something first.
    #[serde(default)]
    strict: bool,
    cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
pub struct Moved {
    #[serde(flatten)]
    named: OneBooking,
    #[serde(flatten)]
    series: Option<MovedDates>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<Cursor>,
}

impl StaffAction for Move {
    const COMMAND: CommandLine =
        CommandLine::Derived(HelpGroup::Diary, &[Usage::Positional(&["booking_id", "new_date", "new_time"])]);
    const EXAMPLE: &str = r#"{
        "booking_id": "BK-7QF3M2XA",
        "new_date": "2027-01-14",
        "new_time": "11:00",
        "if_revision": 1,
        "strict": true,
        "by": "Ana"
    }"#;
}

impl Operation for Move {
    const NAME: &str = "move";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::DIARY;
    const ACCESS: Access = shelves::CHANGE_BOOKING.lists(&[Shelf::Series]);
    type Output = Moved;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Moved, Failure> {
        let date = self.new_date.as_deref().map(parse::diary_date).transpose()?;
        let time = self.new_time.as_deref();
        let services = NewServices { first: self.service.as_deref(), extra: &self.extra_services };
        let staff = staff_in_reach(context, self.staff, self.extra_services.iter().chain(&self.service))?;
        let amendment = Amendment::parse(context.business, context.actor(), date, time, services, staff.as_deref())?;
        let amendment = Amendment { place: self.place.as_deref(), ..amendment }.unless_empty()?;
        let price = money(context.business, "price", self.price)?;
        let amendment = Amendment { price, strict: self.strict, message: self.message.as_deref(), ..amendment };
        if !self.rest_of_series {
            let moved =
                steps::change_by_id(context, &self.booking_id, self.if_revision, Command::Amend(amendment)).await?;
            return Ok(Moved { named: OneBooking::of(&moved, context), series: None, cursor: None });
        }
        let job = MoveSeries { booking_id: &self.booking_id, if_revision: self.if_revision, amendment };
        let round = jobs::round(context, job, self.cursor).await?;
        let (booking, MoveResults { warnings, dates }) = round.outcome;
        let named = OneBooking { booking: StaffBooking::of(&booking, context), warnings };
        Ok(Moved { named, series: Some(dates), cursor: round.cursor })
    }
}

/// Set a booking's status, payment or price.
#[derive(Deserialize, JsonSchema)]
pub struct SetStatus {
    booking_id: String,
    /// confirmed (which also undoes any other), rejected, cancelled, completed or no_show.
    status: Option<Status>,
    /// none, authorized, captured or refunded.
    payment_status: Option<PaymentStatus>,
    /// All that was really received, which revenue counts in place of the price. It marks the payment captured.
    paid: Option<Amount>,
    /// What was really charged.
    price: Option<Amount>,
    /// Do it only if the booking is still at this revision.
    if_revision: Option<u32>,
    /// Refuse, instead of warning, if the business is closed, the person is off, the day has passed, or the customer is barred
    /// or needs something first.
    #[serde(default)]
    strict: bool,
}

impl StaffAction for SetStatus {
    const COMMAND: CommandLine = CommandLine::Derived(
        HelpGroup::Diary,
        &[
            Usage::Positional(&["booking_id", "status"]),
            Usage::RequiredUnless("status", &["payment_status", "price", "paid"]),
            Usage::Flag { field: "payment_status", name: "payment", value: "STATUS" },
            Usage::Flag { field: "paid", name: "paid", value: "AMOUNT" },
        ],
    );
    const EXAMPLE: &str = r#"{
        "booking_id": "BK-7QF3M2XA",
        "status": "completed",
        "payment_status": "captured",
        "price": "75.00",
        "by": "Ana"
    }"#;
}

impl Operation for SetStatus {
    const NAME: &str = "set_status";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::DIARY;
    const ACCESS: Access = shelves::CALL_OFF_BOOKING.puts(&[Shelf::Conflicts]);
    type Output = OneBooking;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<OneBooking, Failure> {
        if self.status.is_none() && self.payment_status.is_none() && self.price.is_none() && self.paid.is_none() {
            return Err(BadInput::NothingToMark.into());
        }
        let price = money(context.business, "price", self.price)?;
        let paid = money(context.business, "paid", self.paid)?;
        let mark =
            Mark { status: self.status, payment: self.payment_status, price, paid, reason: None, strict: self.strict };
        let marked = steps::change_by_id(context, &self.booking_id, self.if_revision, Command::Mark(mark)).await?;
        Ok(OneBooking::of(&marked, context))
    }
}
