//! Removing a customer's name, phone, notes, record, messages and waitlist entries.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::cursor::Cursor;
use slotkeeper_engine::jobs::erasure::EraseCustomer;
use slotkeeper_engine::jobs::{self, Tally};
use slotkeeper_engine::personal::Personal;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, shelves};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::refusal::BadInput;
use slotkeeper_store::{Access, Shelf};

use crate::description::{CommandLine, HelpGroup, StaffAction, Usage};

/// Remove a customer's name, phone, notes and record for good, and cancel what is upcoming.
#[derive(Deserialize, JsonSchema)]
pub struct Erase {
    /// One customer, with everything that was merged into her.
    customer_id: Option<String>,
    /// The customer who has this number, and whatever else is kept under it.
    customer_phone: Option<String>,
    /// For a booking without a phone.
    booking_id: Option<String>,
    /// Erase all the customers who share the number.
    #[serde(default)]
    everyone: bool,
    /// Only say what would be erased.
    #[serde(default)]
    dry_run: bool,
    cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
pub struct Erased {
    /// Customers' records.
    records: usize,
    /// Bookings.
    erased: usize,
    cancelled: usize,
    /// Staff's notes. A number's own record, such as its bar, counts as one.
    notes: usize,
    messages: usize,
    /// In a dry run, the names of those who would be erased.
    #[serde(skip_serializing_if = "Option::is_none")]
    customers: Option<Personal<Vec<String>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<Cursor>,
}

impl StaffAction for Erase {
    const COMMAND: CommandLine = CommandLine::Derived(
        HelpGroup::Customers,
        &[
            Usage::OneOf(&["customer_id", "customer_phone", "booking_id"]),
            Usage::Flag { field: "customer_id", name: "customer", value: "ID" },
        ],
    );
    const EXAMPLE: &str = r#"{"customer_phone": "+5511955550100", "by": "Ana"}"#;
}

impl Operation for Erase {
    const NAME: &str = "erase";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::OWNER;
    const ACCESS: Access =
        shelves::BRING_OVER.lists(&[Shelf::Series]).puts(&[Shelf::ErasedRows]).and(slotkeeper_store::erasure::ACCESS);
    type Output = Erased;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Erased, Failure> {
        let job = match (&self.customer_id, &self.customer_phone, &self.booking_id) {
            (Some(id), None, None) => EraseCustomer::WithId(id),
            (None, Some(phone), None) => EraseCustomer::WithPhone {
                phone: Phone::parse(phone, context.business.country)?,
                everyone: self.everyone,
            },
            (None, None, Some(booking_id)) => EraseCustomer::WalkIn { booking_id },
            _ => return Err(BadInput::UnclearWhomToErase.into()),
        };
        let (tally, customers, cursor) = if self.dry_run {
            let (tally, names) = job.dry_run(context).await?;
            (tally, Some(Personal::once(names)), None)
        } else {
            let round = jobs::round(context, job, self.cursor).await?;
            (round.tally, None, round.cursor)
        };
        let Tally { records, erased, cancelled, notes, messages, .. } = tally;
        Ok(Erased { records, erased, cancelled, notes, messages, customers, cursor })
    }
}
