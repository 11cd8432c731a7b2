//! Who a client says that it is: by a metadata document at its id, or by having registered.

use base64::Engine as _;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use http::StatusCode;
use serde::{Deserialize, Serialize};
use serde_json::json;
use slotkeeper_outbound::Outbound;
use slotkeeper_rules::access::site::is_loopback;
use slotkeeper_rules::base::id;
use slotkeeper_rules::base::name::is_invisible;
use url::Url;

use super::{GRANT_TYPES, error};
use crate::request::Visit;
use crate::{Answer, response};

const REGISTERED: &str = "client_";
/// Of an id. It has to fit in an address.
const MAX_BYTES: usize = 2000;
const LONGEST_NAME: usize = 60;
/// Their hosts refuse some cloud addresses. These are their ids, names and redirects, for when a document cannot be had.
const WELL_KNOWN: [(&str, &str, &[&str]); 3] = [
    ("https://claude.ai/oauth/mcp-oauth-client-metadata", "Claude", &["https://claude.ai/api/mcp/auth_callback"]),
    (
        "https://claude.ai/oauth/claude-code-client-metadata",
        "Claude Code",
        &["http://localhost/callback", "http://127.0.0.1/callback"],
    ),
    ("https://chatgpt.com/oauth/client.json", "ChatGPT", &["https://chatgpt.com/connector_platform_oauth_redirect"]),
];

/// Anyone may register anything, so a registration's id is simply this, encoded. A stranger then makes us store nothing.
#[derive(Serialize, Deserialize)]
struct Registration {
    client_name: Option<String>,
    redirect_uris: Vec<String>,
    /// Tells two registrations apart.
    #[serde(skip_deserializing)]
    nonce: String,
}

#[derive(Deserialize)]
struct Document {
    client_id: String,
    #[serde(flatten)]
    registration: Registration,
    token_endpoint_auth_method: Option<String>,
    /// ChatGPT's prefers a signed assertion, and lists `none` here.
    #[serde(default)]
    token_endpoint_auth_methods_supported: Vec<String>,
}

pub struct Client {
    /// Its own word.
    pub name: String,
    /// Where its document is, which is all that vouches for it.
    pub published_at: Option<String>,
    redirect_uris: Vec<String>,
}

/// A code goes only over TLS, or to the person's own machine.
fn redirect(uri: &str) -> Option<Url> {
    let url = Url::parse(uri).ok().filter(|url| url.fragment().is_none() && !url.authority().contains('@'))?;
    (url.scheme() == "https" || (url.scheme() == "http" && is_loopback(&url))).then_some(url)
}

/// RFC 7591. Every client is a public one, whatever it asks for.
pub fn register(visit: &Visit) -> Answer {
    let Ok(mut client) = serde_json::from_slice::<Registration>(visit.body) else {
        return error("invalid_client_metadata", "Send a JSON object with redirect_uris.");
    };
    client.redirect_uris.retain(|uri| redirect(uri).is_some());
    if client.redirect_uris.is_empty() {
        return error("invalid_redirect_uri", "Give an https address, or an http one on loopback, with no fragment.");
    }
    client.nonce = id::secret(&mut visit.engine().world.rng());
    let client_id = format!("{REGISTERED}{}", BASE64_URL_SAFE_NO_PAD.encode(json!(client).to_string()));
    if client_id.len() > MAX_BYTES {
        return error("invalid_client_metadata", "The name and the redirect addresses are over 1,400 bytes together.");
    }
    let mut registered = json!({
        "client_id": client_id,
        "client_id_issued_at": visit.now.timestamp(),
        "redirect_uris": client.redirect_uris,
        "token_endpoint_auth_method": "none",
        "grant_types": GRANT_TYPES,
        "response_types": ["code"],
    });
    client.client_name.into_iter().for_each(|name| registered["client_name"] = name.into());
    response::json(StatusCode::CREATED, &registered)
}

/// What was fetched from `id`, or why nothing was.
fn published(id: &str, fetched: Result<Vec<u8>, String>) -> Result<Registration, String> {
    let text = match (fetched, WELL_KNOWN.iter().find(|(known, ..)| *known == id)) {
        (Err(why), Some((_, name, uris))) => {
            tracing::warn!(id, why, "a client's document was not fetched");
            json!({"client_id": id, "client_name": name, "redirect_uris": uris}).to_string().into()
        }
        (fetched, _) => fetched?,
    };
    let document = serde_json::from_slice(&text).ok().filter(|it: &Document| it.registration.client_name.is_some());
    let document = document.ok_or("it is no client metadata document")?;
    let mut methods = document.token_endpoint_auth_methods_supported.iter();
    match document.token_endpoint_auth_method.as_deref() {
        _ if document.client_id != id => Err("it names another client_id".into()),
        Some(method) if method != "none" && !methods.any(|it| it == "none") => {
            Err("it does not offer to go without client authentication".into())
        }
        _ => Ok(document.registration),
    }
}

impl Client {
    /// The error is a sentence for the person.
    pub async fn with_id(visit: &Visit<'_>, id: &str) -> Result<Self, String> {
        // Written as a parser would write it, so that the host which is shown is the one that is asked.
        let is_a_document =
            |url: &Url| url.as_str() == id && url.scheme() == "https" && url.path() != "/" && url.fragment().is_none();
        let (registration, published_at) =
            match (id.strip_prefix(REGISTERED), Url::parse(id).ok().filter(is_a_document)) {
                _ if id.len() > MAX_BYTES => (None, None),
                (Some(encoded), _) => (
                    BASE64_URL_SAFE_NO_PAD.decode(encoded).ok().and_then(|json| serde_json::from_slice(&json).ok()),
                    None,
                ),
                (None, Some(url)) => {
                    let outbound =
                        visit.desk.outbound.get_or_try_init(async || Outbound::new(visit.desk.url_policy)).await?;
                    let fetched = published(id, outbound.get(id).await)
                        .map_err(|why| format!("The app's description at {id} cannot be used: {why}."))?;
                    (Some(fetched), Some(url.authority().to_owned()))
                }
                (None, None) => (None, None),
            };
        let Registration { client_name, redirect_uris, .. } = registration.ok_or("The app has not registered here.")?;
        let name = client_name.unwrap_or_default().replace(|c: char| c.is_control() || is_invisible(c), "");
        let name: String = name.trim().chars().take(LONGEST_NAME).collect();
        Ok(Self { name: if name.is_empty() { "An app".into() } else { name }, published_at, redirect_uris })
    }

    /// `asked`, if it is exactly one of the client's. On loopback any port will do, as RFC 8252 has it.
    pub fn redirect(&self, asked: &str) -> Option<Url> {
        let on_any_port = |uri: &str| {
            let port = redirect(uri).filter(|url| url.scheme() == "http")?.port();
            Some(port.map_or_else(|| uri.into(), |port| uri.replacen(&format!(":{port}"), "", 1)))
        };
        let is_it = |own: &String| own == asked || on_any_port(own).is_some_and(|own| Some(own) == on_any_port(asked));
        redirect(asked).filter(|_| self.redirect_uris.iter().any(is_it))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_well_known_client_does_without_its_document_and_only_until_that_can_be_had() {
        let (id, refused) = (WELL_KNOWN[0].0, || Err("HTTP 403".to_owned()));
        let redirects = |id, fetched| published(id, fetched).map(|it| it.redirect_uris.concat());
        assert_eq!(redirects(id, refused()), Ok("https://claude.ai/api/mcp/auth_callback".into()));
        assert_eq!(redirects("https://claude.ai/other", refused()), Err("HTTP 403".into()));
        let document = json!({"client_id": id, "client_name": "Claude", "redirect_uris": ["https://claude.com/new"]});
        assert_eq!(redirects(id, Ok(document.to_string().into())), Ok("https://claude.com/new".into()));
    }
}
