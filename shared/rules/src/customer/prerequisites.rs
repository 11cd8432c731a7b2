//! Services that need another first, as a colour needs a patch test.

use std::collections::BTreeSet;

use chrono::TimeDelta;

use crate::base::id::{BookingId, ServiceId};
use crate::base::refusal::{Prerequisite, Refusal};
use crate::base::status::Status;
use crate::base::time::{Instant, Zone};
use crate::booking::plan::Plan;
use crate::business::{Business, Requires, Service};
use crate::customer::history::{BookingHistory, ListedBooking};

/// What the services of one visit require first, and when the customer has had those services.
#[derive(Clone, Debug, Default)]
pub struct Prerequisites(Vec<Need>);

#[derive(Clone, Debug)]
struct Need {
    requires: Requires,
    /// When the customer had, or will have, one of the services that satisfy the requirement.
    had: Vec<Instant>,
    refusal: Refusal,
}

impl Prerequisites {
    /// Gathers the prerequisites of a visit that has `services` in this order. The booking `own` is that visit, so it
    /// cannot satisfy itself.
    pub fn of<'s, 'h>(
        business: &Business,
        services: impl Iterator<Item = &'s ServiceId>,
        own: &BookingId,
        history: impl Iterator<Item = &'h ListedBooking> + Clone,
        now: Instant,
    ) -> Self {
        let services: Vec<&ServiceId> = services.collect();
        let others = || history.clone().filter(|it| it.id != *own && counts(it, now));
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

    /// Refuses a visit at `start` unless each prerequisite was had early enough, and recently enough.
    ///
    /// With `hours_before = 48`, a patch test on Monday at 10:00 allows a colour from Wednesday at 10:00.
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

/// Runs [`Prerequisites::check`] for the booking `own`, with the services and start of `plan`.
pub fn check_plan<'h>(
    business: &Business,
    plan: &Plan,
    own: &BookingId,
    history: impl Iterator<Item = &'h ListedBooking> + Clone,
    now: Instant,
) -> Result<(), Refusal> {
    let services = plan.segments().map(|segment| &segment.service_id);
    Prerequisites::of(business, services, own, history, now).check(&business.zone, plan.start())
}

/// Whether a booking can satisfy a prerequisite. One that awaits confirmation counts only while it is upcoming, and
/// only if it is verified.
fn counts(listed: &ListedBooking, now: Instant) -> bool {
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

/// An upcoming booking that lacks a prerequisite, or will lack it if nothing changes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unsure {
    pub booking: BookingId,
    pub start: Instant,
    /// Whether the prerequisite is missing already. It is not while it rests on a booking that awaits confirmation.
    /// That booking stops counting once its time has passed, and nothing is written at that moment.
    pub is_lacking: bool,
}

impl BookingHistory {
    /// The customer's upcoming bookings whose prerequisites are missing or unconfirmed.
    pub fn unsure(&self, business: &Business, now: Instant) -> BTreeSet<Unsure> {
        let lacks_at = |it: &ListedBooking, moment: Instant| {
            let needs = Prerequisites::of(
                business,
                it.parts.iter().map(|part| &part.service),
                &it.id,
                self.bookings.iter(),
                moment,
            );
            needs.check(&business.zone, it.start()).is_err()
        };
        let judged = if business.has_prerequisites() { &self.bookings[..] } else { &[] };
        let unsure = judged.iter().filter(|it| it.is_upcoming(now) && lacks_at(it, Instant::MAX_UTC));
        unsure.map(|it| Unsure { booking: it.id.clone(), start: it.start(), is_lacking: lacks_at(it, now) }).collect()
    }
}
