//! A business's account with Twilio.

use std::collections::BTreeMap;

use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::base::country::Country;
use crate::base::phone::Phone;
use crate::base::refusal::{BadInput, Refusal};
use crate::business::texts::{Language, TextKind};

pub const API: &str = "https://api.twilio.com";
pub const WHATSAPP: &str = "whatsapp:";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Twilio {
    pub api_url: Url,
    pub account_sid: String,
    /// The id of the API key that signs requests. Without one, the account's auth token does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub api_key: Option<String>,
    /// The API key's secret, or else the auth token, in a record of format 2 that the upgrade has not reached.
    #[serde(rename = "auth_token", default, skip_serializing_if = "Option::is_none")]
    pub unmoved_secret: Option<String>,
    /// The sender: a number, `whatsapp:` and a number, a sender's name, or a messaging service's id.
    pub from: String,
    /// For WhatsApp, the ids of the approved templates. A key such as `booked` is for the business's language, and one
    /// such as `booked.es` is for another.
    pub templates: BTreeMap<String, String>,
}

/// Whether `text` is one of Twilio's ids, of the kind that starts with `prefix`.
pub fn is_sid(text: &str, prefix: &str) -> bool {
    text.strip_prefix(prefix).is_some_and(|rest| rest.len() == 32 && rest.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

/// Picks the API key, if there is one, and the secret. Fails unless exactly one way to sign in is given whole.
pub fn key_and_secret(
    auth_token: Option<String>,
    api_key: Option<String>,
    api_secret: Option<String>,
) -> Result<(Option<String>, String), BadInput> {
    let given = |text: Option<String>| text.filter(|text| !text.is_empty());
    match (given(auth_token), given(api_key), given(api_secret)) {
        (None, None, None) => Err(BadInput::EmptyAuthToken),
        (Some(token), None, None) => Ok((None, token)),
        (Some(_), ..) => Err(BadInput::AuthTokenWithApiKey),
        (None, Some(key), Some(secret)) if is_sid(&key, "SK") => Ok((Some(key), secret)),
        (None, Some(key), None) if is_sid(&key, "SK") => Err(BadInput::NoApiSecret),
        (None, ..) => Err(BadInput::BadApiKey),
    }
}

/// Reads a key of [`Twilio::templates`].
fn template_key(key: &str) -> Option<(TextKind, Option<Language>)> {
    fn named<'a, T: Deserialize<'a>>(name: &'a str) -> Option<T> {
        T::deserialize(IntoDeserializer::<serde::de::value::Error>::into_deserializer(name)).ok()
    }
    match key.split_once('.') {
        Some((kind, language)) => Some((named(kind)?, Some(named(language)?))),
        None => Some((named(key)?, None)),
    }
}

impl Twilio {
    /// The user name of each request. The endpoint's secret is the password.
    pub fn user_name(&self) -> &str {
        self.api_key.as_deref().unwrap_or(&self.account_sid)
    }

    /// Whether a customer can opt out by replying STOP. She cannot reply to a sender's name, and Twilio does not act on
    /// that word on WhatsApp.
    pub fn takes_stop(&self) -> bool {
        self.from.starts_with('+') || is_sid(&self.from, "MG")
    }

    /// The id of the WhatsApp template that was given for `language` or, with `None`, for the business's own.
    pub fn template(&self, kind: TextKind, language: Option<Language>) -> Option<&str> {
        let found = self.templates.iter().find(|(key, _)| template_key(key) == Some((kind, language)));
        found.map(|(_, id)| id.as_str())
    }

    /// Checks the settings, and rewrites the sender as Twilio expects it. Fails if an id or the sender is malformed, or
    /// if a WhatsApp sender lacks a template.
    pub fn checked(mut self, country: Country) -> Result<Self, Refusal> {
        let is_whatsapp = self.from.to_lowercase().starts_with(WHATSAPP);
        let is_a_name =
            (1..=11).contains(&self.from.len()) && self.from.chars().all(|c| c.is_ascii_alphanumeric() || c == ' ');
        match Phone::parse(&self.from, country) {
            Ok(phone) => self.from = format!("{}{phone}", if is_whatsapp { WHATSAPP } else { "" }),
            Err(_) if is_a_name || is_sid(&self.from, "MG") => {}
            Err(_) => {
                return Err(BadInput::BadSender.into());
            }
        }
        let lacking = TextKind::WHOLE.iter().filter(|kind| self.template(**kind, None).is_none());
        let lacking: Vec<String> = lacking.map(TextKind::to_string).collect();
        let malformed = self.templates.iter().find(|(key, id)| template_key(key).is_none() || !is_sid(id, "HX"));
        if !is_sid(&self.account_sid, "AC") {
            Err(BadInput::BadAccountSid.into())
        } else if !is_whatsapp && !self.templates.is_empty() {
            Err(BadInput::TemplatesWithoutWhatsapp.into())
        } else if let Some((key, _)) = malformed {
            Err(BadInput::BadTemplate { name: key.chars().take(40).collect() }.into())
        } else if is_whatsapp && !lacking.is_empty() {
            Err(BadInput::MissingTemplates { kinds: lacking }.into())
        } else {
            Ok(self)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_number_or_a_messaging_service_takes_stop() {
        let takes_stop = |from: &str| {
            let twilio = Twilio {
                api_url: API.parse().unwrap(),
                account_sid: String::new(),
                api_key: None,
                unmoved_secret: None,
                from: from.into(),
                templates: BTreeMap::new(),
            };
            twilio.takes_stop()
        };
        let service = format!("MG{}", "0".repeat(32));
        let senders = ["+551135550100", &service, "Aurora", "whatsapp:+551135550100"];
        assert_eq!(senders.map(takes_stop), [true, true, false, false]);
    }
}
