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
///
/// It has one list of needs for each person whom the visit may be for. There are several only in a search from a shared number.
#[derive(Clone, Debug, Default)]
pub struct Prerequisites(Vec<Vec<Need>>);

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
        own: Option<&BookingId>,
        history: impl Iterator<Item = &'h ListedBooking> + Clone,
        now: Instant,
    ) -> Self {
        let services: Vec<&ServiceId> = services.collect();
        let others = || history.clone().filter(|it| Some(&it.id) != own && counts(it, now));
        let need = |(n, id): (usize, &&ServiceId)| {
            let service = business.service_by_id(id)?;
            let requires = service.requires.clone()?;
            let is_in_the_visit = services[..n].iter().any(|earlier| requires.any_of.contains(earlier));
            let had = others().flat_map(|it| &it.parts).filter(|part| requires.any_of.contains(&part.service));
            let had: Vec<Instant> = had.map(|part| part.start).collect();
            let refusal = refusal(business, service, &requires, !had.is_empty());
            (!is_in_the_visit || requires.hours_before > 0).then_some(Need { requires, had, refusal })
        };
        Self(vec![services.iter().enumerate().filter_map(need).collect()])
    }

    /// Allows a time if any one of `people` may have it.
    pub fn of_anyone(people: impl Iterator<Item = Self>) -> Self {
        Self(people.flat_map(|person| person.0).collect())
    }

    /// Whether the customer has, or has booked, something for each need that is not too old by `now`.
    pub fn are_had(&self, zone: &Zone, now: Instant) -> bool {
        let is_had = |need: &Need| need.had.iter().any(|had| need.is_recent(zone, *had, now));
        self.0.iter().any(|needs| needs.iter().all(is_had))
    }

    /// Refuses a visit at `start` unless each prerequisite was had early enough, and recently enough.
    ///
    /// With `hours_before = 48`, a patch test on Monday at 10:00 allows a colour from Wednesday at 10:00.
    pub fn check(&self, zone: &Zone, start: Instant) -> Result<(), Refusal> {
        let refusal = |needs: &Vec<Need>| Some(needs.iter().find(|need| !need.is_met(zone, start))?.refusal.clone());
        let of_everyone: Option<Vec<Refusal>> = self.0.iter().map(refusal).collect();
        of_everyone.and_then(|refusals| refusals.into_iter().next()).map_or(Ok(()), Err)
    }
}

impl Need {
    fn is_recent(&self, zone: &Zone, had: Instant, at: Instant) -> bool {
        self.requires.within_days.is_none_or(|days| (zone.date(at) - zone.date(had)).num_days() <= days.into())
    }

    fn is_met(&self, zone: &Zone, start: Instant) -> bool {
        let wait = TimeDelta::hours(self.requires.hours_before.into());
        self.had.iter().any(|had| *had < start && start - *had >= wait && self.is_recent(zone, *had, start))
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
    Prerequisites::of(business, services, Some(own), history, now).check(&business.zone, plan.start())
}

/// Whether a booking can satisfy a prerequisite. One that awaits confirmation counts only while it is upcoming, and
/// only if it is verified.
fn counts(listed: &ListedBooking, now: Instant) -> bool {
    matches!(listed.status, Status::Confirmed | Status::Completed) || (listed.is_upcoming(now) && !listed.unverified)
}

/// The rule, with the services' names in place of their ids.
fn by_name(business: &Business, service: &Service, requires: &Requires) -> Prerequisite {
    let others = requires.any_of.iter().filter(|id| **id != service.id).filter_map(|id| business.service_by_id(id));
    Prerequisite {
        service: service.name.clone(),
        any_of: others.map(|it| it.name.clone()).collect(),
        or_itself: requires.any_of.contains(&service.id),
        hours_before: requires.hours_before,
        within_days: requires.within_days,
    }
}

/// Says what must come before any of `services`, if anything must.
pub fn in_words<'s>(business: &Business, services: impl Iterator<Item = &'s ServiceId>) -> Option<String> {
    let services = services.filter_map(|id| business.service_by_id(id));
    let sentences: Vec<String> =
        services.filter_map(|it| Some(by_name(business, it, it.requires.as_ref()?).to_string())).collect();
    (!sentences.is_empty()).then(|| sentences.join(" "))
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
                Some(&it.id),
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
