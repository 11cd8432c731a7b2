//! Which addresses may be sent to.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use serde::{Deserialize, Serialize};
use url::{Host, Url};

use crate::base::refusal::{BadInput, Refusal};

/// Which addresses a webhook, calendar or issuer may have. Without this, whoever adds one could make the function call
/// into its own network.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum UrlPolicy {
    /// HTTPS, at public addresses.
    #[default]
    Public,
    /// HTTPS at public addresses, and also this machine, where HTTP is allowed too.
    PublicOrLoopback,
}

impl UrlPolicy {
    /// Parses a URL, and refuses it if its scheme, credentials or literal address is not allowed. A host name must also
    /// be judged by [`Self::allows`] each time it is resolved.
    pub fn check(self, text: &str) -> Result<Url, Refusal> {
        let url = Url::parse(text).map_err(|error| BadInput::MalformedUrl { why: error.to_string() })?;
        let address: Option<IpAddr> = match url.host() {
            Some(Host::Ipv4(address)) => Some(address.into()),
            Some(Host::Ipv6(address)) => Some(address.into()),
            Some(Host::Domain(name)) if name.trim_end_matches('.').rsplit('.').next() == Some("localhost") => {
                Some(Ipv4Addr::LOCALHOST.into())
            }
            _ => None,
        };
        let is_own = self == Self::PublicOrLoopback && address.is_some_and(|address| address.is_loopback());
        match url.scheme() {
            _ if address.is_some_and(|address| !self.allows(address)) => Err(BadInput::UrlNotPublic.into()),
            _ if !url.username().is_empty() || url.password().is_some() => Err(BadInput::UrlHasCredentials.into()),
            "https" => Ok(url),
            "http" if is_own => Ok(url),
            _ => Err(BadInput::UrlNotHttps.into()),
        }
    }

    /// As [`Self::check`], where `webcal:` means HTTPS.
    pub fn check_calendar(self, text: &str) -> Result<Url, Refusal> {
        match text.split_once(':') {
            Some((scheme, rest)) if ["webcal", "webcals"].contains(&scheme.to_lowercase().as_str()) => {
                self.check(&format!("https:{rest}"))
            }
            _ => self.check(text),
        }
    }

    pub fn allows(self, address: IpAddr) -> bool {
        let is_public = match address {
            IpAddr::V4(address) => is_public_v4(address),
            IpAddr::V6(address) => is_public_v6(address),
        };
        is_public || (self == Self::PublicOrLoopback && address.is_loopback())
    }
}

/// Follows IANA's registry of special-purpose addresses. The standard library's `is_global` is not stable yet.
fn is_public_v4(address: Ipv4Addr) -> bool {
    let is_special = matches!(
        address.octets(),
        [0 | 224.., ..] | [100, 64..=127, ..] | [192, 0, 0, _] | [192, 88, 99, _] | [198, 18 | 19, ..]
    );
    !(is_special
        || address.is_private()
        || address.is_loopback()
        || address.is_link_local()
        || address.is_documentation())
}

/// Global unicast, less the ranges for protocols and documentation, and those that can stand for an IPv4 address.
fn is_public_v6(address: Ipv6Addr) -> bool {
    match address.segments() {
        [0x2001, 0..0x200 | 0xdb8, ..] | [0x2002 | 0x3fff, ..] => false,
        [first, ..] => (0x2000..0x4000).contains(&first),
    }
}
