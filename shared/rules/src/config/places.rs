//! The file's places, and the checks that everything which must name one does.

use serde::Deserialize;
use serde_json::Value;

use super::{check_text, one_line};
use crate::base::id::PlaceId;
use crate::base::limits::{MAX_ADDRESS, MAX_BUSINESS_PHONE};
use crate::base::mistake::Mistake;
use crate::business::hours::{DatesOff, PlacedStretch, Week};
use crate::business::{Business, Place, Staff};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a place")]
pub struct PlaceEntry {
    pub id: PlaceId,
    pub name: String,
    address: String,
    phone: Option<String>,
    hours: Option<Week>,
    #[serde(default)]
    closed: Vec<DatesOff>,
}

impl PlaceEntry {
    pub fn check(&self, path: &str) -> Result<(), Mistake> {
        if self.address.trim().is_empty() {
            return Err(Mistake::at(&format!("{path}.address"), "it is empty"));
        }
        check_text(&format!("{path}.address"), &Some(self.address.clone()), MAX_ADDRESS)?;
        check_text(&format!("{path}.phone"), &self.phone, MAX_BUSINESS_PHONE)
    }

    pub fn build(self) -> Place {
        Place {
            id: self.id,
            name: self.name.trim().into(),
            address: one_line(Some(self.address)).unwrap_or_default(),
            phone: one_line(self.phone),
            hours: self.hours,
            closed: self.closed,
        }
    }
}

/// `config` is the file that `business` was read from.
pub fn check(config: &Value, business: &Business) -> Result<(), Mistake> {
    let example = business.places.first().map_or("north", |place| place.id.as_str());
    let has_several = business.places.len() > 1;
    for (path, text) in super::stretches(config) {
        let place = PlacedStretch::try_from(text.to_owned()).ok().and_then(|stretch| stretch.place);
        match (path.starts_with("staff."), &place) {
            (false, Some(_)) => return Err(Mistake::at(&path, "only a staff member's hours name a place")),
            (true, None) if has_several => {
                let why = format!("there are several places, so name one, as in \"{text} @{example}\"");
                return Err(Mistake::at(&path, why));
            }
            _ => check_known(&path, place.as_ref(), business)?,
        }
    }
    let is_anywhere = |staff: &Staff| has_several && staff.hours.is_none() && !staff.services.is_empty();
    if let Some(n) = business.staff.iter().position(is_anywhere) {
        let name = &business.staff[n].name;
        let why =
            format!("there are several places, so {name} needs hours that name one, as in \"09:00-18:00 @{example}\"");
        return Err(Mistake::at(&format!("staff.{n}"), why));
    }
    for (n, room) in business.rooms.iter().enumerate() {
        check_known(&format!("resources.{n}.place"), room.place.as_ref(), business)?;
    }
    for (s, service) in business.services.iter().enumerate() {
        let fixed = business.place_for(service).map(|place| &place.id);
        let is_elsewhere = |place: &Option<PlaceId>| place.as_ref().zip(fixed).is_some_and(|(own, fixed)| own != fixed);
        if business.rooms.iter().any(|room| service.needs.contains(&room.id) && is_elsewhere(&room.place)) {
            let why = "they are at different places, and a visit is at one; make a service for each place";
            return Err(Mistake::at(&format!("services.{s}.needs"), why));
        }
        for (n, session) in service.class.iter().flat_map(|class| class.sessions.iter().enumerate()) {
            let path = format!("services.{s}.sessions.{n}.place");
            check_known(&path, session.place.as_ref(), business)?;
            if is_elsewhere(&session.place) {
                return Err(Mistake::at(&path, "the class needs a resource that is at another place"));
            }
        }
    }
    Ok(())
}

fn check_known(path: &str, id: Option<&PlaceId>, business: &Business) -> Result<(), Mistake> {
    match id.filter(|id| business.place_by_id(id).is_none()) {
        Some(id) => Err(Mistake::at(path, format!("no place has the id \"{id}\""))),
        None => Ok(()),
    }
}
