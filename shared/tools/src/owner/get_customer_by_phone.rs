use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::name::fold;
use slotkeeper_rules::base::phone::PhoneLookup;

use super::Appointment;
use crate::{Effect, Tool};

pub static TOOL: Tool = Tool::of::<GetCustomerByPhone>("Look up a customer", Effect::Reads);

const LATEST: usize = 5;
/// Twenty years of weekly visits.
const MOST_READ: usize = 1000;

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
}

impl Operation for GetCustomerByPhone {
    const NAME: &str = "get_customer_by_phone";
    const WRITE_MODE: WriteMode = WriteMode::Reads;
    const ALLOWED: Allowed = super::ALLOWED;
    type Output = Found;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Found, Failure> {
        let lookup = PhoneLookup::parse(&self.phone, context.business.country)?;
        let phone = &lookup.phone;
        context.summary.phone = Some(phone.masked());
        let staff = context.call.caller.scope(context.business, None)?;
        let history = context.store.history(&lookup, None, MOST_READ).await?;

        let (mut matches, mut by_name) = (Vec::<Match>::new(), BTreeMap::new());
        for appointment in
            history.items.iter().filter_map(|it| Appointment::of(it, staff.as_ref(), &context.business.zone))
        {
            let position = *by_name.entry(fold(&appointment.customer_name)).or_insert_with(|| {
                let client = Client {
                    name: appointment.customer_name.clone(),
                    phone: appointment.customer_phone.clone(),
                    verified: false,
                };
                matches.push(Match { client, appointments: vec![] });
                matches.len() - 1
            });
            matches[position].client.verified |= appointment.verified;
            if matches[position].appointments.len() < LATEST {
                matches[position].appointments.push(appointment);
            }
        }
        Ok(Found { normalized: phone.to_string(), matches, truncated: history.next.is_some() })
    }
}
