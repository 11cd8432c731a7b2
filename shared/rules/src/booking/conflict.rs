//! Why the business no longer allows a booking that it once took.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::id::BlockId;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Conflict {
    #[error("Its service is no longer in the business file.")]
    ServiceGone,
    #[error("Its staff member is no longer in the business file.")]
    StaffGone,
    #[error("Its staff member no longer offers the service.")]
    NotOffered,
    #[error("A change of time zone has moved it on the clock.")]
    ClockMoved,
    #[error("The business is closed that day.")]
    Closed,
    #[error("It is outside the opening hours.")]
    OutsideHours { minutes: i64 },
    #[error("Its staff member has time off that day.")]
    TimeOff,
    #[error("Its staff member is not working then.")]
    OffShift,
    #[error("Its place is no longer in the business file.")]
    PlaceGone,
    #[error("Its staff member works at another place then.")]
    Elsewhere,
    #[error("Its class, or a resource that it needs, is at another place.")]
    WrongPlace,
    #[error("Its staff member has no time to travel between it and another place.")]
    NoTimeToTravel,
    #[error("That time is blocked, as {0}.")]
    Blocked(BlockId),
    #[error("Its staff member's own calendar is busy then.")]
    Away,
    #[error("The timetable has no such class then.")]
    NoSession,
    #[error("The class now has another teacher. Move it to the same time to make it theirs.")]
    OtherTeacher,
    #[error("Its service now needs a resource or a seat that it does not hold. Move it to the same time to take one.")]
    HoldsTooLittle,
    #[error("A class is in its way, or there are too few resources or seats.")]
    Taken,
}

impl Conflict {
    /// Whether the conflict is only about when the booking is. Staff may choose such a time on purpose.
    pub fn is_about_the_time(&self) -> bool {
        matches!(
            self,
            Self::Closed
                | Self::OutsideHours { .. }
                | Self::TimeOff
                | Self::OffShift
                | Self::Elsewhere
                | Self::Blocked(_)
                | Self::Away
                | Self::NoSession
        )
    }

    /// Whether the cause is a block or a staff member's own calendar, rather than the business file.
    pub fn is_from_outside_the_file(&self) -> bool {
        matches!(self, Self::Blocked(_) | Self::Away)
    }

    /// Whether staff who accepted this conflict have thereby accepted `other`. Accepting 30 minutes outside the hours
    /// covers 15, but not 45.
    pub(crate) fn covers(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::OutsideHours { minutes: accepted }, Self::OutsideHours { minutes }) => minutes <= accepted,
            (Self::Closed, Self::OutsideHours { .. }) | (Self::TimeOff, Self::OffShift) => true,
            _ => self == other,
        }
    }

    /// Whether the customer must be told that her booking cannot go ahead as it is. She need not be if staff can put it right
    /// at the same time.
    pub fn needs_a_change(&self) -> bool {
        !self.is_fixed_by_replanning()
    }

    /// Whether moving the booking to its own time would resolve the conflict.
    pub(crate) fn is_fixed_by_replanning(&self) -> bool {
        matches!(self, Self::OtherTeacher | Self::HoldsTooLittle)
    }
}
