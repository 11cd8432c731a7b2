//! Reminders, waitlist openings and tests of the account. Each is judged afresh when its turn comes.

use chrono::TimeDelta;
use slotkeeper_rules::base::status::Status;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::events::attempt::Covered;
use slotkeeper_rules::events::delivery::{Held, Queued, Trouble};
use slotkeeper_rules::events::standing::Standing;
use slotkeeper_rules::events::texting::Priority;
use slotkeeper_store::{Fate, Fault, booking_texts, bookings};

use super::attempt::{self, Outgoing, Sent};
use super::round::TextsRound;
use crate::content::{self, NoticeContent, Verdict};
use crate::news::LoadedNews;
use crate::sender::{Interrupted, Run};
use crate::twilio;

/// A test that fails is listed under this number, which no notice has, so that the next test replaces or clears it.
const FAILED_TEST: u64 = 0;

/// Sends the held notice that has this `number`, or settles what is to become of it.
pub async fn send(round: &mut TextsRound<'_>, number: u64) -> Result<(), Interrupted> {
    let Run { store, business, .. } = round.sender.run;
    round.make_room().await?;
    let mut held = Held { waits_until: None, ..round.held[&number].clone() };
    let NoticeContent { news, draft, .. } =
        match content::load(store, business, &held.queued.notice, round.clocks().diary).await? {
            Verdict::Send(content) => content,
            Verdict::Wait(until) => return Ok(round.hold(Held { waits_until: Some(until), ..held })?),
            Verdict::Drop(why) => return Ok(end(round, &held, Some((Fate::Dropped, why)))?),
            Verdict::Skip => return Ok(end(round, &held, None)?),
        };
    let (draft, priority, bookings) = match (news, draft) {
        (LoadedNews::Test, _) => return test(round, &held).await,
        (LoadedNews::Opened { .. }, Some(draft)) => (*draft, Priority::Opening, vec![]),
        (LoadedNews::Reminder { booking, hours_before }, Some(draft)) => {
            let Some(bookings) = reminded_together(round, &booking, hours_before).await? else {
                return Ok(end(round, &held, None)?);
            };
            (*draft, Priority::Reminder, bookings)
        }
        _ => return Ok(end(round, &held, None)?),
    };
    match attempt::send(round, Outgoing { draft, priority, bookings, held: Some(number) }).await? {
        Sent::Yes => {}
        Sent::NumberChanged => {
            round.hold(Held { retry_at: Some(round.clocks().real + TimeDelta::seconds(1)), ..held })?
        }
        Sent::Withheld(withheld) => end(round, &held, Some((withheld.fate, withheld.why)))?,
        Sent::No(unsent) if unsent.trouble == Trouble::Final => {
            end(round, &held, Some((Fate::GivenUp, &unsent.error)))?
        }
        Sent::No(unsent) => {
            if held.failed(round.clocks().real) && unsent.trouble == Trouble::Refused {
                return Ok(end(round, &held, Some((Fate::GivenUp, &unsent.error)))?);
            }
            // In a known outage the pause is the only wait, so that everything goes as soon as Twilio is back.
            held.retry_at = held.retry_at.filter(|_| !round.is_in_an_outage());
            round.hold(held)?;
        }
    }
    Ok(())
}

fn end(round: &mut TextsRound, held: &Held, listed: Option<(Fate, &str)>) -> Result<(), Fault> {
    round.release(held.queued.number);
    listed.map_or(Ok(()), |(fate, why)| round.list(fate, &held.queued, why))
}

/// The members of a party who still start together get one reminder between them. Gives `None` if `booking` has had it.
async fn reminded_together(
    round: &TextsRound<'_>,
    booking: &Booking,
    hours: u32,
) -> Result<Option<Vec<Covered>>, Fault> {
    let Run { store, business, .. } = round.sender.run;
    let start = booking.plan.start();
    let (last, party) = futures::try_join!(
        booking_texts::last(store, std::slice::from_ref(&booking.id)),
        bookings::of_party(store, booking, round.clocks().diary)
    )?;
    if last.values().any(|last| last.is_reminder(start, hours)) {
        return Ok(None);
    }
    let others =
        party.iter().filter(|it| it.id != booking.id && it.status == Status::Confirmed && it.plan.start() == start);
    let covered = |it: &Booking| Covered {
        booking: it.id.clone(),
        revision: it.revision(),
        standing: Standing::of(it, business),
    };
    Ok(Some([booking].into_iter().chain(others).map(covered).collect()))
}

async fn test(round: &mut TextsRound<'_>, held: &Held) -> Result<(), Interrupted> {
    let Some(account) = round.twilio else { return Ok(end(round, held, None)?) };
    round.sender.take_lease().await?;
    match twilio::test(&round.sender.run.notifier.outbound, account).await {
        Ok(()) => {
            round.accepted();
            round.sender.sending.unlist(FAILED_TEST);
            Ok(end(round, held, None)?)
        }
        Err(failure) => {
            round.refused(&failure).await?;
            end(round, held, None)?;
            let queued = Queued { number: FAILED_TEST, ..held.queued.clone() };
            Ok(round.list(Fate::GivenUp, &queued, &failure.unsent.error)?)
        }
    }
}
