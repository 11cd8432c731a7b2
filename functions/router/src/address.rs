//! The paths that the router serves.

use slotkeeper_rules::base::id::BusinessId;

const METADATA: &str = "/.well-known/oauth-protected-resource";

pub enum Route {
    Mcp(Address),
    /// RFC 9728's description of an address.
    Metadata(Address),
}

/// `/mcp`, `/mcp/BUSINESS` or `/mcp/BUSINESS/signin`.
pub struct Address {
    pub origin: String,
    pub business: Option<BusinessId>,
    /// Asks for a token even if the business is public. Clients only begin signing in when they get a 401.
    pub is_signin: bool,
}

impl Route {
    pub fn of(path: &str, origin: String) -> Option<Self> {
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
        let address = Address { origin, business, is_signin };
        Some(if described.is_some() { Self::Metadata(address) } else { Self::Mcp(address) })
    }
}

impl Address {
    fn path(&self) -> String {
        let business = self.business.as_ref().map(|id| format!("/{id}")).unwrap_or_default();
        format!("/mcp{business}{}", if self.is_signin { "/signin" } else { "" })
    }

    pub fn resource(&self) -> String {
        format!("{}{}", self.origin, self.path())
    }

    /// Without `why` a token was refused, it is the same whether or not the business exists.
    pub fn challenge(&self, why: Option<&str>) -> String {
        let metadata =
            self.business.as_ref().map(|_| format!("resource_metadata=\"{}{METADATA}{}\"", self.origin, self.path()));
        let error = why.map(|why| format!("error=\"invalid_token\", error_description=\"{why}\""));
        format!("Bearer {}", metadata.into_iter().chain(error).collect::<Vec<_>>().join(", ")).trim_end().into()
    }
}
