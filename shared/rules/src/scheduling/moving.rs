//! What a booking that exists would become: at another time, with other people, or as other services.

use crate::base::id::BookingId;
use crate::base::refusal::Refusal;
use crate::booking::plan::{Plan, Segment};
use crate::business::lookup::Naming;
use crate::business::{Business, Service};
use crate::scheduling::query::{Leg, SlotQuery, assigned, typed_services};

/// As typed. With a `first`, the visit becomes exactly these. Without one it keeps its first, and with neither, all.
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
    /// For the booking `own`, which is now as `plan` says.
    ///
    /// A service that it keeps stays with whoever has it, unless `staff` [assigns](assigned) it. A new first service goes
    /// to the same person if they offer it, and any other new one to anyone.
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
