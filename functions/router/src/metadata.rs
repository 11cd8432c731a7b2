//! The metadata (RFC 9728) that tells a client where to sign in for an address.

use serde::Serialize;
use slotkeeper_rules::access::site;
use slotkeeper_store::{Fault, Store, accounts};

use crate::address::Address;

#[derive(Serialize)]
pub struct Metadata {
    resource: String,
    resource_name: String,
    bearer_methods_supported: [&'static str; 1],
    #[serde(skip_serializing_if = "Option::is_none")]
    scopes_supported: Option<Vec<String>>,
    authorization_servers: [String; 1],
}

impl Metadata {
    /// `None` if no one can sign in at `address`. An address that names no business stands for the only one, if there is
    /// just one.
    pub async fn of(mut address: Address, store: &Store, has_desk: bool) -> Result<Option<Self>, Fault> {
        if address.business.is_none()
            && let [only] = &store.businesses(2).await?[..]
        {
            address.business = Some(only.clone());
        }
        let Some(business) = &address.business else { return Ok(None) };
        let store = store.of(business);
        let Some(config) = store.config().await? else { return Ok(None) };
        let resource_name = config.business()?.name;
        let (scopes_supported, issuer) = match config.oauth() {
            Some(oauth) => (Some(oauth.scopes()), oauth.issuer),
            None if has_desk && accounts::is_an_issuer(store, &config).await? => {
                (None, site::issuer(&address.origin, business))
            }
            None => return Ok(None),
        };
        Ok(Some(Self {
            resource: address.resource(),
            resource_name,
            bearer_methods_supported: ["header"],
            scopes_supported,
            authorization_servers: [issuer],
        }))
    }
}
