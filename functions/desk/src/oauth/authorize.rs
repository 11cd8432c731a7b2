//! The authorisation endpoint, which asks a signed-in person whether an assistant may act for them.
//!
//! A client's document is fetched only for someone who is signed in. A browser is sent to a client's address only when the
//! person clicks a button or a link, so the endpoint is no open redirect.

use axum::http::Method;
use axum::response::Response;
use serde::Deserialize;
use slotkeeper_engine::{Failure, Problem};
use slotkeeper_rules::access::grant::Consent;
use slotkeeper_rules::access::pass::{Pass, PassKind};
use slotkeeper_rules::access::site;
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::id::{self, SignInId};
use slotkeeper_rules::base::refusal::Refusal;
use url::Url;

use super::client::OAuthClient;
use super::html;
use super::issuer::Issuer;
use crate::account::ConnectAssistant;
use crate::request::PassHolder;
use crate::response::{HttpError, see_other};
use crate::{cookies, join};

/// The length of a SHA-256 hash in base64.
const CHALLENGE_LENGTH: usize = 43;

/// The query that the client sends the browser with.
#[derive(Deserialize)]
struct AuthorizationRequest {
    client_id: String,
    redirect_uri: String,
    response_type: Option<String>,
    state: Option<String>,
    code_challenge: Option<String>,
    code_challenge_method: Option<String>,
    resource: Option<String>,
}

/// What the sign-in form and the consent form send.
#[derive(Default, Deserialize)]
struct Form {
    /// An invitation that was pasted in.
    link: Option<String>,
    #[serde(default, rename = "press")]
    nonce: String,
    /// The id of the person whom the consent page named. If someone else has signed in since, they are asked again.
    allow: Option<String>,
    deny: Option<String>,
}

pub async fn authorize(issuer: Issuer) -> Result<Response, HttpError> {
    let request = &issuer.request;
    let business_name = issuer.config.business()?.name;
    let mut form = Form::default();
    if request.parts.method == Method::POST {
        request.check_is_from_own_page()?;
        form = serde_urlencoded::from_bytes(&request.body).unwrap_or_default();
    }
    let Some(person) = request.signed_in(Some(issuer.business.as_str())).await? else {
        return sign_in_first(&issuer, &business_name, form).await;
    };
    let Ok(asked) = serde_urlencoded::from_str::<AuthorizationRequest>(request.query()) else {
        return Ok(html::problem("The app's request lacks its client_id or redirect_uri, or repeats something.", None));
    };
    let client = match OAuthClient::with_id(&request.desk, &asked.client_id).await {
        Ok(client) => client,
        Err(why) => return Ok(html::problem(&why, None)),
    };
    let Some(redirect) = client.redirect(&asked.redirect_uri) else {
        return Ok(html::problem("The app asks to be answered at an address that is not its own.", None));
    };
    let back_with = |name: &str, value: &str| {
        let state = asked.state.as_deref().map(|state| ("state", state));
        let mut url = redirect.clone();
        url.query_pairs_mut().append_pair(name, value).extend_pairs(state).append_pair("iss", &issuer.url);
        url
    };
    let consent = match consent_asked_for(&issuer, &asked) {
        Ok(consent) => consent,
        Err((error, why)) => return Ok(html::problem(why, Some(&back_with("error", error)))),
    };
    let response = match form {
        Form { deny: Some(_), .. } => see_other(back_with("error", "access_denied").as_str()),
        Form { allow: Some(shown), .. } if shown == person.pass.account.as_str() => {
            match connect(&issuer, &person, &client, &redirect, consent).await {
                Ok(code) => see_other(back_with("code", &code.reveal()).as_str()),
                Err(problem) => html::problem(&problem.explanation.message, None),
            }
        }
        _ => html::consent(&business_name, &person.admitted, &client, &redirect),
    };
    Ok(request.record_use(person, response).await)
}

/// Shows the sign-in form or, if it was submitted with a good invitation, signs the browser in and starts again.
async fn sign_in_first(issuer: &Issuer, business_name: &str, form: Form) -> Result<Response, HttpError> {
    let request = &issuer.request;
    let refusal = match form.link {
        Some(link) if link.contains(&format!("_{}_", issuer.business)) => {
            match join::sign_in(request, &link, &form.nonce).await {
                Ok(device) => return Ok(cookies::keep(see_other(&format!("authorize?{}", request.query())), &device)),
                Err(Failure::Refused(refusal, _)) => Some(refusal),
                Err(fault) => return Err(fault.into()),
            }
        }
        Some(_) => Some(Refusal::BadInvitation),
        None => None,
    };
    let nonce = id::secret(&mut request.engine().world.rng());
    Ok(html::sign_in(business_name, request.query(), &nonce, refusal.as_ref()))
}

/// What the person would be consenting to. It has no code yet. The error is OAuth's error code, and a sentence for the person.
fn consent_asked_for(issuer: &Issuer, asked: &AuthorizationRequest) -> Result<Consent, (&'static str, &'static str)> {
    if asked.response_type.as_deref() != Some("code") {
        return Err(("unsupported_response_type", "The app asks for something other than a code."));
    }
    let is_s256 = |it: &String| it.len() == CHALLENGE_LENGTH && asked.code_challenge_method.as_deref() == Some("S256");
    let challenge = asked.code_challenge.clone().filter(is_s256);
    let [usual, _] = site::resources(&issuer.request.site, &issuer.business);
    let resource = asked.resource.as_deref().filter(|it| !it.is_empty()).map_or(Some(usual), |it| issuer.resource(it));
    Ok(Consent {
        client: Digest::of(&asked.client_id),
        redirect_uri: asked.redirect_uri.clone(),
        challenge: challenge.ok_or(("invalid_request", "The app does not protect its request by PKCE with S256."))?,
        resource: resource.ok_or(("invalid_target", "The app asks for an address that is not this business's."))?,
        code: Digest::default(),
    })
}

/// Adds the assistant to the person's account, and gives the code that the client exchanges for tokens.
async fn connect(
    issuer: &Issuer,
    person: &PassHolder,
    client: &OAuthClient,
    redirect: &Url,
    consent: Consent,
) -> Result<Pass, Problem> {
    let engine = issuer.request.engine();
    let mut rng = engine.world.rng();
    let code = Pass { sign_in: SignInId::random(&mut rng), ..person.pass.with(PassKind::Code, id::secret(&mut rng)) };
    let assistant = ConnectAssistant {
        id: code.sign_in.clone(),
        name: client.name.clone(),
        host: redirect.host_str().unwrap_or_default().into(),
        consent: Consent { code: code.digest(), ..consent },
    };
    engine.perform(assistant, person.requester()).await?;
    Ok(code)
}
