//! The lease that gives one run an endpoint to itself, and the progress that is saved with it.

use chrono::TimeDelta;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::events::delivery::Delivery;
use slotkeeper_rules::events::endpoint::Endpoint;
use slotkeeper_store::{BusinessStore, Fault, Sending, delivery};

use crate::notifier::Notifier;

/// How long a sender has an endpoint to itself, which is longer than one request may take. If the sender crashes, the next
/// one waits this long.
pub const LEASE: TimeDelta = TimeDelta::seconds(15);

pub struct Sender<'a> {
    pub notifier: &'a Notifier,
    pub store: BusinessStore<'a>,
    pub business: &'a Business,
    pub endpoint: &'a Endpoint,
    pub sending: Sending,
    /// When there will be more to do.
    pub next: Option<Instant>,
}

/// Why a sender stops early.
pub enum Interrupted {
    /// Another sender has taken the endpoint over, or this one's time is up.
    Lost,
    Fault(Fault),
}

impl From<Fault> for Interrupted {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl Sender<'_> {
    pub fn delivery(&mut self) -> &mut Delivery {
        &mut self.sending.delivery.value
    }

    /// Takes or renews the lease, and saves whatever must be on record before anything is sent.
    pub async fn take_lease(&mut self) -> Result<(), Interrupted> {
        self.delivery().resume_at = Some(self.notifier.outside.now() + LEASE);
        if delivery::claim(self.store, &mut self.sending).await? { Ok(()) } else { Err(Interrupted::Lost) }
    }

    pub async fn save(&mut self) -> Result<(), Interrupted> {
        if delivery::save(self.store, &mut self.sending).await? { Ok(()) } else { Err(Interrupted::Lost) }
    }

    /// Asks for another run no later than `at`.
    pub fn come_back(&mut self, at: Instant) {
        self.next = Some(self.next.map_or(at, |next| next.min(at)));
    }
}
