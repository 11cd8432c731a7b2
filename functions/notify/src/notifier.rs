//! What every run needs: the diary, and the ways to send.

use std::collections::BTreeMap;
use std::sync::Arc;

use chrono::TimeDelta;
use slotkeeper_engine::{Engine, Secrets, World};
use slotkeeper_outbound::{Outbound, Transport};
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_rules::audit::Chain;
use slotkeeper_rules::base::id::{BusinessId, EndpointId};
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::events::due::Clocks;
use slotkeeper_rules::events::endpoint::{Endpoint, Target};
use slotkeeper_store::{Fault, log};

use crate::access::ACCESS;
use crate::mail::Mail;

/// How far back the printer goes for changes that were made while nothing was running.
const MAX_TIME_CAUGHT_UP: TimeDelta = TimeDelta::days(30);
const MAX_ENTRIES_CAUGHT_UP: u64 = 10_000;

#[derive(Clone)]
pub struct Notifier {
    pub(crate) engine: Engine,
    pub(crate) secrets: Arc<dyn Secrets>,
    /// The clock for retries and signatures. They go by the real time, even where the diary's clock is frozen.
    pub(crate) outside: World,
    pub(crate) outbound: Outbound,
    pub(crate) mail: Mail,
    /// The origin of the customers' pages.
    pub(crate) site: String,
    /// The origin of the hosted desk, if there is one. Mail and texts to staff link to it.
    pub(crate) desk: Option<String>,
    pub(crate) printer: Option<Arc<Printer>>,
}

/// Prints the texts of a business that has not connected Twilio, so that someone trying Slotkeeper can see them.
pub struct Printer {
    pub print: fn(&str),
    /// Changes from before this time are not printed.
    from: Instant,
    /// For each business, the entry of its `changes` chain after which it is read.
    since: BTreeMap<BusinessId, u64>,
}

impl Printer {
    /// An endpoint that is not stored, and stands in for Twilio. Its progress is stored, so nothing is printed twice.
    pub fn endpoint(&self, business: &BusinessId) -> Endpoint {
        Endpoint::new(
            EndpointId::from_bits(0),
            Target::Printed,
            self.since.get(business).copied().unwrap_or(0),
            self.from,
        )
    }
}

impl Notifier {
    pub fn new(
        engine: Engine,
        secrets: Arc<dyn Secrets>,
        outside: World,
        url_policy: UrlPolicy,
        mail: Mail,
        site: String,
    ) -> Result<Self, Fault> {
        let engine = engine.limited_to("the notify function", ACCESS);
        let outbound = Outbound::new(url_policy).map_err(Fault::permanent)?;
        Ok(Self { engine, secrets, outside, outbound, mail, site, desk: None, printer: None })
    }

    pub fn with_desk(self, desk: Option<String>) -> Self {
        Self { desk, ..self }
    }

    /// Sends its requests over `transport` instead of the network.
    pub fn over(self, transport: Transport) -> Self {
        Self { outbound: self.outbound.over(transport), ..self }
    }

    pub fn clocks(&self) -> Clocks {
        Clocks { diary: self.engine.world.now(), real: self.outside.now() }
    }

    /// Prints the texts of any business that has not connected Twilio, starting with those that it has not printed yet.
    /// `existing` are the businesses that may have earlier changes.
    pub async fn printing(self, print: fn(&str), existing: Vec<BusinessId>) -> Result<Self, Fault> {
        let mut since = BTreeMap::new();
        for business in existing {
            let head = log::head(self.engine.store.of(&business), &Chain::changes()).await?;
            since.insert(business.clone(), head.seq.saturating_sub(MAX_ENTRIES_CAUGHT_UP));
        }
        let from = self.engine.world.now() - MAX_TIME_CAUGHT_UP;
        Ok(Self { printer: Some(Printer { print, from, since }.into()), ..self })
    }
}
