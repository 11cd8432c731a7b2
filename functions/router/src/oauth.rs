//! Checking an access token against its issuer's published keys.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use jsonwebtoken::jwk::Jwk;
use jsonwebtoken::{AlgorithmFamily, DecodingKey, Validation};
use serde::Deserialize;
use serde_json::Value;
use slotkeeper_outbound::Outbound;
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_store::Fault;
use tokio::sync::OnceCell;
use tokio::time::Instant;
use url::Url;

/// A key that the issuer withdraws stops working within this long.
const KEYS_LAST: Duration = Duration::from_secs(300);
/// A token of an unknown key fetches the keys again, but not more often than this.
const REFETCH_AFTER: Duration = Duration::from_secs(1);
const LEEWAY_SECONDS: u64 = 5;

#[derive(Deserialize)]
pub struct Claims {
    pub sub: String,
    email: Option<String>,
    #[serde(default)]
    email_verified: Value,
}

impl Claims {
    pub fn verified_email(&self) -> Option<&str> {
        self.email.as_deref().filter(|_| self.email_verified == true || self.email_verified == "true")
    }
}

type Fetched = (Instant, Arc<Vec<Jwk>>);

pub struct Issuers {
    url_policy: UrlPolicy,
    /// Made at first use: loading the root certificates would slow every cold start.
    outbound: OnceCell<Outbound>,
    keys: Mutex<BTreeMap<String, Fetched>>,
}

/// Where an issuer's metadata may be, in the order that the MCP specification gives.
pub fn metadata_urls(issuer: &str) -> Vec<String> {
    let Ok(url) = Url::parse(issuer) else { return vec![] };
    let (origin, path) = (url.origin().ascii_serialization(), url.path().trim_end_matches('/'));
    let mut urls = vec![
        format!("{origin}/.well-known/oauth-authorization-server{path}"),
        format!("{origin}/.well-known/openid-configuration{path}"),
        format!("{origin}{path}/.well-known/openid-configuration"),
    ];
    urls.dedup();
    urls
}

impl Issuers {
    pub fn new(url_policy: UrlPolicy) -> Self {
        Self { url_policy, outbound: OnceCell::new(), keys: Mutex::default() }
    }

    /// `None` for a token that is not good. Fails only if the issuer cannot be asked.
    pub async fn check(&self, token: &str, issuer: &str, audience: &str) -> Result<Option<Claims>, Fault> {
        // With a shared-secret algorithm, a published key would do for signing.
        let header =
            jsonwebtoken::decode_header(token).ok().filter(|header| header.alg.family() != AlgorithmFamily::Hmac);
        let Some(header) = header else { return Ok(None) };
        let mut validation = Validation::new(header.alg);
        validation.set_required_spec_claims(&["exp", "iss", "aud", "sub"]);
        validation.set_issuer(&[issuer]);
        validation.set_audience(&[audience]);
        (validation.leeway, validation.validate_nbf) = (LEEWAY_SECONDS, true);

        let fits = |key: &&Jwk| header.kid.is_none() || key.common.key_id == header.kid;
        let mut keys = self.keys(issuer, KEYS_LAST).await?;
        if !keys.iter().any(|key| fits(&key)) {
            keys = self.keys(issuer, REFETCH_AFTER).await?;
        }
        let decode = |key| jsonwebtoken::decode(token, &DecodingKey::from_jwk(key).ok()?, &validation).ok();
        Ok(keys.iter().filter(fits).find_map(decode).map(|token| token.claims))
    }

    async fn keys(&self, issuer: &str, oldest: Duration) -> Result<Arc<Vec<Jwk>>, Fault> {
        let known = || self.keys.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, keys)) = known().get(issuer).filter(|(at, _)| at.elapsed() < oldest) {
            return Ok(keys.clone());
        }
        let keys =
            Arc::new(self.fetch(issuer).await.map_err(|why| Fault::lasting(format!("the issuer {issuer}: {why}")))?);
        known().insert(issuer.into(), (Instant::now(), keys.clone()));
        Ok(keys)
    }

    async fn fetch(&self, issuer: &str) -> Result<Vec<Jwk>, String> {
        let outbound = self.outbound.get_or_try_init(async || Outbound::new(self.url_policy)).await?;
        let get = async |url: &str| {
            serde_json::from_slice::<Value>(&outbound.get(url).await?).map_err(|error| error.to_string())
        };
        let mut why = String::new();
        for url in metadata_urls(issuer) {
            match get(&url).await {
                Ok(metadata) if metadata["issuer"] == issuer => {
                    let published = get(metadata["jwks_uri"].as_str().unwrap_or_default()).await?;
                    // A key of a kind unknown here does not spoil the others.
                    return Ok(published["keys"].as_array().into_iter().flatten().flat_map(Jwk::deserialize).collect());
                }
                Ok(_) => why = "its metadata names another issuer".into(),
                Err(error) => why = error,
            }
        }
        Err(why)
    }
}
