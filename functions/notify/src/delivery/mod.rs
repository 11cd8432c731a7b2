//! Taking a webhook, or staff's address or phone, through the outbox. A notice that cannot go yet is held, and delays only later
//! news of its own booking.

mod attempt;

use std::collections::BTreeSet;

use chrono::TimeDelta;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::events::delivery::{Held, Trouble, Unsent};
use slotkeeper_rules::events::due::Due;
use slotkeeper_rules::events::endpoint::{Endpoint, Target};
use slotkeeper_rules::events::notice::{News, Notice};
use slotkeeper_rules::events::owed::LEAST_NOTICE;
use slotkeeper_store::{FailedNotice, Fate, Fault, delivery, outbox};

use crate::changed::Changed;
use crate::content::{self, NoticeContent, Verdict};
use crate::news::LoadedNews;
use crate::sender::{Interrupted, Run, Sender};
use crate::subscription;

/// Sends the endpoint all that it can take now, and says when to come back.
pub async fn deliver(run: Run<'_>, endpoint: &Endpoint) -> Result<Due, Interrupted> {
    let sender = Sender::start(run, endpoint).await?;
    let mut round = DeliveryRound { sender, changed: Changed::NOTHING, held_up: BTreeSet::new(), outages: vec![] };
    round.run().await?;
    Ok(round.sender.delivery().resume_at.map_or(round.sender.next, Due::at_real))
}

/// In the quiet hours, staff are texted only about an appointment that starts before those hours end, or whose customer must be
/// rung by then.
fn unless_quiet(content: NoticeContent, business: &Business, now: Instant) -> Verdict {
    match (&content.news, business.rules.quiet_hours.around(now, &business.zone)) {
        (LoadedNews::Test, _) | (_, None) => Verdict::Send(content),
        (LoadedNews::Change(change), Some(quiet)) if change.earliest_start() <= quiet.end => Verdict::Send(content),
        (LoadedNews::Untold { booking, .. }, Some(quiet)) if booking.plan.start() - quiet.end < LEAST_NOTICE => {
            Verdict::Send(content)
        }
        (_, Some(quiet)) => Verdict::Wait(quiet.end),
    }
}

/// One pass through the notices that wait for one endpoint.
struct DeliveryRound<'a> {
    sender: Sender<'a>,
    /// What has changed since the held notices were last judged.
    changed: Changed,
    /// The bookings that have a held notice, whose later news must wait behind it.
    held_up: BTreeSet<BookingId>,
    /// An entry for each attempt in a row that got no answer: how often its notice had been tried before.
    outages: Vec<u32>,
}

/// What became of a notice in this round.
#[derive(PartialEq)]
enum Handled {
    /// It was sent, skipped, dropped or given up.
    Finished,
    Held,
}

impl DeliveryRound<'_> {
    /// One attempt with no answer may be the notice's fault. After two in a row, the endpoint is taken to be down.
    fn is_down(&self) -> bool {
        self.outages.len() > 1
    }

    async fn run(&mut self) -> Result<(), Interrupted> {
        let Sender { run: Run { notifier, store, business, head }, endpoint, .. } = self.sender;
        if let Target::Email { address } = &endpoint.target {
            let delivery = self.sender.delivery();
            match subscription::update(notifier, business, endpoint, address, delivery).await {
                Ok(next) => self.sender.come_back(next.map_or(Due::NEVER, Due::at_real)),
                Err(error) => {
                    tracing::warn!(business = %business.id, endpoint = %endpoint.id, error, "an address was not set up");
                    delivery.failed(&error, notifier.outside.now());
                    delivery.rest(TimeDelta::hours(1), notifier.outside.now());
                    return self.sender.save().await;
                }
            }
        }
        let held = if endpoint.removed { vec![] } else { delivery::held(store, &endpoint.id).await? };
        if held.iter().any(|held| held.waits_until.is_some()) {
            self.changed = Changed::between(store, self.sender.delivery().judged_through, head).await?;
        }
        // A reminder describes the booking as it is now, so it goes after the news of the changes that led there.
        let (mut reminders, held): (Vec<_>, Vec<_>) =
            held.into_iter().partition(|it| matches!(it.queued.notice.news, News::Reminder { .. }));
        for held in held {
            self.take(held, true).await?;
        }
        loop {
            let now = notifier.outside.now();
            if self.is_down() {
                self.sender.delivery().rest(TimeDelta::minutes(1), now);
                return self.sender.save().await;
            }
            // The lease is given up before the outbox is read. A notice queued meanwhile is then either seen here, or finds
            // the endpoint free in its own run.
            let sent = self.sender.delivery().sent;
            self.sender.delivery().resume_at = None;
            // This alone is not worth a write for every change, unless something waits.
            if reminders.is_empty() && self.sender.next != Due::NEVER {
                self.sender.delivery().judged_through = head;
            }
            self.sender.save().await?;
            let fresh = if endpoint.removed { vec![] } else { outbox::notices_after(store, sent, now).await? };
            if fresh.is_empty() {
                if reminders.is_empty() {
                    return Ok(());
                }
                for held in std::mem::take(&mut reminders) {
                    self.take(held, true).await?;
                }
            }
            for queued in fresh {
                let number = queued.number;
                if self.is_down() {
                    break;
                }
                if endpoint.wants(&queued.notice) {
                    self.take(Held::new(queued), false).await?;
                }
                self.sender.delivery().sent = number;
            }
        }
    }

    /// Handles one notice, and records whether it is now held.
    async fn take(&mut self, mut notice: Held, was_held: bool) -> Result<(), Interrupted> {
        self.sender.make_room().await?;
        let before = (notice.attempts, notice.waits_until);
        if self.handle(&mut notice).await? == Handled::Held {
            self.held_up.extend(notice.queued.notice.news.holds_up().cloned());
            if !was_held || (notice.attempts, notice.waits_until) != before {
                self.sender.sending.hold(&notice)?;
            }
        } else if was_held {
            self.sender.sending.release(notice.queued.number);
        }
        Ok(())
    }

    async fn handle(&mut self, held: &mut Held) -> Result<Handled, Interrupted> {
        let clocks = self.sender.run.notifier.clocks();
        let now = clocks.real;
        if self.changed.bears_on(held) {
            held.waits_until = None;
        }
        if !held.due().has_come(clocks) {
            return Ok(self.hold_until(held.due()));
        }
        held.waits_until = None;
        // After one attempt with no answer, only a notice that has been tried less often may go. Its result shows whether the
        // endpoint or that first notice was at fault.
        if self.is_down() || self.outages.iter().any(|tried| held.attempts >= (*tried).max(1)) {
            return Ok(self.hold_until(Due::at_real(now + TimeDelta::seconds(1))));
        }
        let notice = &held.queued.notice;
        let (fate, error) = match self.judge(notice).await? {
            Verdict::Skip => return Ok(Handled::Finished),
            Verdict::Drop(why) => (Fate::Dropped, why.into()),
            Verdict::Wait(until) => {
                held.waits_until = Some(until);
                return Ok(self.hold_until(held.due()));
            }
            Verdict::Send(_) if notice.news.booking().is_some_and(|id| self.held_up.contains(id)) => {
                return Ok(Handled::Held);
            }
            Verdict::Send(content) => match self.send(held, &content).await? {
                Ok(()) => return Ok(Handled::Finished),
                Err(Unsent { error, trouble: Trouble::Unwanted }) => (Fate::Dropped, error),
                Err(Unsent { error, trouble: Trouble::Final }) => (Fate::GivenUp, error),
                Err(Unsent { error, .. }) => {
                    let has_run_out_of_attempts = held.failed(self.sender.run.notifier.outside.now());
                    if !has_run_out_of_attempts {
                        return Ok(self.hold_until(held.due()));
                    }
                    (Fate::GivenUp, error)
                }
            },
        };
        self.sender.sending.list(fate, &FailedNotice { queued: held.queued.clone(), error }, now)?;
        Ok(Handled::Finished)
    }

    /// Loads the notice, and decides whether it may go to this endpoint now.
    async fn judge(&self, notice: &Notice) -> Result<Verdict, Fault> {
        let Sender { run: Run { notifier, store, business, .. }, endpoint, .. } = self.sender;
        let now = notifier.engine.world.now();
        Ok(match content::load(store, business, notice, now).await? {
            Verdict::Send(content) if matches!(endpoint.target, Target::Phone { .. }) => {
                unless_quiet(content, business, now)
            }
            verdict => verdict,
        })
    }

    /// Makes one attempt, and records its result on the endpoint. The inner error is the endpoint's.
    async fn send(&mut self, held: &Held, content: &NoticeContent) -> Result<Result<(), Unsent>, Interrupted> {
        let Sender { run: Run { notifier, business, .. }, endpoint, .. } = self.sender;
        let now = notifier.outside.now();
        self.sender.check_time().await?;
        let sent = attempt::send(&mut self.sender, held, content).await?;
        match &sent {
            Ok(()) => self.sender.delivery().succeeded(),
            Err(Unsent { trouble: Trouble::Unwanted, .. }) => return Ok(sent),
            Err(Unsent { error, .. }) => {
                tracing::warn!(business = %business.id, endpoint = %endpoint.id, error, "a notice was not delivered");
                self.sender.delivery().failed(error, now);
            }
        }
        match &sent {
            Err(Unsent { trouble: Trouble::Outage, .. }) => self.outages.push(held.attempts),
            _ => self.outages.clear(),
        }
        Ok(sent)
    }

    fn hold_until(&mut self, due: Due) -> Handled {
        self.sender.come_back(due);
        Handled::Held
    }
}
