//! Removing a customer's name, phone, notes, record, messages and waitlist entries, a transaction's worth at a time.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::phone::PhoneLookup;
use slotkeeper_rules::base::refusal::BadInput;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::lifecycle::Command;
use slotkeeper_store::{Fault, Needs, Stored};

use crate::cursor::Cursor;

/// More than one transaction holds.
const AT_A_TIME: usize = 25;
/// Each may take a customer's record with it, and all its terms.
const NOTES_AT_A_TIME: usize = 5;
/// Each takes four actions.
pub const MESSAGES_AT_A_TIME: usize = 20;

#[derive(Deserialize, JsonSchema)]
pub struct Erase {
    customer_phone: Option<String>,
    booking_id: Option<String>,
    cursor: Option<Cursor<Tally>>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Tally {
    erased: u64,
    cancelled: u64,
    /// Of staff's, a bar among them.
    notes: usize,
    messages: usize,
}

#[derive(Serialize)]
pub struct Erased {
    #[serde(flatten)]
    tally: Tally,
    /// There may be more.
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<Cursor<Tally>>,
}

impl Operation for Erase {
    const NAME: &str = "erase";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::Staff;
    type Output = Erased;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Erased, Failure> {
        let mut tally = self.cursor.map(|cursor| cursor.0).unwrap_or_default();
        let bookings = match (&self.customer_phone, &self.booking_id) {
            (Some(phone), None) => {
                let lookup = PhoneLookup::parse(phone, context.business.country)?;
                context.summary.phone = Some(lookup.phone.masked());
                if erase_scratch(context, &lookup).await?
                    || erase_notes(context, &lookup, &mut tally).await?
                    || erase_messages(context, &lookup, &mut tally).await?
                {
                    return Ok(Erased { tally, cursor: Some(Cursor(tally)) });
                }
                of_phone(context, &lookup).await?
            }
            (None, Some(id)) => match context.booking(id, |_| true).await? {
                booking if booking.customer.phone.is_none() => with_its_series(context, booking).await?,
                _ => {
                    return Err(BadInput::EraseByPhone.into());
                }
            },
            _ => return Err(BadInput::UnclearWhomToErase.into()),
        };

        for booking in &bookings {
            let erased = context.decide(booking, Command::Erase).await?;
            if !context.save_if_room(&erased).await? {
                break;
            }
            tally.erased += 1;
            tally.cancelled += u64::from(erased.booking().status != booking.status);
        }
        Ok(Erased { tally, cursor: (!bookings.is_empty()).then_some(Cursor(tally)) })
    }
}

/// Removes a transaction's worth of what is kept under the number apart from its bookings. False if nothing is.
async fn erase_scratch(context: &mut CallContext<'_>, lookup: &PhoneLookup) -> Result<bool, Fault> {
    for phone in lookup.phones() {
        let waiting = context.store.waitlist_of(phone).await?;
        if !context.work.leave_waitlist(&waiting, |_| true)?.is_empty() || context.work.erase_counts(phone).await? {
            return Ok(true);
        }
        if context.store.texted(phone).await?.is_some() {
            context.work.forget_texted(phone);
            return Ok(true);
        }
    }
    Ok(false)
}

/// Removes a transaction's worth of what staff have recorded of the number. False if they have nothing.
async fn erase_notes(context: &mut CallContext<'_>, lookup: &PhoneLookup, tally: &mut Tally) -> Result<bool, Fault> {
    context.work.load(Needs { phones: vec![lookup.phone.clone()], ..Needs::default() }).await?;
    let Some(old) = context.work.phone_record(&lookup.phone)? else { return Ok(false) };
    let new = old.value.clone().erased(NOTES_AT_A_TIME);
    tally.notes += old.people().count() - new.people().count();
    context.work.put_phone_record(ChangeKind::Erased, &lookup.phone, &new).await.map(|()| true)
}

/// Likewise, their messages.
async fn erase_messages(context: &mut CallContext<'_>, lookup: &PhoneLookup, tally: &mut Tally) -> Result<bool, Fault> {
    let messages = context.store.messages_from(&lookup.phone, MESSAGES_AT_A_TIME).await?;
    tally.messages += messages.len();
    messages.iter().try_for_each(|old| context.work.put_message(ChangeKind::Erased, Some(old), &old.erased()))?;
    Ok(!messages.is_empty())
}

async fn of_phone(context: &CallContext<'_>, lookup: &PhoneLookup) -> Result<Vec<Stored<Booking>>, Fault> {
    let listed = context.store.history(lookup, None, AT_A_TIME).await?.items;
    let ids: Vec<BookingId> = listed.into_iter().map(|booking| booking.id).collect();
    let mut bookings: Vec<_> = context.store.bookings(&ids).await?.into_values().collect();
    bookings.retain(|booking| booking.has_phone(lookup));
    if bookings.is_empty() && !ids.is_empty() {
        return Err(Fault::transient("a customer's bookings were being written"));
    }
    Ok(bookings)
}

/// A standing appointment is one person's, even without a phone.
async fn with_its_series(context: &CallContext<'_>, booking: Stored<Booking>) -> Result<Vec<Stored<Booking>>, Fault> {
    let mut bookings = match &booking.series {
        Some(series) => {
            let listed = context.store.series(series, Instant::UNIX_EPOCH).await?.into_iter();
            let ids: Vec<BookingId> = listed.filter(|it| it.customer.phone.is_none()).map(|it| it.id).collect();
            context.store.bookings(&ids).await?.into_values().collect()
        }
        None => vec![booking],
    };
    bookings.retain(|booking| !booking.customer.is_erased());
    Ok(bookings)
}
