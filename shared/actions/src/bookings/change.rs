//! Moving and marking a booking, as staff.

use schemars::JsonSchema;
use serde::Deserialize;
use slotkeeper_engine::booking::by_staff::staff_in_reach;
use slotkeeper_engine::booking::steps;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::limits::MAX_ADDED_MESSAGE;
use slotkeeper_rules::base::money::Amount;
use slotkeeper_rules::base::parse;
use slotkeeper_rules::base::refusal::BadInput;
use slotkeeper_rules::base::status::{Payment, Status};
use slotkeeper_rules::lifecycle::{Amendment, Command, Mark};
use slotkeeper_rules::scheduling::moving::NewServices;

use crate::parse::money;
use crate::view::OneBooking;

#[derive(Deserialize, JsonSchema)]
pub struct Move {
    booking_id: String,
    new_date: Option<String>,
    new_time: Option<String>,
    service: Option<String>,
    #[serde(default)]
    extra_services: Vec<String>,
    staff: Option<String>,
    #[schemars(with = "Option<serde_json::Value>")]
    price: Option<Amount>,
    /// For the customer's text.
    #[schemars(length(max = MAX_ADDED_MESSAGE))]
    message: Option<String>,
    if_revision: Option<u32>,
    #[serde(default)]
    strict: bool,
}

impl Operation for Move {
    const NAME: &str = "move";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::DIARY;
    type Output = OneBooking;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<OneBooking, Failure> {
        let date = self.new_date.as_deref().map(parse::diary_date).transpose()?;
        let time = self.new_time.as_deref();
        let services = NewServices { first: self.service.as_deref(), extra: &self.extra_services };
        let staff = staff_in_reach(context, self.staff, self.extra_services.iter().chain(&self.service))?;
        let amendment = Amendment::parse(context.business, context.actor(), date, time, services, staff.as_deref())?;
        let price = self.price.map(|amount| money(context.business, "price", &amount)).transpose()?;
        let amendment = Amendment { price, strict: self.strict, message: self.message.as_deref(), ..amendment };
        let moved = steps::change_by_id(context, &self.booking_id, self.if_revision, Command::Amend(amendment)).await?;
        Ok(OneBooking::of(&moved, context))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct SetStatus {
    booking_id: String,
    status: Option<Status>,
    payment_status: Option<Payment>,
    #[schemars(with = "Option<serde_json::Value>")]
    paid: Option<Amount>,
    #[schemars(with = "Option<serde_json::Value>")]
    price: Option<Amount>,
    if_revision: Option<u32>,
    #[serde(default)]
    strict: bool,
}

impl Operation for SetStatus {
    const NAME: &str = "set_status";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::DIARY;
    type Output = OneBooking;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<OneBooking, Failure> {
        if self.status.is_none() && self.payment_status.is_none() && self.price.is_none() && self.paid.is_none() {
            return Err(BadInput::NothingToMark.into());
        }
        let price = self.price.map(|amount| money(context.business, "price", &amount)).transpose()?;
        let paid = self.paid.map(|amount| money(context.business, "paid", &amount)).transpose()?;
        let mark =
            Mark { status: self.status, payment: self.payment_status, price, paid, reason: None, strict: self.strict };
        let marked = steps::change_by_id(context, &self.booking_id, self.if_revision, Command::Mark(mark)).await?;
        Ok(OneBooking::of(&marked, context))
    }
}
