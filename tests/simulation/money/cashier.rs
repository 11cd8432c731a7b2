//! The payments function, whose page and timer overlap one another and die midway.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::time::Duration;

use rand::RngExt;
use serde_json::json;
use slotkeeper_payments::Payments;
use slotkeeper_pretend_stripe::{Session, SessionStatus};
use slotkeeper_rules::access::url_policy::UrlPolicy;
use tokio::time::timeout;

use super::stripe::FaultyStripe;
use crate::shop::{HERE, Shop, done, fetch};
use crate::simulation::wire::Wire;

pub struct Cashier {
    pub(super) shop: Shop,
    pub(super) wire: Wire,
    pub(super) stripe: FaultyStripe,
    payments: Payments,
    /// The sessions to which a customer has been sent. No one can pay any other.
    given_out: RefCell<BTreeSet<String>>,
    pub(super) violations: RefCell<Vec<String>>,
}

impl Cashier {
    pub async fn new(shop: &Shop, wire: Wire) -> Self {
        done(shop.staff("add_payments", json!({"secret_key": "pretend"})).await);
        let stripe = FaultyStripe::new(shop, wire.clone());
        let (engine, world) = (shop.engine.clone(), shop.engine.world.clone());
        let payments = Payments::new(engine, shop.secrets.clone(), world, UrlPolicy::PublicOrLoopback, HERE.into());
        let payments = payments.expect("a client").with_pretend(stripe.transport());
        let (given_out, violations) = Default::default();
        Self { shop: shop.clone(), wire, stripe, payments, given_out, violations }
    }

    async fn unless_it_dies<T>(&self, fault: &str, work: impl Future<Output = T>) -> Option<T> {
        let life = if self.wire.strikes(fault, 0.12) { self.wire.state().rng.random_range(5..500) } else { 600_000 };
        timeout(Duration::from_millis(life), Box::pin(work)).await.ok()
    }

    pub(super) async fn run_timer(&self) {
        self.unless_it_dies("timer died", self.payments.run()).await;
    }

    /// Runs two timers for ever.
    pub async fn work(&self) {
        let timer = async || {
            loop {
                self.wire.delay(500).await;
                self.run_timer().await;
            }
        };
        futures::future::join(timer(), timer()).await;
    }

    /// Gives the address to which the page redirects, if it does.
    async fn request(&self, method: &str, url: &str) -> Option<String> {
        let request = http::Request::builder().method(method).uri(url);
        let answer = fetch(self.payments.clone().routes(), request, String::new());
        Some(self.unless_it_dies("pay page died", answer).await?.headers().get("location")?.to_str().ok()?.into())
    }

    /// Presses Pay on the page at `url`, and gives the session that this leads to.
    pub(super) async fn press(&self, url: &str) -> Option<String> {
        let session = self.request("POST", url).await?.rsplit('/').next()?.to_owned();
        self.given_out.borrow_mut().insert(session.clone());
        if self.sessions().iter().filter(|it| it.cancel_url == url && it.status == SessionStatus::Open).count() > 1 {
            self.violations.borrow_mut().push(format!("{url} can be paid twice at once"));
        }
        Some(session)
    }

    /// Pays a session if it is still open. The customer may then come back to the page.
    pub(super) async fn pay(&self, session: &str, comes_back: bool) {
        let back = self.stripe.pretend.ledger().pay(session).map(|paid| paid.success_url.clone());
        if let Some(back) = back.filter(|_| comes_back) {
            self.request("GET", &back).await;
        }
    }

    /// The sessions that were given out, as they are now.
    pub(super) fn sessions(&self) -> Vec<Session> {
        let ledger = self.stripe.pretend.ledger();
        ledger.sessions.iter().filter(|it| self.given_out.borrow().contains(&it.id)).cloned().collect()
    }
}
