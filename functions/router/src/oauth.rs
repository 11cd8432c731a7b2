//! Checking an access token against its issuer's published keys.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use jsonwebtoken::errors::ErrorKind;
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
const MAX_KEY_AGE: Duration = Duration::from_secs(300);
/// A token signed with an unknown key causes the keys to be fetched again, but not more often than this.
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

/// An issuer's keys, and when they were fetched.
type Fetched = (Instant, Arc<Vec<Jwk>>);

/// A cache of the keys of every issuer that a business file names.
pub struct Issuers {
    url_policy: UrlPolicy,
    /// The HTTP client is made at first use, because loading the root certificates would slow every cold start.
    outbound: OnceCell<Outbound>,
    keys: Mutex<BTreeMap<String, Fetched>>,
}

/// Where an issuer's metadata may be, in the order that the MCP specification gives.
pub fn metadata_urls(issuer: &str) -> Vec<String> {
    let Ok(url) = Url::parse(issuer) else { return vec![] };
    let origin = url.origin().ascii_serialization();
    let path = url.path().trim_end_matches('/');
    let mut urls = vec![
        format!("{origin}/.well-known/oauth-authorization-server{path}"),
        format!("{origin}/.well-known/openid-configuration{path}"),
        format!("{origin}{path}/.well-known/openid-configuration"),
    ];
    urls.dedup();
    urls
}

/// Says what is wrong with a token's claims. Gives `None` if it is the signature that is wrong.
fn wrong_claim(error: &ErrorKind) -> Option<&'static str> {
    Some(match error {
        ErrorKind::ExpiredSignature => "The token has expired.",
        ErrorKind::ImmatureSignature => "The token is not valid yet.",
        ErrorKind::InvalidIssuer => "The token's iss is not exactly the business file's issuer.",
        ErrorKind::InvalidAudience => {
            "The token's aud is not the business file's audience or, with none, one of its two addresses."
        }
        ErrorKind::MissingRequiredClaim(_) | ErrorKind::Json(_) => "The token lacks one of aud, exp, iss and sub.",
        _ => return None,
    })
}

impl Issuers {
    pub fn new(url_policy: UrlPolicy) -> Self {
        Self { url_policy, outbound: OnceCell::new(), keys: Mutex::default() }
    }

    /// The inner error says why a token is not good. Fails only if the issuer cannot be asked.
    pub async fn check(
        &self,
        token: &str,
        issuer: &str,
        audiences: &[String],
    ) -> Result<Result<Claims, &'static str>, Fault> {
        // If HMAC were allowed, anyone could sign a token by using the published key as the secret.
        let header = match jsonwebtoken::decode_header(token) {
            Ok(header) if header.alg.family() != AlgorithmFamily::Hmac => header,
            Ok(_) => return Ok(Err("The token is signed with a shared secret. Have the issuer use a published key.")),
            Err(_) => {
                return Ok(Err(
                    "The token is not a signed JWT. An issuer whose access tokens are opaque cannot be used.",
                ));
            }
        };
        let mut validation = Validation::new(header.alg);
        validation.set_required_spec_claims(&["exp", "iss", "aud", "sub"]);
        validation.set_issuer(&[issuer]);
        validation.set_audience(audiences);
        validation.leeway = LEEWAY_SECONDS;
        validation.validate_nbf = true;

        let fits = |key: &&Jwk| header.kid.is_none() || key.common.key_id == header.kid;
        let mut keys = self.keys(issuer, MAX_KEY_AGE).await?;
        if !keys.iter().any(|key| fits(&key)) {
            keys = self.keys(issuer, REFETCH_AFTER).await?;
        }
        let judge = |key| match jsonwebtoken::decode(token, &DecodingKey::from_jwk(key).ok()?, &validation) {
            Ok(token) => Some(Ok(token.claims)),
            Err(error) => wrong_claim(error.kind()).map(Err),
        };
        let unsigned = Err("The token is not signed by any key that the issuer publishes.");
        Ok(keys.iter().filter(fits).find_map(judge).unwrap_or(unsigned))
    }

    async fn keys(&self, issuer: &str, oldest: Duration) -> Result<Arc<Vec<Jwk>>, Fault> {
        let known = || self.keys.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, keys)) = known().get(issuer).filter(|(at, _)| at.elapsed() < oldest) {
            return Ok(keys.clone());
        }
        let keys =
            Arc::new(self.fetch(issuer).await.map_err(|why| Fault::permanent(format!("the issuer {issuer}: {why}")))?);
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
