//! One payment for a booking, and the refunds of it. Amounts are in the minor units of the booking's currency.

use serde::{Deserialize, Serialize};

use crate::base::limits::MAX_METHOD;
use crate::base::refusal::BadInput;
use crate::base::time::Instant;

/// The method of a payment or refund that went through Stripe.
pub const STRIPE: &str = "stripe";
/// The method that stands for a credit from one of the customer's packs.
pub const PACK: &str = "pack";
/// The method of a payment for which none was given.
pub const OTHER: &str = "other";

/// Reads a method. "Pix " and "PIX" are one method, so that a report adds them up.
pub fn method(typed: &str) -> Result<String, BadInput> {
    let method = typed.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    let is_a_word =
        method.starts_with(char::is_alphabetic) && method.chars().all(|c| c.is_alphabetic() || " -_".contains(c));
    if is_a_word && method.chars().count() <= MAX_METHOD {
        return Ok(method);
    }
    let why = format!("use up to {MAX_METHOD} letters, such as cash, card or pix");
    Err(BadInput::WrongValue { argument: "method".into(), why })
}

/// As [`method`], for a pack. Neither a credit nor Stripe can pay for one.
pub fn method_of_a_sale(typed: &str) -> Result<String, BadInput> {
    match method(typed)?.as_str() {
        STRIPE => Err(BadInput::MethodIsStripes),
        PACK => Err(BadInput::WrongValue { argument: "method".into(), why: "a pack cannot pay for a pack".into() }),
        other => Ok(other.into()),
    }
}

pub(crate) fn is_zero(amount: &u64) -> bool {
    *amount == 0
}

/// What kind of caller recorded a payment, which decides how far it is trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Recorder {
    Staff,
    /// The owner's or a professional's assistant. A model can be talked into saying that anything was paid.
    Tool,
    Stripe,
    /// Formats 1 and 2 did not say.
    Unknown,
}

/// What a payment stands for, if it was recorded by giving the booking a payment status or a total.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stated {
    /// The rest of a total that was given.
    Total,
    /// The rest of the price. It follows the price when staff correct that.
    Price,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Payment {
    pub amount: u64,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub tip: u64,
    pub method: String,
    pub at: Instant,
    /// Who recorded it, as the log names them.
    pub author: String,
    pub recorder: Recorder,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stated: Option<Stated>,
    /// The money is promised, and has not been received.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_authorized: bool,
    /// The id of Stripe's PaymentIntent. The members of a party share one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stripe_id: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub refunds: Vec<Refund>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refund {
    pub amount: u64,
    pub method: String,
    pub at: Instant,
    pub author: String,
    /// It was recorded as the payment status `refunded`, so another payment status takes it back.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_stated: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at_stripe: Option<StripeRefund>,
}

/// How far a refund through Stripe has got. It counts as made from the moment that it is stored, so it cannot be made twice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StripeRefund {
    /// The idempotency key of every request for it.
    pub key: String,
    /// Stripe's id for it, once Stripe has answered.
    pub id: Option<String>,
    /// When Stripe is next to be asked. `None` once the refund has failed, or can no longer fail.
    pub ask_at: Option<Instant>,
    pub failure: Option<String>,
}

impl Refund {
    pub fn failure(&self) -> Option<&str> {
        self.at_stripe.as_ref()?.failure.as_deref()
    }
}

impl Payment {
    pub fn new(amount: u64, method: &str, at: Instant, author: &str, recorder: Recorder) -> Self {
        Self {
            amount,
            tip: 0,
            method: method.into(),
            at,
            author: author.into(),
            recorder,
            stated: None,
            is_authorized: false,
            stripe_id: None,
            refunds: vec![],
        }
    }

    /// The refunds that have not failed.
    pub fn refunds_made(&self) -> impl Iterator<Item = &Refund> {
        self.refunds.iter().filter(|refund| refund.failure().is_none())
    }

    pub fn refunded(&self) -> u64 {
        self.refunds_made().map(|refund| refund.amount).sum()
    }

    /// What the business still has of it.
    pub fn net(&self) -> u64 {
        if self.is_authorized { 0 } else { self.amount.saturating_sub(self.refunded()) }
    }

    /// Whether it makes the booking's payment `captured`. A total of nothing does, as for a visit that was given free.
    pub fn is_captured(&self) -> bool {
        self.net() > 0 || (self.stated.is_some() && !self.is_authorized && self.refunds.is_empty())
    }

    /// Records that all that is left of it was refunded, as the payment status `refunded` says.
    pub(crate) fn state_refunded(&mut self, at: Instant, author: &str) {
        let method = self.method.clone();
        self.refunds.push(Refund {
            amount: self.net(),
            method,
            at,
            author: author.into(),
            is_stated: true,
            at_stripe: None,
        });
    }
}
