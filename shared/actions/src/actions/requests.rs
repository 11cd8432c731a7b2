//! Late changes that wait for a person.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, view};
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::RequestId;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::base::status::Status;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::request::{Asks, Request};
use slotkeeper_rules::scheduling::availability::Terms;
use slotkeeper_rules::scheduling::query::SlotQuery;
use slotkeeper_store::{Position, Stored};

use crate::cursor::Cursor;
use crate::view::{OneBooking, StaffBooking};

#[derive(Default, Deserialize, JsonSchema)]
pub struct Pending {
    cursor: Option<Cursor<Position>>,
}

#[derive(Serialize)]
pub struct Waiting {
    requests: Vec<RequestView>,
    unconfirmed: Vec<StaffBooking>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<Cursor<Position>>,
}

#[derive(Serialize)]
struct RequestView {
    #[serde(flatten)]
    request: view::Request,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    booking: StaffBooking,
}

impl Operation for Pending {
    const NAME: &str = "pending";
    const WRITE_MODE: WriteMode = WriteMode::Reads;
    type Output = Waiting;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Waiting, Failure> {
        let page = context.store.waiting(self.cursor.as_ref().map(|it| &it.0), super::PAGE).await?;
        let request = |booking: &Booking| {
            let request = view::Request::of(booking.request.as_ref()?, &context.business.zone);
            Some(RequestView {
                request,
                reason: booking.customer.request_reason.clone(),
                booking: StaffBooking::of(booking, context),
            })
        };
        let unconfirmed = page.items.iter().filter(|booking| booking.status == Status::PendingConfirmation);
        Ok(Waiting {
            requests: page.items.iter().filter_map(request).collect(),
            unconfirmed: unconfirmed.map(|booking| StaffBooking::of(booking, context)).collect(),
            cursor: page.next.map(Cursor),
        })
    }
}

/// The request with the id typed and its booking, if it still waits.
async fn waiting(context: &mut CallContext<'_>, typed: &str) -> Result<(Request, Stored<Booking>), Failure> {
    let unknown = || Refusal::NotFound("request with that id".into());
    let id = RequestId::parse(typed).ok_or_else(unknown)?;
    let booking = context.store.booking_of(&id).await?.ok_or_else(unknown)?;
    (context.summary.booking_id, context.summary.request_id) = (Some(booking.id.clone()), Some(id.clone()));
    Ok((booking.request.clone().filter(|request| request.id == id).ok_or(Refusal::StaleRequest)?, booking))
}

#[derive(Deserialize, JsonSchema)]
pub struct Approve {
    request_id: String,
}

impl Operation for Approve {
    const NAME: &str = "approve";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    type Output = OneBooking;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<OneBooking, Failure> {
        let (Request { asked_at, asks, .. }, booking) = waiting(context, &self.request_id).await?;
        let customer = &booking.customer;
        let changed = match asks {
            Asks::Cancel => booking.cancelled(customer.request_reason.as_deref())?,
            Asks::Reschedule { to, verification } => {
                let mut query = SlotQuery::moving(context.business, &to, None)?;
                context
                    .asked_by(&mut query, &booking.id, &customer.name, customer.phone.as_ref(), verification)
                    .await?;
                booking.rescheduled(
                    &query,
                    context.plan(&query, to.promised, Terms::Customer { asked_at }).await?,
                    verification,
                    context.now,
                )
            }
        };
        context.work.put_booking(ChangeKind::Approved, Some(&booking), &changed).await?;
        Ok(OneBooking::of(&changed, context))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Reject {
    request_id: String,
}

impl Operation for Reject {
    const NAME: &str = "reject";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    type Output = OneBooking;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<OneBooking, Failure> {
        let (_, booking) = waiting(context, &self.request_id).await?;
        let kept = booking.revised();
        context.work.put_booking(ChangeKind::Declined, Some(&booking), &kept).await?;
        Ok(OneBooking::of(&kept, context))
    }
}
