//! What is needed to reach a business's account at Stripe.

use serde::{Deserialize, Serialize};
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};

const API: &str = "https://api.stripe.com";
/// The key that stands for the pretend checkout of a local trial.
pub const PRETEND: &str = "pretend";
/// No name under `invalid` is ever resolved, so nothing that is meant for the pretend checkout can leave the machine.
const PRETEND_API: &str = "https://pretend.invalid";

/// The whole of it is stored as one secret, so that no one who can write the tables can have the key sent elsewhere.
#[derive(Clone, Serialize, Deserialize)]
pub struct Account {
    pub(crate) key: String,
    pub(crate) api_url: String,
}

impl Account {
    /// Fails if the key is no secret key of Stripe's, or if `url_policy` rules out the address or the pretend checkout.
    pub fn new(key: &str, api_url: Option<&str>, url_policy: UrlPolicy) -> Result<Self, Refusal> {
        let key = key.trim();
        if key == PRETEND {
            let pretend = Self { key: key.into(), api_url: PRETEND_API.into() };
            return if url_policy == UrlPolicy::Public { Err(BadInput::PretendIsLocal.into()) } else { Ok(pretend) };
        }
        let is_a_word = key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        if !is_a_word || !(key.starts_with("sk_") || key.starts_with("rk_")) {
            return Err(BadInput::BadStripeKey.into());
        }
        Ok(Self { key: key.into(), api_url: url_policy.check(api_url.unwrap_or(API))?.into() })
    }

    pub fn is_pretend(&self) -> bool {
        self.key == PRETEND
    }
}
