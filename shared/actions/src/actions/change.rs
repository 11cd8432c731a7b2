//! Moving and marking a booking, as staff.

use schemars::JsonSchema;
use serde::Deserialize;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::money::Amount;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::base::status::{Payment, Status};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::scheduling::availability::Terms;
use slotkeeper_rules::scheduling::query::SlotQuery;
use slotkeeper_store::Stored;

use crate::parse::{price, wall};
use crate::view::OneBooking;

/// Stores `new` if there is one, and replies with the booking as it then stands.
async fn save(
    context: &mut CallContext<'_>,
    event: ChangeKind,
    old: &Stored<Booking>,
    new: Option<Booking>,
) -> Result<OneBooking, Failure> {
    if let Some(new) = &new {
        context.work.put_booking(event, Some(old), new).await?;
    }
    Ok(OneBooking::of(new.as_ref().unwrap_or(old), context))
}

#[derive(Deserialize, JsonSchema)]
pub struct Move {
    booking_id: String,
    new_date: String,
    new_time: String,
    staff: Option<String>,
}

impl Operation for Move {
    const NAME: &str = "move";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    type Output = OneBooking;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<OneBooking, Failure> {
        let wall = wall(context.business, &self.new_date, &self.new_time)?;
        let booking = context.booking(&self.booking_id, |_| true).await?;
        booking.check_active()?;
        let mut query = SlotQuery::moving(context.business, &booking.plan, self.staff.as_deref())?;
        if booking.is_at(&query, wall, &context.business.zone) {
            return Ok(OneBooking::of(&booking, context));
        }
        let customer = &booking.customer;
        context
            .asked_by(&mut query, &booking.id, &customer.name, customer.phone.as_ref(), booking.verification)
            .await?;
        let moved = booking.moved(context.plan(&query, wall, Terms::Staff).await?, context.now);
        save(context, ChangeKind::Rescheduled, &booking, Some(moved)).await
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct SetStatus {
    booking_id: String,
    status: Option<Status>,
    payment_status: Option<Payment>,
    #[schemars(with = "Option<serde_json::Value>")]
    price: Option<Amount>,
}

impl Operation for SetStatus {
    const NAME: &str = "set_status";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    type Output = OneBooking;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<OneBooking, Failure> {
        if self.status.is_none() && self.payment_status.is_none() && self.price.is_none() {
            return Err(Refusal::BadInput("Give \"status\", \"payment_status\" or \"price\".".into()).into());
        }
        let price = self.price.map(|amount| price(context.business, &amount)).transpose()?;
        let booking = context.booking(&self.booking_id, |_| true).await?;
        let (status, payment) = (self.status.unwrap_or(booking.status), self.payment_status.unwrap_or(booking.payment));
        let mut marked = booking.marked(status, payment, None, context.now)?;
        if let Some(price) = price.filter(|price| *price != booking.plan.price()) {
            marked.get_or_insert_with(|| booking.revised()).plan.set_price(price);
        }
        save(context, ChangeKind::Marked, &booking, marked).await
    }
}
