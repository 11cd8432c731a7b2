//! Services and people that an imported booking names, and the business file does not have.

use crate::base::id::{ServiceId, StaffId};
use crate::base::money::Money;
use crate::base::time::minutes;
use crate::business::{Business, Service, Staff};

impl Business {
    /// It takes one slot, and costs nothing.
    pub fn former_service(&self, id: ServiceId, name: &str) -> Service {
        Service {
            id,
            name: name.into(),
            description: None,
            length: minutes(self.rules.slot_minutes),
            cleanup: minutes(0),
            price: Money { minor: 0, currency: self.currency },
            needs_confirmation: false,
            needs: vec![],
            gap: None,
            class: None,
            requires: None,
        }
    }
}

impl Staff {
    pub fn former(id: StaffId, name: &str) -> Self {
        let (services, special_hours, time_off, overrides) = Default::default();
        Self { id, name: name.into(), description: None, services, hours: None, special_hours, time_off, overrides }
    }
}
