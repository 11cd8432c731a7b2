//! A stand-in for Stripe's Checkout Sessions and refunds, which keeps to what Stripe's documents say of them. It is behind the
//! pretend checkout of `slotkeeper serve`, and behind the tests. All that it knows is in memory.

mod api;
mod checkout;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use api::{Ledger, Refund, Request, Session, SessionStatus};
use checkout::PREFIX;
use slotkeeper_outbound::Transport;
use slotkeeper_rules::base::time::Instant;

#[derive(Clone)]
pub struct PretendStripe {
    ledger: Arc<Mutex<Ledger>>,
    clock: Arc<dyn Fn() -> Instant + Send + Sync>,
}

impl PretendStripe {
    /// `site` is the origin at which [`Self::routes`] are served. Ids start with `tag`, so that one run's are not another's.
    pub fn new(site: &str, tag: &str, clock: impl Fn() -> Instant + Send + Sync + 'static) -> Self {
        Self { ledger: Arc::new(Mutex::new(Ledger::new(format!("{site}{PREFIX}"), tag))), clock: Arc::new(clock) }
    }

    /// The sessions and refunds, as they are now.
    pub fn ledger(&self) -> MutexGuard<'_, Ledger> {
        let mut ledger = self.ledger.lock().unwrap_or_else(PoisonError::into_inner);
        ledger.advance_to((self.clock)().timestamp());
        ledger
    }

    pub fn answer(&self, request: &reqwest::Request) -> reqwest::Response {
        let (status, body) = self.ledger().answer(&Request::from(request));
        let mut response = http::Response::new(body.to_string());
        *response.status_mut() = status;
        response.into()
    }

    /// Answers requests in this process.
    pub fn transport(&self) -> Transport {
        let stripe = self.clone();
        Arc::new(move |request| Box::pin(std::future::ready(Ok(stripe.answer(&request)))))
    }
}
