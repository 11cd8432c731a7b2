//! "This wasn't me": clearing what unverified callers have put under a number, at the word of its holder.

use futures::future::try_join_all;
use slotkeeper_rules::access::caller::Claimed;
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::parse::DIARY_DATES;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::time::{Dates, Instant};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::request::Asks;
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::customer::message::Message;
use slotkeeper_rules::lifecycle::Command;
use slotkeeper_rules::scheduling::waitlist::WaitlistEntry;
use slotkeeper_store::{Fault, Stored, bookings, messages, waitlist};

use super::by_link::{self, Answer, LinkRules, Seen};
use super::steps;
use crate::{CallContext, Failure};

/// How many other bookings one round reads. A transaction holds fewer.
const BOOKINGS_PER_ROUND: usize = 20;

/// What unverified callers have put under one number, and its holder has not confirmed.
pub struct Unconfirmed {
    /// Earliest first.
    pub bookings: Vec<UnconfirmedBooking>,
    pub waitlist_entries: Vec<WaitlistEntry>,
    pub messages: Vec<Stored<Message>>,
}

pub struct UnconfirmedBooking {
    pub booking: Booking,
    /// If this is false, she has known of the booking for too long, and clearing it is an ordinary late cancellation.
    pub may_disown: bool,
}

fn is_unconfirmed(booking: &Booking, phone: &Phone, now: Instant) -> bool {
    booking.has_phone(phone) && booking.rests_on_a_strangers_word(now)
}

impl Unconfirmed {
    pub async fn under(phone: &Phone, rules: LinkRules<'_>) -> Result<Self, Fault> {
        let LinkRules { store, business, now } = rules;
        let today = business.zone.date(now);
        let ahead = business.zone.span(Dates { first: today, last: *DIARY_DATES.end() });
        let (history, waitlist, mut messages) = futures::try_join!(
            bookings::history_during(store, phone, ahead, None, usize::MAX),
            waitlist::of_phone(store, phone),
            messages::from_phone(store, phone, usize::MAX),
        )?;
        messages.retain(|message| !message.is_verified() && !message.is_dismissed);
        let mut waitlist_entries: Vec<WaitlistEntry> = waitlist.entries().cloned().collect();
        waitlist_entries.retain(|it| it.verification == Verification::Unverified && it.criteria.date >= today);

        let mut judging = vec![];
        for booking in history.items {
            if is_unconfirmed(&booking, phone, now) {
                judging.push(async move {
                    let may_disown = rules.may_disown(&booking).await?;
                    Ok::<_, Fault>(UnconfirmedBooking { booking, may_disown })
                });
            }
        }
        let mut bookings = try_join_all(judging).await?;
        // Nothing more can be done about one whose late cancellation already waits for staff.
        bookings.retain(|it| it.may_disown || it.booking.request.as_ref().is_none_or(|it| it.asks != Asks::Cancel));
        Ok(Self { bookings, waitlist_entries, messages })
    }
}

/// Disowns the booking that she has `seen`, and clears all that is [`Unconfirmed`] under its number. If that booking is verified,
/// it is only cancelled.
///
/// Returns true if the call must be repeated for the rest. The booking goes last, so her page has its button until all is done.
pub async fn clear(context: &mut CallContext<'_>, claimed: &Claimed, seen: &Seen) -> Result<bool, Failure> {
    let rules = LinkRules::of(context);
    let phone = claimed.phone();
    let listing = async { Ok::<_, Failure>(Unconfirmed::under(phone, rules).await?) };
    let (own, found) = futures::try_join!(context.booking(seen.booking_id.as_str(), |it| claimed.owns(it)), listing)?;
    if own.counts_as() == Verification::Verified || own.bill.has_stake() {
        return by_link::answer(context, claimed, std::slice::from_ref(seen), Answer::Disown).await;
    }
    let mut others: Vec<Booking> = found.bookings.into_iter().map(|it| it.booking).collect();
    others.retain(|other| other.id != own.id);
    let is_last_round = others.len() <= BOOKINGS_PER_ROUND;
    others.truncate(BOOKINGS_PER_ROUND);
    let ids: Vec<BookingId> = others.iter().map(|other| other.id.clone()).collect();
    let needs = by_link::needs_to_change(others.iter().chain([&own.value]));
    let (stored, ()) = futures::try_join!(bookings::by_ids(rules.store, &ids), context.work.load(needs))?;

    if own.revision() != seen.revision {
        let first_texted_at = rules.first_texted_at(&own).await?;
        by_link::check_is_done(context, &own, Command::Disown { first_texted_at }).await?;
    }
    // The waitlist is cleared first. Otherwise she would be texted about each time that is freed.
    if waitlist::remove_unverified(&mut context.work, &found.waitlist_entries) < found.waitlist_entries.len()
        || !dismiss_while_room(context, &found.messages)?
    {
        return Ok(true);
    }
    // A booking may have changed since its copy was listed.
    let mut due: Vec<Stored<Booking>> = stored.into_values().collect();
    due.retain(|other| is_unconfirmed(other, phone, rules.now));
    due.extend(is_last_round.then_some(own));
    for booking in &due {
        let first_texted_at = rules.first_texted_at(booking).await?;
        let decided = steps::decide(context, booking, Command::Disown { first_texted_at }).await?;
        if !steps::save_if_room(context, &decided).await? {
            return Ok(true);
        }
    }
    Ok(!is_last_round)
}

/// Takes `messages` out of staff's inbox. Returns false if the transaction is full.
fn dismiss_while_room(context: &mut CallContext, messages: &[Stored<Message>]) -> Result<bool, Fault> {
    for old in messages {
        let so_far = context.work.writes.clone();
        context.work.put(ChangeKind::Dismissed, Some(old), &old.dismissed())?;
        if !context.work.writes.keep_if_room(so_far, 0) {
            return Ok(false);
        }
    }
    Ok(true)
}
