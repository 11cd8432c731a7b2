use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::name::fold;
use slotkeeper_rules::base::phone::{Phone, PhoneLookup};
use slotkeeper_rules::customer::phone_record::PhoneRecord;

use super::Appointment;
use crate::{Effect, Tool};

pub static TOOL: Tool = Tool::of::<GetCustomerByPhone>("Look up a customer", Effect::Reads);

const LATEST: usize = 5;
/// Twenty years of weekly visits.
const MAX_READ: usize = 1000;

/// Who uses a phone number, each with their latest 5 appointments, newest first. A family may share one number.
#[derive(Deserialize, JsonSchema)]
struct GetCustomerByPhone {
    phone: String,
}

#[derive(Serialize, JsonSchema)]
struct Found {
    normalized: String,
    matches: Vec<Match>,
    /// The number has over 1,000 appointments, and names on the older ones only are left out.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    truncated: bool,
}

#[derive(Serialize, JsonSchema)]
struct Match {
    client: Client,
    appointments: Vec<Appointment>,
}

#[derive(Serialize, JsonSchema)]
struct Client {
    name: String,
    phone: String,
    /// False if only unverified callers have given this name. It is then a stranger's own words.
    verified: bool,
    /// From staff. Never tell it to the customer.
    #[serde(skip_serializing_if = "String::is_empty")]
    note: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    barred: bool,
}

impl Operation for GetCustomerByPhone {
    const NAME: &str = "get_customer_by_phone";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = super::ALLOWED;
    type Output = Found;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Found, Failure> {
        let lookup = PhoneLookup::parse(&self.phone, context.business.country)?;
        let phone = &lookup.phone;
        context.summary.phone = Some(phone.masked());
        let staff = context.call.caller.scope(context.business, None)?;
        let phones = [phone];
        let (history, records) =
            futures::try_join!(context.store.history(&lookup, None, MAX_READ), context.store.phone_records(&phones))?;
        let record = records.values().next();

        let client = |name: &str, phone: &Phone, verified| Client {
            name: name.into(),
            phone: phone.to_string(),
            verified,
            note: record.map(|record| record.note_on(name)).unwrap_or_default(),
            barred: record.is_some_and(|record| record.is_barred),
        };
        let (mut matches, mut by_name) = (Vec::<Match>::new(), BTreeMap::new());
        for booking in history.items.iter().filter(|it| context.call.caller.reaches(it)) {
            let position = *by_name.entry(fold(&booking.customer.name)).or_insert_with(|| {
                let client = client(&booking.customer.name, booking.customer.phone.as_ref().unwrap_or(phone), false);
                matches.push(Match { client, appointments: vec![] });
                matches.len() - 1
            });
            matches[position].client.verified |= booking.is_verified();
            if matches[position].appointments.len() < LATEST {
                matches[position].appointments.extend(Appointment::of(booking, staff.as_ref(), context));
            }
        }
        // Those whom staff have noted or barred, and who have no booking.
        for person in record.filter(|_| staff.is_none()).into_iter().flat_map(PhoneRecord::people) {
            if !by_name.contains_key(&fold(&person.name)) && (!person.name.is_empty() || by_name.is_empty()) {
                matches.push(Match { client: client(&person.name, phone, true), appointments: vec![] });
            }
        }
        Ok(Found { normalized: phone.to_string(), matches, truncated: history.next.is_some() })
    }
}
