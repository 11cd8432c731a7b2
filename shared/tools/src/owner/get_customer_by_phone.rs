use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::booking::needs_change::Suspected;
use slotkeeper_engine::customer::history::{self, PhoneUsers};
use slotkeeper_engine::{Access, CallContext, Failure, Operation, Shelf, WriteMode, shelves};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::id::CustomerId;
use slotkeeper_rules::base::phone::Phone;

use super::Appointment;
use crate::{Effect, Tool};

pub static TOOL: Tool = Tool::of::<GetCustomerByPhone>("Look up a customer", Effect::Reads);

const MAX_APPOINTMENTS: usize = 5;

/// Who uses a phone number, each with their latest 5 appointments, newest first. A family may share one number.
#[derive(Deserialize, JsonSchema)]
struct GetCustomerByPhone {
    phone: String,
}

#[derive(Serialize, JsonSchema)]
struct PhoneMatches {
    normalized: String,
    matches: Vec<Match>,
    /// The number has over 1,000 appointments, and the older ones are left out.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    truncated: bool,
}

#[derive(Serialize, JsonSchema)]
struct Match {
    client: Client,
    appointments: Vec<Appointment>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Client {
    /// Left out for a number that staff have noted or barred, on which no one is named.
    #[serde(skip_serializing_if = "Option::is_none")]
    customer_id: Option<CustomerId>,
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
    const ACCESS: Access =
        shelves::JUDGE_BOOKINGS.lists(&[Shelf::History, Shelf::CustomersByPhone]).gets(&[Shelf::PhoneRecordsByPhone]);
    type Output = PhoneMatches;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<PhoneMatches, Failure> {
        let phone = Phone::parse(&self.phone, context.business.country)?;
        let suspected = Suspected::read(context);
        let users = history::users_of(context, &phone);
        let (suspected, PhoneUsers { users, is_truncated }) = futures::try_join!(suspected, users)?;
        suspected.judge(context, users.iter().flat_map(|(_, bookings)| bookings)).await?;
        let appointment = |booking| Appointment::of(&booking, context.call.caller.staff.as_ref(), context);
        let matches = users.into_iter().map(|(user, bookings)| Match {
            client: Client {
                customer_id: user.id(),
                name: user.customer.name.clone(),
                phone: user.customer.phone.as_ref().unwrap_or(&phone).to_string(),
                verified: user.customer.is_verified,
                note: user.whole_note(),
                barred: user.is_barred(),
            },
            appointments: bookings.into_iter().filter_map(appointment).take(MAX_APPOINTMENTS).collect(),
        });
        Ok(PhoneMatches { normalized: phone.to_string(), matches: matches.collect(), truncated: is_truncated })
    }
}
