//! Webhooks, staff's addresses and numbers, and texts. The notify function does the sending, when it reads of these changes in the log.

use std::collections::BTreeMap;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use rand::RngExt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::personal::Personal;
use slotkeeper_engine::view::stamp;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::audit::{Chain, ChangeKind};
use slotkeeper_rules::base::id::{BookingId, EndpointId};
use slotkeeper_rules::base::limits::MAX_ENDPOINTS;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::business::texts::TextKind;
use slotkeeper_rules::events::endpoint::{Endpoint, Target};
use slotkeeper_rules::events::twilio::{self, Twilio};
use slotkeeper_store::{Failed, Fate, Sending};

use crate::view::Warning;

#[derive(Serialize)]
pub struct Named {
    webhook_id: EndpointId,
    /// Shown once, when it is made.
    #[serde(skip_serializing_if = "Option::is_none")]
    secret: Option<Personal>,
}

async fn add(context: &mut CallContext<'_>, target: Target) -> Result<EndpointId, Failure> {
    let changes = Chain::changes();
    let (endpoints, head) = futures::try_join!(context.store.endpoints(), context.store.head(&changes))?;
    if endpoints.iter().filter(|endpoint| !endpoint.removed).count() >= MAX_ENDPOINTS {
        return Err(BadInput::TooManyEndpoints { max: MAX_ENDPOINTS }.into());
    }
    if let Some(other) =
        endpoints.iter().find(|it| !it.removed && it.target.is_for_customers() && target.is_for_customers())
    {
        return Err(BadInput::TextsConnectedAlready { webhook_id: other.id.to_string() }.into());
    }
    let endpoint = Endpoint {
        id: EndpointId::random(&mut context.rng),
        target,
        since: head.seq,
        created_at: context.now,
        removed: false,
    };
    context.work.put_endpoint(ChangeKind::EndpointAdded, None, &endpoint)?;
    Ok(endpoint.id)
}

#[derive(Deserialize, JsonSchema)]
pub struct AddWebhook {
    url: String,
    #[serde(default)]
    links: bool,
}

impl Operation for AddWebhook {
    const NAME: &str = "add_webhook";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::Staff;
    type Output = Named;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Named, Failure> {
        let url = context.call.url_policy.check(&self.url)?;
        let secret = format!("whsec_{}", BASE64_STANDARD.encode(context.rng.random::<[u8; 32]>()));
        Ok(Named {
            webhook_id: add(context, Target::Webhook { url, secret: secret.clone(), links: self.links }).await?,
            secret: Some(Personal::once(secret)),
        })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct AddEmail {
    #[schemars(length(max = 254))]
    address: String,
}

impl Operation for AddEmail {
    const NAME: &str = "add_email";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::Staff;
    type Output = Named;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Named, Failure> {
        let is_one = self.address.matches('@').count() == 1 && !self.address.contains([' ', ',', ';', '\n', '<']);
        if !is_one || self.address.starts_with('@') || self.address.ends_with('@') {
            return Err(BadInput::NotAnEmailAddress.into());
        }
        Ok(Named { webhook_id: add(context, Target::Email { address: self.address }).await?, secret: None })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct AddPhone {
    phone: String,
}

#[derive(Serialize)]
pub struct PhoneAdded {
    webhook_id: EndpointId,
    warnings: Vec<Warning>,
}

impl Operation for AddPhone {
    const NAME: &str = "add_phone";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::Staff;
    type Output = PhoneAdded;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<PhoneAdded, Failure> {
        let target = Target::Phone { number: Phone::parse(&self.phone, context.business.country)? };
        let mut endpoints = context.store.endpoints().await?;
        endpoints.retain(|it| !it.removed);
        let has_texts = endpoints.iter().any(|it| it.target.is_for_customers());
        let webhook_id = match endpoints.iter().find(|it| it.target == target) {
            Some(same) => same.id.clone(),
            None => add(context, target).await?,
        };
        Ok(PhoneAdded { webhook_id, warnings: Vec::from_iter((!has_texts).then(|| Warning::of(&Refusal::NoTexts))) })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct AddTexts {
    account_sid: String,
    auth_token: String,
    from: String,
    #[serde(default)]
    #[schemars(with = "serde_json::Value")]
    templates: BTreeMap<TextKind, String>,
    api_url: Option<String>,
}

impl Operation for AddTexts {
    const NAME: &str = "add_texts";
    // Two at once would text everyone twice.
    const WRITE_MODE: WriteMode = WriteMode::ChangesAlone;
    const ALLOWED: Allowed = Allowed::Staff;
    type Output = Named;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Named, Failure> {
        let Self { account_sid, auth_token, from, templates, api_url } = self;
        let api_url = context.call.url_policy.check(api_url.as_deref().unwrap_or(twilio::API))?;
        let twilio = Twilio { api_url, account_sid, auth_token, from, templates }.checked(context.business.country)?;
        Ok(Named { webhook_id: add(context, Target::Texts(twilio)).await?, secret: None })
    }
}

macro_rules! on_one_endpoint {
    ($action:ident, $name:literal, $event:ident) => {
        #[derive(Deserialize, JsonSchema)]
        pub struct $action {
            webhook_id: String,
        }

        impl Operation for $action {
            const NAME: &str = $name;
            const WRITE_MODE: WriteMode = WriteMode::Changes;
            const ALLOWED: Allowed = Allowed::Staff;
            type Output = Named;

            async fn decide(self, context: &mut CallContext<'_>) -> Result<Named, Failure> {
                record(context, &self.webhook_id, ChangeKind::$event).await
            }
        }
    };
}

on_one_endpoint!(TestWebhook, "test_webhook", EndpointTested);
on_one_endpoint!(ResendWebhook, "resend_webhook", EndpointResent);
on_one_endpoint!(RemoveWebhook, "remove_webhook", EndpointRemoved);

async fn record(context: &mut CallContext<'_>, typed: &str, event: ChangeKind) -> Result<Named, Failure> {
    let (id, endpoints) = (EndpointId::parse(typed), context.store.endpoints().await?);
    let old = endpoints.iter().find(|endpoint| Some(&endpoint.id) == id.as_ref() && !endpoint.removed);
    let old = old.ok_or(Refusal::NoSuchWebhook)?;
    let mut new = Endpoint { removed: event == ChangeKind::EndpointRemoved, ..old.value.clone() };
    if let (true, Target::Texts(twilio)) = (new.removed, &mut new.target) {
        twilio.auth_token.clear();
    }
    context.work.put_endpoint(event, Some(old), &new)?;
    Ok(Named { webhook_id: old.id.clone(), secret: None })
}

#[derive(Deserialize, JsonSchema)]
pub struct Webhooks {}

#[derive(Default, Serialize)]
pub struct Listing {
    webhooks: Vec<EndpointView>,
    /// The oldest of each endpoint's.
    failed: Vec<FailureView>,
    /// The latest of each endpoint's.
    dropped: Vec<FailureView>,
}

#[derive(Serialize)]
struct EndpointView {
    webhook_id: EndpointId,
    url: Option<String>,
    address: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    phone: Option<Phone>,
    /// For texts.
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    links: bool,
    /// For an address.
    confirmed: Option<bool>,
    /// The events that wait for a retry, for the morning or for staff.
    held: usize,
    failing_since: Option<String>,
    last_error: Option<String>,
}

#[derive(Serialize)]
struct FailureView {
    webhook_id: EndpointId,
    id: String,
    #[serde(rename = "type")]
    kind: &'static str,
    /// The booking, if it is about one.
    about: Option<BookingId>,
    at: String,
    error: String,
}

impl Operation for Webhooks {
    const NAME: &str = "webhooks";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = Allowed::Staff;
    type Output = Listing;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Listing, Failure> {
        let (store, zone, mut listing) = (context.store, &context.business.zone, Listing::default());
        for endpoint in store.endpoints().await?.into_iter().filter(|endpoint| !endpoint.removed) {
            let Endpoint { id, target, .. } = endpoint.value;
            let undelivered = |fate| store.undelivered(fate, &id, crate::action::PAGE);
            let (Sending { delivery, .. }, held, failed, dropped) = futures::try_join!(
                store.sending(&id),
                store.held(&id),
                undelivered(Fate::GivenUp),
                undelivered(Fate::Dropped)
            )?;
            let view = |Failed { queued, error }| FailureView {
                webhook_id: id.clone(),
                kind: queued.notice.news.name(),
                about: queued.notice.news.booking().cloned(),
                at: stamp(queued.notice.at, zone),
                id: queued.notice.id,
                error,
            };
            listing.failed.extend(failed.into_iter().map(view));
            listing.dropped.extend(dropped.into_iter().map(view));
            let links = matches!(target, Target::Webhook { links: true, .. });
            let (mut url, mut address, mut phone, mut from) = Default::default();
            match target {
                Target::Webhook { url: it, .. } => url = Some(it.into()),
                Target::Email { address: it } => address = Some(it),
                Target::Phone { number } => phone = Some(number),
                Target::Texts(twilio) => from = Some(twilio.from),
                Target::Printed => continue,
            }
            let failing_since = delivery.value.failing_since.map(|since| stamp(since, zone));
            listing.webhooks.push(EndpointView {
                webhook_id: id,
                confirmed: address.as_ref().map(|_| delivery.value.is_confirmed),
                held: held.len(),
                url,
                address,
                phone,
                from,
                links,
                failing_since,
                last_error: delivery.value.last_error,
            });
        }
        Ok(listing)
    }
}
