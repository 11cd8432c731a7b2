//! One request to the desk, and who sent it.

use std::sync::Arc;

use axum::body::{Bytes, to_bytes};
use axum::extract::{FromRequest, Request};
use axum::http::HeaderName;
use axum::http::header::{HOST, ORIGIN};
use axum::http::request::Parts;
use axum::response::Response;
use chrono::TimeDelta;
use slotkeeper_actions::StaffFunction;
use slotkeeper_engine::{Engine, Requester};
use slotkeeper_outbound::Outbound;
use slotkeeper_rules::access::caller::Caller;
use slotkeeper_rules::access::pass::{Pass, PassKind};
use slotkeeper_rules::access::site::Hosts;
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::id::BusinessId;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_store::{Admitted, Fault, accounts, meters};
use tokio::sync::OnceCell;

use crate::access::access;
use crate::cookies;
use crate::response::HttpError;

const MAX_BYTES: usize = 256 << 10;
/// How many attempts to sign in to one business may come from one network address.
const ATTEMPTS_PER_MINUTE: u64 = 60;
/// A device's use is written down no more often than this.
const RECORD_USE_AFTER: TimeDelta = TimeDelta::hours(1);

/// Finds the network address that a request came from. That depends on what stands in front of the desk.
type SourceOf = fn(&Parts) -> Option<&str>;

/// What all requests share.
#[derive(Clone)]
pub struct Desk {
    pub(crate) staff: StaffFunction,
    hosts: Hosts,
    /// The origin that new links name. Without one, they name the origin at which the desk was reached.
    pub(crate) links_to: Option<String>,
    /// Where an OAuth client's metadata document may be fetched from.
    url_policy: UrlPolicy,
    outbound: Arc<OnceCell<Outbound>>,
    source_of: SourceOf,
}

impl Desk {
    pub fn new(mut staff: StaffFunction, hosts: Hosts, url_policy: UrlPolicy, source_of: SourceOf) -> Self {
        staff.engine = staff.engine.limited_to("the desk", access());
        Self { staff, hosts, links_to: None, url_policy, outbound: Arc::default(), source_of }
    }

    /// Has invitations lead to `site`, even those that are made on a device that signed in at an earlier address.
    pub fn linking_to(self, site: String) -> Self {
        Self { links_to: Some(site), ..self }
    }

    /// The HTTP client is made at first use, because loading the root certificates would slow every cold start.
    pub(crate) async fn outbound(&self) -> Result<&Outbound, String> {
        self.outbound.get_or_try_init(async || Outbound::new(self.url_policy)).await
    }
}

/// A request whose host is served, and whose body is within the limit.
pub struct DeskRequest {
    pub desk: Desk,
    pub parts: Parts,
    pub body: Bytes,
    /// The origin that links and metadata name.
    pub site: String,
    pub now: Instant,
}

/// A person, their assistant, or someone invited, together with the pass that they showed.
pub struct PassHolder {
    pub pass: Pass,
    pub admitted: Admitted,
}

impl PassHolder {
    pub fn requester(&self) -> Requester {
        let Self { pass, admitted: Admitted { account, config, .. } } = self;
        let is_a_person = matches!(pass.kind, PassKind::Invitation | PassKind::Device);
        Requester {
            business: pass.business.clone(),
            config: config.clone(),
            actor: if is_a_person { account.actor() } else { account.assistant() },
            caller: Caller::at_the_desk(account, &pass.sign_in),
        }
    }
}

fn header(parts: &Parts, name: HeaderName) -> &str {
    parts.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

impl FromRequest<Desk> for DeskRequest {
    type Rejection = HttpError;

    async fn from_request(request: Request, desk: &Desk) -> Result<Self, HttpError> {
        let (parts, body) = request.into_parts();
        let site = desk.hosts.site(header(&parts, HOST)).ok_or(HttpError::UnknownHost)?;
        let body = to_bytes(body, MAX_BYTES).await.map_err(|_| HttpError::TooLarge)?;
        Ok(Self { desk: desk.clone(), parts, body, site, now: desk.staff.engine.world.now() })
    }
}

impl DeskRequest {
    pub fn engine(&self) -> &Engine {
        &self.desk.staff.engine
    }

    /// Empty if the header is missing.
    pub fn header(&self, name: HeaderName) -> &str {
        header(&self.parts, name)
    }

    pub fn query(&self) -> &str {
        self.parts.uri.query().unwrap_or_default()
    }

    /// Guards against cross-site request forgery. A browser states the origin of every POST.
    pub fn check_is_from_own_page(&self) -> Result<(), HttpError> {
        let is_own = self.desk.hosts.is_own(self.header(HOST), self.header(ORIGIN));
        if is_own { Ok(()) } else { Err(HttpError::CrossSite) }
    }

    /// Who is signed in to `business` on this device. With no business, the first cookie that still works decides.
    pub async fn signed_in(&self, business: Option<&str>) -> Result<Option<PassHolder>, Fault> {
        for pass in cookies::passes(&self.parts.headers) {
            if business.is_none_or(|business| business == pass.business.as_str())
                && let Some(admitted) = accounts::admit(self.engine().store.of(&pass.business), &pass, self.now).await?
            {
                return Ok(Some(PassHolder { pass, admitted }));
            }
        }
        Ok(None)
    }

    /// Records that a device was used and renews its cookie, so that its sign-in does not lapse.
    pub async fn record_use(&self, PassHolder { pass, admitted }: PassHolder, response: Response) -> Response {
        let mut usage = admitted.usage;
        if self.now - usage.value.used_at.max(admitted.sign_in.since) < RECORD_USE_AFTER {
            return response;
        }
        usage.value.used_at = self.now;
        if let Err(fault) = accounts::save_usage(self.engine().store.of(&pass.business), &pass.sign_in, &usage).await {
            tracing::warn!(%fault, "a device's use was not noted");
        }
        cookies::keep(response, &pass)
    }

    /// Counts an attempt to sign in to `business`, which must exist, and says whether it is within the minute's limit.
    pub async fn count_attempt(&self, business: &BusinessId) -> Result<bool, Fault> {
        let store = self.engine().store.of(business);
        let key = Digest::of("sign-ins");
        let source = (self.desk.source_of)(&self.parts).unwrap_or_default();
        let meter = meters::count_call(store, &key, Some(source), self.now, true).await?.unwrap_or_default();
        meters::tidy(store, &key, &meter).await?;
        Ok(meter.callers_calls <= ATTEMPTS_PER_MINUTE)
    }
}
