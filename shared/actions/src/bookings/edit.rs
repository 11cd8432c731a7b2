//! Correcting a booking.

use schemars::JsonSchema;
use serde::Deserialize;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::limits::MAX_NOTES;
use slotkeeper_rules::base::name::check_customer_name;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::customer::phone_record::PhoneRecord;
use slotkeeper_rules::lifecycle::{Command, Correction};
use slotkeeper_store::Needs;

use crate::parse::phone;
use crate::view::{OneBooking, Warning};

#[derive(Deserialize, JsonSchema)]
pub struct Edit {
    booking_id: String,
    #[schemars(length(max = 100))]
    customer_name: Option<String>,
    customer_phone: Option<String>,
    /// Takes the number off.
    #[serde(default)]
    no_phone: bool,
    minutes: Option<u32>,
    /// In place of those that it has. Empty clears them.
    #[schemars(length(min = 0, max = MAX_NOTES))]
    notes: Option<String>,
    if_revision: Option<u32>,
    #[serde(default)]
    strict: bool,
}

impl Operation for Edit {
    const NAME: &str = "edit";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::DIARY;
    type Output = OneBooking;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<OneBooking, Failure> {
        let (phone, is_phone_doubtful) = phone(context.business, self.customer_phone.as_deref())?;
        let phone = match (&phone, self.no_phone) {
            (Some(_), true) => return Err(BadInput::PhoneAndNoPhone.into()),
            (None, false) => None,
            (phone, _) => Some(phone.as_ref()),
        };
        let (name, minutes, notes) = (self.customer_name.as_deref(), self.minutes, self.notes.as_deref());
        name.map(check_customer_name).transpose()?;
        if name.is_none() && phone.is_none() && minutes.is_none() && notes.is_none() {
            return Err(BadInput::NothingToEdit.into());
        }
        let correction = Correction { name, phone, is_phone_doubtful, minutes, notes, strict: self.strict };
        let old = context.booking(&self.booking_id, |_| true).await?;
        old.check_revision(self.if_revision)?;
        context
            .work
            .load(Needs {
                phones: Vec::from_iter(old.customer.phone.clone()),
                people: Vec::from_iter(CustomerIdentity::of(&old.customer)),
                ..Needs::default()
            })
            .await?;
        let edited = context.change(&old, Command::Edit(correction)).await?;
        let mut reply = OneBooking::of(&edited, context);
        if let Some((was, is)) =
            CustomerIdentity::of(&old.customer).zip(CustomerIdentity::of(&edited.booking().customer))
        {
            if was.phone != is.phone && context.work.standing(&was)?.is_barred {
                reply.warnings.push(Warning::of(&Refusal::OldNumberBarred));
            }
            carry_note(context, &was, &is).await?;
        }
        Ok(reply)
    }
}

/// A customer who was only a misspelling, or a wrong number, hands staff's note on to the right one.
async fn carry_note(
    context: &mut CallContext<'_>,
    was: &CustomerIdentity,
    is: &CustomerIdentity,
) -> Result<(), Failure> {
    let (Some(old_phone), Some(new_phone)) = (&was.phone, &is.phone) else { return Ok(()) };
    let is_left_empty = context.work.standing(was)?.record.is_some_and(|record| record.bookings.is_empty());
    let Some(mut old) = context.work.phone_record(old_phone)?.map(|it| it.value.clone()) else { return Ok(()) };
    let Some(note) = old.take_note(&was.name).filter(|_| is_left_empty) else { return Ok(()) };
    if old_phone == new_phone {
        old.add_note(&is.name, &note)?;
    } else {
        let new = context.work.phone_record(new_phone)?.map(|it| it.value.clone());
        let mut new = new.unwrap_or_else(|| PhoneRecord::new(new_phone.clone(), &mut context.rng));
        new.add_note(&is.name, &note)?;
        context.work.put_phone_record(ChangeKind::CustomerSet, new_phone, &new.settled()).await?;
    }
    Ok(context.work.put_phone_record(ChangeKind::CustomerSet, old_phone, &old.settled()).await?)
}
