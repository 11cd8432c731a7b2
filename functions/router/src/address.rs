//! The paths that the router serves.

use http::HeaderMap;
use http::header::HOST;
use slotkeeper_rules::base::id::BusinessId;

use crate::answer::header;

const METADATA: &str = "/.well-known/oauth-protected-resource";

pub enum Route {
    Mcp(Address),
    /// RFC 9728's description of an address.
    Metadata(Address),
}

/// `/mcp`, `/mcp/BUSINESS` or `/mcp/BUSINESS/signin`.
pub struct Address {
    origin: String,
    pub business: Option<BusinessId>,
    /// Asks for a token even if the business is public. Clients only begin signing in when they get a 401.
    pub is_signin: bool,
}

impl Route {
    pub fn of(path: &str, headers: &HeaderMap) -> Option<Self> {
        // Neither the HTTP API nor a local server answers for a host that is not its own.
        let host = header(headers, HOST).unwrap_or("localhost").parse::<http::uri::Authority>().ok()?;
        let scheme = if ["127.0.0.1", "localhost", "[::1]"].contains(&host.host()) { "http" } else { "https" };
        let path = path.trim_end_matches('/');
        let described = path.strip_prefix(METADATA);
        let (business, is_signin) = match described.unwrap_or(path).split('/').skip(1).collect::<Vec<_>>()[..] {
            [] if described.is_some() => (None, false),
            ["mcp"] if described.is_none() => (None, false),
            ["mcp", business] => (Some(business), false),
            ["mcp", business, "signin"] => (Some(business), true),
            _ => return None,
        };
        let business = business.map(|id| id.to_owned().try_into()).transpose().ok()?;
        let address = Address { origin: format!("{scheme}://{host}"), business, is_signin };
        Some(if described.is_some() { Self::Metadata(address) } else { Self::Mcp(address) })
    }
}

impl Address {
    fn path(&self) -> String {
        let business = self.business.as_ref().map(|id| format!("/{id}")).unwrap_or_default();
        format!("/mcp{business}{}", if self.is_signin { "/signin" } else { "" })
    }

    /// What a token for this address has as its audience.
    pub fn resource(&self) -> String {
        format!("{}{}", self.origin, self.path())
    }

    /// The same whether or not the business exists.
    pub fn challenge(&self) -> String {
        match self.business {
            Some(_) => format!("Bearer resource_metadata=\"{}{METADATA}{}\"", self.origin, self.path()),
            None => "Bearer".into(),
        }
    }
}
