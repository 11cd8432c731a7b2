//! The customers whom staff should ring, because a change to their booking has not reached them.

use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::events::due::Clocks;
use slotkeeper_rules::events::health::TextsStatus;
use slotkeeper_rules::events::owed::OwedText;
use slotkeeper_store::{BusinessStore, Fault, Stored, booking_texts, bookings};

use crate::CallContext;

/// How many customers a reply lists.
const MAX_LISTED: usize = 500;

/// One call to make.
pub struct Untold {
    /// The bookings of one party or series that changed together, earliest first. There is at least one.
    pub bookings: Vec<Stored<Booking>>,
    pub why: String,
}

/// Why staff should ring about this text, if they should. One that only waits for the morning needs no call.
pub fn why(owed: &OwedText, status: &TextsStatus, context: &CallContext) -> Option<String> {
    let now = context.now;
    if status.queue.as_ref() != Some(&owed.queue) || owed.until <= now {
        return None;
    }
    let is_due = owed.attempts > 0 || owed.due.has_come(Clocks { diary: now, real: now });
    let failing = status.failing.as_ref().filter(|_| is_due).map(|it| format!("Texts are failing. {}", it.why));
    owed.untold.clone().or(failing).or_else(|| status.is_removed.then(|| "No sender of texts is connected.".into()))
}

/// Whether `booking` still needs its `owed` text, and staff have not told her instead.
pub fn is_open(owed: &OwedText, booking: &Booking, context: &CallContext) -> bool {
    !owed.is_marked_told(booking) && owed.wording(booking, context.business, context.now).is_some()
}

/// Whether the caller sees all of `booking`, as a text describes it. On a shared visit a professional sees only her own part.
pub fn is_the_callers(booking: &Booking, context: &CallContext) -> bool {
    let caller = &context.call.caller;
    caller.reaches(booking) && caller.staff.as_ref().is_none_or(|staff| !booking.plan.is_shared_by(staff))
}

pub async fn read(store: BusinessStore<'_>) -> Result<(TextsStatus, Vec<OwedText>), Fault> {
    futures::try_join!(booking_texts::status(store), booking_texts::all_owed(store))
}

/// The calls that the caller should make, with the earliest appointment first.
pub async fn calls(context: &CallContext<'_>, status: &TextsStatus, owed: &[OwedText]) -> Result<Vec<Untold>, Fault> {
    let mut listed: Vec<_> = owed.iter().filter_map(|owed| Some((owed, why(owed, status, context)?))).collect();
    listed.sort_by_key(|(owed, _)| owed.until);
    let ids: Vec<BookingId> = listed.iter().map(|(owed, _)| owed.booking.clone()).collect();
    let mut stored = bookings::by_ids(context.store, &ids).await?;
    let mut calls: Vec<(&str, Untold)> = vec![];
    for (owed, why) in listed {
        let found = stored.remove(&owed.booking);
        let Some(booking) = found.filter(|it| is_the_callers(it, context) && is_open(owed, it, context)) else {
            continue;
        };
        let is_with = |first: &Booking| {
            let shares_a_series = first.series.is_some() && first.series == booking.series;
            shares_a_series || (first.party.is_some() && first.party == booking.party)
        };
        match calls.iter_mut().find(|(call, it)| *call == owed.call() && is_with(&it.bookings[0])) {
            Some((_, untold)) => untold.bookings.push(booking),
            None => calls.push((owed.call(), Untold { bookings: vec![booking], why })),
        }
    }
    Ok(calls.into_iter().map(|(_, untold)| untold).take(MAX_LISTED).collect())
}
