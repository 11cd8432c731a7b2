//! HTTP requests to addresses that a business chose: its webhooks, its OAuth issuer, Twilio, Stripe, and its staff's calendars.

use std::io::Read;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use flate2::read::MultiGzDecoder;
use futures::TryFutureExt;
use futures::future::BoxFuture;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::header::{ACCEPT, ACCEPT_ENCODING, CONTENT_TYPE, LOCATION, USER_AGENT};
use reqwest::redirect::Policy;
use reqwest::{Method, Request, RequestBuilder, Response, StatusCode, Url};
use slotkeeper_rules::access::url_policy::UrlPolicy;

const TIMEOUT: Duration = Duration::from_secs(10);
const MAX_BYTES: usize = 256 << 10;
/// Google sends a calendar's whole history, which can be over 20 MiB and take 25 seconds.
const CALENDAR_TIMEOUT: Duration = Duration::from_secs(40);
const MAX_CALENDAR_BYTES: usize = 40 << 20;
const GZIP_SIGNATURE: [u8; 2] = [0x1f, 0x8b];
const MAX_REDIRECTS: usize = 5;
/// The user agent for calendars. Outlook serves a calendar only to what looks like a browser.
const AS_A_BROWSER: &str =
    "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0 Safari/537.36 Slotkeeper";

/// Checks the very addresses that are then connected to, so a name cannot pass the check and then resolve elsewhere.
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

/// Sends a request whose URL has been allowed. The simulation replaces it.
pub type Transport = Arc<dyn Fn(Request) -> BoxFuture<'static, Result<Response, NoAnswer>> + Send + Sync>;

/// An HTTP client that keeps to a [`UrlPolicy`]. Its errors never quote the URL, which may have a secret in it.
#[derive(Clone)]
pub struct Outbound {
    client: reqwest::Client,
    transport: Transport,
    url_policy: UrlPolicy,
}

/// Why a request got no response, and whether the server may have received it all the same.
pub struct NoAnswer {
    pub why: String,
    pub may_have_arrived: bool,
}

impl From<reqwest::Error> for NoAnswer {
    fn from(error: reqwest::Error) -> Self {
        Self { may_have_arrived: !error.is_connect(), why: cause(error) }
    }
}

impl From<NoAnswer> for String {
    fn from(failure: NoAnswer) -> Self {
        failure.why
    }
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
        let client = client.timeout(TIMEOUT).connect_timeout(TIMEOUT / 2).user_agent("Slotkeeper").build();
        let client = client.map_err(cause)?;
        let sender = client.clone();
        Ok(Self {
            client,
            transport: Arc::new(move |request| Box::pin(sender.execute(request).err_into())),
            url_policy,
        })
    }

    /// Replaces the transport, for the simulation, which has no network.
    pub fn over(self, transport: Transport) -> Self {
        Self { transport, ..self }
    }

    async fn send(&self, request: RequestBuilder) -> Result<Response, NoAnswer> {
        (self.transport)(request.build()?).await
    }

    fn request(&self, method: Method, url: &str) -> Result<RequestBuilder, String> {
        Ok(self.client.request(method, self.url_policy.check(url).map_err(|refusal| refusal.to_string())?))
    }

    pub async fn post(&self, url: &str, headers: &[(&str, &str)], body: String) -> Result<StatusCode, String> {
        let request = self.request(Method::POST, url)?.body(body);
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        Ok(self.send(request).await?.status())
    }

    /// Sends a GET, or a POST of `form`, with basic authentication. Returns the response whatever its status.
    pub async fn call_api(
        &self,
        url: &str,
        [user, password]: [&str; 2],
        form: Option<String>,
    ) -> Result<(StatusCode, Vec<u8>), NoAnswer> {
        self.exchange(url, form, |request| request.basic_auth(user, Some(password))).await
    }

    /// As [`Self::call_api`], with a bearer `token` and further `headers`.
    pub async fn call_with_token(
        &self,
        url: &str,
        token: &str,
        headers: &[(&str, &str)],
        form: Option<String>,
    ) -> Result<(StatusCode, Vec<u8>), NoAnswer> {
        let with_headers = |request: RequestBuilder| {
            headers.iter().fold(request.bearer_auth(token), |request, (name, value)| request.header(*name, *value))
        };
        self.exchange(url, form, with_headers).await
    }

    async fn exchange(
        &self,
        url: &str,
        form: Option<String>,
        with_headers: impl FnOnce(RequestBuilder) -> RequestBuilder,
    ) -> Result<(StatusCode, Vec<u8>), NoAnswer> {
        let method = if form.is_some() { Method::POST } else { Method::GET };
        let request = self.request(method, url).map_err(|why| NoAnswer { why, may_have_arrived: false })?;
        let mut request = with_headers(request).header(ACCEPT, "application/json");
        if let Some(form) = form {
            request = request.header(CONTENT_TYPE, "application/x-www-form-urlencoded").body(form);
        }
        let response = self.send(request).await?;
        Ok((response.status(), bytes(response, MAX_BYTES, "256 KiB").await.unwrap_or_default()))
    }

    /// Fetches a small document. Fails on any status but success, or a body over 256 KiB.
    pub async fn get(&self, url: &str) -> Result<Vec<u8>, String> {
        body(self.send(self.request(Method::GET, url)?).await?, MAX_BYTES, "256 KiB").await
    }

    /// Fetches a calendar, following redirects, each of which is held to the same policy. Fails on any status but
    /// success, after 40 seconds, or past 40 MiB.
    pub async fn get_calendar(&self, url: &Url) -> Result<Vec<u8>, String> {
        let fetch = async {
            let mut url = url.clone();
            for _ in 0..=MAX_REDIRECTS {
                let request = self.request(Method::GET, url.as_str())?.header(USER_AGENT, AS_A_BROWSER);
                // This only lifts the client's usual timeout. The limit on the whole fetch ends first, and has a
                // clearer message.
                let request = request.timeout(2 * CALENDAR_TIMEOUT);
                let response = self.send(request.header(ACCEPT_ENCODING, "gzip")).await?;
                let location = response.headers().get(LOCATION).filter(|_| response.status().is_redirection());
                let Some(location) = location.and_then(|location| url.join(location.to_str().ok()?).ok()) else {
                    return body(response, MAX_CALENDAR_BYTES, "40 MiB").await.and_then(unpacked);
                };
                url = self
                    .url_policy
                    .check_calendar(location.as_str())
                    .map_err(|_| "it redirects to an address that is not allowed")?;
            }
            Err("it redirects too often".into())
        };
        tokio::time::timeout(CALENDAR_TIMEOUT, fetch).await.unwrap_or(Err("it took over 40 seconds to answer".into()))
    }
}

/// Unpacks a gzipped calendar. It looks at the bytes and not the headers, because a server may send a gzipped file as
/// it is on its disk.
fn unpacked(calendar: Vec<u8>) -> Result<Vec<u8>, String> {
    if !calendar.starts_with(&GZIP_SIGNATURE) {
        return Ok(calendar);
    }
    let mut text = vec![];
    let mut reader = MultiGzDecoder::new(calendar.as_slice()).take(MAX_CALENDAR_BYTES as u64 + 1);
    reader.read_to_end(&mut text).map_err(|_| "the gzipped reply is damaged or cut short")?;
    if text.len() > MAX_CALENDAR_BYTES { Err("the reply unpacks to over 40 MiB".into()) } else { Ok(text) }
}

/// Reads the body of a successful response. Fails on any other status, or past `max_bytes`.
async fn body(response: Response, max_bytes: usize, limit_in_words: &str) -> Result<Vec<u8>, String> {
    if response.status().is_success() {
        bytes(response, max_bytes, limit_in_words).await
    } else {
        Err(format!("HTTP {}", response.status()))
    }
}

async fn bytes(mut response: Response, max_bytes: usize, limit_in_words: &str) -> Result<Vec<u8>, String> {
    let stated = response.content_length().unwrap_or(0);
    let mut body = vec![];
    while stated <= max_bytes as u64 && body.len() <= max_bytes {
        match response.chunk().await.map_err(cause)? {
            Some(chunk) => body.extend_from_slice(&chunk),
            None => return Ok(body),
        }
    }
    Err(format!("the reply is over {limit_in_words}"))
}
