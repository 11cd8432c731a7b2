//! Dynamic client registration (RFC 7591).
//!
//! Anyone may register, so nothing is stored, or a stranger could fill the table. A client's id is its registration, encoded.

use axum::http::StatusCode;
use axum::response::Response;
use base64::Engine as _;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use serde::{Deserialize, Serialize};
use serde_json::json;
use slotkeeper_rules::access::site::is_loopback;
use slotkeeper_rules::base::id;
use url::Url;

use super::issuer::{GRANT_TYPES, Issuer, oauth_error};
use crate::response;

const ID_PREFIX: &str = "client_";
/// A client's id has to fit in a URL.
pub const MAX_ID_BYTES: usize = 2000;

#[derive(Serialize, Deserialize)]
pub struct Registration {
    pub client_name: Option<String>,
    pub redirect_uris: Vec<String>,
    /// Gives two registrations with the same details different ids.
    #[serde(skip_deserializing)]
    nonce: String,
}

impl Registration {
    pub fn new(name: &str, redirect_uris: &[&str]) -> Self {
        let redirect_uris = redirect_uris.iter().map(ToString::to_string).collect();
        Self { client_name: Some(name.into()), redirect_uris, nonce: String::new() }
    }

    fn id(&self) -> String {
        format!("{ID_PREFIX}{}", BASE64_URL_SAFE_NO_PAD.encode(json!(self).to_string()))
    }

    pub fn from_id(id: &str) -> Option<Self> {
        serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(id.strip_prefix(ID_PREFIX)?).ok()?).ok()
    }
}

/// Parses `uri`, if a code may be sent there: over TLS, or to the person's own machine.
pub fn safe_redirect(uri: &str) -> Option<Url> {
    let url = Url::parse(uri).ok().filter(|url| url.fragment().is_none() && !url.authority().contains('@'))?;
    (url.scheme() == "https" || (url.scheme() == "http" && is_loopback(&url))).then_some(url)
}

/// Every client is registered as a public one, with no secret, whatever it asks for.
pub async fn register(Issuer { request, .. }: Issuer) -> Response {
    let Ok(mut client) = serde_json::from_slice::<Registration>(&request.body) else {
        return oauth_error("invalid_client_metadata", "Send a JSON object with redirect_uris.");
    };
    client.redirect_uris.retain(|uri| safe_redirect(uri).is_some());
    if client.redirect_uris.is_empty() {
        let description = "Give an https address, or an http one on loopback, with no fragment.";
        return oauth_error("invalid_redirect_uri", description);
    }
    client.nonce = id::secret(&mut request.engine().world.rng());
    let client_id = client.id();
    if client_id.len() > MAX_ID_BYTES {
        let description = "The name and the redirect addresses are over 1,400 bytes together.";
        return oauth_error("invalid_client_metadata", description);
    }
    let mut registered = json!({
        "client_id": client_id,
        "client_id_issued_at": request.now.timestamp(),
        "redirect_uris": client.redirect_uris,
        "token_endpoint_auth_method": "none",
        "grant_types": GRANT_TYPES,
        "response_types": ["code"],
    });
    if let Some(name) = client.client_name {
        registered["client_name"] = name.into();
    }
    response::json(StatusCode::CREATED, &registered)
}
