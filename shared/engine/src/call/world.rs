//! The clock and the dice. Nothing else reads either, so a test can hold both.

use std::sync::{Arc, Mutex, PoisonError};

use rand::SeedableRng;
use rand::rngs::StdRng;
use slotkeeper_rules::base::time::Instant;

#[derive(Clone)]
pub struct World {
    clock: Arc<dyn Fn() -> Instant + Send + Sync>,
    dice: Arc<Mutex<StdRng>>,
}

impl World {
    pub fn real() -> Self {
        Self::with_clock(chrono::Utc::now)
    }

    /// Ids and keys come from a cryptographic generator that the operating system seeds.
    pub fn with_clock(clock: impl Fn() -> Instant + Send + Sync + 'static) -> Self {
        Self::new(clock, StdRng::from_rng(&mut rand::rng()))
    }

    pub fn new(clock: impl Fn() -> Instant + Send + Sync + 'static, dice: StdRng) -> Self {
        Self { clock: Arc::new(clock), dice: Arc::new(Mutex::new(dice)) }
    }

    pub fn now(&self) -> Instant {
        (self.clock)()
    }

    pub fn rng(&self) -> StdRng {
        StdRng::from_rng(&mut *self.dice.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
