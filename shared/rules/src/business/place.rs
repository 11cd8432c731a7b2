//! A place at which a business works.

use serde::{Deserialize, Serialize};

use crate::base::id::{PlaceId, ServiceId};
use crate::base::limits::MAX_NAME;
use crate::business::hours::{DatesOff, Week};

#[derive(Debug)]
pub struct Place {
    pub id: PlaceId,
    pub name: String,
    pub address: String,
    pub phone: Option<String>,
    /// In place of the business's weekly hours.
    pub hours: Option<Week>,
    /// Besides the business's closed dates.
    pub closed: Vec<DatesOff>,
}

/// A place as a booking keeps it, so that it still has a name once it has left the business file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlaceRef {
    pub id: PlaceId,
    pub name: String,
}

impl PlaceRef {
    /// A stand-in for a place that an imported booking names, but that is not in the business file.
    pub fn former(name: &str) -> Option<Self> {
        let id = ServiceId::of_title(name)?.to_string().try_into().ok()?;
        Some(Self { id, name: name.chars().filter(|c| !c.is_control()).take(MAX_NAME).collect() })
    }
}

impl Place {
    pub fn reference(&self) -> PlaceRef {
        PlaceRef { id: self.id.clone(), name: self.name.clone() }
    }

    /// For example, "Santana, Rua Alfa 1".
    pub fn with_address(&self) -> String {
        format!("{}, {}", self.name, self.address)
    }
}
