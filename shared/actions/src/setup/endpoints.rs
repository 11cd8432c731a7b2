//! Connecting, listing and removing webhooks, staff's addresses and numbers, and texts.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::cursor::PAGE_SIZE;
use slotkeeper_engine::personal::Personal;
use slotkeeper_engine::setup::endpoints;
use slotkeeper_engine::view::{Warning, stamp};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, shelves};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::{BookingId, EndpointId};
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::events::due::Due;
use slotkeeper_rules::events::endpoint::{Endpoint, Target};
use slotkeeper_rules::events::twilio::{self, Twilio};
use slotkeeper_store::{Access, FailedNotice, Fate, Sending, Shelf, booking_texts, delivery};

use crate::description::{CommandLine, HelpGroup, StaffAction, Usage};

#[derive(Serialize)]
pub struct EndpointChanged {
    webhook_id: EndpointId,
    /// Shown once, when it is made.
    #[serde(skip_serializing_if = "Option::is_none")]
    secret: Option<Personal>,
}

/// Send news of bookings to a URL. Its signing secret is shown once.
#[derive(Deserialize, JsonSchema)]
pub struct AddWebhook {
    url: String,
    /// Send it the address of each customer's page, with which anyone can change that booking.
    #[serde(default)]
    links: bool,
}

impl StaffAction for AddWebhook {
    const COMMAND: CommandLine = CommandLine::Derived(HelpGroup::Connections, &[Usage::Positional(&["url"])]);
    const EXAMPLE: &str = r#"{"url": "https://hooks.example.com/slotkeeper"}"#;
}

impl Operation for AddWebhook {
    const NAME: &str = "add_webhook";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::Staff;
    const ACCESS: Access = shelves::CHANGE_ENDPOINT;
    type Output = EndpointChanged;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<EndpointChanged, Failure> {
        let (webhook_id, secret) = endpoints::add_webhook(context, &self.url, self.links).await?;
        Ok(EndpointChanged { webhook_id, secret: Some(Personal::once(secret)) })
    }
}

/// Mail an address whenever something waits for staff.
#[derive(Deserialize, JsonSchema)]
pub struct AddEmail {
    #[schemars(length(max = 254))]
    address: String,
}

impl StaffAction for AddEmail {
    const COMMAND: CommandLine = CommandLine::Derived(HelpGroup::Connections, &[Usage::Positional(&["address"])]);
    const EXAMPLE: &str = r#"{"address": "desk@example.com"}"#;
}

impl Operation for AddEmail {
    const NAME: &str = "add_email";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::Staff;
    const ACCESS: Access = shelves::CHANGE_ENDPOINT;
    type Output = EndpointChanged;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<EndpointChanged, Failure> {
        Ok(EndpointChanged { webhook_id: endpoints::add_email(context, self.address).await?, secret: None })
    }
}

/// Text a member of staff whenever something waits for staff.
#[derive(Deserialize, JsonSchema)]
pub struct AddPhone {
    phone: String,
    /// Also text each booking, move and cancellation that customers make. Add the number again to change this.
    #[serde(default)]
    everything: bool,
}

#[derive(Serialize)]
pub struct PhoneAdded {
    webhook_id: EndpointId,
    warnings: Vec<Warning>,
}

impl StaffAction for AddPhone {
    const COMMAND: CommandLine = CommandLine::Derived(HelpGroup::Connections, &[Usage::Positional(&["phone"])]);
    const EXAMPLE: &str = r#"{"phone": "+55 11 95555-0199"}"#;
}

impl Operation for AddPhone {
    const NAME: &str = "add_phone";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::Staff;
    const ACCESS: Access = shelves::CHANGE_ENDPOINT;
    type Output = PhoneAdded;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<PhoneAdded, Failure> {
        let number = Phone::parse(&self.phone, context.business.country)?;
        let (webhook_id, warning) = endpoints::add_phone(context, number, self.everything).await?;
        Ok(PhoneAdded { webhook_id, warnings: Vec::from_iter(warning) })
    }
}

/// Text customers through Twilio.
#[derive(Deserialize, JsonSchema)]
pub struct AddTexts {
    account_sid: String,
    /// An API key's id, which starts with SK.
    api_key: Option<String>,
    api_secret: Option<String>,
    /// The account's auth token, in place of an API key.
    auth_token: Option<String>,
    from: String,
    #[serde(default)]
    #[schemars(with = "serde_json::Value")]
    templates: BTreeMap<String, String>,
    api_url: Option<String>,
}

impl StaffAction for AddTexts {
    const COMMAND: CommandLine = CommandLine::Custom(HelpGroup::Connections);
    const EXAMPLE: &str = r#"{
        "account_sid": "AC00000000000000000000000000000000",
        "api_key": "SK00000000000000000000000000000000",
        "api_secret": "its secret",
        "from": "+551135550100"
    }"#;
}

impl Operation for AddTexts {
    const NAME: &str = "add_texts";
    // If two calls both succeeded, every customer would get each text twice.
    const WRITE_MODE: WriteMode = WriteMode::ChangesAlone;
    const ALLOWED: Allowed = Allowed::Staff;
    const ACCESS: Access = shelves::CHANGE_ENDPOINT;
    type Output = EndpointChanged;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<EndpointChanged, Failure> {
        let Self { account_sid, api_key, api_secret, auth_token, from, templates, api_url } = self;
        let (api_key, secret) = twilio::key_and_secret(auth_token, api_key, api_secret)?;
        let api_url = context.call.host.url_policy.check(api_url.as_deref().unwrap_or(twilio::API))?;
        let twilio = Twilio { api_url, account_sid, api_key, unmoved_secret: None, from, templates };
        let twilio = twilio.checked(context.business.country)?;
        Ok(EndpointChanged { webhook_id: endpoints::add_texts(context, twilio, &secret).await?, secret: None })
    }
}

macro_rules! on_one_endpoint {
    ($(#[$doc:meta])* $action:ident, $name:literal, $event:ident) => {
        $(#[$doc])*
        #[derive(Deserialize, JsonSchema)]
        pub struct $action {
            webhook_id: String,
        }

        impl StaffAction for $action {
            const COMMAND: CommandLine =
                CommandLine::Derived(HelpGroup::Connections, &[Usage::Positional(&["webhook_id"])]);
            const EXAMPLE: &str = r#"{"webhook_id": "WH-5CJ8TQ2M"}"#;
        }

        impl Operation for $action {
            const NAME: &str = $name;
            const WRITE_MODE: WriteMode = WriteMode::Changes;
            const ALLOWED: Allowed = Allowed::Staff;
            const ACCESS: Access = shelves::CHANGE_ENDPOINT;
            type Output = EndpointChanged;

            async fn decide(self, context: &mut CallContext<'_>) -> Result<EndpointChanged, Failure> {
                let webhook_id = endpoints::change(context, &self.webhook_id, ChangeKind::$event).await?;
                Ok(EndpointChanged { webhook_id, secret: None })
            }
        }
    };
}

on_one_endpoint! {
    /// Send a test to a webhook or mail address, or try the account for texts.
    TestWebhook, "test_webhook", EndpointTested
}
on_one_endpoint! {
    /// Send again what was given up on.
    ResendWebhook, "resend_webhook", EndpointResent
}
on_one_endpoint! {
    /// Stop sending to a webhook or mail address, or stop the texts.
    RemoveWebhook, "remove_webhook", EndpointRemoved
}

/// List webhooks, mail addresses and texts, and what could not be sent to them.
#[derive(Deserialize, JsonSchema)]
pub struct Webhooks {}

#[derive(Default, Serialize)]
pub struct EndpointList {
    webhooks: Vec<EndpointView>,
    /// The oldest of the events that each endpoint has given up on.
    failed: Vec<FailureView>,
    /// The latest of the events that each endpoint has dropped.
    dropped: Vec<FailureView>,
}

#[derive(Serialize)]
struct EndpointView {
    webhook_id: EndpointId,
    url: Option<String>,
    address: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    phone: Option<Phone>,
    /// For texts, the sender.
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    links: bool,
    /// For a phone, whether it is also texted what customers book, move and cancel.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    everything: bool,
    /// For an e-mail address, whether its owner has confirmed it.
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

impl StaffAction for Webhooks {
    const COMMAND: CommandLine = CommandLine::Derived(HelpGroup::Connections, &[]);
}

impl Operation for Webhooks {
    const NAME: &str = "webhooks";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = Allowed::Staff;
    const ACCESS: Access = Access::NONE
        .lists(&[Shelf::Endpoints, Shelf::FailedNotices, Shelf::HeldNotices, Shelf::OwedTexts])
        .gets(&[Shelf::OutboxProgress]);
    type Output = EndpointList;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<EndpointList, Failure> {
        let store = context.store;
        let zone = &context.business.zone;
        let mut list = EndpointList::default();
        for endpoint in endpoints::current(context).await? {
            let queue = endpoint.queue().clone();
            let Endpoint { id, target, .. } = endpoint.value;
            let undelivered = |fate| delivery::undelivered(store, fate, &queue, PAGE_SIZE);
            let owed =
                async { if target.is_for_customers() { booking_texts::all_owed(store).await } else { Ok(vec![]) } };
            let (Sending { delivery, .. }, held, owed, failed, dropped) = futures::try_join!(
                delivery::progress(store, &queue),
                delivery::held(store, &queue),
                owed,
                undelivered(Fate::GivenUp),
                undelivered(Fate::Dropped)
            )?;
            let view = |FailedNotice { queued, error }| FailureView {
                webhook_id: id.clone(),
                kind: queued.notice.news.name(),
                about: queued.notice.news.booking().cloned(),
                at: stamp(queued.notice.at, zone),
                id: queued.notice.id,
                error,
            };
            list.failed.extend(failed.into_iter().map(view));
            list.dropped.extend(dropped.into_iter().map(view));
            let mut view = EndpointView {
                webhook_id: id,
                url: None,
                address: None,
                phone: None,
                from: None,
                links: false,
                everything: false,
                confirmed: None,
                held: held.len() + owed.iter().filter(|it| it.queue == queue && it.due != Due::NEVER).count(),
                failing_since: delivery.value.failing_since.map(|since| stamp(since, zone)),
                last_error: delivery.value.last_error,
            };
            match target {
                Target::Webhook { url, links, .. } => {
                    view.url = Some(url.into());
                    view.links = links;
                }
                Target::Email { address } => {
                    view.address = Some(address);
                    view.confirmed = Some(delivery.value.is_confirmed);
                }
                Target::Phone { number, everything } => {
                    view.phone = Some(number);
                    view.everything = everything;
                }
                Target::Texts(twilio) => view.from = Some(twilio.from),
                Target::Printed => continue,
            }
            list.webhooks.push(view);
        }
        Ok(list)
    }
}
