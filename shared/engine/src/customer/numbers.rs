//! What a number's record holds for the customers on it, and what goes with one who leaves it.

use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::CustomerId;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::customer::phone_record::PhoneRecord;
use slotkeeper_rules::customer::record::Customer;
use slotkeeper_store::{Fault, phone_records, texts};

use crate::CallContext;

/// The record of a number that has been loaded, or an empty one.
pub fn record_of(context: &mut CallContext, phone: &Phone) -> Result<PhoneRecord, Fault> {
    let stored = context.work.phone_record(phone)?.map(|stored| stored.value.clone()).filter(|it| it.phone.is_some());
    Ok(stored.unwrap_or_else(|| PhoneRecord::new(phone.clone(), &mut context.rng)))
}

/// Changes the record of a number that has been loaded.
pub fn update(context: &mut CallContext, phone: &Phone, change: impl FnOnce(&mut PhoneRecord)) -> Result<(), Fault> {
    let mut record = record_of(context, phone)?;
    change(&mut record);
    phone_records::put(&mut context.work, ChangeKind::CustomerSet, phone, record)
}

/// Whether anyone but the customer `own` has this loaded number as their main one.
pub fn is_shared(context: &CallContext, phone: &Phone, own: &CustomerId) -> Result<bool, Fault> {
    Ok(context.work.customers_on(phone)?.iter().any(|other| other.id != *own && other.has_phone(phone)))
}

/// Writes into `customer`'s own record what her loaded number `from` held for her: its note, and any refusal of texts, whether
/// she told staff or Twilio. Gives whether that number is barred.
pub async fn take_along(context: &mut CallContext<'_>, customer: &mut Customer, from: &Phone) -> Result<bool, Fault> {
    let number = record_of(context, from)?;
    phone_records::check_unchanged(&mut context.work, from);
    let has_opted_out = texts::sent_to(context.store, from).await?.is_some_and(|texted| texted.has_opted_out);
    if has_opted_out || !customer.gets_texts(Some(&number)) {
        customer.wants_texts = Some(false);
    }
    customer.note = customer.whole_note(Some(&number));
    Ok(number.is_barred)
}
