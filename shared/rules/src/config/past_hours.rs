//! The working time that a business file stated, kept once another file has replaced it, so that past reports do not change.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::base::mistake::Mistake;
use crate::business::Business;

const BUSINESS_KEYS: [&str; 9] =
    ["id", "name", "time_zone", "country", "currency", "hours", "special_hours", "closed", "places"];
const STAFF_KEYS: [&str; 6] = ["id", "name", "hours", "rota", "special_hours", "time_off"];

/// A business file with no services, and with only the settings that say who works when.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PastHours(Value);

fn without_services(settings: &Value, kept: &[&str]) -> Value {
    let kept = kept.iter().filter_map(|name| Some((name.to_string(), settings.get(name)?.clone())));
    Map::from_iter(kept.chain([("services".into(), json!([]))])).into()
}

impl PastHours {
    pub fn of(file: &Value) -> Self {
        let mut kept = without_services(file, &BUSINESS_KEYS);
        let staff = file["staff"].as_array().into_iter().flatten();
        kept["staff"] = staff.map(|member| without_services(member, &STAFF_KEYS)).collect();
        Self(kept)
    }

    pub fn bytes(&self) -> usize {
        self.0.to_string().len()
    }

    pub fn business(&self) -> Result<Business, Mistake> {
        super::read_stored(&self.0)
    }
}

impl Business {
    /// This business, with the hours that say where its bookings from before it had places are.
    pub fn with_first_places(self, hours: Option<&PastHours>) -> Result<Self, Mistake> {
        let first = hours.filter(|_| !self.places.is_empty()).map(PastHours::business).transpose()?;
        Ok(Self { first_with_places: first.map(Box::new), ..self })
    }
}
