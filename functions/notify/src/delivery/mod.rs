//! Taking one endpoint through the outbox. A notice that cannot go yet is held, and delays only later news of its own booking.

mod attempt;
mod sender;

use std::collections::BTreeSet;

use chrono::TimeDelta;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::events::delivery::{Held, Trouble, Unsent};
use slotkeeper_rules::events::endpoint::{Endpoint, Target};
use slotkeeper_rules::events::notice::{News, Notice};
use slotkeeper_store::{BusinessStore, FailedNotice, Fate, Fault, delivery, outbox};

use self::sender::{Interrupted, LEASE, Sender};
use crate::content::{self, NoticeContent, Verdict};
use crate::notifier::Notifier;
use crate::{subscription, texting};

/// A round stops after this long, which is well within the function's five minutes.
const WORK_TIME: TimeDelta = TimeDelta::minutes(4);

/// Sends the endpoint all that it can take now. If anything is left, says when to come back.
pub async fn deliver(
    notifier: &Notifier,
    store: BusinessStore<'_>,
    business: &Business,
    endpoint: &Endpoint,
) -> Result<Option<Instant>, Fault> {
    let sending = delivery::progress(store, &endpoint.id).await?;
    let started = notifier.outside.now();
    if let Some(resume_at) = sending.delivery.value.resume_at.filter(|at| *at > started) {
        return Ok(Some(resume_at));
    }
    let sender = Sender { notifier, store, business, endpoint, sending, next: None };
    let mut round = DeliveryRound { sender, started, held_up: BTreeSet::new(), outages: vec![] };
    match round.run().await {
        Ok(()) => Ok(round.sender.delivery().resume_at.or(round.sender.next)),
        // Whoever has taken over may die too, so look again once their lease would have run out.
        Err(Interrupted::Lost) => Ok(Some(notifier.outside.now() + LEASE)),
        Err(Interrupted::Fault(fault)) => Err(fault),
    }
}

/// One pass through the notices that wait for one endpoint.
struct DeliveryRound<'a> {
    sender: Sender<'a>,
    started: Instant,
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
        let Sender { notifier, store, business, endpoint, .. } = self.sender;
        if let Target::Email { address } = &endpoint.target {
            let delivery = self.sender.delivery();
            match subscription::update(notifier, business, endpoint, address, delivery).await {
                Ok(next) => self.sender.next = next,
                Err(error) => {
                    tracing::warn!(business = %business.id, endpoint = %endpoint.id, error, "an address was not set up");
                    delivery.failed(&error, self.started);
                    delivery.rest(TimeDelta::hours(1), self.started);
                    return self.sender.save().await;
                }
            }
        }
        let held = if endpoint.removed { vec![] } else { delivery::held(store, &endpoint.id).await? };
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
                    self.take(Held { queued, attempts: 0, retry_at: None }, false).await?;
                }
                self.sender.delivery().sent = number;
            }
        }
    }

    /// Handles one notice, and records whether it is now held.
    async fn take(&mut self, mut notice: Held, was_held: bool) -> Result<(), Interrupted> {
        if self.sender.sending.is_full() {
            self.sender.save().await?;
        }
        let attempts = notice.attempts;
        if self.handle(&mut notice).await? == Handled::Held {
            self.held_up.extend(notice.queued.notice.news.holds_up().cloned());
            if !was_held || notice.attempts > attempts {
                self.sender.sending.hold(&notice)?;
            }
        } else if was_held {
            self.sender.sending.release(notice.queued.number);
        }
        Ok(())
    }

    async fn handle(&mut self, held: &mut Held) -> Result<Handled, Interrupted> {
        let now = self.sender.notifier.outside.now();
        if let Some(retry_at) = held.retry_at.filter(|at| *at > now) {
            return Ok(self.hold_until(retry_at));
        }
        // After one attempt with no answer, only a notice that has been tried less often may go. Its result shows whether the
        // endpoint or that first notice was at fault.
        if self.is_down() || self.outages.iter().any(|tried| held.attempts >= (*tried).max(1)) {
            return Ok(self.hold_until(now + TimeDelta::seconds(1)));
        }
        let notice = &held.queued.notice;
        let (fate, error) = match self.judge(notice).await? {
            Verdict::Skip => return Ok(Handled::Finished),
            Verdict::Drop(why) => (Fate::Dropped, why.into()),
            Verdict::Wait(until) => return Ok(self.hold_until(until)),
            Verdict::Send(_) if notice.news.booking().is_some_and(|id| self.held_up.contains(id)) => {
                return Ok(Handled::Held);
            }
            Verdict::Send(content) => match self.send(held, &content).await? {
                Ok(()) => return Ok(Handled::Finished),
                Err(Unsent { error, trouble: Trouble::Unwanted }) => (Fate::Dropped, error),
                Err(Unsent { error, trouble: Trouble::Final }) => (Fate::GivenUp, error),
                Err(Unsent { error, .. }) => {
                    let has_run_out_of_attempts = held.failed(self.sender.notifier.outside.now());
                    if !has_run_out_of_attempts {
                        return Ok(held.retry_at.map_or(Handled::Held, |at| self.hold_until(at)));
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
        let Sender { notifier, store, business, endpoint, .. } = self.sender;
        let now = notifier.engine.world.now();
        Ok(match content::load(store, business, notice, now).await? {
            Verdict::Send(content) if endpoint.target.is_for_customers() && notice.news.is_for_the_customer() => {
                texting::to_customer(content, business, now)
            }
            Verdict::Send(content) if matches!(endpoint.target, Target::Phone { .. }) => {
                texting::to_staff(content, business, now)
            }
            verdict => verdict,
        })
    }

    /// Makes one attempt, and records its result on the endpoint. The inner error is the endpoint's.
    async fn send(&mut self, held: &Held, content: &NoticeContent) -> Result<Result<(), Unsent>, Interrupted> {
        let Sender { notifier, business, endpoint, .. } = self.sender;
        let now = notifier.outside.now();
        if now > self.started + WORK_TIME {
            self.sender.save().await?;
            return Err(Interrupted::Lost);
        }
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

    fn hold_until(&mut self, at: Instant) -> Handled {
        self.sender.come_back(at);
        Handled::Held
    }
}
