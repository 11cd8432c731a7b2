//! Moving and marking a booking, as staff.

use schemars::JsonSchema;
use serde::Deserialize;
use slotkeeper_rules::audit::Event;
use slotkeeper_rules::availability::Terms;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::money::Amount;
use slotkeeper_rules::refusal::Refusal;
use slotkeeper_rules::status::{Payment, Status};
use slotkeeper_rules::wish::Wish;
use slotkeeper_store::Stored;
use slotkeeper_tools::call::{Failure, Operation, Reach, Turn};

use crate::typed::{price, wall};
use crate::view::OneBooking;

/// Stores `new` if there is one, and replies with the booking as it then stands.
async fn save(
    turn: &mut Turn<'_>,
    event: Event,
    old: &Stored<Booking>,
    new: Option<Booking>,
) -> Result<OneBooking, Failure> {
    if let Some(new) = &new {
        turn.ledger.put_booking(event, Some(old), new).await?;
    }
    Ok(OneBooking::of(new.as_ref().unwrap_or(old), turn))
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
    const REACH: Reach = Reach::Changes;
    type Output = OneBooking;

    async fn decide(self, turn: &mut Turn<'_>) -> Result<OneBooking, Failure> {
        let wall = wall(turn.business, &self.new_date, &self.new_time)?;
        let booking = turn.booking(&self.booking_id, |_| true).await?;
        booking.check_active()?;
        let mut wish = Wish::moving(turn.business, &booking.plan, self.staff.as_deref())?;
        if booking.is_at(&wish, wall, &turn.business.zone) {
            return Ok(OneBooking::of(&booking, turn));
        }
        let customer = &booking.customer;
        turn.wished_by(&mut wish, &booking.id, &customer.name, customer.phone.as_ref(), booking.pool).await?;
        let moved = booking.moved(turn.plan(&wish, wall, Terms::Staff).await?, turn.now);
        save(turn, Event::Rescheduled, &booking, Some(moved)).await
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
    const REACH: Reach = Reach::Changes;
    type Output = OneBooking;

    async fn decide(self, turn: &mut Turn<'_>) -> Result<OneBooking, Failure> {
        if self.status.is_none() && self.payment_status.is_none() && self.price.is_none() {
            return Err(Refusal::BadInput("Give \"status\", \"payment_status\" or \"price\".".into()).into());
        }
        let price = self.price.map(|amount| price(turn.business, &amount)).transpose()?;
        let booking = turn.booking(&self.booking_id, |_| true).await?;
        let (status, payment) = (self.status.unwrap_or(booking.status), self.payment_status.unwrap_or(booking.payment));
        let mut marked = booking.marked(status, payment, None, turn.now)?;
        if let Some(price) = price.filter(|price| *price != booking.plan.price()) {
            marked.get_or_insert_with(|| booking.revised()).plan.set_price(price);
        }
        save(turn, Event::Marked, &booking, marked).await
    }
}
