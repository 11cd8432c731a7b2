//! The address at which an invoice is paid. It names no booking, so it can be passed to whoever is to pay.

use crate::base::id::{BusinessId, InvoiceId};
use crate::business::Business;

pub const PREFIX: &str = "/pay/";

pub fn address(site: &str, business: &BusinessId, invoice: &InvoiceId) -> String {
    format!("{site}{PREFIX}{business}-{invoice}")
}

/// As [`address`], if the business takes cards.
pub fn url(site: &str, business: &Business, invoice: &InvoiceId) -> Option<String> {
    business.takes_cards.then(|| address(site, &business.id, invoice))
}

/// Reads the path of an [`address`]. Some messaging apps take the punctuation after a link to be part of it.
pub fn parse(path: &str) -> Option<(BusinessId, InvoiceId)> {
    let token = path.strip_prefix(PREFIX)?;
    let (business, invoice) = token.trim_end_matches(|c: char| !c.is_ascii_alphanumeric()).rsplit_once('-')?;
    Some((business.to_owned().try_into().ok()?, InvoiceId::parse(invoice)?))
}
