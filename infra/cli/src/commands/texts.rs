//! Connects a Twilio account. Its token is not an argument, because other users and the shell's history could read that.

use std::io::IsTerminal;

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

const TOKEN_VARIABLE: &str = "TWILIO_AUTH_TOKEN";

#[derive(clap::Args)]
pub struct AddTextsArgs {
    /// Your Twilio account's id, which starts with AC
    account_sid: String,
    /// Your Twilio number, or whatsapp:+NUMBER
    from: String,
    /// For WhatsApp, the approved template of one kind of text, as in booked=HX…. Give one for each kind
    #[arg(long, value_name = "KIND=ID", value_parser = |text: &str| text.split_once('=').map(|(kind, id)| (kind.to_owned(), id.to_owned())).ok_or("write KIND=ID"))]
    template: Vec<(String, String)>,
    /// In place of Twilio's own address
    #[arg(long, value_name = "URL")]
    api_url: Option<String>,
}

impl AddTextsArgs {
    pub fn payload(self) -> Result<Value> {
        let token = match std::env::var(TOKEN_VARIABLE) {
            Ok(token) => token,
            Err(_) if std::io::stdin().is_terminal() => {
                rpassword::prompt_password("Twilio auth token: ").context("cannot read the token")?
            }
            Err(_) => bail!("set {TOKEN_VARIABLE}, or run this in a terminal to be asked for the token"),
        };
        let templates: Value = self.template.into_iter().collect();
        Ok(json!({
            "action": "add_texts", "account_sid": self.account_sid, "auth_token": token, "from": self.from, "templates": templates,
            "api_url": self.api_url,
        }))
    }
}
