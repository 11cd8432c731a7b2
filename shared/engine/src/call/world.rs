//! The clock and the source of random numbers. No other code reads either, so a test can control both.

use std::sync::{Arc, Mutex, PoisonError};

use rand::SeedableRng;
use rand::rngs::StdRng;
use slotkeeper_rules::base::time::Instant;

#[derive(Clone)]
pub struct World {
    clock: Arc<dyn Fn() -> Instant + Send + Sync>,
    random: Arc<Mutex<StdRng>>,
}

impl World {
    pub fn real() -> Self {
        Self::with_clock(chrono::Utc::now)
    }

    /// Ids and keys come from a cryptographic generator that the operating system seeds.
    pub fn with_clock(clock: impl Fn() -> Instant + Send + Sync + 'static) -> Self {
        Self::new(clock, StdRng::from_rng(&mut rand::rng()))
    }

    pub fn new(clock: impl Fn() -> Instant + Send + Sync + 'static, random: StdRng) -> Self {
        Self { clock: Arc::new(clock), random: Arc::new(Mutex::new(random)) }
    }

    pub fn now(&self) -> Instant {
        (self.clock)()
    }

    pub fn rng(&self) -> StdRng {
        StdRng::from_rng(&mut *self.random.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
