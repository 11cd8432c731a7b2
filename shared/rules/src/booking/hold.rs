//! What keeps a staff member or a room busy: a booking, a block or a class session.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::base::id::{BlockId, BookingId, PlaceId, RoomId, StaffId};
use crate::base::time::Interval;
use crate::business::class::SessionKey;

/// A staff member or a room: anything that a booking can keep busy.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Resource {
    Staff(StaffId),
    /// A room or a piece of equipment, of which there may be several identical ones.
    Room(RoomId),
}

impl fmt::Display for Resource {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Staff(id) => write!(out, "staff#{id}"),
            Self::Room(id) => write!(out, "room#{id}"),
        }
    }
}

/// What a hold belongs to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BusyBy {
    Booking(BookingId),
    Block(BlockId),
    /// A mark that says whether a rearranged session takes place. The mark itself takes no time.
    Class(Arranged),
}

/// Whether a rearranged session takes place. The variants are ordered from the most restrictive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Arranged {
    Off,
    On,
    /// Staff put the session on although the business is closed or the teacher is off.
    DespiteHours,
}

/// A hold: a time for which one booking, block or session has a resource.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Busy {
    #[serde(flatten)]
    pub by: BusyBy,
    #[serde(flatten)]
    pub during: Interval,
    /// The class session, if the hold is a seat in it or a mark about it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub session: Option<SessionKey>,
    /// Where a staff member is for a booking or a session.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<PlaceId>,
    /// Why staff blocked the time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl Busy {
    pub fn is_by(&self, booking: Option<&BookingId>) -> bool {
        matches!(&self.by, BusyBy::Booking(id) if Some(id) == booking)
    }

    /// How many holds this one counts as toward `MAX_HOLDS`. A hold is allowed 180 bytes of the day's item, so one with
    /// a long reason or session key counts as several.
    pub(super) fn weight(&self) -> usize {
        let reason = self.reason.as_ref().map_or(0, |reason| 12 + serde_json::json!(reason).to_string().len());
        let place = self.place.as_ref().map_or(0, |id| 11 + id.as_str().len());
        (100 + place + self.session.as_ref().map_or(0, SessionKey::bytes) + reason).div_ceil(180)
    }
}

/// A hold, together with the resource that it is on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ResourceUse {
    pub resource: Resource,
    pub busy: Busy,
}
