//! Exchanging a code or a refresh token, and giving a grant up.

use http::StatusCode;
use serde::Deserialize;
use serde_json::json;
use slotkeeper_actions::Action;
use slotkeeper_rules::access::account::Usage;
use slotkeeper_rules::access::grant::{Grant, Issued, NotIssued, Presented};
use slotkeeper_rules::access::pass::{Kind, Pass};
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_store::Fault;

use super::{Issuer, SCOPE, error};
use crate::request::Person;
use crate::{Answer, response};

/// Whoever loses a race for the grant looks again, and then finds the winner's tokens to repeat, or its code used.
const MAX_LOOKS: usize = 4;

#[derive(Deserialize)]
struct Exchange {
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

pub fn dead() -> Answer {
    error("invalid_grant", "That code or token is wrong, has expired, or has been used or ended. Sign in again.")
}

fn tokens(issued: &Issued) -> Answer {
    let tokens = json!({
        "access_token": issued.access.reveal(),
        "token_type": "Bearer",
        "expires_in": issued.expires_in.num_seconds(),
        "refresh_token": issued.refresh.reveal(),
        "scope": SCOPE,
    });
    response::json(StatusCode::OK, &tokens)
}

impl Issuer<'_> {
    /// The grant that `token` names, with its secret unchecked.
    async fn grant(&self, token: &str) -> Result<Option<(Person, Grant)>, Fault> {
        let Some(pass) = Pass::parse(token).filter(|pass| pass.business == self.business) else { return Ok(None) };
        let admitted = self.visit.engine().store.of(&self.business).sign_in_named(&pass, self.visit.now).await?;
        Ok(admitted
            .and_then(|admitted| admitted.usage.value.grant.clone().map(|grant| (Person { pass, admitted }, grant))))
    }

    async fn end(&self, assistant: &Person) -> Result<(), Fault> {
        match self.visit.run(assistant, Action::SignOut.handler(), json!({})).await.error() {
            None | Some("signed_out") => Ok(()),
            Some(code) => Err(Fault::permanent(format!("a grant was not ended: {code}"))),
        }
    }

    pub(super) async fn token(&self) -> Result<Answer, Fault> {
        let Ok(asked) = serde_urlencoded::from_bytes::<Exchange>(self.visit.body) else {
            return Ok(error("invalid_request", "Send a form with grant_type and client_id, and nothing twice."));
        };
        let (kind, token) = match (asked.grant_type.as_str(), &asked.code, &asked.refresh_token) {
            ("authorization_code", Some(code), _) => (Kind::Code, code),
            ("refresh_token", _, Some(token)) => (Kind::Refresh, token),
            ("authorization_code" | "refresh_token", ..) => {
                return Ok(error("invalid_request", "The code or token is missing."));
            }
            _ => return Ok(error("unsupported_grant_type", "Use authorization_code or refresh_token.")),
        };
        let (engine, now) = (self.visit.engine(), self.visit.now);
        for _ in 0..MAX_LOOKS {
            let Some((assistant, grant)) = self.grant(token).await?.filter(|(it, _)| it.pass.kind == kind) else {
                return Ok(dead());
            };
            let (verifier, redirect_uri) = (asked.code_verifier.as_deref(), asked.redirect_uri.as_deref());
            let presented = Presented { pass: &assistant.pass, client_id: &asked.client_id, verifier, redirect_uri };
            let issued = match grant.exchange(&presented, now, &mut engine.world.rng()) {
                Ok(issued) => issued,
                Err(NotIssued::Wrong) => return Ok(dead()),
                Err(NotIssued::UsedTwice) => {
                    tracing::warn!(business = %self.business, assistant = %assistant.pass.sign_in, "a code or refresh token was used twice");
                    return self.end(&assistant).await.map(|()| dead());
                }
            };
            if asked
                .resource
                .iter()
                .any(|it| !it.is_empty() && self.resource(it).as_ref() != Some(&grant.consent.resource))
            {
                return Ok(error("invalid_target", "The grant is for another address."));
            }
            if let Some(grant) = issued.grant.clone() {
                let mut usage = assistant.admitted.usage;
                usage.value = Usage { used_at: now, grant: Some(grant) };
                match engine.store.of(&self.business).keep_usage(&issued.access.sign_in, &usage).await {
                    Ok(true) => {}
                    // The write may have landed all the same, and must not then pass for a second use.
                    unsure if self.grant(token).await?.is_none_or(|(_, it)| !it.admits(&issued.access, now)) => {
                        unsure.or_else(|fault| if fault.transient { Ok(false) } else { Err(fault) })?;
                        continue;
                    }
                    _ => {}
                }
            }
            return Ok(tokens(&issued));
        }
        Err(Fault::transient("a grant kept changing"))
    }

    /// RFC 7009. The answer is the same whether or not the token was one.
    pub(super) async fn revoke(&self) -> Result<Answer, Fault> {
        let Ok(Revocation { token, client_id }) = serde_urlencoded::from_bytes(self.visit.body) else {
            return Ok(error("invalid_request", "Send a form with token and client_id."));
        };
        if let Some((assistant, grant)) = self.grant(&token).await?
            && (grant.gave(&assistant.pass) || grant.admits(&assistant.pass, self.visit.now))
            && grant.consent.client == Digest::of(&client_id)
        {
            self.end(&assistant).await?;
        }
        Ok(response::json(StatusCode::OK, &json!({})))
    }
}
