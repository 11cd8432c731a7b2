//! Finding whom a caller's number acts for, so that her waitlist entries and messages are kept under her own number.

use slotkeeper_rules::access::caller::Claimed;
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::customer::matching;
use slotkeeper_rules::customer::record::Customer;
use slotkeeper_store::customers::{self, READ_OF_A_NUMBER};
use slotkeeper_store::{BusinessStore, Fault};

/// The customers who have the `claimed` number as any of theirs. An unverified number acts for no one, so nothing is read for it.
pub async fn on_number(store: BusinessStore<'_>, claimed: &Claimed) -> Result<Vec<Customer>, Fault> {
    if claimed.verification == Verification::Unverified {
        return Ok(vec![]);
    }
    let stored = customers::on_number(store, claimed.phone(), READ_OF_A_NUMBER).await?;
    Ok(stored.into_iter().map(|it| it.value).collect())
}

/// The one of those [`on_number`] whom the caller means by `name`, if the caller acts for her.
pub fn acted_for<'a>(claimed: &Claimed, name: &str, on_number: &'a [Customer]) -> Option<&'a Customer> {
    let phone = claimed.phone();
    let own: Vec<_> = on_number.iter().filter(|it| claimed.other.is_none() && it.has_phone(phone)).collect();
    let others: Vec<_> = on_number.iter().filter(|it| claimed.acts_for(it)).collect();
    matching::named_by(phone, name, &own, &others).filter(|it| !it.has_phone(phone))
}
