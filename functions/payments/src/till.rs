//! One business's dealings with Stripe: opening a session, learning what became of it, and making a refund.

use std::time::Duration;

use chrono::TimeDelta;
use slotkeeper_engine::Requester;
use slotkeeper_engine::money::invoices::InvoiceState;
use slotkeeper_language::Phrase;
use slotkeeper_rules::access::caller::Caller;
use slotkeeper_rules::access::pay_link;
use slotkeeper_rules::base::id::{BusinessId, InvoiceId};
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::checkout::{Checkout, CheckoutState};
use slotkeeper_rules::business::Business;
use slotkeeper_rules::lifecycle::RefundNews;
use slotkeeper_store::{BusinessStore, Fault, Stored, StoredConfig};
use slotkeeper_stripe::{Order, Refund, RefundStatus, Stripe, Trouble};

use crate::function::Payments;
use crate::operation::Settle;

/// The query with which Stripe sends back a customer who has paid.
pub const BACK: &str = "back";
/// Stripe wants a session to last 30 minutes at least, counted from when a repeated request reaches it. A session that outlasts its
/// hold is ended early.
const SESSION_LASTS: TimeDelta = TimeDelta::hours(2);
/// How many times one press asks for a session.
const TRIES: u64 = 3;
/// The most transactions that one turn spends on ending an invoice. A series of 104 dates takes fewer.
const MAX_BATCHES: usize = 30;

/// Why work had to stop. It is done again later.
#[derive(Debug)]
pub enum Stopped {
    Stripe(Trouble),
    Fault(Fault),
}

impl From<Fault> for Stopped {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl Stopped {
    /// Only Slotkeeper's own lasting faults raise the alarm. What is stuck at Stripe shows in `pending`.
    pub fn log(&self, business: &BusinessId) {
        match self {
            Self::Stripe(trouble) => tracing::warn!(%trouble, %business, "Stripe did not do what was asked"),
            Self::Fault(fault) if fault.transient => tracing::warn!(%fault, %business, "a payment will be tried again"),
            Self::Fault(fault) => tracing::error!(%fault, %business, "a payment was not settled"),
        }
    }
}

pub struct Till<'a> {
    payments: &'a Payments,
    config: Stored<StoredConfig>,
    pub business: Business,
}

impl<'a> Till<'a> {
    /// Gives `None` if there is no such business.
    pub async fn of(payments: &'a Payments, business: &BusinessId) -> Result<Option<Self>, Fault> {
        let Some(config) = payments.engine.store.of(business).config().await? else { return Ok(None) };
        Ok(Some(Self { payments, business: config.business()?, config }))
    }

    pub fn store(&self) -> BusinessStore<'_> {
        self.payments.engine.store.of(&self.business.id)
    }

    pub fn now(&self) -> Instant {
        self.payments.engine.world.now()
    }

    async fn stripe(&self) -> Result<Stripe, Fault> {
        // Stripe may have been connected since the file was read.
        let name = self.config.stripe.as_ref().ok_or_else(|| Fault::transient("Stripe is not connected"))?;
        self.payments.stripe(&self.business.id, name).await
    }

    async fn settle(&self, step: Settle) -> Result<(), Fault> {
        let business = self.business.id.clone();
        let requester =
            Requester { business, config: self.config.clone(), actor: "payments".into(), caller: Caller::staff() };
        let settled = self.payments.engine.perform(step, requester).await;
        settled.map(drop).map_err(|problem| Fault::transient(problem.explanation.message))
    }

    /// Takes a step, and reads how the invoice then stands.
    async fn advance(&self, id: &InvoiceId, step: Settle) -> Result<InvoiceState, Fault> {
        self.settle(step).await?;
        InvoiceState::read(self.store(), id).await
    }

    /// Asks Stripe about an open session, and ends the session if it no longer asks for what is due.
    pub async fn check_session(&self, invoice: InvoiceState) -> Result<InvoiceState, Stopped> {
        let Some(Checkout { attempt, state: CheckoutState::Open { session, .. }, .. }) =
            invoice.checkout.as_deref().cloned()
        else {
            return Ok(invoice);
        };
        let stripe = self.stripe().await?;
        let found = if invoice.is_asked_rightly(self.now()) {
            stripe.session(&session).await
        } else {
            stripe.expire(&session).await
        };
        let note = |state| Settle::NoteSession { invoice: invoice.id.clone(), attempt, state };
        let step = match found {
            Ok(session) => match session.payment() {
                Some(payment) => Settle::Receive { invoice: invoice.id.clone(), attempt, stripe_id: payment.into() },
                None if session.is_expired() => note(CheckoutState::Closed),
                None => return Ok(invoice),
            },
            Err(Trouble::NotFound(_)) => note(CheckoutState::Lost),
            Err(trouble) => return Err(Stopped::Stripe(trouble)),
        };
        Ok(self.advance(&invoice.id, step).await?)
    }

    /// Does all that is due for an invoice: takes in its payment, or ends it if it has run out.
    pub async fn attend(&self, invoice: InvoiceState) -> Result<InvoiceState, Stopped> {
        let mut invoice = self.check_session(invoice).await?;
        for _ in 0..MAX_BATCHES {
            if !invoice.can_conclude(self.now()) {
                break;
            }
            invoice = self.advance(&invoice.id, Settle::Conclude { invoice: invoice.id.clone() }).await?;
        }
        Ok(invoice)
    }

    /// Sees to it that an invoice which can be paid has a session. No one is given its address until that is stored, so every session
    /// that can be paid is known.
    pub async fn open_session(&self, invoice: InvoiceState) -> Result<InvoiceState, Stopped> {
        let mut invoice = self.check_session(invoice).await?;
        let mut last_trouble = None;
        for tries in 0..TRIES {
            if invoice.payable(self.now()).is_none() || invoice.checkout.as_ref().is_some_and(|it| it.is_open()) {
                return Ok(invoice);
            }
            tokio::time::sleep(Duration::from_millis(250 * tries)).await;
            let id = invoice.id.clone();
            let expires_at = self.payments.outside.now() + SESSION_LASTS;
            invoice = self.advance(&id, Settle::BeginSession { invoice: id.clone(), expires_at }).await?;
            let Some(checkout) = invoice.checkout.as_deref() else { break };
            let CheckoutState::Opening { expires_at } = checkout.state else { break };
            let attempt = checkout.attempt;
            let step = match self.ask_for_session(checkout, expires_at).await? {
                Ok(state) => Some(Settle::NoteSession { invoice: id.clone(), attempt, state }),
                Err(trouble) => {
                    let is_final = matches!(trouble, Trouble::Refused(_) | Trouble::Broken(_));
                    last_trouble = Some(trouble);
                    is_final.then(|| Settle::AbandonSession { invoice: id.clone(), attempt })
                }
            };
            if let Some(step) = step {
                invoice = self.advance(&id, step).await?;
            }
        }
        match last_trouble.filter(|_| invoice.checkout.as_ref().is_none_or(|it| !it.is_open())) {
            Some(trouble) => Err(Stopped::Stripe(trouble)),
            None => Ok(invoice),
        }
    }

    async fn ask_for_session(
        &self,
        checkout: &Checkout,
        expires_at: Instant,
    ) -> Result<Result<CheckoutState, Trouble>, Fault> {
        let page = pay_link::address(&self.payments.site, &self.business.id, &checkout.invoice);
        let order = Order {
            amount: checkout.amount,
            title: &format!("{}: {}", self.business.name, Phrase::Deposit.said(self.business.language)),
            reference: checkout.payers.first().map_or("", |booking| booking.as_str()),
            success_url: &format!("{page}?{BACK}"),
            cancel_url: &page,
            expires_at,
        };
        let opened = self.stripe().await?.open_session(&order, &checkout.idempotency_key()).await;
        Ok(opened.and_then(|session| {
            let url = session.url.ok_or_else(|| Trouble::Refused("the session has no address".into()))?;
            Ok(CheckoutState::Open { session: session.id, url })
        }))
    }

    /// Asks Stripe for, or about, each of the booking's refunds whose time has come.
    pub async fn follow_refunds(&self, booking: &Booking) -> Result<(), Stopped> {
        let now = self.now();
        for (payment, refund, at_stripe) in booking.bill.refunds_to_follow().filter(|(.., it)| it.ask_at <= Some(now)) {
            let news = match &at_stripe.id {
                // Stripe took it, and can no longer be asked whether it failed afterwards.
                Some(id) if !self.business.takes_cards => RefundNews::Succeeded { id: id.clone() },
                Some(id) => match self.stripe().await?.refund(id).await {
                    Err(Trouble::NotFound(_)) => RefundNews::Succeeded { id: id.clone() },
                    found => news_of(found.map_err(Stopped::Stripe)?),
                },
                None => {
                    let paid_by = payment.stripe_id.as_deref().unwrap_or_default();
                    match self.stripe().await?.refund_once(paid_by, booking.money(refund.amount), &at_stripe.key).await
                    {
                        Err(Trouble::Refused(why) | Trouble::NotFound(why)) => RefundNews::Failed { why },
                        made => news_of(made.map_err(Stopped::Stripe)?),
                    }
                }
            };
            self.settle(Settle::FollowRefund { booking: booking.id.clone(), key: at_stripe.key.clone(), news }).await?;
        }
        Ok(())
    }
}

fn news_of(refund: Refund) -> RefundNews {
    match refund.status {
        RefundStatus::Pending => RefundNews::Pending { id: refund.id },
        RefundStatus::Succeeded => RefundNews::Succeeded { id: refund.id },
        RefundStatus::Failed => {
            RefundNews::Failed { why: refund.failure_reason.unwrap_or("no reason was given".into()).replace('_', " ") }
        }
    }
}
