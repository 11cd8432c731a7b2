//! Checks or adds one call's clients, with their notes and bars. A client whom staff already have a record of is left alone.

use slotkeeper_engine::{CallContext, Failure};
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::country::Country;
use slotkeeper_rules::base::name::check_customer_name;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::customer::phone_record::PhoneRecord;
use slotkeeper_store::{Needs, phone_records};

use crate::wire::result::{Imported, RowOutcome, RowResult};
use crate::wire::row::{ClientRow, MAX_ADDED, MAX_ROWS};

/// Adds as many of `clients` as one transaction holds. A dry run adds nothing, and says what would become of every client.
pub async fn add_clients(
    context: &mut CallContext<'_>,
    clients: &[ClientRow],
    dry_run: bool,
) -> Result<Imported, Failure> {
    context.config.check_upgraded()?;
    if clients.len() > MAX_ROWS {
        return Err(BadInput::TooManyRows { argument: "clients".into(), max: MAX_ROWS }.into());
    }
    let checked: Vec<_> = clients.iter().map(|client| (client, check(client, context.business.country))).collect();
    let customers = checked.iter().filter_map(|(client, phone)| {
        Some(CustomerIdentity { name: client.customer_name.clone(), phone: Some(phone.clone().ok()?) })
    });
    let phones = customers.clone().filter_map(|customer| customer.phone).collect();
    context.work.load(Needs { phones, ..Needs::default() }).await?;
    if !dry_run {
        context.work.load_to_add(customers.take(MAX_ADDED).collect()).await?;
    }

    let mut results = vec![];
    let mut written = vec![];
    for (client, phone) in checked {
        let phone = match phone {
            // A transaction can write an item only once, so a second client with this number waits for the next call.
            Ok(phone) if written.contains(&phone) => break,
            Ok(phone) => phone,
            Err(refusal) => {
                results.push(RowResult::refused(&refusal));
                continue;
            }
        };
        let stored = context.work.phone_record(&phone)?.map(|stored| stored.value.clone());
        let mut record = stored.unwrap_or_else(|| PhoneRecord::new(phone.clone(), &mut context.rng));
        if record.knows(&client.customer_name) {
            results.push(RowResult::of(RowOutcome::Present));
            continue;
        }
        if let Err(refusal) = record.add_note(&client.customer_name, client.note.as_deref().unwrap_or_default()) {
            results.push(RowResult::refused(&refusal));
            continue;
        }
        record.is_barred |= client.barred;
        if !dry_run {
            if !phone_records::put_if_room(&mut context.work, ChangeKind::CustomerSet, &phone, &record).await? {
                break;
            }
            written.push(phone);
        }
        results.push(RowResult::of(RowOutcome::Added));
    }
    Ok(Imported { results, supposed: vec![] })
}

/// Checks the client's name, note and number, and gives the number.
fn check(client: &ClientRow, country: Country) -> Result<Phone, Refusal> {
    check_customer_name(&client.customer_name)?;
    for (column, text, max) in [("name", Some(&client.customer_name), 100), ("note", client.note.as_ref(), 2000)] {
        if text.is_some_and(|text| text.chars().count() > max) {
            return Err(BadInput::CellTooLong { column, max }.into());
        }
    }
    Phone::parse(&client.customer_phone, country)
}
