//! Bringing in a list of clients, with their notes and bars. Someone whom staff have a record of is left as they are.

use serde::{Deserialize, Serialize};
use slotkeeper_engine::{CallContext, Failure};
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::country::Country;
use slotkeeper_rules::base::name::check_customer_name;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::customer::phone_record::PhoneRecord;
use slotkeeper_store::Needs;

use super::{Imported, MAX_ADDED, MAX_ROWS, RowOutcome, RowResult};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Client {
    pub customer_name: String,
    pub customer_phone: String,
    pub note: Option<String>,
    pub barred: bool,
}

impl Client {
    fn phone(&self, country: Country) -> Result<Phone, Refusal> {
        check_customer_name(&self.customer_name)?;
        for (what, text, most) in [("name", Some(&self.customer_name), 100), ("note", self.note.as_ref(), 2000)] {
            if text.is_some_and(|text| text.chars().count() > most) {
                return Err(BadInput::CellTooLong { column: what, max: most }.into());
            }
        }
        Phone::parse(&self.customer_phone, country)
    }

    /// With this client in it. `None` if it has them already.
    fn added_to(&self, mut record: PhoneRecord) -> Result<Option<PhoneRecord>, Refusal> {
        if record.knows(&self.customer_name) {
            return Ok(None);
        }
        record.add_note(&self.customer_name, self.note.as_deref().unwrap_or_default())?;
        record.is_barred |= self.barred;
        Ok(Some(record))
    }
}

pub async fn add_clients(
    context: &mut CallContext<'_>,
    clients: &[Client],
    dry_run: bool,
) -> Result<Imported, Failure> {
    context.config.check_upgraded()?;
    if clients.len() > MAX_ROWS {
        return Err(BadInput::TooManyRows { argument: "clients".into(), max: MAX_ROWS }.into());
    }
    let read: Vec<_> = clients.iter().map(|it| (it, it.phone(context.business.country))).collect();
    let people = read.iter().filter_map(|(it, phone)| {
        Some(CustomerIdentity { name: it.customer_name.clone(), phone: Some(phone.clone().ok()?) })
    });
    context.work.load(Needs { phones: people.clone().filter_map(|it| it.phone).collect(), ..Needs::default() }).await?;
    if !dry_run {
        context.work.load_to_add(people.take(MAX_ADDED).collect()).await?;
    }
    let (mut results, mut written) = (vec![], vec![]);
    for (client, phone) in read {
        let phone = match phone {
            // A transaction writes an item once.
            Ok(phone) if written.contains(&phone) => break,
            Ok(phone) => phone,
            Err(refusal) => {
                results.push(RowResult::refused(&refusal, refusal.to_string()));
                continue;
            }
        };
        let old = context.work.phone_record(&phone)?.map(|stored| stored.value.clone());
        results.push(match client.added_to(old.unwrap_or_else(|| PhoneRecord::new(phone.clone(), &mut context.rng))) {
            Ok(None) => RowResult::of(RowOutcome::Present),
            Ok(Some(_)) if dry_run => RowResult::of(RowOutcome::Added),
            Ok(Some(new)) if context.work.put_phone_record_if_room(ChangeKind::CustomerSet, &phone, &new).await? => {
                written.push(phone);
                RowResult::of(RowOutcome::Added)
            }
            Ok(Some(_)) => break,
            Err(refusal) => RowResult::refused(&refusal, refusal.to_string()),
        });
    }
    Ok(Imported { results, supposed: vec![] })
}
