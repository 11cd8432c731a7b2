//! A booking's status and payment status, and which changes of status are allowed.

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
    /// Whether the booking is pending or confirmed. Only active bookings count toward limits. They also hold their
    /// time, as does a completed seat in a class.
    pub fn is_active(self) -> bool {
        matches!(self, Self::PendingConfirmation | Self::Confirmed)
    }

    /// Whether the booking was cancelled or rejected. A no-show was not called off.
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
