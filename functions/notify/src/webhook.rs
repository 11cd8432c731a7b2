//! Posting to a receiver, signed as the Standard Webhooks specification says.

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use hmac::{Hmac, KeyInit, Mac};
use serde_json::Value;
use sha2::Sha256;
use slotkeeper_outbound::Outbound;
use slotkeeper_rules::base::time::Instant;
use url::Url;

/// Fails with what staff are shown.
pub async fn post(
    outbound: &Outbound,
    url: &Url,
    secret: &str,
    id: &str,
    body: &Value,
    now: Instant,
) -> Result<(), String> {
    let (body, timestamp) = (body.to_string(), now.timestamp().to_string());
    let key = BASE64_STANDARD.decode(secret.trim_start_matches("whsec_")).ok();
    let mac = key.and_then(|key| Hmac::<Sha256>::new_from_slice(&key).ok()).ok_or("its secret is malformed")?;
    let signature =
        BASE64_STANDARD.encode(mac.chain_update(format!("{id}.{timestamp}.{body}")).finalize().into_bytes());
    let headers = [
        ("content-type", "application/json"),
        ("webhook-id", id),
        ("webhook-timestamp", &timestamp),
        ("webhook-signature", &format!("v1,{signature}")),
    ];
    outbound.post(url.as_str(), &headers, body).await
}
