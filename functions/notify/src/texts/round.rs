//! What one round of texts knows, and the writes that keep the store the same.

use std::collections::BTreeMap;

use chrono::TimeDelta;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::events::delivery::{AccountState, Held, Queued, Trouble, backoff};
use slotkeeper_rules::events::due::{Clocks, Due};
use slotkeeper_rules::events::health::{Failures, TextsStatus};
use slotkeeper_rules::events::notice::{News, Notice};
use slotkeeper_rules::events::owed::OwedText;
use slotkeeper_rules::events::texting::Priority;
use slotkeeper_store::{FailedNotice, Fate, Fault, booking_texts, delivery, outbox};

use crate::sender::{Interrupted, Run, Sender};
use crate::twilio::{Account, Failure};

const LONGEST_PAUSE: TimeDelta = TimeDelta::minutes(1);

pub struct TextsRound<'a> {
    pub sender: Sender<'a>,
    /// `None` if the texts are printed.
    pub twilio: Option<&'a Account<'a>>,
    pub owed: BTreeMap<BookingId, OwedText>,
    /// The reminders, openings and tests that have yet to go, by their numbers in the outbox.
    pub held: BTreeMap<u64, Held>,
    status: TextsStatus,
    /// Whether `pending` may list something else than it did when the status was last saved.
    has_news_for_staff: bool,
}

impl<'a> TextsRound<'a> {
    pub async fn open(mut sender: Sender<'a>, twilio: Option<&'a Account<'a>>) -> Result<Self, Fault> {
        let Sender { run: Run { store, .. }, endpoint, .. } = sender;
        let (mut owed, held, status) = futures::try_join!(
            booking_texts::all_owed(store),
            delivery::held(store, endpoint.queue()),
            booking_texts::status(store)
        )?;
        // What an earlier sender owed, unless this one replaced it, is left to expire.
        owed.retain(|owed| owed.queue == *endpoint.queue());
        let delivery = sender.delivery();
        if delivery.account.sender.as_ref() != Some(&endpoint.id) {
            delivery.account = AccountState { sender: Some(endpoint.id.clone()), ..AccountState::default() };
            delivery.succeeded();
        }
        Ok(Self {
            sender,
            twilio,
            owed: owed.into_iter().map(|owed| (owed.booking.clone(), owed)).collect(),
            held: held.into_iter().map(|held| (held.queued.number, held)).collect(),
            status,
            has_news_for_staff: false,
        })
    }

    pub fn clocks(&self) -> Clocks {
        self.sender.run.notifier.clocks()
    }

    fn failures(&self) -> impl Iterator<Item = &Failures> {
        let account = &self.sender.sending.delivery.value.account;
        account.refusals.iter().chain(&account.losses).filter(|_| !self.sender.endpoint.removed)
    }

    /// Saves everything so far, with the status that `pending` reads.
    pub async fn save(&mut self) -> Result<(), Interrupted> {
        let endpoint = self.sender.endpoint;
        let capped_on = self.sender.delivery().capped_on;
        let mut status = TextsStatus {
            queue: Some(endpoint.queue().clone()),
            is_removed: endpoint.removed,
            failing: self.failures().find(|failures| failures.are_shown()).cloned(),
            capped_on,
            changes: self.status.changes,
        };
        if std::mem::take(&mut self.has_news_for_staff) || status != self.status {
            status.changes += 1;
            booking_texts::put_status(&mut self.sender.sending, &status)?;
            self.status = status;
        }
        self.sender.save().await
    }

    /// Saves if the writes would soon be too many for one transaction.
    pub async fn make_room(&mut self) -> Result<(), Interrupted> {
        if self.sender.sending.is_full() { self.save().await } else { Ok(()) }
    }

    pub fn put_owed(&mut self, owed: OwedText) -> Result<(), Fault> {
        let old = self.owed.get(&owed.booking);
        self.has_news_for_staff |=
            self.status.failing.is_some() || old.and_then(|it| it.untold.as_ref()) != owed.untold.as_ref();
        if let Some(old) = old.filter(|old| old.untold.is_some() && old.latest.number != owed.latest.number) {
            self.sender.sending.unlist(old.latest.number);
        }
        booking_texts::put_owed(&mut self.sender.sending, &owed)?;
        self.owed.insert(owed.booking.clone(), owed);
        Ok(())
    }

    /// Nothing more is owed for the booking, so an earlier failure needs no resending either.
    pub fn remove_owed(&mut self, booking: &BookingId) {
        let Some(old) = self.owed.remove(booking) else { return };
        self.has_news_for_staff |= self.status.failing.is_some() || old.untold.is_some();
        if old.untold.is_some() {
            self.sender.sending.unlist(old.latest.number);
        }
        booking_texts::remove_owed(&mut self.sender.sending, booking);
    }

    pub fn hold(&mut self, held: Held) -> Result<(), Fault> {
        self.sender.sending.hold(&held)?;
        self.held.insert(held.queued.number, held);
        Ok(())
    }

    pub fn release(&mut self, number: u64) {
        self.held.remove(&number);
        self.sender.sending.release(number);
    }

    /// Lists a text under `failed` or `dropped`.
    pub fn list(&mut self, fate: Fate, queued: &Queued, error: &str) -> Result<(), Fault> {
        let now = self.clocks().real;
        self.sender.sending.list(fate, &FailedNotice { queued: queued.clone(), error: error.into() }, now)
    }

    /// Tells staff and webhooks, in the next run. The same `cause` gives the same id, should a crash make this happen twice.
    pub async fn announce(&mut self, cause: &str, news: News) -> Result<(), Fault> {
        let Run { store, business, head, .. } = self.sender.run;
        let now = self.clocks();
        self.sender.come_back(Due::after(TimeDelta::seconds(1), now));
        outbox::announce(store, Notice::new(&[business.id.as_str(), cause], now.diary, head, news), now.real).await
    }

    /// Tells staff to ring the customer, if the change that did not reach her was the business's.
    pub async fn announce_untold(&mut self, owed: &OwedText, why: &str) -> Result<(), Fault> {
        if owed.priority != Priority::Business {
            return Ok(());
        }
        let OwedText { booking, revision, .. } = owed;
        let news = News::Untold { booking: booking.clone(), revision: *revision, why: why.into() };
        self.announce(&format!("{booking} {revision}"), news).await
    }

    /// Whether Twilio has failed more than once in a row. A single failure may be the fault of its text.
    pub fn is_in_an_outage(&self) -> bool {
        self.sender.sending.delivery.value.attempts > 1
    }

    /// Twilio has taken a request, so any outage is over.
    pub fn accepted(&mut self) {
        let delivery = self.sender.delivery();
        delivery.account.paused = None;
        delivery.account.refusals = None;
        delivery.attempts = 0;
        if delivery.account.losses.is_none() {
            delivery.succeeded();
        }
    }

    /// Twilio did not take a request. If it seems to be down, nothing is sent for a while.
    pub async fn refused(&mut self, failure: &Failure) -> Result<(), Fault> {
        let now = self.clocks();
        let delivery = self.sender.delivery();
        Failures::note(&mut delivery.account.refusals, &failure.unsent.error, failure.blame, now.diary);
        if failure.unsent.trouble == Trouble::Outage {
            delivery.account.paused = Some(Due::after(backoff(delivery.attempts).min(LONGEST_PAUSE), now));
            delivery.attempts += 1;
        }
        self.failed(failure).await
    }

    /// Twilio took a text and could not deliver it.
    pub async fn lost(&mut self, failure: &Failure) -> Result<(), Fault> {
        let now = self.clocks().diary;
        Failures::note(&mut self.sender.delivery().account.losses, &failure.unsent.error, failure.blame, now);
        self.failed(failure).await
    }

    async fn failed(&mut self, failure: &Failure) -> Result<(), Fault> {
        let Sender { run: Run { business, .. }, endpoint, .. } = self.sender;
        let now = self.clocks();
        let error = &failure.unsent.error;
        tracing::warn!(business = %business.id, endpoint = %endpoint.id, error, "a text was not delivered");
        if self.failures().next().is_some() {
            self.sender.delivery().failed(error, now.real);
        }
        let today = business.zone.date(now.diary);
        let why = self.failures().find(|failures| failures.are_announced()).map(|failures| failures.why.clone());
        if let Some(why) = why
            && self.sender.delivery().account.announced_on.replace(today) != Some(today)
        {
            self.announce(&format!("{} {today}", endpoint.id), News::TextsFailing { why }).await?;
        }
        Ok(())
    }
}
