//! Asking Twilio what became of a text. Its accepting one means only that the text is queued.

use slotkeeper_rules::events::delivery::Trouble;
use slotkeeper_rules::events::due::Due;
use slotkeeper_rules::events::sent::{LastText, Lookup, TextOutcome};
use slotkeeper_store::{Fate, NumberSource, TextedNumber, booking_texts};

use super::round::TextsRound;
use crate::sender::{Interrupted, Run};
use crate::twilio::{self, Failure, Message};

/// Looks up the text that is due first, and gives `None`. If none is due, it says when one will be.
pub async fn next(round: &mut TextsRound<'_>) -> Result<Option<Due>, Interrupted> {
    let Run { notifier, store, .. } = round.sender.run;
    let Some(account) = round.twilio else { return Ok(Some(Due::NEVER)) };
    let Some(lookup) = booking_texts::next_lookup(store).await? else { return Ok(Some(Due::NEVER)) };
    let due = lookup.due().map_or(Due::NOW, Due::at);
    if !due.has_come(round.clocks()) {
        return Ok(Some(due));
    }
    round.sender.take_lease().await?;
    let message = match twilio::message(&notifier.outbound, account, &lookup.sid).await {
        Ok(message) => message,
        Err(failure) => {
            round.refused(&failure).await?;
            return Ok(None);
        }
    };
    // Only an answer about the message shows that Twilio takes the account's credentials.
    if message.sid.is_some() && round.is_in_an_outage() && round.owed.is_empty() && round.held.is_empty() {
        round.accepted();
    }
    match message.outcome() {
        Some(Ok(())) => arrived(round, &lookup, TextOutcome::Delivered).await?,
        Some(Err(failure)) => was_lost(round, &lookup, &message, &failure).await?,
        None => {
            let again = Lookup { looks: lookup.looks + 1, ..lookup.clone() };
            booking_texts::put_lookup(&mut round.sender.sending, &again)?;
            if again.due().is_none() {
                arrived(round, &lookup, TextOutcome::Sent).await?;
            }
        }
    }
    booking_texts::remove_lookup(&mut round.sender.sending, &lookup);
    round.save().await?;
    Ok(None)
}

/// The last texts of those of the lookup's bookings that have had no other since.
async fn still_last(round: &TextsRound<'_>, lookup: &Lookup) -> Result<Vec<LastText>, Interrupted> {
    let mut last = booking_texts::last(round.sender.run.store, &lookup.bookings).await?;
    let each = lookup.bookings.iter().filter_map(|id| last.remove(id));
    Ok(each.filter(|last| last.attempt == lookup.attempt).collect())
}

/// The text was delivered or, if its `outcome` is only `Sent`, is taken to have been.
async fn arrived(round: &mut TextsRound<'_>, lookup: &Lookup, outcome: TextOutcome) -> Result<(), Interrupted> {
    let delivery = round.sender.delivery();
    if delivery.account.losses.take().is_some() && delivery.account.refusals.is_none() {
        delivery.succeeded();
    }
    for last in still_last(round, lookup).await? {
        round.make_room().await?;
        booking_texts::put_last(&mut round.sender.sending, &LastText { outcome, settled: None, ..last })?;
    }
    Ok(())
}

async fn was_lost(
    round: &mut TextsRound<'_>,
    lookup: &Lookup,
    message: &Message,
    failure: &Failure,
) -> Result<(), Interrupted> {
    let why = &failure.unsent.error;
    let has_opted_out = failure.unsent.trouble == Trouble::Unwanted;
    if has_opted_out {
        note_opt_out(round, lookup, message).await?;
    } else {
        round.lost(failure).await?;
    }
    let last = still_last(round, lookup).await?;
    // Sending it again would add nothing once a later text has gone.
    let fate = if has_opted_out || last.is_empty() { Fate::Dropped } else { Fate::GivenUp };
    round.list(fate, &lookup.notice, why)?;
    let mut is_announced = false;
    for mut last in last {
        round.make_room().await?;
        if let Some(owed) = last.settled.take().map(|owed| owed.undelivered(why.clone())) {
            match round.owed.get(&last.booking).cloned() {
                Some(later) => round.put_owed(later.following(owed))?,
                None => {
                    if !std::mem::replace(&mut is_announced, true) {
                        round.announce_untold(&owed, why).await?;
                    }
                    round.put_owed(owed)?;
                }
            }
        }
        let last = LastText { outcome: TextOutcome::Undelivered, error: Some(why.clone()), ..last };
        booking_texts::put_last(&mut round.sender.sending, &last)?;
    }
    Ok(())
}

/// Through a messaging service, an opt-out shows only now. It is kept if the booking still has the number that was texted.
async fn note_opt_out(round: &TextsRound<'_>, lookup: &Lookup, message: &Message) -> Result<(), Interrupted> {
    let store = round.sender.run.store;
    let source = lookup.bookings.first().cloned().map(NumberSource::Booking);
    if let Some((account, source)) = round.twilio.zip(source)
        && let Some((phone, _)) = source.read(store).await?
        && message.to == Some(twilio::address(account, &phone))
        && let Some(number) = TextedNumber::read(store, &phone, &source).await?
    {
        number.update(store, round.clocks().real, |texted| texted.has_opted_out = true).await?;
    }
    Ok(())
}
