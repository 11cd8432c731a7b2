//! Asking a signed-in person whether an assistant may act for them.
//!
//! Nothing is fetched for a stranger, and no one is sent to a client's address but by their own press.

use http::header::LOCATION;
use http::{Method, StatusCode};
use serde::Deserialize;
use serde_json::json;
use slotkeeper_rules::access::account::IDLE_LIMIT;
use slotkeeper_rules::access::grant::Consent;
use slotkeeper_rules::access::pass::{Kind, Pass};
use slotkeeper_rules::access::site;
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::id::{self, SignInId};
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_store::Fault;
use url::Url;

use super::client::Client;
use super::{Issuer, html};
use crate::account::CONNECT_ASSISTANT;
use crate::request::{Person, with_cookie};
use crate::{Answer, join, response};

/// Of SHA-256, in base64.
const CHALLENGE_LENGTH: usize = 43;

#[derive(Deserialize)]
struct Asked {
    client_id: String,
    redirect_uri: String,
    response_type: Option<String>,
    state: Option<String>,
    code_challenge: Option<String>,
    code_challenge_method: Option<String>,
    resource: Option<String>,
}

/// What the page's forms send.
#[derive(Default, Deserialize)]
struct Form {
    /// An invitation, pasted in.
    link: Option<String>,
    #[serde(default)]
    press: String,
    /// The id of the person whom the page showed.
    allow: Option<String>,
    deny: Option<String>,
}

fn see_other(location: &str) -> Answer {
    response::with(response::text(StatusCode::SEE_OTHER, ""), LOCATION, location)
}

impl Issuer<'_> {
    pub(super) async fn authorize(&self) -> Result<Answer, Fault> {
        let (visit, business) = (self.visit, self.config.business()?.name);
        let form: Form = match visit.request.method {
            Method::POST if !visit.is_from_own_page() => return Ok(response::cross_site()),
            Method::POST => serde_urlencoded::from_bytes(visit.body).unwrap_or_default(),
            _ => Form::default(),
        };
        let query = visit.request.uri.query().unwrap_or_default();
        let Some(person) = visit.person(Some(self.business.as_str())).await? else {
            return self.sign_in_first(&business, query, form).await;
        };
        let Ok(asked) = serde_urlencoded::from_str::<Asked>(query) else {
            return Ok(html::problem(
                "The app's request lacks its client_id or redirect_uri, or repeats something.",
                None,
            ));
        };
        let client = match Client::with_id(visit, &asked.client_id).await {
            Ok(client) => client,
            Err(why) => return Ok(html::problem(&why, None)),
        };
        let Some(redirect) = client.redirect(&asked.redirect_uri) else {
            return Ok(html::problem("The app asks to be answered at an address that is not its own.", None));
        };
        let back = |name: &str, value: &str| {
            let (mut url, state) = (redirect.clone(), asked.state.as_deref().map(|state| ("state", state)));
            url.query_pairs_mut().append_pair(name, value).extend_pairs(state).append_pair("iss", &self.url);
            url
        };
        let consent = match self.consent(&asked) {
            Ok(consent) => consent,
            Err((error, why)) => return Ok(html::problem(why, Some(&back("error", error)))),
        };
        let answer = match form {
            Form { deny: Some(_), .. } => see_other(back("error", "access_denied").as_str()),
            Form { allow: Some(shown), .. } if shown == person.pass.account.as_str() => {
                match self.connect(&person, &client, &redirect, consent).await {
                    Ok(code) => see_other(back("code", &code.reveal()).as_str()),
                    Err(why) => html::problem(&why, None),
                }
            }
            _ => html::consent(&business, &person.admitted, &client, &redirect),
        };
        Ok(visit.noting_use(person, answer).await)
    }

    async fn sign_in_first(&self, business: &str, query: &str, form: Form) -> Result<Answer, Fault> {
        let refusal = match form.link {
            Some(link) if link.contains(&format!("_{}_", self.business)) => {
                match join::join(self.visit, &link, &form.press).await? {
                    Ok(device) => {
                        return Ok(with_cookie(see_other(&format!("authorize?{query}")), &device, IDLE_LIMIT));
                    }
                    Err(refusal) => Some(refusal),
                }
            }
            link => link.map(|_| Refusal::BadInvitation),
        };
        Ok(html::sign_in(business, query, &id::secret(&mut self.visit.engine().world.rng()), refusal.as_ref()))
    }

    /// With no code yet. The error is OAuth's code, and a sentence.
    fn consent(&self, asked: &Asked) -> Result<Consent, (&'static str, &'static str)> {
        if asked.response_type.as_deref() != Some("code") {
            return Err(("unsupported_response_type", "The app asks for something other than a code."));
        }
        let is_s256 =
            |it: &String| it.len() == CHALLENGE_LENGTH && asked.code_challenge_method.as_deref() == Some("S256");
        let challenge = asked.code_challenge.clone().filter(is_s256);
        let [usual, _] = site::resources(&self.visit.site, &self.business);
        let resource =
            asked.resource.as_deref().filter(|it| !it.is_empty()).map_or(Some(usual), |it| self.resource(it));
        Ok(Consent {
            client: Digest::of(&asked.client_id),
            redirect_uri: asked.redirect_uri.clone(),
            challenge: challenge
                .ok_or(("invalid_request", "The app does not protect its request by PKCE with S256."))?,
            resource: resource.ok_or(("invalid_target", "The app asks for an address that is not this business's."))?,
            code: Digest::default(),
        })
    }

    /// Gives the code, or a sentence on why there is none.
    async fn connect(
        &self,
        person: &Person,
        client: &Client,
        redirect: &Url,
        consent: Consent,
    ) -> Result<Pass, String> {
        let mut rng = self.visit.engine().world.rng();
        let code = Pass { sign_in: SignInId::random(&mut rng), ..person.pass.with(Kind::Code, id::secret(&mut rng)) };
        let consent = Consent { code: code.digest(), ..consent };
        let assistant =
            json!({"id": code.sign_in, "name": client.name, "host": redirect.host_str(), "consent": consent});
        let reply = self.visit.run(person, &CONNECT_ASSISTANT, assistant).await;
        if reply.is_ok() { Ok(code) } else { Err(reply.0["message"].as_str().unwrap_or_default().into()) }
    }
}
