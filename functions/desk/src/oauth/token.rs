//! The token endpoint, which exchanges a code or a refresh token, and the revocation endpoint.

use axum::http::StatusCode;
use axum::response::Response;
use serde::Deserialize;
use serde_json::json;
use slotkeeper_rules::access::account::Usage;
use slotkeeper_rules::access::grant::{Grant, Issued, NotIssued, Presented};
use slotkeeper_rules::access::pass::{Pass, PassKind};
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_store::{Fault, accounts};

use super::issuer::{Issuer, SCOPE, oauth_error};
use crate::account::SignSelfOut;
use crate::request::PassHolder;
use crate::response::{self, HttpError};

/// A request that loses a race for the grant reads it again. It then finds that it can repeat the winner's tokens, or that
/// its code has been used.
const MAX_ATTEMPTS: usize = 4;

#[derive(Deserialize)]
struct TokenRequest {
    grant_type: String,
    client_id: String,
    code: Option<String>,
    code_verifier: Option<String>,
    redirect_uri: Option<String>,
    refresh_token: Option<String>,
    resource: Option<String>,
}

#[derive(Deserialize)]
struct Revocation {
    token: String,
    client_id: String,
}

fn invalid_grant() -> Response {
    oauth_error("invalid_grant", "That code or token is wrong, has expired, or has been used or ended. Sign in again.")
}

fn too_many_attempts() -> Response {
    let body = json!({"error": "temporarily_unavailable", "error_description": Refusal::TooManyAttempts.to_string()});
    response::json(StatusCode::TOO_MANY_REQUESTS, &body)
}

fn tokens(issued: &Issued) -> Response {
    let tokens = json!({
        "access_token": issued.access.reveal(),
        "token_type": "Bearer",
        "expires_in": issued.expires_in.num_seconds(),
        "refresh_token": issued.refresh.reveal(),
        "scope": SCOPE,
    });
    response::json(StatusCode::OK, &tokens)
}

pub async fn exchange(issuer: Option<Issuer>) -> Result<Response, HttpError> {
    // A business stops being an issuer when its last person is removed. That person's client must still learn that its token
    // is dead, so this is no 404.
    let Some(issuer) = issuer else { return Ok(invalid_grant()) };
    if !issuer.request.count_attempt(&issuer.business).await? {
        return Ok(too_many_attempts());
    }
    let Ok(asked) = serde_urlencoded::from_bytes::<TokenRequest>(&issuer.request.body) else {
        return Ok(oauth_error("invalid_request", "Send a form with grant_type and client_id, and nothing twice."));
    };
    let (kind, token) = match (asked.grant_type.as_str(), &asked.code, &asked.refresh_token) {
        ("authorization_code", Some(code), _) => (PassKind::Code, code),
        ("refresh_token", _, Some(token)) => (PassKind::Refresh, token),
        ("authorization_code" | "refresh_token", ..) => {
            return Ok(oauth_error("invalid_request", "The code or token is missing."));
        }
        _ => return Ok(oauth_error("unsupported_grant_type", "Use authorization_code or refresh_token.")),
    };
    for _ in 0..MAX_ATTEMPTS {
        if let Some(response) = try_exchange(&issuer, &asked, kind, token).await? {
            return Ok(response);
        }
    }
    Err(Fault::transient("a grant kept changing").into())
}

/// Gives `None` if another request changed the grant first.
async fn try_exchange(
    issuer: &Issuer,
    asked: &TokenRequest,
    kind: PassKind,
    token: &str,
) -> Result<Option<Response>, Fault> {
    let now = issuer.request.now;
    let Some((assistant, grant)) = find_grant(issuer, token).await?.filter(|(it, _)| it.pass.kind == kind) else {
        return Ok(Some(invalid_grant()));
    };
    let presented = Presented {
        pass: &assistant.pass,
        client_id: &asked.client_id,
        verifier: asked.code_verifier.as_deref(),
        redirect_uri: asked.redirect_uri.as_deref(),
    };
    let issued = match grant.exchange(&presented, now, &mut issuer.request.engine().world.rng()) {
        Ok(issued) => issued,
        Err(NotIssued::Wrong) => return Ok(Some(invalid_grant())),
        Err(NotIssued::UsedTwice) => {
            tracing::warn!(business = %issuer.business, assistant = %assistant.pass.sign_in, "a code or refresh token was used twice");
            end_grant(issuer, &assistant).await?;
            return Ok(Some(invalid_grant()));
        }
    };
    if let Some(resource) = asked.resource.as_deref().filter(|it| !it.is_empty())
        && issuer.resource(resource).as_ref() != Some(&grant.consent.resource)
    {
        return Ok(Some(oauth_error("invalid_target", "The grant is for another address.")));
    }
    // A repeated refresh gets the same tokens again, and changes nothing.
    let Some(grant) = issued.grant.clone() else { return Ok(Some(tokens(&issued))) };
    let mut usage = assistant.admitted.usage;
    usage.value = Usage { used_at: now, grant: Some(grant) };
    let written = accounts::save_usage(issuer.store(), &issued.access.sign_in, &usage).await;
    // A write that seemed to fail may have landed all the same. Trying again would then look like a second use of the code.
    let has_landed = matches!(written, Ok(true))
        || find_grant(issuer, token).await?.is_some_and(|(_, grant)| grant.admits(&issued.access, now));
    match written {
        _ if has_landed => Ok(Some(tokens(&issued))),
        Err(fault) if !fault.transient => Err(fault),
        _ => Ok(None),
    }
}

/// Revokes a token (RFC 7009). The response is the same whether or not the token was a real one.
pub async fn revoke(issuer: Issuer) -> Result<Response, HttpError> {
    if !issuer.request.count_attempt(&issuer.business).await? {
        return Ok(too_many_attempts());
    }
    let Ok(Revocation { token, client_id }) = serde_urlencoded::from_bytes(&issuer.request.body) else {
        return Ok(oauth_error("invalid_request", "Send a form with token and client_id."));
    };
    if let Some((assistant, grant)) = find_grant(&issuer, &token).await?
        && (grant.gave(&assistant.pass) || grant.admits(&assistant.pass, issuer.request.now))
        && grant.consent.client == Digest::of(&client_id)
    {
        end_grant(&issuer, &assistant).await?;
    }
    Ok(response::json(StatusCode::OK, &json!({})))
}

/// The grant that `token` names. The token's secret has not been checked.
async fn find_grant(issuer: &Issuer, token: &str) -> Result<Option<(PassHolder, Grant)>, Fault> {
    let Some(pass) = Pass::parse(token).filter(|pass| pass.business == issuer.business) else { return Ok(None) };
    let Some(admitted) = accounts::sign_in_named(issuer.store(), &pass, issuer.request.now).await? else {
        return Ok(None);
    };
    Ok(admitted.usage.value.grant.clone().map(|grant| (PassHolder { pass, admitted }, grant)))
}

/// Signs the assistant out, as itself.
async fn end_grant(issuer: &Issuer, assistant: &PassHolder) -> Result<(), Fault> {
    match issuer.request.engine().perform(SignSelfOut {}, assistant.requester()).await {
        Err(problem) if *problem.refusal() != Refusal::SignedOut => {
            Err(Fault::permanent(format!("a grant was not ended: {}", problem.explanation.error)))
        }
        _ => Ok(()),
    }
}
