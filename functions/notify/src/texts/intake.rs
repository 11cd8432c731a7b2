//! Taking in the outbox's notices. A change becomes part of what its booking is owed, and anything else is held until its turn.

use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::events::delivery::{Held, Queued};
use slotkeeper_rules::events::due::Due;
use slotkeeper_rules::events::notice::News;
use slotkeeper_rules::events::owed::OwedText;
use slotkeeper_rules::events::sent::LastText;
use slotkeeper_store::{booking_texts, outbox};

use super::round::TextsRound;
use crate::changed::Changed;
use crate::sender::{Interrupted, Run};

/// The booking, if the notice is about a change to one.
fn changed_booking(queued: &Queued) -> Option<&BookingId> {
    let news = &queued.notice.news;
    news.booking().filter(|_| matches!(news, News::Change { .. } | News::NewNumber { .. }))
}

/// Makes due again whatever waits and a change bears on.
pub async fn resume(round: &mut TextsRound<'_>) -> Result<(), Interrupted> {
    // Format 2 held changes as it held any other notice.
    let old: Vec<Queued> =
        round.held.values().map(|it| it.queued.clone()).filter(|it| changed_booking(it).is_some()).collect();
    for queued in old {
        take_change(round, &queued, None).await?;
        round.release(queued.number);
    }

    let waits = |owed: &OwedText| owed.attempts == 0 && owed.due != Due::NEVER;
    if !round.owed.values().any(waits) && round.held.is_empty() {
        return Ok(());
    }
    let Run { store, head, .. } = round.sender.run;
    let changed = Changed::between(store, round.sender.delivery().judged_through, head).await?;
    for held in round.held.values_mut().filter(|held| changed.bears_on(held)) {
        held.waits_until = None;
    }
    for owed in round.owed.values_mut().filter(|owed| waits(owed) && matches!(changed, Changed::Everything)) {
        owed.due = Due::NOW;
    }
    Ok(())
}

/// Takes in every notice that is new, and says whether any was for customers.
pub async fn read_outbox(round: &mut TextsRound<'_>) -> Result<bool, Interrupted> {
    let store = round.sender.run.store;
    let endpoint = round.sender.endpoint;
    let mut has_any = false;
    loop {
        let fresh = outbox::notices_after(store, round.sender.delivery().sent, round.clocks().real).await?;
        if fresh.is_empty() {
            return Ok(has_any);
        }
        let wanted = fresh.iter().filter(|queued| endpoint.wants(&queued.notice));
        let last = booking_texts::last(store, &Vec::from_iter(wanted.filter_map(changed_booking).cloned())).await?;
        for queued in fresh {
            let number = queued.number;
            if endpoint.wants(&queued.notice) {
                has_any = true;
                // Staff have asked for a test or a resend, so Twilio is worth trying at once.
                if queued.notice.only.is_some() {
                    round.sender.delivery().account.paused = None;
                }
                round.make_room().await?;
                match changed_booking(&queued) {
                    Some(booking) => take_change(round, &queued, last.get(booking)).await?,
                    None => round.hold(Held::new(queued))?,
                }
            }
            round.sender.delivery().sent = number;
        }
    }
}

async fn take_change(round: &mut TextsRound<'_>, queued: &Queued, last: Option<&LastText>) -> Result<(), Interrupted> {
    let now = round.clocks();
    let queue = round.sender.endpoint.queue();
    let Some(new) = OwedText::of(queued, last.map(|last| &last.said), queue, now) else { return Ok(()) };
    round.make_room().await?;
    match round.owed.get(&new.booking).cloned() {
        // One failure is listed for a whole party or series.
        Some(earlier) if queued.notice.only.is_some() => {
            let is_with_it =
                |it: &&OwedText| it.booking == new.booking || (it.untold.is_some() && it.call() == earlier.call());
            for mut owed in round.owed.values().filter(is_with_it).cloned().collect::<Vec<_>>() {
                owed.retry();
                round.make_room().await?;
                round.put_owed(owed)?;
            }
        }
        Some(earlier) => round.put_owed(new.following(earlier))?,
        None => {
            let is_told = last.is_some_and(|last| last.told_through >= new.revision);
            let is_off = matches!(&queued.notice.news, News::NewNumber { facts, .. } if !facts.status.is_active());
            if !is_told && !is_off && new.until > now.diary {
                round.put_owed(new)?;
            }
        }
    }
    Ok(())
}
