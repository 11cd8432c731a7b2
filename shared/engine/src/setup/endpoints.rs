//! Endpoints: webhooks, staff's e-mail addresses and phone numbers, and the account that texts customers.
//!
//! Nothing is sent from here. The notify function does the sending, when it reads these changes in the log.

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use rand::RngExt;
use slotkeeper_rules::audit::{Chain, ChangeKind};
use slotkeeper_rules::base::email;
use slotkeeper_rules::base::id::EndpointId;
use slotkeeper_rules::base::limits::MAX_ENDPOINTS;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::events::endpoint::{Endpoint, Target};
use slotkeeper_rules::events::twilio::Twilio;
use slotkeeper_store::{Fault, Stored, log, messengers};

use crate::view::Warning;
use crate::{CallContext, Failure, SecretKind};

/// The endpoints that have not been removed.
pub async fn current(context: &CallContext<'_>) -> Result<Vec<Stored<Endpoint>>, Fault> {
    let mut endpoints = context.store.all::<Endpoint>().await?;
    endpoints.retain(|endpoint| !endpoint.removed);
    Ok(endpoints)
}

/// Adds an endpoint, which hears of every change from now on. A sender of texts goes on where one that it replaces stopped.
async fn add(context: &mut CallContext<'_>, target: Target) -> Result<EndpointId, Failure> {
    let changes = Chain::changes();
    let (all, head) = futures::try_join!(context.store.all_values::<Endpoint>(), log::head(context.store, &changes))?;
    let (removed, others): (Vec<_>, Vec<_>) = all.into_iter().partition(|endpoint| endpoint.removed);
    if others.len() >= MAX_ENDPOINTS {
        return Err(BadInput::TooManyEndpoints { max: MAX_ENDPOINTS }.into());
    }
    if target.is_for_customers()
        && let Some(other) = others.iter().find(|other| other.target.is_for_customers())
    {
        return Err(BadInput::TextsConnectedAlready { webhook_id: other.id.to_string() }.into());
    }
    let id = EndpointId::random(&mut context.rng);
    let mut endpoint = Endpoint::new(id, target, head.seq, context.now);
    let replaced = removed.iter().filter(|old| old.awaits_replacement(context.now)).max_by_key(|old| old.removed_at);
    if let Some(old) = replaced.filter(|_| endpoint.target.is_for_customers()) {
        endpoint = endpoint.replacing(old);
    }
    context.work.put(ChangeKind::EndpointAdded, None, &endpoint)?;
    messengers::note(&mut context.work, &endpoint)?;
    Ok(endpoint.id)
}

/// Also returns the secret with which the webhook's requests are signed.
pub async fn add_webhook(
    context: &mut CallContext<'_>,
    url: &str,
    links: bool,
) -> Result<(EndpointId, String), Failure> {
    let url = context.call.host.url_policy.check(url)?;
    let secret = format!("whsec_{}", BASE64_STANDARD.encode(context.rng.random::<[u8; 32]>()));
    let id = add(context, Target::Webhook { url, unmoved_secret: None, links }).await?;
    context.secrets.add(SecretKind::Endpoint, id.as_str(), &secret)?;
    Ok((id, secret))
}

/// `secret` is the API key's, or else the account's auth token.
pub async fn add_texts(context: &mut CallContext<'_>, twilio: Twilio, secret: &str) -> Result<EndpointId, Failure> {
    let id = add(context, Target::Texts(twilio)).await?;
    context.secrets.add(SecretKind::Endpoint, id.as_str(), secret)?;
    Ok(id)
}

pub async fn add_email(context: &mut CallContext<'_>, address: String) -> Result<EndpointId, Failure> {
    if !email::is_address(&address) {
        return Err(BadInput::NotAnEmailAddress.into());
    }
    add(context, Target::Email { address }).await
}

/// Adds a number at which staff are texted or, if it is there already, sets whether it hears of `everything`. Warns if nothing is
/// connected to send texts.
pub async fn add_phone(
    context: &mut CallContext<'_>,
    number: Phone,
    everything: bool,
) -> Result<(EndpointId, Option<Warning>), Failure> {
    let others = current(context).await?;
    let same = others.iter().find(|other| matches!(&other.target, Target::Phone { number: it, .. } if *it == number));
    let target = Target::Phone { number, everything };
    let id = match same {
        Some(same) if same.target == target => same.id.clone(),
        Some(same) => {
            let mut changed = same.value.clone();
            changed.target = target;
            context.work.put(ChangeKind::EndpointChanged, Some(same), &changed)?;
            changed.id
        }
        None => add(context, target).await?,
    };
    let has_texts = others.iter().any(|other| other.target.is_for_customers());
    Ok((id, (!has_texts).then(|| Warning::of(&Refusal::NoTexts))))
}

/// Logs that the endpoint whose id was `typed` is to be tested, to be sent its failed events again, or removed.
pub async fn change(context: &mut CallContext<'_>, typed: &str, kind: ChangeKind) -> Result<EndpointId, Failure> {
    let id = EndpointId::parse(typed);
    let old = current(context).await?.into_iter().find(|endpoint| Some(&endpoint.id) == id.as_ref());
    let old = old.ok_or(Refusal::NoSuchWebhook)?;
    let mut new = old.value.clone();
    if kind == ChangeKind::EndpointRemoved {
        new.removed = true;
        if new.target.is_for_customers() {
            new.removed_at = Some(context.now);
        }
        if new.target.needs_secret() {
            new.target.forget_unmoved_secret();
            context.secrets.remove(SecretKind::Endpoint, new.id.as_str());
        }
    }
    context.work.put(kind, Some(&old), &new)?;
    messengers::note(&mut context.work, &new)?;
    Ok(new.id)
}
