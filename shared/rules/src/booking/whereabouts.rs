//! Which place a booking is at.

use crate::booking::plan::Plan;
use crate::business::{Business, Place, PlaceRef};

impl Business {
    /// Where `plan` is, under the place's present name.
    pub fn place_of(&self, plan: &Plan) -> Option<PlaceRef> {
        let earlier = || self.place_of_an_earlier_booking(&plan.first().staff_id, plan.first().during);
        let kept = plan.place.clone().or_else(|| earlier().map(Place::reference))?;
        Some(self.place_by_id(&kept.id).map_or(kept, Place::reference))
    }

    /// As [`Self::place_of`], unless that place has left the business file.
    pub fn listed_place_of(&self, plan: &Plan) -> Option<&Place> {
        self.place_by_id(&self.place_of(plan)?.id)
    }

    /// Where to go for `plan`, as a calendar shows it.
    pub fn location_of(&self, plan: &Plan) -> Option<String> {
        match self.place_of(plan) {
            Some(place) => Some(self.place_by_id(&place.id).map_or(place.name, Place::with_address)),
            None => self.about.address.clone().filter(|_| self.places.is_empty()),
        }
    }
}
