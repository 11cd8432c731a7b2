//! A business's account with Twilio.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use url::Url;

use crate::base::country::Country;
use crate::base::phone::Phone;
use crate::base::refusal::{BadInput, Refusal};
use crate::business::texts::TextKind;

pub const API: &str = "https://api.twilio.com";
pub const WHATSAPP: &str = "whatsapp:";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Twilio {
    pub api_url: Url,
    pub account_sid: String,
    /// The token is emptied when the endpoint is removed.
    pub auth_token: String,
    /// The sender: a number, `whatsapp:` and a number, a sender's name, or a messaging service's id.
    pub from: String,
    /// For WhatsApp, the id of the approved template for each kind of text.
    pub templates: BTreeMap<TextKind, String>,
}

/// Whether `text` is one of Twilio's ids, of the kind that starts with `prefix`.
pub fn is_sid(text: &str, prefix: &str) -> bool {
    text.strip_prefix(prefix).is_some_and(|rest| rest.len() == 32 && rest.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

impl Twilio {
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
        let lacking =
            TextKind::WHOLE.iter().filter(|kind| !self.templates.get(kind).is_some_and(|id| is_sid(id, "HX")));
        let lacking: Vec<String> = lacking.map(TextKind::to_string).collect();
        if !is_sid(&self.account_sid, "AC") {
            Err(BadInput::BadAccountSid.into())
        } else if self.auth_token.is_empty() {
            Err(BadInput::EmptyAuthToken.into())
        } else if is_whatsapp && !lacking.is_empty() {
            Err(BadInput::MissingTemplates { kinds: lacking }.into())
        } else if !is_whatsapp && !self.templates.is_empty() {
            Err(BadInput::TemplatesWithoutWhatsapp.into())
        } else {
            Ok(self)
        }
    }
}
