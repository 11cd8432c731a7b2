//! Recording a payment, and giving one back.

use schemars::JsonSchema;
use serde::Deserialize;
use slotkeeper_engine::booking::steps;
use slotkeeper_engine::money::paying;
use slotkeeper_engine::{Access, CallContext, Failure, Operation, Shelf, WriteMode, shelves};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::money::Amount;
use slotkeeper_rules::booking::payment::method;
use slotkeeper_rules::lifecycle::{Command, Paying, Refunding};

use crate::description::{CommandLine, HelpGroup, StaffAction, Usage};
use crate::parse::money;
use crate::view::OneBooking;

/// Record a payment for a booking.
#[derive(Deserialize, JsonSchema)]
pub struct Pay {
    booking_id: String,
    /// The default is the balance. For a party that waits for its deposit, it may be the whole party's.
    amount: Option<Amount>,
    /// Such as cash, card or pix. "pack" spends one of the customer's credits.
    method: Option<String>,
    /// On top of the amount.
    tip: Option<Amount>,
    /// The final price, if it is not the one that was booked.
    price: Option<Amount>,
    /// Do it only if the booking is still at this revision.
    if_revision: Option<u32>,
}

impl StaffAction for Pay {
    const COMMAND: CommandLine =
        CommandLine::Derived(HelpGroup::Money, &[Usage::Positional(&["booking_id", "amount"])]);
    const EXAMPLE: &str = r#"{"booking_id": "BK-7QF3M2XA", "amount": "20.00", "method": "pix", "idempotency_key": "carla-pix-1", "by": "Ana"}"#;
}

impl Operation for Pay {
    const NAME: &str = "pay";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::DIARY;
    const ACCESS: Access = shelves::CHANGE_BOOKING.lists(&[Shelf::MoneyDue]);
    type Output = OneBooking;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<OneBooking, Failure> {
        let business = context.business;
        let method = self.method.as_deref().map(method).transpose()?;
        let paying = Paying {
            amount: money(business, "amount", self.amount)?.map(|amount| amount.minor),
            tip: money(business, "tip", self.tip)?.map_or(0, |tip| tip.minor),
            method: method.as_deref(),
            price: money(business, "price", self.price)?,
            ..Paying::default()
        };
        let booking = context.booking(&self.booking_id, |_| true).await?;
        booking.check_revision(self.if_revision)?;
        Ok(OneBooking::of(&paying::pay(context, &booking, paying).await?, context))
    }
}

/// Give back money or a credit that a booking was paid with. What was paid through Stripe goes back that way.
#[derive(Deserialize, JsonSchema)]
pub struct Refund {
    booking_id: String,
    /// The default is the refund that is owed, or else all that was paid.
    amount: Option<Amount>,
    /// How you gave it back, if not in the way that it was paid. "pack" gives back only the credit.
    method: Option<String>,
    /// Do it only if the booking is still at this revision.
    if_revision: Option<u32>,
}

impl StaffAction for Refund {
    const COMMAND: CommandLine =
        CommandLine::Derived(HelpGroup::Money, &[Usage::Positional(&["booking_id", "amount"])]);
    const EXAMPLE: &str = r#"{"booking_id": "BK-7QF3M2XA", "idempotency_key": "carla-refund-1", "by": "Ana"}"#;
}

impl Operation for Refund {
    const NAME: &str = "refund";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::FRONT_DESK;
    const ACCESS: Access = shelves::CHANGE_BOOKING;
    type Output = OneBooking;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<OneBooking, Failure> {
        let method = self.method.as_deref().map(method).transpose()?;
        let amount = money(context.business, "amount", self.amount)?.map(|amount| amount.minor);
        let refund = Command::Refund(Refunding { amount, method: method.as_deref() });
        Ok(OneBooking::of(&steps::change_by_id(context, &self.booking_id, self.if_revision, refund).await?, context))
    }
}
