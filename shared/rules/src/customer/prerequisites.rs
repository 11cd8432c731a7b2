//! Services that need another first, as a colour needs a patch test.

use std::collections::BTreeSet;

use chrono::TimeDelta;

use crate::base::id::{BookingId, ServiceId};
use crate::base::refusal::{Prerequisite, Refusal};
use crate::base::status::Status;
use crate::base::time::{Instant, Zone};
use crate::booking::plan::Plan;
use crate::business::{Business, Requires, Service};
use crate::customer::record::{Customer, Listed};

/// What one visit needs first, and what its customer has of that.
#[derive(Clone, Debug, Default)]
pub struct Prerequisites(Vec<Need>);

#[derive(Clone, Debug)]
struct Need {
    requires: Requires,
    /// When the customer had, or will have, one of the services that will do.
    had: Vec<Instant>,
    refusal: Refusal,
}

impl Prerequisites {
    /// For the booking `own`, of `services` in their order.
    pub fn of<'s>(
        business: &Business,
        services: impl Iterator<Item = &'s ServiceId>,
        own: &BookingId,
        customer: Option<&Customer>,
        now: Instant,
    ) -> Self {
        let services: Vec<&ServiceId> = services.collect();
        let others = || customer.iter().flat_map(|it| &it.bookings).filter(|it| it.id != *own && counts(it, now));
        let need = |(n, id): (usize, &&ServiceId)| {
            let service = business.service_by_id(id)?;
            let requires = service.requires.clone()?;
            let is_in_the_visit = services[..n].iter().any(|earlier| requires.any_of.contains(earlier));
            let had = others().flat_map(|it| &it.parts).filter(|part| requires.any_of.contains(&part.service));
            let had: Vec<Instant> = had.map(|part| part.start).collect();
            let refusal = refusal(business, service, &requires, !had.is_empty());
            (!is_in_the_visit || requires.hours_before > 0).then_some(Need { requires, had, refusal })
        };
        Self(services.iter().enumerate().filter_map(need).collect())
    }

    /// Refuses a visit that starts too soon after all that the customer has, or too long after.
    pub fn check(&self, zone: &Zone, start: Instant) -> Result<(), Refusal> {
        let is_met = |Need { requires, had, .. }: &&Need| {
            had.iter().any(|had| {
                *had < start
                    && start - *had >= TimeDelta::hours(requires.hours_before.into())
                    && requires
                        .within_days
                        .is_none_or(|days| (zone.date(start) - zone.date(*had)).num_days() <= days.into())
            })
        };
        self.0.iter().find(|need| !is_met(need)).map_or(Ok(()), |need| Err(need.refusal.clone()))
    }
}

/// As [`Prerequisites::check`], for the booking `own` as `plan` has it.
pub fn check_plan(
    business: &Business,
    plan: &Plan,
    own: &BookingId,
    customer: Option<&Customer>,
    now: Instant,
) -> Result<(), Refusal> {
    let services = plan.segments().map(|segment| &segment.service_id);
    Prerequisites::of(business, services, own, customer, now).check(&business.zone, plan.start())
}

/// What a stranger has only asked for vouches for nothing.
fn counts(listed: &Listed, now: Instant) -> bool {
    matches!(listed.status, Status::Confirmed | Status::Completed) || (listed.is_upcoming(now) && !listed.unverified)
}

/// The rule, with the services' names in place of their ids.
pub fn by_name(business: &Business, service: &Service, requires: &Requires) -> Prerequisite {
    let others = requires.any_of.iter().filter(|id| **id != service.id).filter_map(|id| business.service_by_id(id));
    Prerequisite {
        service: service.name.clone(),
        any_of: others.map(|it| it.name.clone()).collect(),
        hours_before: requires.hours_before,
        within_days: requires.within_days,
    }
}

fn refusal(business: &Business, service: &Service, requires: &Requires, has_one: bool) -> Refusal {
    Refusal::NeedsFirst { prerequisite: by_name(business, service, requires), has_one }
}

/// An upcoming booking that lacks what it needs first, or will if nothing changes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unsure {
    pub booking: BookingId,
    pub start: Instant,
    /// False while it rests on a booking that awaits confirmation. That one stops counting when its time has passed, which no
    /// write marks.
    pub is_lacking: bool,
}

impl Customer {
    pub fn unsure(&self, business: &Business, now: Instant) -> BTreeSet<Unsure> {
        let lacks_at = |it: &Listed, moment: Instant| {
            let needs =
                Prerequisites::of(business, it.parts.iter().map(|part| &part.service), &it.id, Some(self), moment);
            needs.check(&business.zone, it.start()).is_err()
        };
        let judged = if business.has_prerequisites() { &self.bookings[..] } else { &[] };
        let unsure = judged.iter().filter(|it| it.is_upcoming(now) && lacks_at(it, Instant::MAX_UTC));
        unsure.map(|it| Unsure { booking: it.id.clone(), start: it.start(), is_lacking: lacks_at(it, now) }).collect()
    }
}
