//! The hosted front desk: its page, the people who sign in to it, and the OAuth server for their assistants.
//!
//! Secrets travel in cookies, bodies and fragments, none of which is ever logged.

mod actions;
mod answer;
mod devices;
mod oauth;
mod own;
pub mod page;
mod visit;

pub use actions::{You, with_qr};
pub use own::{HANDLERS, SHAPES};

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

pub use crate::answer::Answer;
use crate::visit::Visit;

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
            return answer::text(
                StatusCode::FORBIDDEN,
                "That host is not served here. For a tunnel, use serve --public-url.",
            );
        };
        if body.len() > MAX_BYTES {
            return answer::text(StatusCode::PAYLOAD_TOO_LARGE, "The request is over 256 KiB.");
        }
        let visit = Visit { desk: self, request, body, source, host, site, now: self.staff.engine.world.now() };
        route(&visit).await.unwrap_or_else(|fault| {
            tracing::error!(%fault, "unavailable");
            answer::refusal(&fault.refusal())
        })
    }
}

async fn route(visit: &Visit<'_>) -> Result<Answer, Fault> {
    let Parts { method, uri, .. } = visit.request;
    let (reads, posts) = ([Method::GET, Method::HEAD].contains(method), method == Method::POST);
    let not_found = || answer::text(StatusCode::NOT_FOUND, "There is nothing at this address.");
    Ok(match uri.path().split('/').skip(1).collect::<Vec<_>>()[..] {
        [""] if reads => {
            let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
            answer::with(answer::text(StatusCode::SEE_OTHER, ""), LOCATION, &format!("{DESK}{query}"))
        }
        // A gateway may drop the last slash, so a redirect to it could go on for ever. The page adds it instead.
        ["desk"] | ["desk", ""] if reads => page::DESK.answer(),
        ["desk", name] if reads => page::picture(name).unwrap_or_else(not_found),
        ["desk", "staff" | "join"] if posts && !visit.is_from_own_page() => answer::cross_site(),
        ["desk", "staff"] if posts => actions::answer(visit).await?,
        ["desk", "join"] if posts => devices::answer(visit).await?,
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
