//! The hosted front desk: its page, the people who sign in to it, and the OAuth server for their assistants.
//!
//! Secrets travel in cookies, bodies and fragments, none of which is ever logged.

mod account;
mod join;
mod oauth;
pub mod page;
mod request;
mod response;
mod staff;

pub use account::{HANDLERS, SHAPES};
pub use staff::{You, with_qr};

use std::sync::Arc;

use http::header::{HOST, LOCATION};
use http::request::Parts;
use http::{Method, StatusCode};
use slotkeeper_actions::StaffFunction;
use slotkeeper_outbound::Outbound;
use slotkeeper_rules::access::site::{DESK, Hosts};
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_store::Fault;
use tokio::sync::OnceCell;

use crate::request::Visit;
pub use crate::response::Answer;

const MAX_BYTES: usize = 256 << 10;

#[derive(Clone)]
pub struct Desk {
    staff: StaffFunction,
    hosts: Hosts,
    /// Where a client's metadata document may be.
    url_policy: UrlPolicy,
    outbound: Arc<OnceCell<Outbound>>,
}

impl Desk {
    pub fn new(staff: StaffFunction, hosts: Hosts, url_policy: UrlPolicy) -> Self {
        Self { staff, hosts, url_policy, outbound: Arc::default() }
    }

    /// `source` is the network address whose attempts to sign in are counted.
    pub async fn answer(&self, request: &Parts, body: &[u8], source: &str) -> Answer {
        let host = request.headers.get(HOST).and_then(|it| it.to_str().ok()).unwrap_or_default();
        let Some(site) = self.hosts.site(host) else {
            return response::text(
                StatusCode::FORBIDDEN,
                "That host is not served here. For a tunnel, use serve --public-url.",
            );
        };
        if body.len() > MAX_BYTES {
            return response::text(StatusCode::PAYLOAD_TOO_LARGE, "The request is over 256 KiB.");
        }
        let visit = Visit { desk: self, request, body, source, host, site, now: self.staff.engine.world.now() };
        route(&visit).await.unwrap_or_else(|fault| {
            tracing::error!(%fault, "unavailable");
            response::refusal(&fault.refusal())
        })
    }
}

async fn route(visit: &Visit<'_>) -> Result<Answer, Fault> {
    let Parts { method, uri, .. } = visit.request;
    let (reads, posts) = ([Method::GET, Method::HEAD].contains(method), method == Method::POST);
    let not_found = || response::text(StatusCode::NOT_FOUND, "There is nothing at this address.");
    Ok(match uri.path().split('/').skip(1).collect::<Vec<_>>()[..] {
        [""] if reads => {
            let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
            response::with(response::text(StatusCode::SEE_OTHER, ""), LOCATION, &format!("{DESK}{query}"))
        }
        // A gateway may drop the last slash, so a redirect to it could go on for ever. The page adds it instead.
        ["desk"] | ["desk", ""] if reads => page::DESK.answer(),
        ["desk", name] if reads => page::picture(name).unwrap_or_else(not_found),
        ["desk", "staff" | "join"] if posts && !visit.is_from_own_page() => response::cross_site(),
        ["desk", "staff"] if posts => staff::answer(visit).await?,
        ["desk", "join"] if posts => join::answer(visit).await?,
        [".well-known", "oauth-authorization-server", "desk", "oauth", business] if reads => {
            oauth::answer(visit, business, oauth::Endpoint::Metadata).await?
        }
        ["desk", "oauth", business, name] => match oauth::Endpoint::named(name, reads, posts) {
            Some(endpoint) => oauth::answer(visit, business, endpoint).await?,
            None => not_found(),
        },
        _ => not_found(),
    })
}
