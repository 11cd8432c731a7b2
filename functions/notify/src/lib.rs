//! Turns a business's changes and reminders into numbered notices, and delivers those to each endpoint.
//!
//! Any number of runs may overlap, and any may die: every step is a conditional write.

mod content;
mod delivery;
mod letter;
mod mail;
mod outbox;
mod reminders;
mod run;
mod subscription;
mod texting;
mod twilio;
mod waitlist;
mod webhook;

pub use mail::Mail;

use std::collections::BTreeMap;
use std::sync::Arc;

use futures::future::join_all;
use slotkeeper_engine::{Engine, World};
use slotkeeper_outbound::{Outbound, Transport};
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_rules::audit::Chain;
use slotkeeper_rules::base::id::{BusinessId, EndpointId};
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::events::endpoint::{Endpoint, Target};
use slotkeeper_store::Fault;

#[derive(Clone)]
pub struct Notifier {
    pub engine: Engine,
    /// For retries and signatures, which go by the real time even where the diary's clock is frozen.
    outside: World,
    outbound: Outbound,
    mail: Mail,
    /// What the address of a customer's page starts with.
    site: String,
    /// The origin of the hosted desk, which what staff are told links to.
    desk: Option<String>,
    printer: Option<Arc<Printer>>,
}

/// Shows the texts of a business that has nothing to send them by.
struct Printer {
    print: fn(&str),
    started: Instant,
    /// How long each `changes` chain was then.
    since: BTreeMap<BusinessId, u64>,
}

impl Notifier {
    pub fn new(engine: Engine, outside: World, url_policy: UrlPolicy, mail: Mail, site: String) -> Result<Self, Fault> {
        Ok(Self {
            engine,
            outside,
            outbound: Outbound::new(url_policy).map_err(Fault::permanent)?,
            mail,
            site,
            desk: None,
            printer: None,
        })
    }

    pub fn with_desk(self, desk: Option<String>) -> Self {
        Self { desk, ..self }
    }

    pub fn over(self, transport: Transport) -> Self {
        Self { outbound: self.outbound.over(transport), ..self }
    }

    /// For a trial, from now on.
    pub async fn printing(self, print: fn(&str)) -> Result<Self, Fault> {
        let mut since = BTreeMap::new();
        for business in self.engine.store.businesses(usize::MAX).await? {
            since.insert(business.clone(), self.engine.store.of(&business).head(&Chain::changes()).await?.seq);
        }
        Ok(Self { printer: Some(Printer { print, started: self.engine.world.now(), since }.into()), ..self })
    }

    /// Does all that is due for `business`, and says when more will be, short of a new change.
    pub async fn run(&self, business: &BusinessId) -> Result<Option<Instant>, Fault> {
        let store = self.engine.store.of(business);
        let mut endpoints: Vec<_> = store.endpoints().await?.into_iter().map(|stored| stored.value).collect();
        if let Some(printer) =
            self.printer.as_ref().filter(|_| !endpoints.iter().any(|it| it.target.is_for_customers() && !it.removed))
        {
            let (since, created_at) = (printer.since.get(business).copied().unwrap_or(0), printer.started);
            endpoints.push(Endpoint {
                id: EndpointId::from_bits(0),
                target: Target::Printed,
                since,
                created_at,
                removed: false,
            });
        }
        if endpoints.is_empty() {
            return Ok(None);
        }
        let business = store.config().await?.ok_or_else(|| Fault::permanent("the business is gone"))?.business()?;
        let next_reminder = self.fill_outbox(store, &business, &endpoints).await;
        let retries = join_all(endpoints.iter().map(|endpoint| self.deliver(store, &business, endpoint))).await;
        let times = retries.into_iter().chain([next_reminder]).collect::<Result<Vec<_>, _>>()?;
        Ok(times.into_iter().flatten().min())
    }
}
