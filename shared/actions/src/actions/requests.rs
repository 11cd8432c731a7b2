//! What waits for a person, and deciding it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::personal::{Detail, Personal};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, view};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::access::quota::{AllowanceReached, key_id};
use slotkeeper_rules::base::id::RequestId;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::base::status::Status;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::lifecycle::Command;
use slotkeeper_store::{Position, Stored};

use super::change::change;
use crate::cursor::Cursor;
use crate::view::{Flagged, OneBooking, StaffBooking};

#[derive(Default, Deserialize, JsonSchema)]
pub struct Pending {
    cursor: Option<Cursor<Position>>,
}

#[derive(Serialize)]
pub struct Waiting {
    requests: Vec<RequestView>,
    unconfirmed: Vec<StaffBooking>,
    doubtful: Vec<Flagged>,
    /// On the first page.
    conflicts: Vec<Flagged>,
    /// Today's, on the first page.
    allowances_reached: Vec<AllowanceView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<Cursor<Position>>,
}

#[derive(Serialize)]
struct AllowanceView {
    key_id: String,
    per_day: u32,
    at: String,
}

#[derive(Serialize)]
struct RequestView {
    #[serde(flatten)]
    request: view::Request,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<Personal>,
    booking: StaffBooking,
}

impl Operation for Pending {
    const NAME: &str = "pending";
    const WRITE_MODE: WriteMode = WriteMode::Reads;
    const ALLOWED: Allowed = Allowed::Staff;
    type Output = Waiting;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Waiting, Failure> {
        let (store, after) = (context.store, self.cursor.as_ref().map(|it| &it.0));
        let (page, reached, unmet, conflicts) = futures::try_join!(
            store.waiting(after, super::PAGE),
            store.allowances_reached(context.today()),
            store.unmet(context.business, context.now),
            context.work.conflicts(context.business, |_| after.is_none()),
        )?;
        let allowance = |it: AllowanceReached| AllowanceView {
            key_id: key_id(&it.through).into(),
            per_day: it.per_day,
            at: view::stamp(it.at, &context.business.zone),
        };
        let doubts = page.items.iter().filter_map(|booking| Some((booking, booking.open_doubt()?.to_string())));
        let unmet =
            unmet.iter().filter(|_| after.is_none()).take(super::PAGE).map(|(it, lacks)| (it, lacks.to_string()));
        let mut doubts: Vec<(&Booking, String)> = doubts.chain(unmet).collect();
        doubts.sort_by_key(|(booking, _)| (booking.plan.start(), &booking.id));
        let doubtful = |doubts: &[(&Booking, String)]| Flagged {
            booking: StaffBooking::of(doubts[0].0, context),
            why: doubts.iter().map(|(_, why)| why.as_str()).collect::<Vec<_>>().join(" "),
        };
        let request = |booking: &Booking| {
            let request = view::Request::of(booking.request.as_ref()?, &context.business.zone);
            Some(RequestView {
                request,
                reason: Personal::on(booking, Detail::RequestReason).unless_empty(),
                booking: StaffBooking::of(booking, context),
            })
        };
        let unconfirmed = page.items.iter().filter(|booking| booking.status == Status::PendingConfirmation);
        Ok(Waiting {
            requests: page.items.iter().filter_map(request).collect(),
            unconfirmed: unconfirmed.map(|booking| StaffBooking::of(booking, context)).collect(),
            doubtful: doubts.chunk_by(|a, b| a.0.id == b.0.id).map(doubtful).collect(),
            conflicts: Flagged::conflicts(&conflicts, context),
            allowances_reached: reached.into_iter().filter(|_| after.is_none()).map(allowance).collect(),
            cursor: page.next.map(Cursor),
        })
    }
}

/// The request with the id typed, and its booking.
async fn find(context: &mut CallContext<'_>, typed: &str) -> Result<(RequestId, Stored<Booking>), Failure> {
    let unknown = || Refusal::NotFound("request with that id".into());
    let id = RequestId::parse(typed).ok_or_else(unknown)?;
    let booking = context.store.booking_of(&id).await?.ok_or_else(unknown)?;
    (context.summary.booking_id, context.summary.request_id) = (Some(booking.id.clone()), Some(id.clone()));
    Ok((id, booking))
}

#[derive(Deserialize, JsonSchema)]
pub struct Approve {
    request_id: String,
}

impl Operation for Approve {
    const NAME: &str = "approve";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::Desk;
    type Output = OneBooking;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<OneBooking, Failure> {
        let (id, booking) = find(context, &self.request_id).await?;
        Ok(OneBooking::of(&context.change(&booking, Command::Approve(&id)).await?, context))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Reject {
    request_id: String,
}

impl Operation for Reject {
    const NAME: &str = "reject";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::Desk;
    type Output = OneBooking;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<OneBooking, Failure> {
        let (id, booking) = find(context, &self.request_id).await?;
        Ok(OneBooking::of(&context.change(&booking, Command::Reject(&id)).await?, context))
    }
}

/// Keeps a booking that is doubtful or in conflict, and takes it off those lists.
#[derive(Deserialize, JsonSchema)]
pub struct Dismiss {
    id: String,
    if_revision: Option<u32>,
}

impl Operation for Dismiss {
    const NAME: &str = "dismiss";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::Desk;
    type Output = OneBooking;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<OneBooking, Failure> {
        change(context, &self.id, self.if_revision, Command::Dismiss).await
    }
}
