//! What the holder of a text's link does to the bookings on her page. She is the verified caller of their number, and reaches no
//! booking under another, even one that her number could act for.
//!
//! A press names the revisions that her page showed. If a booking has changed since, the press is refused, unless the booking is
//! already as she asks. A double tap, or a repeat of a press that was cut short, then succeeds.

use schemars::JsonSchema;
use serde::Deserialize;
use slotkeeper_rules::access::caller::Claimed;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::diary::Diary;
use slotkeeper_rules::booking::plan::Plan;
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::customer::CustomerState;
use slotkeeper_rules::lifecycle::{Actor, Amendment, Cancellation, Command, Grouping, Lifecycle};
use slotkeeper_store::{BusinessStore, Fault, Needs, Stored, bookings, texts};

use super::moving::{self, Move};
use super::steps;
use crate::{CallContext, Failure};

/// A booking, with the revision that her page showed.
#[derive(Clone, Deserialize, JsonSchema)]
pub struct Seen {
    pub booking_id: BookingId,
    pub revision: u32,
}

/// What she can say of one booking, or of several at once.
#[derive(Clone, Copy)]
pub enum Answer {
    Attend,
    Cancel,
    Disown,
}

/// The rules as they bind the holder of a link at one moment. The page asks them what a press would do.
#[derive(Clone, Copy)]
pub struct LinkRules<'a> {
    pub store: BusinessStore<'a>,
    pub business: &'a Business,
    pub now: Instant,
}

impl<'a> LinkRules<'a> {
    pub(super) fn of(context: &CallContext<'a>) -> Self {
        Self { store: context.store, business: context.business, now: context.now }
    }

    pub fn lifecycle<'d>(self, diary: &'d Diary, customer: CustomerState<'d>) -> Lifecycle<'a, 'd> {
        let actor = Actor::Customer(Verification::Verified);
        Lifecycle {
            business: self.business,
            diary,
            now: self.now,
            actor,
            author: "page",
            customer,
            has_next_date: false,
        }
    }

    /// Whether cancelling or moving `booking` would be a late change.
    pub fn is_late(self, booking: &Booking) -> bool {
        self.lifecycle(&Diary::default(), CustomerState::UNKNOWN).is_late(booking)
    }

    pub async fn may_disown(self, booking: &Booking) -> Result<bool, Fault> {
        let first_texted_at = self.first_texted_at(booking).await?;
        Ok(self.lifecycle(&Diary::default(), CustomerState::UNKNOWN).may_disown(booking, first_texted_at))
    }

    /// When she was first sent a link to `booking` or its party. If she never was, she learns of it now. The time matters only
    /// for an unverified booking inside the late window, so nothing is read for any other.
    pub(super) async fn first_texted_at(self, booking: &Booking) -> Result<Instant, Fault> {
        if booking.counts_as() == Verification::Verified || !self.is_late(booking) {
            return Ok(self.now);
        }
        let of_party = async {
            match booking.party.as_ref().filter(|first| **first != booking.id) {
                Some(first) => texts::first_link_sent(self.store, first).await,
                None => Ok(None),
            }
        };
        let (own, of_party) = futures::try_join!(texts::first_link_sent(self.store, &booking.id), of_party)?;
        Ok(own.into_iter().chain(of_party).min().unwrap_or(self.now))
    }
}

/// Gives one `answer` for all the bookings that she has `seen`. If any is refused, none changes.
///
/// Returns true if the transaction was full, and the call must be repeated for the rest.
pub async fn answer(
    context: &mut CallContext<'_>,
    claimed: &Claimed,
    seen: &[Seen],
    answer: Answer,
) -> Result<bool, Failure> {
    let ids: Vec<BookingId> = seen.iter().map(|seen| seen.booking_id.clone()).collect();
    let mut stored = bookings::by_ids(context.store, &ids).await?;
    context.summary.booking_id = ids.first().filter(|id| stored.contains_key(*id)).cloned();
    let hers: Option<Vec<_>> = ids.iter().map(|id| stored.remove(id).filter(|it| claimed.owns(it))).collect();
    let bookings = hers.ok_or(Refusal::NoBooking)?;
    context.work.load(needs_to_change(bookings.iter().map(|it| &it.value))).await?;

    let grouping = if bookings.len() > 1 { Grouping::All } else { Grouping::Alone };
    for (booking, seen) in bookings.iter().zip(seen) {
        let command = match answer {
            Answer::Attend => Command::Attend,
            Answer::Cancel => Command::Cancel(Cancellation { grouping, ..Cancellation::default() }),
            Answer::Disown => {
                let rules = LinkRules::of(context);
                Command::Disown { first_texted_at: rules.first_texted_at(booking).await? }
            }
        };
        if booking.revision() != seen.revision {
            check_is_done(context, booking, command).await?;
            continue;
        }
        let decided = steps::decide(context, booking, command).await?;
        if !steps::save_if_room(context, &decided).await? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// What a move would give her.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct Proposal {
    pub plan: Plan,
    /// In minor units.
    pub deposit_due: u64,
    /// Cancelling would then cost her a deposit or a credit.
    pub is_at_risk: bool,
}

/// Moves one booking, or asks staff to. If she must first agree to new terms, nothing changes, and this gives them.
pub async fn move_one(
    context: &mut CallContext<'_>,
    claimed: &Claimed,
    seen: &Seen,
    amendment: Amendment<'_>,
    agreed: bool,
) -> Result<Option<Proposal>, Failure> {
    let id = seen.booking_id.as_str();
    let asked = Move {
        booking_id: id,
        claimed: Some(claimed),
        if_revision: Some(seen.revision),
        amendment,
        customer_name: None,
        is_agreed: agreed,
    };
    match moving::move_if_confirmed(context, asked).await {
        Ok(moved) if claimed.owns(&moved.booking) => Ok(moved.preview.map(|after| Proposal {
            plan: moving::plan_wanted(&after).clone(),
            deposit_due: after.bill.deposit_due(),
            is_at_risk: moved.booking.is_put_at_risk_by(&after, context.business, context.now),
        })),
        Ok(_) => Err(Refusal::NoBooking.into()),
        Err(Failure::Refused(Refusal::StaleRevision { .. }, _)) => {
            let booking = context.booking(id, |booking| claimed.owns(booking)).await?;
            check_is_done(context, &booking, Command::Amend(amendment)).await.map(|()| None)
        }
        Err(failure) => Err(failure),
    }
}

/// Refuses a press on a booking that has changed since she saw it, unless `command` would leave the booking as it is.
pub(super) async fn check_is_done(
    context: &mut CallContext<'_>,
    booking: &Stored<Booking>,
    command: Command<'_>,
) -> Result<(), Failure> {
    match steps::decide(context, booking, command).await {
        Ok(decided) if decided.step().is_none() => Ok(()),
        Err(Failure::Fault(fault)) => Err(fault.into()),
        _ => Err(Refusal::StaleRevision { revision: booking.revision() }.into()),
    }
}

/// What cancelling all of `bookings` would load, so that it takes one round trip.
pub(super) fn needs_to_change<'b>(bookings: impl Iterator<Item = &'b Booking>) -> Needs {
    let mut needs = Needs::default();
    for booking in bookings {
        needs.contacts.push(booking.customer.clone());
        needs.customers.extend(booking.customer.id.clone());
        needs.series.extend(booking.series.clone());
        needs.days.extend(booking.uses().iter().map(|used| used.busy.during.days()));
    }
    needs
}
