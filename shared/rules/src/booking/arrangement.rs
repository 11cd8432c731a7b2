//! How staff have rearranged one class at one time, in place of what the timetable says.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::base::id::{PlaceId, RoomId, ServiceId, StaffId};
use crate::base::time::{Instant, Interval};
use crate::booking::hold::{Arranged, Busy, BusyBy, Resource, ResourceUse};
use crate::business::class::SessionKey;

/// The sessions of one class at one start time, after staff have covered, cancelled or added one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Arrangement {
    pub service: ServiceId,
    pub start: Instant,
    /// Every teacher who has had a session at this time, with its state and its end, clean-up included.
    pub teachers: BTreeMap<StaffId, (Arranged, Instant)>,
    pub rooms: BTreeSet<RoomId>,
    /// Where each teacher's session is.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub places: BTreeMap<StaffId, PlaceId>,
}

impl Arrangement {
    /// Whether `teacher` has a session at this time that is not called off.
    pub fn has_on(&self, teacher: &StaffId) -> bool {
        self.teachers.get(teacher).is_some_and(|(arranged, _)| *arranged != Arranged::Off)
    }

    /// The marks that this arrangement leaves in the day of each teacher, and of each room in use.
    ///
    /// A booking reads those days and is conditional on them, so it cannot race with a change to the session.
    pub fn uses(&self) -> Vec<ResourceUse> {
        let mut uses = vec![];
        for (teacher, (arranged, end)) in &self.teachers {
            let during = Interval { start: self.start, end: *end };
            let session = SessionKey::new(&self.service, teacher, self.start);
            let place = self.places.get(teacher).cloned();
            let busy = Busy { by: BusyBy::Class(*arranged), during, session: Some(session), place, reason: None };
            let rooms = self.rooms.iter().filter(|_| *arranged != Arranged::Off).cloned().map(Resource::Room);
            uses.extend(
                rooms
                    .chain([Resource::Staff(teacher.clone())])
                    .map(|resource| ResourceUse { resource, busy: busy.clone() }),
            );
        }
        uses
    }
}
