//! When there is next something to do.

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use crate::base::time::Instant;

/// The time by both clocks. They differ only where the diary's clock is frozen, as it can be for a trial.
#[derive(Clone, Copy, Debug)]
pub struct Clocks {
    pub diary: Instant,
    /// Retries and leases go by this, since they wait for other machines.
    pub real: Instant,
}

/// A moment that comes as soon as either clock reaches its part.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Due {
    diary: Option<Instant>,
    real: Option<Instant>,
}

impl Due {
    pub const NEVER: Self = Self { diary: None, real: None };
    pub const NOW: Self = Self::at(Instant::UNIX_EPOCH);

    /// A time in the diary, such as the end of the quiet hours.
    pub const fn at(diary: Instant) -> Self {
        Self { diary: Some(diary), real: None }
    }

    pub const fn at_real(real: Instant) -> Self {
        Self { diary: None, real: Some(real) }
    }

    pub fn after(wait: TimeDelta, now: Clocks) -> Self {
        Self { diary: Some(now.diary + wait), real: Some(now.real + wait) }
    }

    pub fn has_come(self, now: Clocks) -> bool {
        self.diary.is_some_and(|at| at <= now.diary) || self.real.is_some_and(|at| at <= now.real)
    }

    /// Whichever of the two comes first.
    pub fn or(self, other: Self) -> Self {
        let first = |one: Option<Instant>, other| one.into_iter().chain(other).min();
        Self { diary: first(self.diary, other.diary), real: first(self.real, other.real) }
    }

    /// The moment where both clocks agree, as they do on AWS.
    pub fn instant(self) -> Option<Instant> {
        self.diary.into_iter().chain(self.real).min()
    }
}
