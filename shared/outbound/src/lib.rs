//! HTTP requests to addresses that a business chose: its webhooks, and its OAuth issuer.

use std::net::SocketAddr;
use std::time::Duration;

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::redirect::Policy;
use reqwest::{Method, RequestBuilder};
use slotkeeper_rules::access::url_policy::UrlPolicy;

const TIMEOUT: Duration = Duration::from_secs(10);
const MOST_BYTES: usize = 256 * 1024;

/// Judges the very addresses that are then connected to, so a name cannot pass the check and then change.
struct Resolver(UrlPolicy);

impl Resolve for Resolver {
    fn resolve(&self, name: Name) -> Resolving {
        let url_policy = self.0;
        Box::pin(async move {
            let addresses: Vec<SocketAddr> = tokio::net::lookup_host((name.as_str(), 0)).await?.collect();
            if addresses.iter().all(|address| url_policy.allows(address.ip())) {
                return Ok(Box::new(addresses.into_iter()) as Addrs);
            }
            Err("its address is not public".into())
        })
    }
}

/// Its errors never hold the URL, which may have a secret in it.
#[derive(Clone)]
pub struct Outbound {
    client: reqwest::Client,
    url_policy: UrlPolicy,
}

/// The innermost cause, such as "Connection refused".
pub fn cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
    causes.last().map(ToString::to_string).unwrap_or_default()
}

impl Outbound {
    pub fn new(url_policy: UrlPolicy) -> Result<Self, String> {
        let client = reqwest::Client::builder().dns_resolver(Resolver(url_policy)).no_proxy().redirect(Policy::none());
        let client = client.timeout(TIMEOUT).user_agent("Slotkeeper").build();
        Ok(Self { client: client.map_err(cause)?, url_policy })
    }

    fn request(&self, method: Method, url: &str) -> Result<RequestBuilder, String> {
        Ok(self.client.request(method, self.url_policy.check(url).map_err(|refusal| refusal.to_string())?))
    }

    pub async fn post(&self, url: &str, headers: &[(&str, &str)], body: String) -> Result<reqwest::StatusCode, String> {
        let request = self.request(Method::POST, url)?.body(body);
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        Ok(request.send().await.map_err(cause)?.status())
    }

    pub async fn get(&self, url: &str) -> Result<Vec<u8>, String> {
        let (mut response, mut body) = (self.request(Method::GET, url)?.send().await.map_err(cause)?, vec![]);
        if !response.status().is_success() {
            return Err(format!("HTTP {}", response.status()));
        }
        while let Some(chunk) = response.chunk().await.map_err(cause)? {
            body.extend_from_slice(&chunk);
            if body.len() > MOST_BYTES {
                return Err("the reply is over 256 KiB".into());
            }
        }
        Ok(body)
    }
}
