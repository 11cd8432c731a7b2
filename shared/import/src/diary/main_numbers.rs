//! Puts a row that has one of its customer's further numbers, such as her landline, under her main one.

use slotkeeper_engine::CallContext;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::customer::matching;
use slotkeeper_store::{Fault, Needs};

use super::parsed_row::ParsedRow;

/// Without this, such a row would make a second record. The rows' names must have been loaded.
pub async fn apply(context: &mut CallContext<'_>, rows: Vec<&mut ParsedRow<'_>>) -> Result<(), Fault> {
    let mut strangers = vec![];
    for row in rows.into_iter().filter(|row| row.sent.exported_id().is_none() && row.sent.phone_verified != Some(false))
    {
        let identity = row.customer();
        let is_known = matching::named(&identity.name, context.work.namesakes(&identity)?).is_some();
        if let Some(phone) = identity.phone.filter(|_| !is_known) {
            strangers.push((phone, row));
        }
    }
    context.work.load_many_numbers(strangers.iter().map(|(phone, _)| phone.clone()).collect()).await?;
    let mut names = vec![];
    for (phone, row) in strangers {
        let on_number = context.work.customers_on(&phone)?.into_iter().filter(|it| it.is_verified);
        if let Some(main) = matching::named(&row.sent.customer_name, on_number).and_then(|it| it.phone.as_ref()) {
            put_under(row, main);
            names.push(row.customer());
        }
    }
    context.work.load(Needs { names, ..Needs::default() }).await
}

/// The row keeps its fingerprints, and still matches a booking that has the number as it was written.
fn put_under(row: &mut ParsedRow<'_>, main: &Phone) {
    if let Some(lookup) = &mut row.phone {
        lookup.former = Some(std::mem::replace(&mut lookup.phone, main.clone()));
    }
    for line in &mut row.joined {
        put_under(line, main);
    }
}
