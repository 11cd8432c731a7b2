//! A booking's status and payment status, and which changes of status are allowed.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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

    /// Whether a booking with this status may be given the status `to`. Staff can also undo any status, which the
    /// lifecycle allows for itself.
    pub fn may_become(self, to: Self, has_started: bool) -> bool {
        match (self, to) {
            (Self::PendingConfirmation, Self::Confirmed | Self::Rejected | Self::Cancelled)
            | (Self::Confirmed, Self::Cancelled)
            | (Self::Completed, Self::NoShow)
            | (Self::NoShow, Self::Completed) => true,
            (Self::Confirmed, Self::Completed | Self::NoShow) => has_started,
            (from, to) => from == to,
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
pub enum PaymentStatus {
    #[default]
    None,
    Authorized,
    Captured,
    Refunded,
}
