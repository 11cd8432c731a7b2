//! The lease that gives one run an endpoint to itself, and the progress that is saved with it.

use chrono::TimeDelta;
use slotkeeper_engine::SecretKind;
use slotkeeper_rules::access::link::{self, LinkToken};
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::events::delivery::Delivery;
use slotkeeper_rules::events::due::Due;
use slotkeeper_rules::events::endpoint::Endpoint;
use slotkeeper_store::{BusinessStore, Fault, Sending, delivery, texts};

use crate::draft::TextDraft;
use crate::notifier::Notifier;

/// How long a sender has an endpoint to itself, which is longer than one request may take. If the sender crashes, the next
/// one waits this long.
const LEASE: TimeDelta = TimeDelta::seconds(15);
/// A sender stops after this long, which is well within the function's five minutes.
const WORK_TIME: TimeDelta = TimeDelta::minutes(4);

/// What the senders of one run share.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub notifier: &'a Notifier,
    pub store: BusinessStore<'a>,
    pub business: &'a Business,
    /// The last entry of the `changes` chain whose notices are in the outbox.
    pub head: u64,
}

impl Run<'_> {
    /// Reads the secret of an `endpoint` that needs one, and gives `None` if it is missing. Call this before taking the lease, which
    /// has time for one request only.
    pub async fn secret_of(self, endpoint: &Endpoint) -> Result<Option<String>, Interrupted> {
        if let Some(secret) = endpoint.target.unmoved_secret() {
            return Ok(Some(secret.into()));
        }
        let secret = self.notifier.secrets.get(SecretKind::Endpoint, &self.business.id, endpoint.id.as_str()).await?;
        // An endpoint that was removed since this run began has lost its secret, and that is no failure.
        if secret.is_none() && self.store.get::<Endpoint>(&endpoint.id).await?.is_some_and(|now| now.removed) {
            return Err(Interrupted::Lost);
        }
        Ok(secret)
    }
}

pub struct Sender<'a> {
    pub run: Run<'a>,
    pub endpoint: &'a Endpoint,
    pub sending: Sending,
    /// When there will be more to do.
    pub next: Due,
    started: Instant,
}

/// Why a sender stops early.
pub enum Interrupted {
    /// Another sender has the endpoint, or the endpoint is resting, until this real time.
    Busy(Instant),
    /// Another sender has taken the endpoint over, this one's time is up, or the endpoint has just been removed.
    Lost,
    Fault(Fault),
}

impl From<Fault> for Interrupted {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl Interrupted {
    /// When to come back.
    pub fn due(self, notifier: &Notifier) -> Result<Due, Fault> {
        match self {
            Self::Busy(until) => Ok(Due::at_real(until)),
            // Whoever has taken over may die too, so look again once their lease would have run out.
            Self::Lost => Ok(Due::at_real(notifier.outside.now() + LEASE)),
            Self::Fault(fault) => Err(fault),
        }
    }
}

impl<'a> Sender<'a> {
    pub async fn start(run: Run<'a>, endpoint: &'a Endpoint) -> Result<Self, Interrupted> {
        let sending = delivery::progress(run.store, endpoint.queue()).await?;
        let started = run.notifier.outside.now();
        match sending.delivery.value.resume_at {
            Some(until) if until > started => Err(Interrupted::Busy(until)),
            _ => Ok(Self { run, endpoint, sending, next: Due::NEVER, started }),
        }
    }

    pub fn delivery(&mut self) -> &mut Delivery {
        &mut self.sending.delivery.value
    }

    /// Takes or renews the lease, and saves whatever must be on record before anything is sent.
    pub async fn take_lease(&mut self) -> Result<(), Interrupted> {
        self.delivery().resume_at = Some(self.run.notifier.outside.now() + LEASE);
        if delivery::claim(self.run.store, &mut self.sending).await? { Ok(()) } else { Err(Interrupted::Lost) }
    }

    pub async fn save(&mut self) -> Result<(), Interrupted> {
        if delivery::save(self.run.store, &mut self.sending).await? { Ok(()) } else { Err(Interrupted::Lost) }
    }

    /// Saves if the writes would soon be too many for one transaction.
    pub async fn make_room(&mut self) -> Result<(), Interrupted> {
        if self.sending.is_full() { self.save().await } else { Ok(()) }
    }

    /// Saves and stops if the sender has worked for long enough.
    pub async fn check_time(&mut self) -> Result<(), Interrupted> {
        if self.run.notifier.outside.now() > self.started + WORK_TIME {
            self.save().await?;
            return Err(Interrupted::Lost);
        }
        Ok(())
    }

    /// Asks for another run no later than `due`.
    pub fn come_back(&mut self, due: Due) {
        self.next = self.next.or(due);
    }

    /// Makes a link to the booking's page. Each text gets a new one, because only the digests of tokens are stored.
    pub async fn new_link(&mut self, draft: &TextDraft) -> Result<Option<(LinkToken, String)>, Fault> {
        let Some(booking) = &draft.booking else { return Ok(None) };
        let Run { notifier, store, business, .. } = self.run;
        let world = &notifier.engine.world;
        let token = LinkToken::new(&business.id, &mut world.rng());
        texts::add_link(store, &mut self.sending, &token, booking, &draft.to, world.now()).await?;
        let address = format!("{}{}{}", notifier.site, link::PREFIX, token.as_str());
        Ok(Some((token, address)))
    }
}
