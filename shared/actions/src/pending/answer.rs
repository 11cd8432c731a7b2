//! Answering what waits for staff.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::booking::requests;
use slotkeeper_engine::cursor::Cursor;
use slotkeeper_engine::jobs::{self, marking_told};
use slotkeeper_engine::pending::{self, DismissedItem};
use slotkeeper_engine::view::Warning;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, shelves};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::id::{CustomerId, HolidayId, MessageId, SeriesId};
use slotkeeper_store::{Access, Shelf};

use crate::description::{CommandLine, HelpGroup, StaffAction, Usage};
use crate::view::{OneBooking, StaffBooking};

/// Carry out a late change.
#[derive(Deserialize, JsonSchema)]
pub struct Approve {
    request_id: String,
}

impl StaffAction for Approve {
    const COMMAND: CommandLine = CommandLine::Derived(HelpGroup::Pending, &[Usage::Positional(&["request_id"])]);
    const EXAMPLE: &str = r#"{"request_id": "RQ-8HD2K6VP", "by": "Ana"}"#;
}

impl Operation for Approve {
    const NAME: &str = "approve";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::FRONT_DESK;
    const ACCESS: Access = shelves::CHANGE_BOOKING.and(shelves::READ_LOG).gets(&[Shelf::Requests]);
    type Output = OneBooking;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<OneBooking, Failure> {
        Ok(OneBooking::of(&requests::approve(context, &self.request_id).await?, context))
    }
}

/// Turn down a late change, leaving the booking as it is.
#[derive(Deserialize, JsonSchema)]
pub struct Reject {
    request_id: String,
}

impl StaffAction for Reject {
    const COMMAND: CommandLine = CommandLine::Derived(HelpGroup::Pending, &[Usage::Positional(&["request_id"])]);
    const EXAMPLE: &str = r#"{"request_id": "RQ-8HD2K6VP", "by": "Ana"}"#;
}

impl Operation for Reject {
    const NAME: &str = "reject";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::FRONT_DESK;
    const ACCESS: Access = shelves::CHANGE_BOOKING.and(shelves::READ_LOG).gets(&[Shelf::Requests]);
    type Output = OneBooking;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<OneBooking, Failure> {
        Ok(OneBooking::of(&requests::reject(context, &self.request_id).await?, context))
    }
}

/// Keep a booking that is doubtful or in conflict, keep money that waits to be refunded, or be done with a message, a series that ends, a possible holiday or a possible duplicate.
#[derive(Deserialize, JsonSchema)]
pub struct Dismiss {
    id: String,
    /// Do it only if the booking is still at this revision.
    if_revision: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Dismissed {
    Booking(Box<OneBooking>),
    Message { message_id: MessageId },
    Holiday { holiday_id: HolidayId },
    Duplicate { customer_id: CustomerId },
    Series { series_id: SeriesId },
}

impl StaffAction for Dismiss {
    const COMMAND: CommandLine = CommandLine::Derived(HelpGroup::Pending, &[Usage::Positional(&["id"])]);
    const EXAMPLE: &str = r#"{"id": "BK-7QF3M2XA", "by": "Ana"}"#;
}

impl Operation for Dismiss {
    const NAME: &str = "dismiss";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::DIARY;
    const ACCESS: Access = shelves::CHANGE_BOOKING
        .and(shelves::DISMISS_MESSAGE)
        .and(shelves::PUT_CUSTOMER)
        .lists(&[Shelf::Holidays, Shelf::Series])
        .puts(&[Shelf::Holidays]);
    type Output = Dismissed;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Dismissed, Failure> {
        Ok(match pending::dismiss(context, &self.id, self.if_revision).await? {
            DismissedItem::Booking(kept) => Dismissed::Booking(OneBooking::of(&kept, context).into()),
            DismissedItem::Message(message_id) => Dismissed::Message { message_id },
            DismissedItem::Holiday(holiday_id) => Dismissed::Holiday { holiday_id },
            DismissedItem::Duplicate(customer_id) => Dismissed::Duplicate { customer_id },
            DismissedItem::Series(series_id) => Dismissed::Series { series_id },
        })
    }
}

/// Say that you have told a customer of a change that no text brought her.
#[derive(Deserialize, JsonSchema)]
pub struct MarkTold {
    booking_id: String,
    /// Do it only if the booking is still at this revision.
    if_revision: Option<u32>,
    cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
pub struct MarkedTold {
    booking: StaffBooking,
    warnings: Vec<Warning>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<Cursor>,
}

impl StaffAction for MarkTold {
    const COMMAND: CommandLine = CommandLine::Derived(HelpGroup::Pending, &[Usage::Positional(&["booking_id"])]);
    const EXAMPLE: &str = r#"{"booking_id": "BK-7QF3M2XA", "by": "Ana"}"#;
}

impl Operation for MarkTold {
    const NAME: &str = "mark_told";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::DIARY;
    const ACCESS: Access = shelves::CHANGE_BOOKING.and(shelves::READ_UNTOLD);
    type Output = MarkedTold;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<MarkedTold, Failure> {
        let job = marking_told::MarkTold { booking_id: &self.booking_id, if_revision: self.if_revision };
        let round = jobs::round(context, job, self.cursor).await?;
        Ok(MarkedTold { booking: StaffBooking::of(&round.outcome, context), warnings: vec![], cursor: round.cursor })
    }
}
