//! Taking one endpoint through the outbox. A notice that cannot go yet is set aside, and holds up only its own booking.

mod attempt;

use std::collections::BTreeSet;

use chrono::TimeDelta;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::events::delivery::{Held, Trouble, Unsent};
use slotkeeper_rules::events::endpoint::{Endpoint, Target};
use slotkeeper_rules::events::notice::News;
use slotkeeper_store::{BusinessStore, Failed, Fate, Fault, Sending};

use crate::content::{self, Body, Verdict};
use crate::{Notifier, texting};

/// How long a sender has an endpoint to itself: longer than one request may take. After a crash, the next waits it out.
const LEASE: TimeDelta = TimeDelta::seconds(15);
/// Of the function's five minutes.
const WORK_TIME: TimeDelta = TimeDelta::minutes(4);

/// One sender's turn at one endpoint.
struct Round<'a> {
    notifier: &'a Notifier,
    store: BusinessStore<'a>,
    business: &'a Business,
    endpoint: &'a Endpoint,
    sending: Sending,
    started: Instant,
    held_up: BTreeSet<BookingId>,
    /// For each outage since the last answer, how often its notice had been tried before.
    outages: Vec<u32>,
    /// When there will be more to do.
    next: Option<Instant>,
}

/// Why a round ends early.
enum Stop {
    /// Another sender has taken over, or time is up.
    Lost,
    Fault(Fault),
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl Notifier {
    /// Says when to come back, if anything is left.
    pub(crate) async fn deliver(
        &self,
        store: BusinessStore<'_>,
        business: &Business,
        endpoint: &Endpoint,
    ) -> Result<Option<Instant>, Fault> {
        let (sending, started) = (store.sending(&endpoint.id).await?, self.outside.now());
        if let Some(resume_at) = sending.delivery.value.resume_at.filter(|at| *at > started) {
            return Ok(Some(resume_at));
        }
        let (held_up, outages, next) = Default::default();
        let mut round = Round { notifier: self, store, business, endpoint, sending, started, held_up, outages, next };
        match round.run().await {
            Ok(()) => Ok(round.sending.delivery.value.resume_at.or(round.next)),
            // Whoever takes over may die too, so that is a reason to look again later.
            Err(Stop::Lost) => Ok(Some(self.outside.now() + LEASE)),
            Err(Stop::Fault(fault)) => Err(fault),
        }
    }
}

impl Round<'_> {
    async fn run(&mut self) -> Result<(), Stop> {
        let Self { notifier, store, business, endpoint, .. } = *self;
        if let Target::Email { address } = &endpoint.target {
            let delivery = &mut self.sending.delivery.value;
            match notifier.subscribe(business, endpoint, address, delivery).await {
                Ok(next) => self.next = next,
                Err(error) => {
                    tracing::warn!(business = %business.id, endpoint = %endpoint.id, error, "an address was not set up");
                    delivery.failed(&error, self.started);
                    delivery.rest(TimeDelta::hours(1), self.started);
                    return self.save().await;
                }
            }
        }
        let held = if endpoint.removed { vec![] } else { store.held(&endpoint.id).await? };
        // A reminder tells of the booking as it is now, so it goes after the news of how it came to be so.
        let (mut reminders, held): (Vec<_>, Vec<_>) =
            held.into_iter().partition(|it| matches!(it.queued.notice.news, News::Reminder { .. }));
        for held in held {
            self.take(held, true).await?;
        }
        loop {
            let (delivery, now) = (&mut self.sending.delivery.value, notifier.outside.now());
            if self.outages.len() > 1 {
                delivery.rest(TimeDelta::minutes(1), now);
                return self.save().await;
            }
            // Letting go before looking again means that a notice queued meanwhile is seen here, or by its own run.
            let sent = delivery.sent;
            delivery.resume_at = None;
            self.save().await?;
            let fresh = if endpoint.removed { vec![] } else { store.notices_after(sent, now).await? };
            if fresh.is_empty() && reminders.is_empty() {
                return Ok(());
            }
            for held in if fresh.is_empty() { std::mem::take(&mut reminders) } else { vec![] } {
                self.take(held, true).await?;
            }
            for queued in fresh {
                let number = queued.number;
                if self.outages.len() > 1 {
                    break;
                }
                if endpoint.wants(&queued.notice) {
                    self.take(Held { queued, attempts: 0, retry_at: None }, false).await?;
                }
                self.sending.delivery.value.sent = number;
            }
        }
    }

    /// Sends it, sets it aside, or lists it as not delivered.
    async fn take(&mut self, mut notice: Held, was_held: bool) -> Result<(), Stop> {
        if self.sending.is_full() {
            self.save().await?;
        }
        let attempts = notice.attempts;
        if self.is_done_with(&mut notice).await? {
            if was_held {
                self.sending.release(notice.queued.number);
            }
        } else {
            self.held_up.extend(notice.queued.notice.news.holds_up().cloned());
            if !was_held || notice.attempts > attempts {
                self.sending.hold(&notice)?;
            }
        }
        Ok(())
    }

    async fn is_done_with(&mut self, held: &mut Held) -> Result<bool, Stop> {
        let (now, notice) = (self.notifier.outside.now(), &held.queued.notice);
        if let Some(retry_at) = held.retry_at.filter(|at| *at > now) {
            return Ok(self.come_back(retry_at));
        }
        // After one outage, a notice that has been tried less tells whether that was the endpoint's or the notice's.
        if self.outages.len() > 1 || self.outages.iter().any(|tried| held.attempts >= (*tried).max(1)) {
            return Ok(self.come_back(now + TimeDelta::seconds(1)));
        }
        let (diary_now, is_a_text) = (
            self.notifier.engine.world.now(),
            self.endpoint.target.is_for_customers() && notice.news.is_for_the_customer(),
        );
        let verdict = match content::of(self.store, self.business, notice, diary_now).await? {
            Verdict::Send(body) if is_a_text => texting::judge(body, self.business, diary_now),
            Verdict::Send(body) if matches!(self.endpoint.target, Target::Phone { .. }) => {
                texting::judge_for_staff(body, &notice.news, self.business, diary_now)
            }
            verdict => verdict,
        };
        let (fate, error) = match verdict {
            Verdict::Skip => return Ok(true),
            Verdict::Drop(why) => (Fate::Dropped, why.into()),
            Verdict::Wait(until) => return Ok(self.come_back(until)),
            Verdict::Send(_) if notice.news.booking().is_some_and(|id| self.held_up.contains(id)) => return Ok(false),
            Verdict::Send(body) => match self.send(held, &body).await? {
                Ok(()) => return Ok(true),
                Err(Unsent { error, trouble: Trouble::Unwanted }) => (Fate::Dropped, error),
                Err(Unsent { error, trouble })
                    if trouble == Trouble::Final || held.failed(self.notifier.outside.now()) =>
                {
                    (Fate::GivenUp, error)
                }
                Err(_) => return Ok(held.retry_at.is_some_and(|at| self.come_back(at))),
            },
        };
        self.sending.list(fate, &Failed { queued: held.queued.clone(), error }, now)?;
        Ok(true)
    }

    /// One attempt. The inner error is the endpoint's.
    async fn send(&mut self, held: &Held, body: &Body) -> Result<Result<(), Unsent>, Stop> {
        let now = self.notifier.outside.now();
        if now > self.started + WORK_TIME {
            self.save().await?;
            return Err(Stop::Lost);
        }
        let (sent, delivery) = (self.attempt(held, body).await?, &mut self.sending.delivery.value);
        match &sent {
            Ok(()) => delivery.succeeded(),
            Err(Unsent { trouble: Trouble::Unwanted, .. }) => return Ok(sent),
            Err(Unsent { error, .. }) => {
                tracing::warn!(business = %self.business.id, endpoint = %self.endpoint.id, error, "a notice was not delivered");
                delivery.failed(error, now);
            }
        }
        match &sent {
            Err(Unsent { trouble: Trouble::Outage, .. }) => self.outages.push(held.attempts),
            _ => self.outages.clear(),
        }
        Ok(sent)
    }

    /// Takes the lease, and saves what must be stored before anything leaves.
    async fn claim(&mut self) -> Result<(), Stop> {
        self.sending.delivery.value.resume_at = Some(self.notifier.outside.now() + LEASE);
        if self.store.claim(&mut self.sending).await? { Ok(()) } else { Err(Stop::Lost) }
    }

    /// Always false: the notice is not done with.
    fn come_back(&mut self, at: Instant) -> bool {
        self.next = Some(self.next.map_or(at, |next| next.min(at)));
        false
    }

    async fn save(&mut self) -> Result<(), Stop> {
        if self.store.save_sending(&mut self.sending).await? { Ok(()) } else { Err(Stop::Lost) }
    }
}
