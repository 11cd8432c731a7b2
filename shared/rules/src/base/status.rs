//! Where a booking stands, and which changes of standing are allowed.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::refusal::Refusal;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    PendingConfirmation,
    Confirmed,
    Completed,
    NoShow,
    Cancelled,
    Rejected,
}

impl Status {
    /// Only active bookings count toward limits, and only they and a pupil who came hold time.
    pub fn is_active(self) -> bool {
        matches!(self, Self::PendingConfirmation | Self::Confirmed)
    }

    /// As opposed to standing, having taken place or having been missed.
    pub fn is_called_off(self) -> bool {
        matches!(self, Self::Cancelled | Self::Rejected)
    }

    pub fn check_change(self, to: Self, started: bool) -> Result<(), Refusal> {
        match (self, to) {
            (from, to) if from == to => Ok(()),
            (Self::PendingConfirmation, Self::Confirmed | Self::Rejected | Self::Cancelled)
            | (Self::Confirmed, Self::Cancelled)
            | (Self::Completed, Self::NoShow)
            | (Self::NoShow, Self::Completed) => Ok(()),
            (Self::Confirmed, Self::Completed | Self::NoShow) if started => Ok(()),
            (Self::Confirmed, Self::Completed | Self::NoShow) => Err(Refusal::NotStarted { to }),
            (from, to) => Err(Refusal::BadTransition { from, to }),
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(out)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Payment {
    #[default]
    None,
    Authorized,
    Captured,
    Refunded,
}
