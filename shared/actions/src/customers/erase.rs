//! Removing a customer's name, phone, notes, record, messages and waitlist entries.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::cursor::Cursor;
use slotkeeper_engine::jobs::erasure::EraseCustomer;
use slotkeeper_engine::jobs::{self, Tally};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, shelves};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::phone::PhoneLookup;
use slotkeeper_rules::base::refusal::BadInput;
use slotkeeper_store::{Access, Shelf};

use crate::description::{CommandLine, HelpGroup, StaffAction, Usage};

/// Remove a customer's name, phone, notes and record for good, and cancel what is upcoming.
#[derive(Deserialize, JsonSchema)]
pub struct Erase {
    customer_phone: Option<String>,
    /// For a booking without a phone.
    booking_id: Option<String>,
    cursor: Option<Cursor>,
}

#[derive(Serialize)]
pub struct Erased {
    erased: usize,
    cancelled: usize,
    /// Staff's notes. A bar counts as one.
    notes: usize,
    messages: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<Cursor>,
}

impl StaffAction for Erase {
    const COMMAND: CommandLine =
        CommandLine::Derived(HelpGroup::Customers, &[Usage::OneOf(&["customer_phone", "booking_id"])]);
    const EXAMPLE: &str = r#"{"customer_phone": "+5511955550100", "by": "Ana"}"#;
}

impl Operation for Erase {
    const NAME: &str = "erase";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::Staff;
    const ACCESS: Access = shelves::CHANGE_BOOKING
        .and(shelves::CHANGE_CUSTOMER)
        .lists(&[Shelf::History, Shelf::Series])
        .puts(&[Shelf::ErasedRows])
        .and(slotkeeper_store::erasure::ACCESS);
    type Output = Erased;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Erased, Failure> {
        let job = match (&self.customer_phone, &self.booking_id) {
            (Some(phone), None) => EraseCustomer::WithPhone(PhoneLookup::parse(phone, context.business.country)?),
            (None, Some(booking_id)) => EraseCustomer::WalkIn { booking_id },
            _ => return Err(BadInput::UnclearWhomToErase.into()),
        };
        let round = jobs::round(context, job, self.cursor).await?;
        let Tally { erased, cancelled, notes, messages, .. } = round.tally;
        Ok(Erased { erased, cancelled, notes, messages, cursor: round.cursor })
    }
}
