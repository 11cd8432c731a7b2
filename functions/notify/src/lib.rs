//! Turns a business's changes and reminders into numbered notices, and delivers those to each endpoint.
//!
//! Any number of runs may overlap, and any may die: every step is a conditional write.

mod body;
mod delivery;
mod mail;
mod outbox;
mod reminders;
mod schedule;
mod subscription;
mod waitlist;
mod webhook;

pub use mail::Mail;

use futures::future::join_all;
use slotkeeper_engine::{Engine, World};
use slotkeeper_outbound::Outbound;
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_rules::base::id::BusinessId;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_store::Fault;

#[derive(Clone)]
pub struct Notifier {
    pub engine: Engine,
    /// For retries and signatures, which go by the real time even where the diary's clock is frozen.
    outside: World,
    outbound: Outbound,
    mail: Mail,
}

impl Notifier {
    pub fn new(engine: Engine, outside: World, url_policy: UrlPolicy, mail: Mail) -> Result<Self, Fault> {
        Ok(Self { engine, outside, outbound: Outbound::new(url_policy).map_err(Fault::lasting)?, mail })
    }

    /// Does all that is due for `business`, and says when more will be, short of a new change.
    pub async fn run(&self, business: &BusinessId) -> Result<Option<Instant>, Fault> {
        let store = self.engine.store.of(business);
        let endpoints: Vec<_> = store.endpoints().await?.into_iter().map(|stored| stored.value).collect();
        if endpoints.is_empty() {
            return Ok(None);
        }
        let business = store.config().await?.ok_or_else(|| Fault::lasting("the business is gone"))?.business()?;
        let next_reminder = self.fill_outbox(store, &business, &endpoints).await;
        let retries = join_all(endpoints.iter().map(|endpoint| self.deliver(store, &business, endpoint))).await;
        let times = retries.into_iter().chain([next_reminder]).collect::<Result<Vec<_>, _>>()?;
        Ok(times.into_iter().flatten().min())
    }
}
