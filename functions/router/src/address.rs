//! The addresses at which MCP is served.

use slotkeeper_rules::base::id::BusinessId;

/// With this before its path, an address gives its OAuth metadata (RFC 9728).
pub const METADATA: &str = "/.well-known/oauth-protected-resource";

/// `/mcp`, `/mcp/BUSINESS` or `/mcp/BUSINESS/signin`.
pub struct Address {
    pub origin: String,
    pub business: Option<BusinessId>,
    /// The `signin` address asks for a token even if the business is public, because clients only begin signing in when they
    /// get a 401.
    pub is_signin: bool,
}

impl Address {
    fn path(&self) -> String {
        let business = self.business.as_ref().map(|id| format!("/{id}")).unwrap_or_default();
        format!("/mcp{business}{}", if self.is_signin { "/signin" } else { "" })
    }

    /// The whole URL, which OAuth calls the resource.
    pub fn resource(&self) -> String {
        format!("{}{}", self.origin, self.path())
    }

    /// The `WWW-Authenticate` header of a 401. Unless it says `why` a token was refused, it is the same whether or not the
    /// business exists.
    pub fn challenge(&self, why: Option<&str>) -> String {
        let metadata =
            self.business.as_ref().map(|_| format!("resource_metadata=\"{}{METADATA}{}\"", self.origin, self.path()));
        let error = why.map(|why| format!("error=\"invalid_token\", error_description=\"{why}\""));
        format!("Bearer {}", metadata.into_iter().chain(error).collect::<Vec<_>>().join(", ")).trim_end().into()
    }
}
