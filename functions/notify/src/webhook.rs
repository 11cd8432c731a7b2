//! Posting to a receiver, signed as the Standard Webhooks specification says.

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use hmac::{Hmac, KeyInit, Mac};
use serde_json::Value;
use sha2::Sha256;
use slotkeeper_outbound::Outbound;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::events::delivery::{Trouble, Unsent};
use url::Url;

pub async fn post(
    outbound: &Outbound,
    url: &Url,
    secret: &str,
    id: &str,
    body: &Value,
    now: Instant,
) -> Result<(), Unsent> {
    let body = body.to_string();
    let timestamp = now.timestamp().to_string();
    let outage = |error: String| Trouble::Outage.with(error);
    let key = BASE64_STANDARD.decode(secret.trim_start_matches("whsec_")).ok();
    let mac = key.and_then(|key| Hmac::<Sha256>::new_from_slice(&key).ok());
    let mac = mac.ok_or_else(|| outage("its secret is malformed".into()))?;
    let signature =
        BASE64_STANDARD.encode(mac.chain_update(format!("{id}.{timestamp}.{body}")).finalize().into_bytes());
    let headers = [
        ("content-type", "application/json"),
        ("webhook-id", id),
        ("webhook-timestamp", &timestamp),
        ("webhook-signature", &format!("v1,{signature}")),
    ];
    match outbound.post(url.as_str(), &headers, body).await.map_err(outage)? {
        status if status.is_success() => Ok(()),
        status if matches!(status.as_u16(), 429 | 502..=504) => Err(outage(format!("HTTP {status}"))),
        status => Err(Trouble::Refused.with(format!("HTTP {status}"))),
    }
}
