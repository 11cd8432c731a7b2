//! The OAuth authorisation server of each business that has people, and whose file names no other.

mod authorize;
mod client;
mod html;
mod token;

use http::StatusCode;
use serde_json::json;
use slotkeeper_rules::access::site;
use slotkeeper_rules::base::id::BusinessId;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_store::{Fault, Stored, StoredConfig};

use crate::request::Visit;
use crate::{Answer, response};

/// What an assistant may do follows from its person's role. Clients ask for this in order to get a refresh token.
const SCOPE: &str = "offline_access";
const GRANT_TYPES: [&str; 2] = ["authorization_code", "refresh_token"];

#[derive(Clone, Copy, PartialEq)]
pub enum Endpoint {
    Metadata,
    Register,
    Authorize,
    Token,
    Revoke,
}

impl Endpoint {
    pub fn named(name: &str, reads: bool, posts: bool) -> Option<Self> {
        match name {
            "authorize" if reads || posts => Some(Self::Authorize),
            "register" if posts => Some(Self::Register),
            "token" if posts => Some(Self::Token),
            "revoke" if posts => Some(Self::Revoke),
            _ => None,
        }
    }
}

struct Issuer<'a> {
    visit: &'a Visit<'a>,
    business: BusinessId,
    config: Stored<StoredConfig>,
    url: String,
}

/// As RFC 6749 shapes it.
fn error(code: &str, description: &str) -> Answer {
    response::json(StatusCode::BAD_REQUEST, &json!({"error": code, "error_description": description}))
}

pub async fn answer(visit: &Visit<'_>, business: &str, endpoint: Endpoint) -> Result<Answer, Fault> {
    let Some(issuer) = Issuer::of(visit, business).await? else {
        // A client whose person was the last to be removed must learn that its token is dead.
        return Ok(match endpoint {
            Endpoint::Token => token::dead(),
            _ => response::text(StatusCode::NOT_FOUND, "No one signs in at this address."),
        });
    };
    match endpoint {
        Endpoint::Metadata => Ok(issuer.metadata()),
        Endpoint::Register => Ok(client::register(visit)),
        Endpoint::Authorize => issuer.authorize().await,
        Endpoint::Token | Endpoint::Revoke if !visit.may_attempt(&issuer.business).await? => {
            let body =
                json!({"error": "temporarily_unavailable", "error_description": Refusal::TooManyAttempts.to_string()});
            Ok(response::json(StatusCode::TOO_MANY_REQUESTS, &body))
        }
        Endpoint::Token => issuer.token().await,
        Endpoint::Revoke => issuer.revoke().await,
    }
}

impl<'a> Issuer<'a> {
    async fn of(visit: &'a Visit<'a>, business: &str) -> Result<Option<Self>, Fault> {
        let Ok(business) = BusinessId::try_from(business.to_owned()) else { return Ok(None) };
        let store = visit.engine().store.of(&business);
        let Some(config) = store.config().await? else { return Ok(None) };
        let (is_one, url) = (store.is_an_issuer(&config).await?, site::issuer(&visit.site, &business));
        Ok(is_one.then_some(Self { visit, business, config, url }))
    }

    /// RFC 8414's.
    fn metadata(&self) -> Answer {
        let at = |name: &str| format!("{}/{name}", self.url);
        let metadata = json!({
            "issuer": self.url,
            "authorization_endpoint": at("authorize"),
            "token_endpoint": at("token"),
            "registration_endpoint": at("register"),
            "revocation_endpoint": at("revoke"),
            "scopes_supported": [SCOPE],
            "response_types_supported": ["code"],
            "response_modes_supported": ["query"],
            "grant_types_supported": GRANT_TYPES,
            "code_challenge_methods_supported": ["S256"],
            "token_endpoint_auth_methods_supported": ["none"],
            "revocation_endpoint_auth_methods_supported": ["none"],
            "client_id_metadata_document_supported": true,
            "authorization_response_iss_parameter_supported": true,
        });
        response::json(StatusCode::OK, &metadata)
    }

    /// The business's address that `asked` stands for.
    fn resource(&self, asked: &str) -> Option<String> {
        let asked = url::Url::parse(asked).ok()?;
        site::resources(&self.visit.site, &self.business)
            .into_iter()
            .find(|it| it == asked.as_str().trim_end_matches('/'))
    }
}
