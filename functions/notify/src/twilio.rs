//! Twilio's API for messages, and what its answers mean.

use serde_json::Value;
use slotkeeper_outbound::{NoAnswer, Outbound};
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::events::delivery::{Trouble, Unsent};
use slotkeeper_rules::events::twilio::{Twilio, WHATSAPP, is_sid};
use url::form_urlencoded;

use crate::draft::TextDraft;

const OPTED_OUT: u64 = 21610;
/// Twilio has no idempotency key, so a second attempt could be a second text.
pub const UNSURE: &str = "No answer came, so it may or may not have gone";

pub enum NotSent {
    OptedOut,
    /// No answer came, so the text may have been sent.
    Unsure(String),
    /// The text certainly was not sent.
    Surely(Unsent),
}

fn account(twilio: &Twilio) -> String {
    format!("{}/2010-04-01/Accounts/{}", twilio.api_url.as_str().trim_end_matches('/'), twilio.account_sid)
}

/// Twilio's own message may quote the number, so only its code is kept.
async fn call(outbound: &Outbound, twilio: &Twilio, url: &str, form: Option<String>) -> Result<(), NotSent> {
    let (status, body) = match outbound.call_api(url, twilio.credentials(), form).await {
        Ok(answer) => answer,
        Err(NoAnswer { why, may_have_arrived: true }) => return Err(NotSent::Unsure(why)),
        Err(NoAnswer { why, .. }) => return Err(NotSent::Surely(Trouble::Outage.with(why))),
    };
    let code = serde_json::from_slice::<Value>(&body).ok().and_then(|body| body["code"].as_u64());
    let error =
        code.map_or(format!("HTTP {status}"), |code| format!("HTTP {status}; see twilio.com/docs/api/errors/{code}"));
    Err(match status.as_u16() {
        200..300 => return Ok(()),
        _ if code == Some(OPTED_OUT) => NotSent::OptedOut,
        // These come from a proxy, which may have passed the request on to Twilio.
        502 | 504 => NotSent::Unsure(error),
        400 => NotSent::Surely(Trouble::Final.with(error)),
        500 => NotSent::Surely(Trouble::Refused.with(error)),
        _ => NotSent::Surely(Trouble::Outage.with(error)),
    })
}

/// Whether Twilio takes the account and its token.
pub async fn test(outbound: &Outbound, twilio: &Twilio) -> Result<(), Unsent> {
    call(outbound, twilio, &format!("{}.json", account(twilio)), None).await.map_err(|failure| match failure {
        NotSent::Surely(Unsent { error, .. }) | NotSent::Unsure(error) => Trouble::Final.with(error),
        NotSent::OptedOut => Trouble::Final.with(OPTED_OUT.to_string()),
    })
}

pub async fn send(
    outbound: &Outbound,
    twilio: &Twilio,
    business: &Business,
    draft: &TextDraft,
    link: Option<&str>,
) -> Result<(), NotSent> {
    let TextDraft { to, text, .. } = draft;
    let Some(template) = twilio.templates.get(&text.kind) else {
        return send_sms(outbound, twilio, to, text.sms(business, link)).await;
    };
    let variables: Value = (1..).map(|n| format!("{n}")).zip(text.variables(business, link)).collect();
    let fields = [
        ("From", twilio.from.clone()),
        ("To", format!("{WHATSAPP}{to}")),
        ("ContentSid", template.clone()),
        ("ContentVariables", variables.to_string()),
    ];
    post(outbound, twilio, &fields).await
}

/// Sends an SMS. A WhatsApp sender also does this, from its own number, because WhatsApp would accept only a template.
pub async fn send_sms(outbound: &Outbound, twilio: &Twilio, to: &Phone, body: String) -> Result<(), NotSent> {
    let sender = if is_sid(&twilio.from, "MG") { "MessagingServiceSid" } else { "From" };
    post(outbound, twilio, &[(sender, twilio.from.replace(WHATSAPP, "")), ("To", to.to_string()), ("Body", body)]).await
}

async fn post(outbound: &Outbound, twilio: &Twilio, fields: &[(&str, String)]) -> Result<(), NotSent> {
    let form = form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
    call(outbound, twilio, &format!("{}/Messages.json", account(twilio)), Some(form)).await
}
