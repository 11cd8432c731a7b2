//! Connects a Stripe account, or the pretend checkout of a trial.

use anyhow::Result;
use serde_json::{Value, json};

use crate::input::secret;

#[derive(clap::Args)]
pub struct AddPaymentsArgs {
    /// In place of Stripe, use the pretend checkout of `slotkeeper serve`, where no money moves
    #[arg(long, conflicts_with = "api_url")]
    pretend: bool,
    /// In place of Stripe's own address
    #[arg(long, value_name = "URL")]
    api_url: Option<String>,
}

impl AddPaymentsArgs {
    pub fn payload(self) -> Result<Value> {
        let key =
            if self.pretend { slotkeeper_stripe::PRETEND.into() } else { secret("STRIPE_SECRET_KEY", "Stripe key")? };
        Ok(json!({"action": "add_payments", "secret_key": key, "api_url": self.api_url}))
    }
}
