//! Correcting a booking.

use schemars::JsonSchema;
use serde::Deserialize;
use slotkeeper_engine::booking::correction;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, shelves};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::limits::{MAX_NAME, MAX_NOTES};
use slotkeeper_rules::base::name::check_customer_name;
use slotkeeper_rules::base::refusal::BadInput;
use slotkeeper_rules::lifecycle::Correction;
use slotkeeper_store::Access;

use crate::description::{CommandLine, HelpGroup, StaffAction, Usage};
use crate::parse::phone;
use crate::view::{OneBooking, StaffBooking};

/// Correct a booking's name, number, length or notes.
#[derive(Deserialize, JsonSchema)]
pub struct Edit {
    booking_id: String,
    #[schemars(length(max = MAX_NAME))]
    customer_name: Option<String>,
    customer_phone: Option<String>,
    /// Take the number off.
    #[serde(default)]
    no_phone: bool,
    /// The length of the whole visit.
    minutes: Option<u32>,
    /// Notes in place of those that it has. "" clears them.
    #[schemars(length(min = 0, max = MAX_NOTES))]
    notes: Option<String>,
    /// Do it only if the booking is still at this revision.
    if_revision: Option<u32>,
    /// Refuse, instead of warning, if the business is closed, the person is off, the day has passed, or the customer is barred
    /// or needs something first.
    #[serde(default)]
    strict: bool,
}

impl StaffAction for Edit {
    const COMMAND: CommandLine = CommandLine::Derived(HelpGroup::Diary, &[Usage::Positional(&["booking_id"])]);
    const EXAMPLE: &str = r#"{"booking_id": "BK-7QF3M2XA", "customer_name": "Carla Dias", "minutes": 90}"#;
}

impl Operation for Edit {
    const NAME: &str = "edit";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::DIARY;
    const ACCESS: Access = shelves::HAND_OVER_BOOKING;
    type Output = OneBooking;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<OneBooking, Failure> {
        let (phone, is_phone_doubtful) = phone(context.business, self.customer_phone.as_deref())?;
        let phone = match (&phone, self.no_phone) {
            (Some(_), true) => return Err(BadInput::PhoneAndNoPhone.into()),
            (None, false) => None,
            (phone, _) => Some(phone.as_ref()),
        };
        let name = self.customer_name.as_deref();
        let minutes = self.minutes;
        let notes = self.notes.as_deref();
        name.map(check_customer_name).transpose()?;
        if name.is_none() && phone.is_none() && minutes.is_none() && notes.is_none() {
            return Err(BadInput::NothingToEdit.into());
        }
        let correction =
            Correction { name, phone, customer: None, is_phone_doubtful, minutes, notes, strict: self.strict };
        let (edited, warnings) = correction::correct(context, &self.booking_id, self.if_revision, correction).await?;
        Ok(OneBooking { booking: StaffBooking::of(edited.booking(), context), warnings })
    }
}
