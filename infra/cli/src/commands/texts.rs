//! Connects a Twilio account, and prints the WhatsApp templates to submit there.

use anyhow::Result;
use serde_json::{Value, json};
use slotkeeper_language::whatsapp;
use slotkeeper_rules::business::texts::{Language, TextKind};

use crate::input::{secret, variable};
use crate::printing::terminal;

const TOKEN_VARIABLE: &str = "TWILIO_AUTH_TOKEN";
const KEY_VARIABLE: &str = "TWILIO_API_KEY";
const SECRET_VARIABLE: &str = "TWILIO_API_SECRET";

#[derive(clap::Args)]
pub struct AddTextsArgs {
    /// Your Twilio account's id, which starts with AC
    account_sid: String,
    /// Your Twilio number, or whatsapp:+NUMBER
    from: String,
    /// An API key's id, to use in place of the auth token. Its secret comes from TWILIO_API_SECRET, or is asked for
    /// [default: TWILIO_API_KEY]
    #[arg(long, value_name = "SK…")]
    api_key: Option<String>,
    /// For WhatsApp, the approved template of one kind of text, as in booked=HX…. Give one for each kind, and any
    /// for other languages as in booked.es=HX…
    #[arg(long, value_name = "KIND=ID", value_parser = |text: &str| text.split_once('=').map(|(kind, id)| (kind.to_owned(), id.to_owned())).ok_or("write KIND=ID"))]
    template: Vec<(String, String)>,
    /// In place of Twilio's own address
    #[arg(long, value_name = "URL")]
    api_url: Option<String>,
}

impl AddTextsArgs {
    pub fn payload(self) -> Result<Value> {
        let templates: Value = self.template.into_iter().collect();
        let mut payload = json!({
            "action": "add_texts", "account_sid": self.account_sid, "from": self.from, "templates": templates,
            "api_url": self.api_url,
        });
        // A key that the environment holds without its secret does not displace a token that it holds too.
        let has_only_a_token = variable(TOKEN_VARIABLE).is_some() && variable(SECRET_VARIABLE).is_none();
        match self.api_key.or(variable(KEY_VARIABLE).filter(|_| !has_only_a_token)) {
            Some(key) => {
                payload["api_key"] = key.into();
                payload["api_secret"] = secret(SECRET_VARIABLE, "Twilio API key's secret")?.into();
            }
            None => payload["auth_token"] = secret(TOKEN_VARIABLE, "Twilio auth token")?.into(),
        }
        Ok(payload)
    }
}

pub fn language(code: &str) -> Result<Language, serde_json::Error> {
    serde_json::from_value(code.into())
}

/// Prints each template's name and body, and the sample values that Meta asks for with them.
pub fn print_templates(language: Language, as_json: bool) -> Result<()> {
    let templates = TextKind::WHOLE.into_iter().filter_map(|kind| Some((kind, whatsapp::template(kind, language)?)));
    let samples = (1..).zip(whatsapp::samples(language));
    if as_json {
        let templates: Value = templates.map(|(kind, body)| (kind.to_string(), body)).collect();
        let samples: Value = samples.map(|(number, value): (u8, _)| (number.to_string(), value)).collect();
        return terminal::json(&json!({"ok": true, "templates": templates, "samples": samples}));
    }
    let mut lines: Vec<String> = templates.map(|(kind, body)| format!("{kind}\n{body}\n")).collect();
    lines.push("Sample values".into());
    lines.extend(samples.map(|(number, value)| format!("{{{{{number}}}}} {value}")));
    terminal::say(&lines.join("\n"))
}
