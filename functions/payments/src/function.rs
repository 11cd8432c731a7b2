//! What every request and run needs: the diary, the keys, and the way to Stripe.

use std::sync::Arc;

use slotkeeper_engine::{Engine, SecretKind, Secrets, World};
use slotkeeper_outbound::{Outbound, Transport};
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_rules::base::id::BusinessId;
use slotkeeper_store::Fault;
use slotkeeper_stripe::{Account, Stripe};

use crate::operation::ACCESS;

#[derive(Clone)]
pub struct Payments {
    pub(crate) engine: Engine,
    secrets: Arc<dyn Secrets>,
    /// Stripe goes by the real time, even where the diary's clock is frozen.
    pub(crate) outside: World,
    outbound: Outbound,
    /// The origin of the page, to which Stripe sends the customer back.
    pub(crate) site: String,
    pretend: Option<Transport>,
}

impl Payments {
    pub fn new(
        engine: Engine,
        secrets: Arc<dyn Secrets>,
        outside: World,
        url_policy: UrlPolicy,
        site: String,
    ) -> Result<Self, Fault> {
        let engine = engine.limited_to("the payments function", ACCESS);
        let outbound = Outbound::new(url_policy).map_err(Fault::permanent)?;
        Ok(Self { engine, secrets, outside, outbound, site, pretend: None })
    }

    /// Sends the requests of a business that has connected the pretend checkout over `transport`.
    pub fn with_pretend(self, transport: Transport) -> Self {
        Self { pretend: Some(transport), ..self }
    }

    /// The client for the account whose secret has this `name`.
    pub(crate) async fn stripe(&self, business: &BusinessId, name: &str) -> Result<Stripe, Fault> {
        let secret = self.secrets.get(SecretKind::Stripe, business, name).await?;
        let missing = || Fault::permanent("Stripe's key is missing from the stored secrets, and must be added again");
        let account: Account = serde_json::from_str(&secret.ok_or_else(missing)?)?;
        let outbound = match self.pretend.clone().filter(|_| account.is_pretend()) {
            Some(transport) => self.outbound.clone().over(transport),
            None => self.outbound.clone(),
        };
        Ok(Stripe::new(outbound, account))
    }
}
