//! Twilio's API for messages, and what its answers mean.

use chrono::{DateTime, TimeDelta};
use serde::Deserialize;
use serde_json::Value;
use slotkeeper_language::whatsapp;
use slotkeeper_outbound::{NoAnswer, Outbound};
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::events::delivery::{Trouble, Unsent};
use slotkeeper_rules::events::endpoint::{Endpoint, Target};
use slotkeeper_rules::events::health::Blame;
use slotkeeper_rules::events::twilio::{Twilio, WHATSAPP, is_sid};
use url::form_urlencoded;

use crate::draft::TextDraft;
use crate::sender::{Interrupted, Run};

pub const OPTED_OUT: &str = "The customer has opted out at Twilio.";
const NO_SECRET: &str =
    "Twilio's token or key is missing from the stored secrets. Remove the connection and add it again.";
/// How far Twilio's clock may be behind ours.
const CLOCK_SKEW: TimeDelta = TimeDelta::seconds(5);

/// A business's account, with the secret that signs its requests.
pub struct Account<'a> {
    pub settings: &'a Twilio,
    /// If this is missing, every request fails as if Twilio had refused it.
    secret: Option<String>,
}

impl<'a> Account<'a> {
    /// Gives `None` unless `endpoint` sends through Twilio.
    pub async fn of(run: Run<'_>, endpoint: &'a Endpoint) -> Result<Option<Self>, Interrupted> {
        let Target::Texts(settings) = &endpoint.target else { return Ok(None) };
        let secret = if endpoint.removed { None } else { run.secret_of(endpoint).await? };
        Ok(Some(Self { settings, secret }))
    }
}

/// Why Twilio did not take a request, or did not deliver a message.
pub struct Failure {
    /// Its trouble is `Unwanted` if the number has opted out.
    pub unsent: Unsent,
    pub blame: Blame,
    /// No answer came from Twilio itself, so it may have the message all the same.
    pub may_have_gone: bool,
}

impl Failure {
    /// Twilio's own message may quote the number, so only its code is kept, with our words for it.
    fn of_code(trouble: Trouble, otherwise: &str, code: Option<u64>) -> Self {
        let (blame, why) = match code.unwrap_or_default() {
            21610 => {
                return Self { unsent: Trouble::Unwanted.with(OPTED_OUT), blame: Blame::Number, may_have_gone: false };
            }
            21211 | 21614 | 30005 | 30006 => (Blame::Number, "The number is not in use, or cannot take texts"),
            30003 => (Blame::Number, "The phone could not be reached"),
            30004 => (Blame::Number, "The number blocks these texts"),
            63003 | 63024 => (Blame::Number, "The number is not on WhatsApp"),
            21408 => (Blame::Unknown, "The Twilio account may not text that country"),
            30007 => (Blame::Unknown, "The carrier filtered the text out"),
            20003 => (Blame::Account, "Twilio refused the account's token or key"),
            21212 | 21606 | 21659 => (Blame::Account, "The account cannot text from that sender"),
            30002 => (Blame::Account, "The Twilio account is suspended"),
            30032 | 30034 => (Blame::Account, "The sender is not registered to text US numbers"),
            _ => (Blame::Unknown, otherwise),
        };
        let see = code.map(|code| format!("; see twilio.com/docs/api/errors/{code}")).unwrap_or_default();
        Self { unsent: trouble.with(format!("{why}{see}")), blame, may_have_gone: false }
    }
}

/// A message as Twilio describes it.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Message {
    pub sid: Option<String>,
    pub to: Option<String>,
    body: Option<String>,
    status: Option<String>,
    error_code: Option<u64>,
    date_created: Option<String>,
}

impl Message {
    pub fn body(&self) -> &str {
        self.body.as_deref().unwrap_or_default()
    }

    pub fn is_since(&self, real: Instant) -> bool {
        let created = self.date_created.as_deref().and_then(|date| DateTime::parse_from_rfc2822(date).ok());
        created.is_some_and(|created| created >= real - CLOCK_SKEW)
    }

    /// Whether the phone got it. `None` while Twilio does not know.
    pub fn outcome(&self) -> Option<Result<(), Failure>> {
        match self.status.as_deref()? {
            "delivered" | "read" => Some(Ok(())),
            "undelivered" | "failed" | "canceled" => {
                Some(Err(Failure::of_code(Trouble::Final, "The text was not delivered", self.error_code)))
            }
            _ => None,
        }
    }
}

/// Gives the answer's status with its failure, unless Twilio did not answer.
async fn call(
    outbound: &Outbound,
    account: &Account<'_>,
    path: &str,
    form: Option<String>,
) -> Result<Value, (Option<u16>, Failure)> {
    let Account { settings, secret: Some(secret) } = account else {
        return Err((
            None,
            Failure { unsent: Trouble::Outage.with(NO_SECRET), blame: Blame::Account, may_have_gone: false },
        ));
    };
    let api = settings.api_url.as_str().trim_end_matches('/');
    let url = format!("{api}/2010-04-01/Accounts/{}/{path}", settings.account_sid);
    let (status, body) = match outbound.call_api(&url, [settings.user_name(), secret], form).await {
        Ok(answer) => answer,
        Err(NoAnswer { why, may_have_arrived }) => {
            let unsent = Trouble::Outage.with(format!("Twilio did not answer: {why}"));
            return Err((None, Failure { unsent, blame: Blame::Unknown, may_have_gone: may_have_arrived }));
        }
    };
    let body: Value = serde_json::from_slice(&body).unwrap_or_default();
    let trouble = match status.as_u16() {
        200..300 => return Ok(body),
        400 => Trouble::Final,
        500 => Trouble::Refused,
        _ => Trouble::Outage,
    };
    let failure = Failure::of_code(trouble, &format!("Twilio answered HTTP {status}"), body["code"].as_u64());
    // These come from a proxy, which may have passed the request on to Twilio.
    Err((Some(status.as_u16()), Failure { may_have_gone: matches!(status.as_u16(), 502 | 504), ..failure }))
}

/// Asks Twilio about messages. It gives null if Twilio will not say, as to a key that may only send, and fails if Twilio is down.
async fn ask(outbound: &Outbound, account: &Account<'_>, path: &str) -> Result<Value, Failure> {
    match call(outbound, account, path, None).await {
        Err((Some(400..=404), _)) => Ok(Value::Null),
        Err((_, failure)) => Err(Failure { unsent: Trouble::Outage.with(failure.unsent.error), ..failure }),
        Ok(answer) => Ok(answer),
    }
}

/// Whether Twilio takes the account's credentials. An API key may read messages, and not the account itself.
pub async fn test(outbound: &Outbound, account: &Account<'_>) -> Result<(), Failure> {
    call(outbound, account, "Messages.json?PageSize=1", None).await.map(drop).map_err(|(_, failure)| failure)
}

pub async fn message(outbound: &Outbound, account: &Account<'_>, sid: &str) -> Result<Message, Failure> {
    Ok(Message::deserialize(ask(outbound, account, &format!("Messages/{sid}.json")).await?).unwrap_or_default())
}

/// The latest messages to the address `to`.
pub async fn sent_to(outbound: &Outbound, account: &Account<'_>, to: String) -> Result<Vec<Message>, Failure> {
    let query = form_urlencoded::Serializer::new(String::new()).append_pair("To", &to).finish();
    let listed = ask(outbound, account, &format!("Messages.json?{query}&PageSize=50")).await?;
    Ok(Vec::deserialize(&listed["messages"]).unwrap_or_default())
}

/// A customer's number as Twilio writes it for this sender.
pub fn address(account: &Account<'_>, phone: &Phone) -> String {
    format!("{}{phone}", if account.settings.from.starts_with(WHATSAPP) { WHATSAPP } else { "" })
}

/// Gives Twilio's id for the message.
pub async fn send(
    outbound: &Outbound,
    account: &Account<'_>,
    business: &Business,
    draft: &TextDraft,
    link: Option<&str>,
) -> Result<Option<String>, Failure> {
    let TextDraft { to, text, .. } = draft;
    let Some((template, values)) = whatsapp::message(account.settings, text, business, link) else {
        return send_sms(outbound, account, to, text.sms(business, link)).await;
    };
    let variables: Value = (1..).map(|n| format!("{n}")).zip(values).collect();
    let fields = [
        ("From", account.settings.from.clone()),
        ("To", address(account, to)),
        ("ContentSid", template),
        ("ContentVariables", variables.to_string()),
    ];
    post(outbound, account, &fields).await
}

/// Sends an SMS. A WhatsApp sender also does this, from its own number, because WhatsApp would accept only a template.
pub async fn send_sms(
    outbound: &Outbound,
    account: &Account<'_>,
    to: &Phone,
    body: String,
) -> Result<Option<String>, Failure> {
    let sender = if is_sid(&account.settings.from, "MG") { "MessagingServiceSid" } else { "From" };
    post(
        outbound,
        account,
        &[(sender, account.settings.from.replace(WHATSAPP, "")), ("To", to.to_string()), ("Body", body)],
    )
    .await
}

async fn post(
    outbound: &Outbound,
    account: &Account<'_>,
    fields: &[(&str, String)],
) -> Result<Option<String>, Failure> {
    let form = form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
    let taken = call(outbound, account, "Messages.json", Some(form)).await.map_err(|(_, failure)| failure)?;
    // The id becomes part of a path.
    Ok(taken["sid"].as_str().filter(|sid| is_sid(sid, "SM") || is_sid(sid, "MM")).map(String::from))
}
