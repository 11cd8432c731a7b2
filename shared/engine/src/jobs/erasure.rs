//! Erasing a customer: the name, number and notes on their bookings, and their record, messages and waitlist entries.

use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::phone::PhoneLookup;
use slotkeeper_rules::base::refusal::BadInput;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::lifecycle::Command;
use slotkeeper_store::{Fault, Shelf, Stored, bookings, erasure};

use super::{BOOKINGS_PER_BATCH, Batch, Job, Tally};
use crate::booking::steps;
use crate::{CallContext, Failure};

pub enum EraseCustomer<'a> {
    WithPhone(PhoneLookup),
    /// A customer with no number, found by the id of one of their bookings.
    WalkIn {
        booking_id: &'a str,
    },
}

impl Job for EraseCustomer<'_> {
    type Position = ();
    type Outcome = ();

    /// Rounds go on until one finds nothing to erase.
    async fn next_batch(
        self,
        context: &mut CallContext<'_>,
        _: Option<()>,
        tally: &mut Tally,
    ) -> Result<Batch<(), ()>, Failure> {
        let found_any = match self {
            Self::WithPhone(lookup) => {
                context.summary.phone = Some(lookup.phone.masked());
                erase_records(context, &lookup, tally).await?
                    || erase_bookings(&bookings_of_phone(context, &lookup).await?, context, tally).await?
            }
            Self::WalkIn { booking_id } => {
                erase_bookings(&bookings_of_walk_in(context, booking_id).await?, context, tally).await?
            }
        };
        Ok(Batch { outcome: (), next: found_any.then_some(()) })
    }
}

/// Erases a batch of what is kept under the number apart from its bookings. Returns false if nothing is left.
async fn erase_records(context: &mut CallContext<'_>, lookup: &PhoneLookup, tally: &mut Tally) -> Result<bool, Fault> {
    let erased = erasure::next_batch(&mut context.work, lookup).await?;
    // The reply counts only notes and messages.
    if let Some((Shelf::PhoneRecords, count)) = erased {
        tally.notes += count;
    } else if let Some((Shelf::Messages, count)) = erased {
        tally.messages += count;
    }
    Ok(erased.is_some())
}

/// Erases as many of `bookings` as fit, which also cancels those that are upcoming. Returns false if there are none.
async fn erase_bookings(
    bookings: &[Stored<Booking>],
    context: &mut CallContext<'_>,
    tally: &mut Tally,
) -> Result<bool, Failure> {
    let saved = steps::change_while_room(context, bookings, |_| Command::Erase).await?;
    tally.erased += saved.len();
    tally.cancelled += saved.iter().zip(bookings).filter(|(new, old)| new.booking().status != old.status).count();
    Ok(!bookings.is_empty())
}

async fn bookings_of_phone(context: &CallContext<'_>, lookup: &PhoneLookup) -> Result<Vec<Stored<Booking>>, Fault> {
    let listed = bookings::history(context.store, lookup, None, BOOKINGS_PER_BATCH).await?.items;
    let ids: Vec<BookingId> = listed.into_iter().map(|booking| booking.id).collect();
    let mut bookings: Vec<_> = bookings::by_ids(context.store, &ids).await?.into_values().collect();
    bookings.retain(|booking| booking.has_phone(lookup));
    if bookings.is_empty() && !ids.is_empty() {
        return Err(Fault::transient("a customer's bookings were being written"));
    }
    Ok(bookings)
}

/// The booking and the rest of its series, less those that are erased already. A series is for one customer.
async fn bookings_of_walk_in(context: &mut CallContext<'_>, booking_id: &str) -> Result<Vec<Stored<Booking>>, Failure> {
    let booking = context.booking(booking_id, |_| true).await?;
    if booking.customer.phone.is_some() {
        return Err(BadInput::EraseByPhone.into());
    }
    let mut bookings = match &booking.series {
        Some(series) => {
            let listed = bookings::of_series(context.store, series, Instant::UNIX_EPOCH).await?.into_iter();
            let ids: Vec<BookingId> = listed.filter(|it| it.customer.phone.is_none()).map(|it| it.id).collect();
            bookings::by_ids(context.store, &ids).await?.into_values().collect()
        }
        None => vec![booking],
    };
    bookings.retain(|booking| !booking.customer.is_erased());
    Ok(bookings)
}
