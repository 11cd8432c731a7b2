//! The paying of one invoice: its Checkout Session at Stripe, and how the invoice ended.

use serde::{Deserialize, Serialize};

use crate::base::id::{BookingId, InvoiceId};
use crate::base::money::Money;
use crate::base::time::Instant;

/// An invoice has this record once its customer has pressed Pay, or once it has run out. Both write it, so they cannot both win.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checkout {
    pub invoice: InvoiceId,
    /// How many sessions have been asked for. Only the latest can be open.
    pub attempt: u32,
    /// What the latest session charges.
    pub amount: Money,
    /// The bookings that owed that amount. Money that comes when it is no longer due is recorded on one of them, and refunded.
    pub payers: Vec<BookingId>,
    pub state: CheckoutState,
    /// This session or an earlier one was paid. If more has fallen due since, the invoice is not one that the timer may cancel.
    pub has_been_paid: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CheckoutState {
    /// A session is being asked for. No one has its address, so no one can pay it.
    Opening {
        expires_at: Instant,
    },
    Open {
        session: String,
        url: String,
    },
    /// The session can no longer be paid.
    Closed,
    Paid,
    /// Stripe does not know the session, as when the key has been replaced by another account's. It may have been paid.
    Lost,
    /// The invoice ran out, and its bookings are cancelled.
    Lapsed,
    /// The invoice ran out, and its bookings wait for staff.
    Overdue,
}

impl Checkout {
    /// Whether money can still arrive, or may have arrived unnoticed.
    pub fn is_open(&self) -> bool {
        matches!(self.state, CheckoutState::Open { .. })
    }

    pub fn idempotency_key(&self) -> String {
        format!("{}-{}", self.invoice, self.attempt)
    }
}
