//! Customers' texts. A round takes in the outbox's notices (`intake`), and then does one thing at a time, with what matters
//! most first: a text about `changes`, a reminder or opening (`notices`), or looking up a text's outcome (`lookups`).

mod attempt;
mod changes;
mod intake;
mod lookups;
mod notices;
mod round;

use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::events::due::Due;
use slotkeeper_rules::events::endpoint::Endpoint;
use slotkeeper_rules::events::notice::News;
use slotkeeper_rules::events::texting::Priority;

use self::round::TextsRound;
use crate::sender::{Interrupted, Run, Sender};
use crate::twilio::Account;

/// Sends all the texts that can go now, and says when to come back.
pub async fn send_all(run: Run<'_>, endpoint: &Endpoint) -> Result<Due, Interrupted> {
    let account = Account::of(run, endpoint).await?;
    let mut round = TextsRound::open(Sender::start(run, endpoint).await?, account.as_ref()).await?;
    if endpoint.removed {
        round.save().await?;
        return Ok(Due::NEVER);
    }
    intake::resume(&mut round).await?;
    loop {
        intake::read_outbox(&mut round).await?;
        let Some(later) = step(&mut round).await? else { continue };
        // The lease is given up before the outbox is read. A notice queued meanwhile is then either seen here, or finds the
        // endpoint free in its own run.
        round.sender.delivery().resume_at = None;
        round.save().await?;
        if !intake::read_outbox(&mut round).await? {
            round.save().await?;
            return Ok(later.or(round.sender.next));
        }
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Task {
    Change(BookingId),
    /// By its number in the outbox.
    Notice(u64),
}

/// Does the one thing that matters most, and gives `None`. If nothing can be done now, it says when something can.
async fn step(round: &mut TextsRound<'_>) -> Result<Option<Due>, Interrupted> {
    round.sender.check_time().await?;
    let now = round.clocks();
    let delivery = round.sender.delivery();
    if let Some(paused) = delivery.account.paused.filter(|paused| !paused.has_come(now)) {
        return Ok(Some(paused));
    }
    // While Twilio seems to be down, the texts take turns, in case one of them is at fault.
    let turn = if delivery.attempts > 0 { 1 } else { 0 };
    if let Some(attempt) = delivery.attempt.clone() {
        attempt::recover(round, attempt).await?;
        return Ok(None);
    }

    let changes = round.owed.values().map(|owed| {
        let order = (turn * owed.attempts, owed.priority, owed.latest.number);
        (owed.due, order, Task::Change(owed.booking.clone()))
    });
    let notices = round.held.values().map(|held| {
        let priority = match held.queued.notice.news {
            News::Reminder { .. } => Priority::Reminder,
            News::Opened { .. } => Priority::Opening,
            _ => Priority::Business,
        };
        (held.due(), (turn * held.attempts, priority, held.queued.number), Task::Notice(held.queued.number))
    });
    let (due, waiting): (Vec<_>, Vec<_>) = changes.chain(notices).partition(|(due, ..)| due.has_come(now));
    match due.into_iter().map(|(_, order, task)| (order, task)).min() {
        Some((_, Task::Change(booking))) => changes::tell(round, &booking).await?,
        Some((_, Task::Notice(number))) => notices::send(round, number).await?,
        None => {
            let later = waiting.into_iter().fold(Due::NEVER, |first, (due, ..)| first.or(due));
            if later != Due::NEVER {
                round.sender.delivery().judged_through = round.sender.run.head;
            }
            return Ok(lookups::next(round).await?.map(|lookup| later.or(lookup)));
        }
    }
    Ok(None)
}
