//! Who a client says that it is: by a metadata document at its id, or by having registered.

use serde::Deserialize;
use slotkeeper_rules::base::name::is_invisible;
use url::Url;

use super::registration::{MAX_ID_BYTES, Registration, safe_redirect};
use crate::request::Desk;

const MAX_NAME_CHARACTERS: usize = 60;
/// The ids, names and redirects of well-known clients. Their hosts refuse requests from some cloud addresses, so these are
/// used when the document cannot be fetched.
const WELL_KNOWN: [(&str, &str, &[&str]); 3] = [
    ("https://claude.ai/oauth/mcp-oauth-client-metadata", "Claude", &["https://claude.ai/api/mcp/auth_callback"]),
    (
        "https://claude.ai/oauth/claude-code-client-metadata",
        "Claude Code",
        &["http://localhost/callback", "http://127.0.0.1/callback"],
    ),
    ("https://chatgpt.com/oauth/client.json", "ChatGPT", &["https://chatgpt.com/connector_platform_oauth_redirect"]),
];

/// A client ID metadata document.
#[derive(Deserialize)]
struct ClientDocument {
    client_id: String,
    #[serde(flatten)]
    registration: Registration,
    token_endpoint_auth_method: Option<String>,
    /// ChatGPT's document prefers a signed assertion, and offers `none` only in this list.
    #[serde(default)]
    token_endpoint_auth_methods_supported: Vec<String>,
}

pub struct OAuthClient {
    /// The name that the client gives itself.
    pub name: String,
    /// The host of its document. Nothing else vouches for the name.
    pub published_at: Option<String>,
    redirect_uris: Vec<String>,
}

/// Checks the document that was `fetched` from the URL `id`.
fn published(id: &str, fetched: Result<Vec<u8>, String>) -> Result<Registration, String> {
    let text = match (fetched, WELL_KNOWN.iter().find(|(known, ..)| *known == id)) {
        (Err(why), Some((_, name, uris))) => {
            tracing::warn!(id, why, "a client's document was not fetched");
            return Ok(Registration::new(name, uris));
        }
        (fetched, _) => fetched?,
    };
    let document =
        serde_json::from_slice(&text).ok().filter(|it: &ClientDocument| it.registration.client_name.is_some());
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

impl OAuthClient {
    /// The error is a sentence for the person.
    pub async fn with_id(desk: &Desk, id: &str) -> Result<Self, String> {
        let unknown = "The app has not registered here.";
        if id.len() > MAX_ID_BYTES {
            return Err(unknown.into());
        }
        // The URL must be in its normal form, so that the host which the person is shown is the one that was asked.
        let is_a_document =
            |url: &Url| url.as_str() == id && url.scheme() == "https" && url.path() != "/" && url.fragment().is_none();
        let published_at = Url::parse(id).ok().filter(is_a_document).map(|url| url.authority().to_owned());
        let Registration { client_name, redirect_uris, .. } = if published_at.is_some() {
            published(id, desk.outbound().await?.get(id).await)
                .map_err(|why| format!("The app's description at {id} cannot be used: {why}."))?
        } else {
            Registration::from_id(id).ok_or(unknown)?
        };
        let name = client_name.unwrap_or_default().replace(|c: char| c.is_control() || is_invisible(c), "");
        let name: String = name.trim().chars().take(MAX_NAME_CHARACTERS).collect();
        Ok(Self { name: if name.is_empty() { "An app".into() } else { name }, published_at, redirect_uris })
    }

    /// Parses `asked`, if it is exactly one of the client's redirects. On loopback any port will do (RFC 8252).
    pub fn redirect(&self, asked: &str) -> Option<Url> {
        let on_any_port = |uri: &str| {
            let port = safe_redirect(uri).filter(|url| url.scheme() == "http")?.port();
            Some(port.map_or_else(|| uri.into(), |port| uri.replacen(&format!(":{port}"), "", 1)))
        };
        let is_it = |own: &String| own == asked || on_any_port(own).is_some_and(|own| Some(own) == on_any_port(asked));
        safe_redirect(asked).filter(|_| self.redirect_uris.iter().any(is_it))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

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
