//! What lies between the payments function and the stand-in for Stripe: delay, failures and lost replies.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Value, json};
use slotkeeper_outbound::{NoAnswer, Transport};
use slotkeeper_pretend_stripe::{PretendStripe, Request, SessionStatus};
use tokio::time::Instant;

use crate::shop::{HERE, Shop};
use crate::simulation::wire::Wire;

#[derive(Clone)]
pub struct FaultyStripe {
    pub pretend: PretendStripe,
    wire: Wire,
    expired: Arc<Mutex<BTreeMap<String, Instant>>>,
}

/// Stripe refuses every refund of one payment in ten, as it does when a payment is disputed.
pub fn is_disputed(payment_intent: &str) -> bool {
    payment_intent.ends_with('3')
}

fn refusal(status: u16, message: &str) -> (u16, Value) {
    (status, json!({"error": {"message": message}}))
}

impl FaultyStripe {
    pub fn new(shop: &Shop, wire: Wire) -> Self {
        let world = shop.engine.world.clone();
        Self { pretend: PretendStripe::new(HERE, "sim", move || world.now()), wire, expired: Arc::default() }
    }

    /// When Stripe could first have said of each session that it had expired.
    pub fn expired(&self) -> MutexGuard<'_, BTreeMap<String, Instant>> {
        self.expired.lock().expect("no panic while locked")
    }

    pub fn transport(&self) -> Transport {
        let stripe = self.clone();
        Arc::new(move |request| {
            // A request that has been sent arrives, whatever becomes of its sender.
            let carried = tokio::spawn(stripe.clone().carry(Request::from(&request)));
            Box::pin(async { carried.await.expect("no panic") })
        })
    }

    async fn carry(self, request: Request) -> Result<reqwest::Response, NoAnswer> {
        let wire = &self.wire;
        let one_way = || wire.delay(if wire.strikes("Stripe slow", 0.1) { 600 } else { 30 });
        one_way().await;
        if wire.strikes("Stripe unreachable", 0.05) {
            return Err(NoAnswer { why: "connection refused".into(), may_have_arrived: false });
        }
        let (status, body) = self.answer(&request);
        one_way().await;
        if wire.strikes("Stripe's reply lost", 0.1) {
            return Err(NoAnswer { why: "connection reset".into(), may_have_arrived: true });
        }
        Ok(http::Response::builder().status(status).body(body.to_string()).expect("a response").into())
    }

    fn answer(&self, request: &Request) -> (u16, Value) {
        if self.wire.strikes("Stripe's rate limit", 0.03) {
            return refusal(429, "Too many requests.");
        }
        if request.is_post && request.fields.get("payment_intent").is_some_and(|it| is_disputed(it)) {
            self.wire.count("refund refused");
            return refusal(400, "This payment is disputed.");
        }
        let mut ledger = self.pretend.ledger();
        let (status, body) = if self.wire.strikes("Stripe's 500", 0.08) {
            ledger.break_down(request, self.wire.strikes("Stripe's 500 after the work", 0.5))
        } else {
            ledger.answer(request)
        };
        for session in ledger.sessions.iter().filter(|it| it.status == SessionStatus::Expired) {
            self.expired().entry(session.id.clone()).or_insert_with(Instant::now);
        }
        for refund in ledger.refunds.iter_mut().filter(|it| it.status != "failed") {
            if self.wire.strikes("refund failed later", 0.004) {
                refund.status = "failed";
            }
        }
        (status.as_u16(), body)
    }
}
