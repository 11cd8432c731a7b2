//! Time that staff have taken out of someone's day.

use serde::{Deserialize, Serialize};

use crate::base::id::{BlockId, StaffId};
use crate::base::time::Interval;
use crate::booking::diary::{Busy, BusyBy, Resource, ResourceUse};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Block {
    pub id: BlockId,
    pub staff: StaffId,
    pub during: Interval,
    pub lifted: bool,
}

impl Block {
    pub fn uses(&self) -> Vec<ResourceUse> {
        let busy = Busy { by: BusyBy::Block(self.id.clone()), during: self.during, session: None };
        if self.lifted { vec![] } else { vec![ResourceUse { resource: Resource::Staff(self.staff.clone()), busy }] }
    }
}
