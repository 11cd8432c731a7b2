//! The decisions that store what is to be asked of Stripe, and what it has answered.

use schemars::JsonSchema;
use serde::Deserialize;
use slotkeeper_engine::booking::steps;
use slotkeeper_engine::money::invoices;
use slotkeeper_engine::{Access, CallContext, Done, Failure, Handler, Operation, Shelf, WriteMode, shelves};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::id::{BookingId, InvoiceId};
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::checkout::CheckoutState;
use slotkeeper_rules::lifecycle::{Command, RefundNews};
use slotkeeper_store::{Partition, Verb};

pub static SETTLE: Handler = Handler::of::<Settle>();

/// Beyond its decisions, the function finds each business's open checkouts. It sends no idempotency key of its own.
pub const ACCESS: Access = Handler::of::<Settle>()
    .access
    .with(Verb::List, Partition::Businesses)
    .lists(&[Shelf::OpenCheckouts])
    .without(Access::NONE.gets(&[Shelf::Receipts]));

#[derive(Clone, Deserialize, JsonSchema)]
pub enum Settle {
    BeginSession {
        invoice: InvoiceId,
        expires_at: Instant,
    },
    AbandonSession {
        invoice: InvoiceId,
        attempt: u32,
    },
    NoteSession {
        invoice: InvoiceId,
        attempt: u32,
        #[schemars(with = "serde_json::Value")]
        state: CheckoutState,
    },
    Receive {
        invoice: InvoiceId,
        attempt: u32,
        stripe_id: String,
    },
    Conclude {
        invoice: InvoiceId,
    },
    FollowRefund {
        booking: BookingId,
        key: String,
        #[schemars(with = "serde_json::Value")]
        news: RefundNews,
    },
}

impl Operation for Settle {
    const NAME: &str = "settle";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::Staff;
    const ACCESS: Access = shelves::CHANGE_BOOKING
        .lists(&[Shelf::MoneyDue, Shelf::Series])
        .gets(&[Shelf::Checkouts])
        .puts(&[Shelf::Checkouts, Shelf::OpenCheckouts])
        .deletes(&[Shelf::OpenCheckouts]);
    type Output = Done;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Done, Failure> {
        match self {
            Self::BeginSession { invoice, expires_at } => {
                invoices::begin_session(context, &invoice, expires_at).await?
            }
            Self::AbandonSession { invoice, attempt } => invoices::abandon_session(context, &invoice, attempt).await?,
            Self::NoteSession { invoice, attempt, state } => {
                invoices::note_session(context, &invoice, attempt, state).await?
            }
            Self::Receive { invoice, attempt, stripe_id } => {
                invoices::receive(context, &invoice, attempt, &stripe_id).await?
            }
            Self::Conclude { invoice } => invoices::conclude(context, &invoice).await?,
            Self::FollowRefund { booking, key, news } => {
                steps::change_by_id(context, booking.as_str(), None, Command::FollowRefund { key: &key, news: &news })
                    .await?;
            }
        }
        Ok(Done {})
    }
}
