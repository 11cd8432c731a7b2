//! One class at one time, as staff have arranged it in place of what the timetable says.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::base::id::{RoomId, ServiceId, StaffId};
use crate::base::time::{Instant, Interval};
pub use crate::booking::hold::{Arranged, Busy, BusyBy, Resource, ResourceUse};
use crate::business::class::SessionKey;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Arrangement {
    pub service: ServiceId,
    pub start: Instant,
    /// Everyone who has had a session then, with its end, clean-up included.
    pub teachers: BTreeMap<StaffId, (Arranged, Instant)>,
    pub rooms: BTreeSet<RoomId>,
}

impl Arrangement {
    pub fn has_on(&self, teacher: &StaffId) -> bool {
        self.teachers.get(teacher).is_some_and(|(arranged, _)| *arranged != Arranged::Off)
    }

    /// A mark in the day of each teacher, and of each room in use. Whoever books any of those reads it, and their write
    /// is conditional on it.
    pub fn uses(&self) -> Vec<ResourceUse> {
        let mut uses = vec![];
        for (teacher, (arranged, end)) in &self.teachers {
            let during = Interval { start: self.start, end: *end };
            let session = SessionKey::new(&self.service, teacher, self.start);
            let busy = Busy { by: BusyBy::Class(*arranged), during, session: Some(session), reason: None };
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
