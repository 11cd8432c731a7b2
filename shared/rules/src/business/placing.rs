//! Finding a business's place: by its name, for a service, or by who works where.

use chrono::{NaiveDate, TimeDelta};

use crate::base::id::{PlaceId, StaffId};
use crate::base::name::{fold, with_words, words};
use crate::base::refusal::{BadInput, Refusal};
use crate::base::time::{Dates, Interval, minutes};
use crate::business::hours::{DayHours, Week};
use crate::business::{Business, Place, Service, Staff};

impl Business {
    /// Finds a place by its id, its name, some words of its name, or words that hold its name, such as "the Moema clinic". Fails,
    /// listing the choices, unless exactly one fits.
    pub fn place(&self, typed: &str) -> Result<&Place, Refusal> {
        let is_called = |place: &&Place| [place.id.as_str(), &place.name].map(fold).contains(&fold(typed));
        let is_within = |place: &&Place| words(&place.name).iter().all(|word| words(typed).contains(word));
        let searches = [
            self.places.iter().filter(is_called).collect(),
            with_words(typed, &self.places, |place| &place.name),
            self.places.iter().filter(is_within).collect(),
        ];
        match searches.iter().find(|found| !found.is_empty()).map(Vec::as_slice) {
            Some(&[only]) => Ok(only),
            _ if self.places.is_empty() => Err(BadInput::NoPlaces.into()),
            _ => Err(Refusal::UnknownPlace { typed: typed.into(), choices: self.place_names() }),
        }
    }

    pub fn place_by_id(&self, id: &PlaceId) -> Option<&Place> {
        self.places.iter().find(|place| place.id == *id)
    }

    pub(crate) fn place_names(&self) -> Vec<String> {
        self.places.iter().map(|place| place.name.clone()).collect()
    }

    /// Each place or, for a business that has none, `None` once.
    pub fn each_place(&self) -> impl Iterator<Item = Option<&Place>> {
        self.places.iter().map(Some).chain(self.places.is_empty().then_some(None))
    }

    /// How long someone needs between two places.
    pub fn travel(&self) -> TimeDelta {
        minutes(if self.places.len() > 1 { self.rules.travel_minutes } else { 0 })
    }

    /// The only place at which `service` can be done, if a resource that it needs is fixed at one.
    pub fn place_for(&self, service: &Service) -> Option<&Place> {
        let mut needed = self.rooms.iter().filter(|room| service.needs.contains(&room.id));
        needed.find_map(|room| self.place_by_id(room.place.as_ref()?))
    }

    /// The places at which `staff` has any usual hours.
    pub fn places_of(&self, staff: &Staff) -> Vec<&Place> {
        let days = || staff.hours.iter().flat_map(|rota| &rota.weeks).flat_map(Week::values);
        let works_at = |place: &&Place| days().flat_map(DayHours::places).any(|id| *id == place.id);
        self.places.iter().filter(|place| self.places.len() == 1 || works_at(place)).collect()
    }

    /// Where `staff` works at the time `during`, or else nearest to it that day, or else on every day. Gives `None` if that leaves
    /// it open.
    pub fn place_of_work(&self, staff: &Staff, during: Interval) -> Option<&Place> {
        let date = self.zone.date(during.start);
        let on = |day: NaiveDate| staff.hours_on(day).into_iter().flat_map(move |it| it.placed_on(day, &self.zone));
        let shifts = Dates::single(date).widened(1, 0).iter().flat_map(on).filter(|(it, _)| it.closes > date.into());
        // This is below zero where the two overlap, by the length of the overlap.
        let distance = |shift: Interval| -shift.within(during).length();
        match (shifts.min_by_key(|(shift, _)| distance(shift.during)), &self.places_of(staff)[..]) {
            (Some((_, Some(id))), _) => self.place_by_id(id),
            (_, &[only]) => Some(only),
            _ => None,
        }
    }

    /// Where a booking of `staff` is that has no place of its own, because the business had none when it was made.
    pub(crate) fn place_of_an_earlier_booking(&self, staff: &StaffId, during: Interval) -> Option<&Place> {
        let first = self.first_with_places.as_deref()?;
        if let [only] = &first.places[..] {
            return Some(only);
        }
        first.place_of_work(first.member_by_id(staff)?, during)
    }
}
