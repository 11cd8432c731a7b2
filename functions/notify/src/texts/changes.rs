//! The text that says how a booking stands now. One text covers a party or a series that changed together.

use chrono::{Datelike, Days, NaiveTime, TimeDelta};
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::business::texts::TextKind;
use slotkeeper_rules::events::attempt::Covered;
use slotkeeper_rules::events::delivery::{Trouble, Unsent, backoff, is_given_up};
use slotkeeper_rules::events::due::Due;
use slotkeeper_rules::events::owed::{OwedText, Wording};
use slotkeeper_rules::events::sent::TextOutcome;
use slotkeeper_rules::events::sentence::Sentence;
use slotkeeper_rules::events::standing::Standing;
use slotkeeper_store::{Fate, Fault, booking_texts, bookings};

use super::attempt::{self, Outgoing, Sent, Withheld};
use super::round::TextsRound;
use crate::draft::{self, TextDraft};
use crate::sender::{Interrupted, Run};

/// A log entry can be read before its booking is written, but never for this long. After that the diary has been restored.
const LONGEST_WRITE: TimeDelta = TimeDelta::minutes(1);
/// From this failure on, staff are told to ring, although the text is still being tried.
const ATTEMPTS_BEFORE_A_CALL: u32 = 5;
const LONGEST_BACKOFF: TimeDelta = TimeDelta::minutes(10);
/// The record of an attempt is one item, and lists the bookings of its text.
const MAX_IN_A_TEXT: usize = 500;

/// A booking that is owed a text, and what that should say.
struct Member<'a> {
    booking: &'a Booking,
    owed: OwedText,
    wording: Wording,
    message: Option<String>,
}

impl<'a> Member<'a> {
    fn of(booking: &'a Booking, round: &TextsRound, now: Instant) -> Option<Self> {
        let owed = round.owed.get(&booking.id)?.clone();
        let wording = owed.wording(booking, round.sender.run.business, now)?;
        let message = booking.customer.messages_between(owed.told_through, booking.revision());
        Some(Self { booking, owed, wording, message })
    }

    /// Whether one text would be true of both.
    fn goes_with(&self, other: &Self, business: &Business) -> bool {
        let [own, theirs] = [self, other].map(|it| &it.wording.about);
        let in_the_week = |it: &Standing| (business.zone.wall(it.start).weekday(), business.zone.wall(it.start).time());
        let fits = match (self.booking.series.is_some(), self.wording.kind) {
            (false, _) => own.start == theirs.start,
            (true, TextKind::Booked | TextKind::Awaiting | TextKind::Held | TextKind::Accepted | TextKind::Moved) => {
                own.has_parts_of(theirs) && in_the_week(own) == in_the_week(theirs)
            }
            (true, kind) => kind == TextKind::Cancelled,
        };
        fits && self.wording.kind == other.wording.kind && self.message == other.message
    }
}

/// Sends the text that the booking `id` is owed, or settles what is to become of it.
pub async fn tell(round: &mut TextsRound<'_>, id: &BookingId) -> Result<(), Interrupted> {
    let Run { store, business, head, .. } = round.sender.run;
    let stored = store.get::<Booking>(id).await?;
    let now = round.clocks();
    let owed = &round.owed[id];
    let is_behind = stored.as_ref().is_none_or(|booking| booking.revision() < owed.revision);
    // A later change must be taken in first, since it may add a message or make the text more urgent.
    let is_ahead = stored.as_ref().is_some_and(|it| it.revision() > owed.revision && it.seq() > head);
    if is_ahead || (is_behind && now.real - owed.latest.queued_at < LONGEST_WRITE) {
        put_off(round, [id], Due::at_real(now.real + TimeDelta::seconds(1)));
        return Ok(());
    }
    let Some(own) = stored.as_ref().and_then(|booking| Member::of(booking, round, now.diary)) else {
        round.make_room().await?;
        round.remove_owed(id);
        return Ok(());
    };

    let relatives = match &own.booking.series {
        Some(series) => {
            let mut all = bookings::of_series(store, series, Instant::UNIX_EPOCH).await?;
            all.retain(|other| other.customer.is_same_customer(&own.booking.customer));
            all
        }
        None => bookings::of_party(store, own.booking, now.diary).await?,
    };
    let ids = || relatives.iter().map(|it| &it.id).chain([id]);
    let incomplete = ids().filter_map(|id| round.owed.get(id)).map(|it| it.complete).find(|it| !it.has_come(now));
    if let Some(complete) = incomplete.filter(|_| own.booking.series.is_some()) {
        put_off(round, ids(), complete);
        return Ok(());
    }
    let (members, also) = gather(own, &relatives, round, now.diary);

    let quiet: Option<Vec<Instant>> =
        members.iter().map(|it| it.owed.quiet_until(&it.wording, business, now.diary)).collect();
    if let Some(end) = quiet.and_then(|ends| ends.first().copied()) {
        return update(round, members, |owed| owed.due = Due::at(end)).await;
    }

    let first = &members[0];
    let draft = TextDraft::of(first.booking, &first.wording.about, first.wording.kind, business);
    let mut draft = draft.ok_or_else(|| Fault::permanent("a text was worded for a booking with no number"))?;
    draft.text.also = also;
    draft.text.money =
        draft::money_news(first.wording.kind, &Vec::from_iter(members.iter().map(|it| it.booking)), &relatives);
    draft.text.site.clone_from(&round.sender.run.notifier.site);
    draft.text.message.clone_from(&first.message);
    draft::fit_to_customer(store, business, Some(&mut draft), draft::customer_of(store, first.booking, now.diary))
        .await?;
    let covered = |it: &Member| Covered {
        booking: it.booking.id.clone(),
        revision: it.booking.revision().max(it.owed.revision),
        standing: Standing::of(it.booking, business),
    };
    let priority = members.iter().map(|it| it.owed.priority).fold(first.owed.priority, Ord::min);
    let outgoing = Outgoing { draft, priority, bookings: members.iter().map(covered).collect(), held: None };
    match attempt::send(round, outgoing).await? {
        Sent::Yes => Ok(()),
        Sent::NumberChanged => {
            put_off(round, [id], Due::at_real(now.real + TimeDelta::seconds(1)));
            Ok(())
        }
        Sent::Withheld(withheld) => withhold(round, members, withheld).await,
        Sent::No(unsent) => fail(round, members, unsent).await,
    }
}

/// The bookings that share a text with `own`, with the one that the text names first, and the sentence about the rest.
fn gather<'a>(
    own: Member<'a>,
    relatives: &'a [Booking],
    round: &TextsRound,
    now: Instant,
) -> (Vec<Member<'a>>, Option<Sentence>) {
    let business = round.sender.run.business;
    let Member { booking, wording: Wording { kind, .. }, .. } = own;
    let others = relatives.iter().filter(|it| it.id != booking.id && it.customer.phone == booking.customer.phone);
    let others = others.filter_map(|other| Member::of(other, round, now));
    let mut members: Vec<Member> = others
        .filter(|other| other.booking.revision() >= other.owed.revision)
        .filter(|other| own.goes_with(other, business))
        .take(MAX_IN_A_TEXT - 1)
        .collect();
    members.push(own);
    members.sort_by_key(|it| (it.wording.about.start, it.booking.party.as_ref() != Some(&it.booking.id)));
    let covered: Vec<&Booking> = members.iter().map(|it| it.booking).collect();
    if booking.series.is_some() {
        return (members, Sentence::of_series(kind, &covered, relatives, now));
    }
    let also = Sentence::of_party(&covered, relatives);
    if also == Some(Sentence::OneOfParty) {
        members.retain(|it| it.booking.id == booking.id);
    }
    (members, also)
}

/// Leaves the texts of these bookings until `due`, in this round only.
fn put_off<'a>(round: &mut TextsRound, ids: impl IntoIterator<Item = &'a BookingId>, due: Due) {
    let now = round.clocks();
    for id in ids {
        if let Some(owed) = round.owed.get_mut(id).filter(|owed| owed.due.has_come(now)) {
            owed.due = due;
        }
    }
}

async fn update(
    round: &mut TextsRound<'_>,
    members: Vec<Member<'_>>,
    change: impl Fn(&mut OwedText),
) -> Result<(), Interrupted> {
    for Member { mut owed, .. } in members {
        change(&mut owed);
        round.make_room().await?;
        round.put_owed(owed)?;
    }
    Ok(())
}

/// Has staff ring the customer. The text is tried again at `due`.
async fn leave_untold(
    round: &mut TextsRound<'_>,
    members: Vec<Member<'_>>,
    why: &str,
    due: Due,
) -> Result<(), Interrupted> {
    if members[0].owed.untold.is_none() {
        round.announce_untold(&members[0].owed, why).await?;
    }
    update(round, members, |owed| {
        owed.untold = Some(why.into());
        owed.due = due;
    })
    .await
}

async fn withhold(round: &mut TextsRound<'_>, members: Vec<Member<'_>>, withheld: Withheld) -> Result<(), Interrupted> {
    let Run { store, business, .. } = round.sender.run;
    let ids: Vec<BookingId> = members.iter().map(|it| it.booking.id.clone()).collect();
    let last = booking_texts::last(store, &ids).await?;
    let needs_a_call = |it: &Member| {
        let corrects_a_text = last.get(&it.booking.id).is_some_and(|last| {
            let is_rung_since = it.booking.marked_told.is_some_and(|revision| revision > last.told_through);
            last.outcome != TextOutcome::Undelivered
                && !is_rung_since
                && !last.said.is_same(&Standing::of(it.booking, business))
        });
        it.owed.needs_a_call(it.wording.kind, corrects_a_text)
    };
    let latest = members[0].owed.latest.clone();
    if members.iter().any(needs_a_call) {
        let tomorrow = (business.zone.date(round.clocks().diary) + Days::new(1)).and_time(NaiveTime::MIN);
        let due = if withheld.is_for_today { Due::at(business.zone.reaching(tomorrow)) } else { Due::NEVER };
        leave_untold(round, members, withheld.why, due).await?;
    } else {
        for id in &ids {
            round.make_room().await?;
            round.remove_owed(id);
        }
    }
    Ok(round.list(withheld.fate, &latest, withheld.why)?)
}

async fn fail(round: &mut TextsRound<'_>, mut members: Vec<Member<'_>>, unsent: Unsent) -> Result<(), Interrupted> {
    let now = round.clocks();
    let OwedText { latest, attempts, .. } = members[0].owed.clone();
    for member in &mut members {
        member.owed.attempts = attempts + 1;
    }
    // An outage is waited out for as long as the text is of any use.
    let is_final = unsent.trouble == Trouble::Final
        || (unsent.trouble == Trouble::Refused && is_given_up(attempts + 1, latest.queued_at, now.real));
    if is_final {
        leave_untold(round, members, &unsent.error, Due::NEVER).await?;
        return Ok(round.list(Fate::GivenUp, &latest, &unsent.error)?);
    }
    // In a known outage the pause is the only wait, so that everything goes as soon as Twilio is back.
    let due = if round.is_in_an_outage() { Due::NOW } else { Due::after(backoff(attempts).min(LONGEST_BACKOFF), now) };
    if attempts + 1 >= ATTEMPTS_BEFORE_A_CALL {
        leave_untold(round, members, &unsent.error, due).await
    } else {
        update(round, members, |owed| owed.due = due).await
    }
}
