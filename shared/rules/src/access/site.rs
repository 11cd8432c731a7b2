//! The addresses at which Slotkeeper is reached.

use chrono::NaiveDate;
use url::{Host, Url, form_urlencoded};

use crate::base::id::BusinessId;

pub const DESK: &str = "/desk/";
/// The `Origin` headers that hosted assistants may send.
const ASSISTANTS: [&str; 3] = ["https://claude.ai", "https://claude.com", "https://chatgpt.com"];

/// Which `Host` headers are served.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hosts {
    /// Only loopback hosts. On someone's own machine, a web page could otherwise reach the port by DNS rebinding.
    Loopback,
    /// Loopback hosts, and a tunnel with this origin.
    Tunnel(String),
    /// Any host. That is safe on AWS, where the HTTP API answers for no host but its own.
    Any,
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name.rsplit('.').next() == Some("localhost"),
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// The origin for a `Host` header: `http` for this machine, and `https` for any other.
fn origin_of(host: &str) -> Option<String> {
    let url = |scheme| Url::parse(&format!("{scheme}://{host}")).ok().filter(|_| !host.contains(['/', '@']));
    Some(url("http").filter(is_loopback).or_else(|| url("https"))?.origin().ascii_serialization())
}

impl Hosts {
    /// The origin that links and metadata name, in answer to `host`. `None` if that host is not served.
    pub fn site(&self, host: &str) -> Option<String> {
        let asked = origin_of(host)?;
        let is_local = asked.starts_with("http:");
        match self {
            Self::Loopback => is_local.then_some(asked),
            Self::Tunnel(site) => (is_local || asked == *site).then(|| site.clone()),
            Self::Any => Some(asked),
        }
    }

    /// Whether `origin` is that of Slotkeeper's own pages.
    pub fn is_own(&self, host: &str, origin: &str) -> bool {
        [origin_of(host), self.site(host)].iter().flatten().any(|own| own == origin)
    }

    pub fn lets_in_assistants_from(&self, origin: &str) -> bool {
        *self != Self::Loopback && ASSISTANTS.contains(&origin)
    }
}

/// The OAuth issuer at which a business's accounts connect their assistants.
pub fn issuer(site: &str, business: &BusinessId) -> String {
    format!("{site}{DESK}oauth/{business}")
}

/// The business's two MCP addresses. The first always asks for a token.
pub fn resources(site: &str, business: &BusinessId) -> [String; 2] {
    [format!("{site}/mcp/{business}/signin"), format!("{site}/mcp/{business}")]
}

/// Where a link opens the desk.
#[derive(Default)]
pub enum DeskPlace {
    #[default]
    Today,
    Day(NaiveDate),
    /// The card with this id, among what waits.
    Waiting(String),
    /// A form, with these names and values. They go in the fragment, which a browser sends to no server.
    Form(Vec<(&'static str, String)>),
}

/// The link grants nothing. It is no secret, except that a form's may hold a customer's details.
pub fn desk_link(site: &str, business: &BusinessId, place: &DeskPlace) -> String {
    let place = match place {
        DeskPlace::Today => String::new(),
        DeskPlace::Day(date) => format!("&date={date}"),
        DeskPlace::Waiting(id) => {
            format!("&show={}", String::from_iter(form_urlencoded::byte_serialize(id.as_bytes())))
        }
        DeskPlace::Form(fields) => {
            form_urlencoded::Serializer::for_suffix("#".to_owned(), 1).extend_pairs(fields).finish()
        }
    };
    format!("{site}{DESK}?business={business}{place}")
}
