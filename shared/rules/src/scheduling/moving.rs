//! The query for changing an existing booking: to another time, other staff or other services.

use crate::base::id::BookingId;
use crate::base::refusal::Refusal;
use crate::booking::plan::{Plan, Segment};
use crate::business::lookup::Naming;
use crate::business::{Business, Service, Staff};
use crate::scheduling::query::{Leg, SlotQuery, assigned, typed_services};

/// The services that a move asks for, as they were typed.
///
/// With `first`, the visit becomes exactly `first` and `extra`. With only `extra`, it keeps its first service and
/// replaces the rest. With neither, it keeps them all.
#[derive(Clone, Copy, Debug, Default)]
pub struct NewServices<'a> {
    pub first: Option<&'a str>,
    pub extra: &'a [String],
}

impl NewServices<'_> {
    pub fn are_given(self) -> bool {
        self.first.is_some() || !self.extra.is_empty()
    }

    fn of<'b>(self, business: &'b Business, plan: &Plan) -> Result<Vec<&'b Service>, Refusal> {
        let kept = |it: &Segment| {
            business.service_by_id(&it.service_id).ok_or_else(|| business.unknown_service(it.service_id.as_str()))
        };
        match self.first {
            Some(first) => typed_services(business, first, self.extra),
            None if self.are_given() => typed_services(business, kept(plan.first())?.id.as_str(), self.extra),
            None => plan.segments().map(kept).collect(),
        }
    }
}

impl<'a> SlotQuery<'a> {
    /// The query for moving the booking `own`, whose current plan is `plan`.
    ///
    /// A service that it keeps stays with the same staff member, unless `staff` [assigns](assigned) it to another, or that
    /// person has left or no longer offers it. A new first service stays with the same person if they offer it. Any other
    /// service may go to anyone. It stays at its place, unless `place` names another or that place is gone.
    ///
    /// Fails if a name is unknown, or if someone is named for a service that they do not offer.
    pub fn moving(
        business: &'a Business,
        own: &BookingId,
        plan: &Plan,
        services: NewServices,
        staff: Option<&str>,
        place: Option<&str>,
    ) -> Result<Self, Refusal> {
        Self::moving_away_from(business, own, plan, services, staff, place, &[])
    }

    /// As [`Self::moving`], where no service stays with or goes to any of the `unwanted` staff.
    pub fn moving_away_from(
        business: &'a Business,
        own: &BookingId,
        plan: &Plan,
        services: NewServices,
        staff: Option<&str>,
        place: Option<&str>,
        unwanted: &[&Staff],
    ) -> Result<Self, Refusal> {
        let services = services.of(business, plan)?;
        let usual = &plan.first().staff_id;
        let is_wanted = |staff: &&Staff| unwanted.iter().all(|it| it.id != staff.id);
        let mut unused: Vec<&Segment> = plan.segments().collect();
        let mut lost_staff = None;
        let legs = services.iter().zip(assigned(business, &services, staff, Naming::Words)?).enumerate();
        let query = Self::of(legs.map(|(n, (service, named))| {
            // Each session of a class has its own teacher, so a seat moves to whoever that is.
            let may_stay = named.is_none() && service.class.is_none();
            let Some(kept) = unused.iter().position(|segment| segment.service_id == service.id) else {
                let stays = business.offering(service).find(|it| it.id == *usual && n == 0 && may_stay);
                return Leg::new(business, service, named.or(stays.filter(is_wanted)));
            };
            let kept = unused.remove(kept);
            let stays = may_stay.then(|| still_offering(business, service, kept)).transpose().unwrap_or_else(|lost| {
                lost_staff.get_or_insert(lost);
                None
            });
            Leg::again(business, service, kept, named.or(stays.filter(is_wanted)))
        }))?;
        let stays_at = business.listed_place_of(plan).map(|place| &place.id);
        let mut query = query.without(unwanted)?.at_the_same_place(stays_at).at(business, place)?;
        query.own = Some(own.clone());
        query.usual = Some(usual.clone());
        query.lost_staff = lost_staff;
        Ok(query)
    }

    /// Refuses a move that would have to find another person, for a caller who would not be shown the choice first.
    pub fn with_its_staff(self) -> Result<Self, Refusal> {
        self.lost_staff.clone().map_or(Ok(self), Err)
    }
}

/// The person who has the segment `kept`. Fails if they have left, or no longer offer its `service`.
fn still_offering<'a>(business: &'a Business, service: &'a Service, kept: &Segment) -> Result<&'a Staff, Refusal> {
    let staff = business.member_by_id(&kept.staff_id).ok_or_else(|| business.unknown_staff(&kept.staff))?;
    Leg::new(business, service, Some(staff)).map(|_| staff)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::booking::Booking;
    use crate::fixture::Salon;

    fn moving<'a>(salon: &'a Salon, booking: &Booking, services: NewServices, staff: Option<&str>) -> SlotQuery<'a> {
        SlotQuery::moving(&salon.business, &booking.id, &booking.plan, services, staff, None).unwrap()
    }

    #[test]
    fn a_booking_is_not_in_its_own_way() {
        let mut salon = Salon::usual();
        let booking = salon.book("cut by ana", "10:00");
        assert_eq!(salon.outcome(&moving(&salon, &booking, NewServices::default(), None), "10:30"), "ana 10:30-11:30");
    }

    #[test]
    fn a_move_does_not_change_the_person_unasked() {
        let mut salon = Salon::usual();
        let booking = salon.book("cut by ana", "10:00");
        salon.book("cut by ana", "12:00");
        assert_eq!(salon.outcome(&moving(&salon, &booking, NewServices::default(), None), "12:00"), "slot_taken");
    }

    #[test]
    fn the_same_person_keeps_the_agreed_length_and_price_and_another_takes_their_own() {
        // The cut was agreed at 60 minutes and 80.00. It has since become 90 minutes and 100.00.
        let table = [
            (None, json!({}), 60, 8000),
            (Some("bia"), json!({}), 90, 8000),
            (Some("bia"), json!({"price": 150}), 90, 15000),
        ];
        for (staff, bias_override, minutes, price) in table {
            let mut salon = Salon::usual();
            let booking = salon.book("cut by ana", "10:00");
            salon.apply(
                json!({"services.0.minutes": 90, "services.0.price": 100, "staff.1.overrides": {"cut": bias_override}}),
            );
            let plan = salon.plan(&moving(&salon, &booking, NewServices::default(), staff), "11:00").unwrap();
            assert_eq!(
                (plan.during().length().num_minutes(), plan.price().minor),
                (minutes, price),
                "{staff:?} {bias_override}"
            );
        }
    }

    #[test]
    fn a_first_service_replaces_them_all_and_extra_ones_replace_only_the_rest() {
        let mut salon = Salon::usual();
        let booking = salon.book("cut+trim by ana", "09:00");
        let facial = ["facial".to_owned()];
        let table: [(_, &[String], _); 4] = [
            (None, &[], "cut+trim"),
            (Some("cut"), &[], "cut"),
            (None, &facial, "cut+facial"),
            (Some("trim"), &facial, "trim+facial"),
        ];
        for (first, extra, expected) in table {
            assert_eq!(moving(&salon, &booking, NewServices { first, extra }, None).services(), expected);
        }
    }

    #[test]
    fn a_new_first_service_stays_with_the_same_person_if_they_offer_it() {
        let table = [("cut by ana", "facial", "ana 10:00-11:00"), ("cut by bia", "trim", "ana 10:00-10:30")];
        for (booked, service, expected) in table {
            let mut salon = Salon::usual();
            let booking = salon.book(booked, "10:00");
            let query = moving(&salon, &booking, NewServices { first: Some(service), extra: &[] }, None);
            assert_eq!(salon.outcome(&query, "10:00"), expected, "{booked} to {service}");
        }
    }
}
