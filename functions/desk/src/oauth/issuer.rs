//! One business's authorisation server: finding it from a request's path, and describing it.

use axum::RequestPartsExt;
use axum::extract::{FromRequest, OptionalFromRequest, Path, Request};
use axum::http::StatusCode;
use axum::response::Response;
use serde::Deserialize;
use serde_json::json;
use slotkeeper_rules::access::site;
use slotkeeper_rules::base::id::BusinessId;
use slotkeeper_store::{BusinessStore, Stored, StoredConfig, accounts};

use crate::request::{Desk, DeskRequest};
use crate::response::{self, HttpError};

/// The only scope, which clients ask for to get a refresh token. What an assistant may do follows from its person's role.
pub const SCOPE: &str = "offline_access";
pub const GRANT_TYPES: [&str; 2] = ["authorization_code", "refresh_token"];

/// A request to the authorisation server of a business that has one.
pub struct Issuer {
    pub request: DeskRequest,
    pub business: BusinessId,
    pub config: Stored<StoredConfig>,
    pub url: String,
}

#[derive(Deserialize)]
struct PathParameters {
    business: BusinessId,
}

impl OptionalFromRequest<Desk> for Issuer {
    type Rejection = HttpError;

    async fn from_request(request: Request, desk: &Desk) -> Result<Option<Self>, HttpError> {
        let mut request = DeskRequest::from_request(request, desk).await?;
        let Ok(Path(PathParameters { business })) = request.parts.extract().await else {
            return Ok(None);
        };
        let store = desk.staff.engine.store.of(&business);
        let Some(config) = store.config().await? else { return Ok(None) };
        if !accounts::is_an_issuer(store, &config).await? {
            return Ok(None);
        }
        Ok(Some(Self { url: site::issuer(&request.site, &business), request, business, config }))
    }
}

impl FromRequest<Desk> for Issuer {
    type Rejection = HttpError;

    async fn from_request(request: Request, desk: &Desk) -> Result<Self, HttpError> {
        <Self as OptionalFromRequest<Desk>>::from_request(request, desk).await?.ok_or(HttpError::NoIssuer)
    }
}

impl Issuer {
    pub fn store(&self) -> BusinessStore<'_> {
        self.request.engine().store.of(&self.business)
    }

    /// The business's MCP address that a client means by `asked`, if it is one of them.
    pub fn resource(&self, asked: &str) -> Option<String> {
        let asked = url::Url::parse(asked).ok()?;
        let resources = site::resources(&self.request.site, &self.business);
        resources.into_iter().find(|it| it == asked.as_str().trim_end_matches('/'))
    }
}

/// An error in the form that RFC 6749 gives.
pub fn oauth_error(code: &str, description: &str) -> Response {
    response::json(StatusCode::BAD_REQUEST, &json!({"error": code, "error_description": description}))
}

/// The server's metadata (RFC 8414).
pub async fn metadata(issuer: Issuer) -> Response {
    let at = |name: &str| format!("{}/{name}", issuer.url);
    let metadata = json!({
        "issuer": issuer.url,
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
