//! Changing what staff record about a phone number: a note on each of its users, a bar, and whether it gets texts.

use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::customer::phone_record::PhoneRecord;
use slotkeeper_rules::customer::search::Search;
use slotkeeper_store::{Fault, Needs, phone_records, texts};

use super::search::{self, CustomerFilter, CustomerMatches};
use crate::{CallContext, Failure};

/// Whatever is `None` stays as it is.
pub struct PhoneRecordChange<'a> {
    /// Which of the number's users the note is about. A name with no note adds that customer.
    pub name: Option<&'a str>,
    pub note: Option<&'a str>,
    /// The change is refused unless this is still the customer's note.
    pub if_note: Option<&'a str>,
    pub barred: Option<bool>,
    pub texts: Option<bool>,
}

/// Returns the new record, and everyone who is known to use the number.
pub async fn change(
    context: &mut CallContext<'_>,
    phone: &Phone,
    change: PhoneRecordChange<'_>,
) -> Result<(PhoneRecord, CustomerMatches), Failure> {
    let filter = CustomerFilter { search: Some(Search::of_number(phone)), ..CustomerFilter::default() };
    let mut users = search::find(context, &filter).await?;
    context.work.load(Needs { phones: vec![phone.clone()], ..Needs::default() }).await?;
    let mut record = stored_or_new(context, phone)?;
    if let Some(seen) = change.if_note {
        record.check_note(change.name.unwrap_or_default(), seen)?;
    }
    // Once the number has a verified user, a name that only unverified callers gave does not count as another user.
    let has_verified = users.best.iter().any(|user| user.summary.is_verified);
    let counted = users.best.iter().filter(|user| user.summary.is_verified == has_verified);
    let names: Vec<&str> = counted.map(|user| user.identity.name.as_str()).collect();
    record.set(change.name, change.note, &names)?;
    record.is_barred = change.barred.unwrap_or(record.is_barred);
    record.wants_no_texts = change.texts.map_or(record.wants_no_texts, |texts| !texts);
    let record = record.settled();
    phone_records::put(&mut context.work, ChangeKind::CustomerSet, phone, &record).await?;
    users.update(&record);

    let has_opted_out_at_twilio =
        texts::sent_to(context.store, phone).await?.is_some_and(|texted| texted.has_opted_out);
    if has_opted_out_at_twilio && change.texts == Some(true) {
        texts::forget(&mut context.work, phone);
    } else if has_opted_out_at_twilio {
        for user in &mut users.best {
            user.wants_no_texts = true;
        }
    }
    Ok((record, users))
}

/// Moves staff's note to the right customer after a booking's name or number is corrected.
///
/// That happens only if the old customer is left with no booking. If "Crala" had one booking, and it is corrected to
/// "Carla", the note was about Carla all along. The records of both numbers must have been loaded.
pub(crate) async fn carry_note(
    context: &mut CallContext<'_>,
    from: &CustomerIdentity,
    to: &CustomerIdentity,
) -> Result<(), Failure> {
    let (Some(old_phone), Some(new_phone)) = (&from.phone, &to.phone) else { return Ok(()) };
    let has_no_bookings = context.work.customer_state(from)?.record.is_some_and(|record| record.bookings.is_empty());
    let Some(mut old) = context.work.phone_record(old_phone)?.map(|stored| stored.value.clone()) else { return Ok(()) };
    let Some(note) = old.take_note(&from.name).filter(|_| has_no_bookings) else { return Ok(()) };
    if old_phone == new_phone {
        old.add_note(&to.name, &note)?;
    } else {
        let mut new = stored_or_new(context, new_phone)?;
        new.add_note(&to.name, &note)?;
        phone_records::put(&mut context.work, ChangeKind::CustomerSet, new_phone, &new.settled()).await?;
    }
    Ok(phone_records::put(&mut context.work, ChangeKind::CustomerSet, old_phone, &old.settled()).await?)
}

fn stored_or_new(context: &mut CallContext, phone: &Phone) -> Result<PhoneRecord, Fault> {
    let stored = context.work.phone_record(phone)?.map(|stored| stored.value.clone());
    Ok(stored.unwrap_or_else(|| PhoneRecord::new(phone.clone(), &mut context.rng)))
}
