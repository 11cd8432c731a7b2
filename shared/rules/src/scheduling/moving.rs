//! The query for changing an existing booking: to another time, other staff or other services.

use crate::base::id::BookingId;
use crate::base::refusal::Refusal;
use crate::booking::plan::{Plan, Segment};
use crate::business::lookup::Naming;
use crate::business::{Business, Service};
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
    /// A service that it keeps stays with the same staff member, unless `staff` [assigns](assigned) it to another. A
    /// new first service stays with the same person if they offer it. Any other new service may go to anyone.
    ///
    /// Fails if a service or staff member is unknown, or no longer offers what is asked.
    pub fn moving(
        business: &'a Business,
        own: &BookingId,
        plan: &Plan,
        services: NewServices,
        staff: Option<&str>,
    ) -> Result<Self, Refusal> {
        let services = services.of(business, plan)?;
        let usual = &plan.first().staff_id;
        let mut unused: Vec<&Segment> = plan.segments().collect();
        let legs = services.iter().zip(assigned(business, &services, staff, Naming::Words)?).enumerate();
        let mut query = Self::of(legs.map(|(n, (service, staff))| {
            if let Some(kept) = unused.iter().position(|segment| segment.service_id == service.id) {
                return Leg::again(business, service, unused.remove(kept), staff);
            }
            let stays = business.offering(service).find(|it| it.id == *usual && n == 0 && service.class.is_none());
            Leg::new(business, service, staff.or(stays))
        }))?;
        query.own = Some(own.clone());
        query.usual = Some(usual.clone());
        Ok(query)
    }
}
