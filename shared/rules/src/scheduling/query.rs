//! What someone wants to book, before a time is chosen.

use chrono::{NaiveDateTime, TimeDelta};

use crate::base::id::{BookingId, PlaceId, ServiceId, StaffId};
use crate::base::limits::{MAX_MINUTES, MAX_SEGMENTS, MAX_USES};
use crate::base::money::Money;
use crate::base::parse;
use crate::base::refusal::{BadInput, Refusal};
use crate::base::time::{Instant, Interval, minutes};
use crate::booking::plan::{Plan, Segment, check_long_service};
use crate::business::lookup::Naming;
use crate::business::{Business, Gap, Place, Service, Staff};
use crate::customer::limits::CustomerLimits;
use crate::customer::prerequisites::Prerequisites;

/// One staff member's length and price for one service.
#[derive(Clone, Debug)]
pub struct Offer<'a> {
    pub staff: &'a Staff,
    pub length: TimeDelta,
    pub price: Money,
    is_price_from: bool,
}

/// One service of a visit that is being planned. It becomes a [`Segment`] once its time and staff member are chosen.
#[derive(Clone, Debug)]
pub struct Leg<'a> {
    pub service: &'a Service,
    /// The staff who may do the service. There is at least one.
    pub offers: Vec<Offer<'a>>,
    pub cleanup: TimeDelta,
    /// Whether a particular staff member was asked for.
    pub(crate) is_named: bool,
    name: String,
    gap: Option<Gap>,
}

impl<'a> Leg<'a> {
    /// A leg by the staff member who was `asked` for, or else by anyone who offers `service`. Fails if that person, or
    /// everyone, does not offer it.
    pub fn new(business: &'a Business, service: &'a Service, asked: Option<&'a Staff>) -> Result<Self, Refusal> {
        let able: Vec<&Staff> = business.offering(service).collect();
        let staff = match asked {
            _ if able.is_empty() => return Err(Refusal::NoOneCan { service: service.name.clone() }),
            None => able,
            Some(staff) if staff.services.contains(&service.id) => vec![staff],
            Some(staff) => {
                let choices = able.iter().map(|staff| staff.name.clone()).collect();
                return Err(Refusal::StaffCannot { staff: staff.name.clone(), service: service.name.clone(), choices });
            }
        };
        Ok(Self { is_named: asked.is_some(), ..Self::by(service, staff) })
    }

    /// A leg by any of `staff`, whether or not they offer the service today.
    pub fn by(service: &'a Service, staff: Vec<&'a Staff>) -> Self {
        let offer = |staff: &'a Staff| {
            let (length, price) = staff.length_and_price(service);
            Offer { staff, length, price, is_price_from: service.is_price_from }
        };
        let offers = staff.into_iter().map(offer).collect();
        Self { service, offers, cleanup: service.cleanup, is_named: true, name: service.name.clone(), gap: service.gap }
    }

    /// A leg that repeats the segment `kept`, by `staff` or else by anyone who offers `service`.
    ///
    /// The same person keeps the length and price that were agreed. Another person takes their own length, and their
    /// own price if their list price differs from the first person's. A seat takes its session's length.
    pub(super) fn again(
        business: &'a Business,
        service: &'a Service,
        kept: &Segment,
        staff: Option<&'a Staff>,
    ) -> Result<Self, Refusal> {
        let usual = business.member_by_id(&kept.staff_id);
        let mut leg = Self { name: kept.service.clone(), ..Self::new(business, service, staff)? };

        let usual_price = usual.map_or(service.price, |usual| usual.length_and_price(service).1);
        for offer in leg.offers.iter_mut().filter(|offer| offer.price == usual_price) {
            (offer.price, offer.is_price_from) = (kept.price, kept.is_price_from);
        }
        if service.class.is_none() && staff.is_some_and(|staff| staff.id == kept.staff_id) {
            leg.offers[0].length = kept.during.length();
            leg.cleanup = minutes(kept.cleanup_minutes);
            leg.gap = kept.gap;
        }
        Ok(leg)
    }

    pub(super) fn is_only_by(&self, staff: &Staff) -> bool {
        self.offers.iter().all(|offer| offer.staff.id == staff.id)
    }

    /// The service's processing gap, unless the `offer` is too short for it, as an imported booking may be.
    pub(crate) fn gap(&self, offer: &Offer) -> Option<Gap> {
        self.gap.filter(|gap| gap.fits(offer.length))
    }

    fn segment(&self, offer: &Offer, start: Instant) -> Segment {
        Segment {
            service_id: self.service.id.clone(),
            service: self.name.clone(),
            staff_id: offer.staff.id.clone(),
            staff: offer.staff.name.clone(),
            during: Interval::lasting(start, offer.length),
            cleanup_minutes: self.cleanup.num_minutes() as u32,
            price: offer.price,
            is_price_from: offer.is_price_from,
            gap: self.gap(offer),
            needs: self.service.needs.clone(),
            seat: self.service.class.is_some(),
        }
    }
}

pub(super) fn typed_services<'a>(
    business: &'a Business,
    first: &str,
    extra: &[String],
) -> Result<Vec<&'a Service>, Refusal> {
    if extra.len() >= MAX_SEGMENTS {
        return Err(Refusal::VisitTooLarge);
    }
    std::iter::once(first).chain(extra.iter().map(String::as_str)).map(|typed| business.service(typed)).collect()
}

/// Reads whom `typed` names for each of `services`.
///
/// "ana + cleo" names one person for each service. A single name stands for the first service, and for every other that
/// they offer. Fails if a name is unknown, or if there are several names but not one for each service.
pub fn assigned<'a>(
    business: &'a Business,
    services: &[&Service],
    typed: Option<&str>,
    naming: Naming,
) -> Result<Vec<Option<&'a Staff>>, Refusal> {
    // The words of "ana + cleo" are never one person's.
    let member = |typed: &str| business.member_by(if typed.contains('+') { Naming::Whole } else { naming }, typed);
    let named = parse::joined(typed, member)?;
    if named.len() > 1 && named.len() != services.len() {
        let people = named.len();
        let services = services.len();
        return Err(BadInput::StaffCountDiffers { people, services }.into());
    }
    Ok(shared_out(services, &named))
}

fn shared_out<'a>(services: &[&Service], named: &[&'a Staff]) -> Vec<Option<&'a Staff>> {
    let offering = |service: &Service| named.first().filter(|only| only.services.contains(&service.id));
    services.iter().enumerate().map(|(n, service)| named.get(n).or(offering(service)).copied()).collect()
}

/// What is wanted, with its names looked up: the services in order, and who may do each.
#[derive(Clone, Debug)]
pub struct SlotQuery<'a> {
    /// The services, done back to back in this order. There is at least one.
    pub(super) legs: Vec<Leg<'a>>,
    /// `None` if any place will do.
    pub(crate) place: Option<PlaceId>,
    /// Whether a plan may have no place if it is not clear which.
    pub(crate) may_lack_a_place: bool,
    /// The booking that is being made or moved. Its own holds are ignored in every check.
    pub(crate) own: Option<BookingId>,
    /// The staff member who had the booking before a move. They keep it where there is a choice.
    pub(crate) usual: Option<StaffId>,
    /// The time at which the booking already starts. Neither the grid nor notice is applied to that time.
    pub(crate) keeps_start: Option<NaiveDateTime>,
    /// The customer's other bookings. `None` if there is no phone number, as when listing times or booking a walk-in.
    pub(crate) customer: Option<CustomerLimits>,
    /// What the services require first. It is empty for an actor who is not held to prerequisites.
    pub(crate) prerequisites: Prerequisites,
    /// How many more customers want the same service at the same time. This affects only the listing of times.
    pub(crate) companions: usize,
    /// The minute of the day by which the visit must be over.
    pub(crate) ends_by: Option<u32>,
    /// For a move, why a service cannot stay with its person and is open to anyone.
    pub(super) lost_staff: Option<Refusal>,
}

impl<'a> SlotQuery<'a> {
    /// The query for services and staff as they were typed. [`assigned`] says how `staff` is read.
    ///
    /// Fails if a name is unknown, if someone is named for a service that they do not offer, or as [`Self::of`] does.
    pub fn new(
        business: &'a Business,
        service: &str,
        extra: &[String],
        staff: Option<&str>,
        place: Option<&str>,
    ) -> Result<Self, Refusal> {
        let services = typed_services(business, service, extra)?;
        let staff = assigned(business, &services, staff, Naming::Words)?;
        Self::of(services.iter().zip(staff).map(|(service, staff)| Leg::new(business, service, staff)))?
            .at(business, place)
    }

    /// `lead` does the first service, and every other that they offer.
    pub(crate) fn led_by(
        business: &'a Business,
        services: &[&'a Service],
        lead: Option<&'a Staff>,
    ) -> Result<Self, Refusal> {
        let staff = shared_out(services, lead.as_slice());
        Self::of(services.iter().zip(staff).map(|(service, staff)| Leg::new(business, service, staff)))
    }

    /// Joins `legs` into one visit. Fails if there are too many or they take too long, or if a class is combined with
    /// another service.
    pub fn of(legs: impl Iterator<Item = Result<Leg<'a>, Refusal>>) -> Result<Self, Refusal> {
        let legs = legs.collect::<Result<Vec<_>, _>>()?;
        let uses: usize = legs.iter().map(|leg| 1 + leg.service.needs.len()).sum();
        let longest: TimeDelta = legs.iter().filter_map(|leg| leg.offers.iter().map(|offer| offer.length).max()).sum();
        if !(1..=MAX_SEGMENTS).contains(&legs.len()) || uses > MAX_USES || longest > minutes(MAX_MINUTES) {
            return Err(Refusal::VisitTooLarge);
        }
        for leg in &legs {
            leg.offers.iter().try_for_each(|offer| check_long_service(offer.length + leg.cleanup, uses))?;
        }
        if let Some(class) = legs.iter().find(|leg| leg.service.class.is_some() && legs.len() > 1) {
            return Err(BadInput::ClassWithExtras { service: class.name.to_string() }.into());
        }
        Ok(Self {
            legs,
            place: None,
            may_lack_a_place: false,
            own: None,
            usual: None,
            keeps_start: None,
            customer: None,
            prerequisites: Prerequisites::default(),
            companions: 0,
            ends_by: None,
            lost_staff: None,
        })
    }

    /// This query, at the place that was `typed`, if any was. Fails if it is unknown, or if a service needs a resource that is
    /// elsewhere.
    pub fn at(mut self, business: &Business, typed: Option<&str>) -> Result<Self, Refusal> {
        if let Some(typed) = typed {
            self.place = Some(business.place(typed)?.id.clone());
        }
        for leg in &self.legs {
            let Some(fixed) = business.place_for(leg.service) else { continue };
            if *self.place.get_or_insert_with(|| fixed.id.clone()) != fixed.id {
                return Err(Refusal::OnlyAt { service: leg.name.clone(), place: fixed.name.clone() });
            }
        }
        Ok(self)
    }

    /// This query, at the place that a plan or a slot has.
    pub fn at_the_same_place(self, place: Option<&PlaceId>) -> Self {
        Self { place: place.cloned().or(self.place), ..self }
    }

    /// The places that this query allows or, for a business that has none, `None` once.
    pub(crate) fn places<'b>(&self, business: &'b Business) -> Vec<Option<&'b Place>> {
        let is_allowed = |place: &Option<&Place>| place.zip(self.place.as_ref()).is_none_or(|(it, id)| it.id == *id);
        business.each_place().filter(is_allowed).collect()
    }

    /// Where the first person who may begin the visit works at `wall`.
    pub(super) fn place_of_its_staff<'b>(&self, business: &'b Business, wall: NaiveDateTime) -> Option<&'b Place> {
        let first = &self.legs[0].offers[0];
        business.place_of_work(first.staff, Interval::lasting(business.zone.reaching(wall), first.length))
    }

    /// This query, with no service done by any of `unwanted`. Fails if that leaves no one for a service.
    pub fn without(mut self, unwanted: &[&Staff]) -> Result<Self, Refusal> {
        for leg in &mut self.legs {
            leg.offers.retain(|offer| unwanted.iter().all(|staff| staff.id != offer.staff.id));
            if leg.offers.is_empty() {
                return Err(BadInput::NoOneLeft { service: leg.name.clone() }.into());
            }
        }
        Ok(self)
    }

    /// This query, with no time by which the visit must be over.
    pub fn at_any_hour(self) -> Self {
        Self { ends_by: None, ..self }
    }

    /// This query, for only the times that `prerequisites` allow.
    pub fn allowed_by(self, prerequisites: Prerequisites) -> Self {
        Self { prerequisites, ..self }
    }

    /// The query for another member of the party: the same service at the same place, by anyone or, for a class, with the same teacher.
    pub fn for_a_companion(&self, business: &'a Business) -> Self {
        let anyone = Leg::new(business, self.legs[0].service, None).ok().filter(|_| self.class().is_none());
        let Some(mut anyone) = anyone else { return self.clone() };
        // A companion is never asked for her history here, so she is given only to someone who takes anyone, if there is one.
        if anyone.offers.iter().any(|offer| offer.staff.takes_new_customers) {
            anyone.offers.retain(|offer| offer.staff.takes_new_customers);
        }
        let place = self.place.as_ref();
        Self::of([Ok(anyone)].into_iter()).map_or_else(|_| self.clone(), |query| query.at_the_same_place(place))
    }

    pub fn legs(&self) -> &[Leg<'a>] {
        &self.legs
    }

    /// The service, if the query is for a seat in a class.
    pub(crate) fn class(&self) -> Option<&'a Service> {
        Some(self.legs[0].service).filter(|service| service.class.is_some())
    }

    pub(crate) fn shortest(&self) -> TimeDelta {
        self.legs.iter().filter_map(|leg| leg.offers.iter().map(|offer| offer.length).min()).sum()
    }

    pub fn has_prerequisites(&self) -> bool {
        self.legs.iter().any(|leg| leg.service.requires.is_some())
    }

    pub fn service_ids(&self) -> impl Iterator<Item = &ServiceId> {
        self.legs.iter().map(|leg| &leg.service.id)
    }

    /// The services' ids, joined by `+`.
    pub fn services(&self) -> String {
        self.legs.iter().map(|leg| leg.service.id.as_str()).collect::<Vec<_>>().join("+")
    }

    /// Whether `plan` has exactly these services, done by staff whom this query allows.
    pub fn describes(&self, plan: &Plan) -> bool {
        self.has_services_of(plan) && self.admits(plan)
    }

    pub fn has_services_of(&self, plan: &Plan) -> bool {
        plan.segments().map(|segment| &segment.service_id).eq(self.legs.iter().map(|leg| &leg.service.id))
    }

    /// This query, restricted to the staff and place in `plan`. Returns `None` if it does not allow one of them.
    pub fn pinned_to(&self, plan: &Plan) -> Option<Self> {
        let mut pinned = self.clone().at_the_same_place(plan.place.as_ref().map(|place| &place.id));
        if self.place.is_some() && pinned.place != self.place {
            return None;
        }
        for (leg, segment) in pinned.legs.iter_mut().zip(plan.segments()) {
            leg.offers.retain(|offer| offer.staff.id == segment.staff_id);
            leg.is_named = true;
        }
        pinned.legs.iter().all(|leg| !leg.offers.is_empty()).then_some(pinned)
    }

    /// This query, with its first service restricted to `staff`. Returns `None` if it does not allow them.
    pub fn begun_by(mut self, staff: &StaffId) -> Option<Self> {
        self.legs[0].offers.retain(|offer| offer.staff.id == *staff);
        (!self.legs[0].offers.is_empty()).then_some(self)
    }

    pub fn admits(&self, plan: &Plan) -> bool {
        self.pinned_to(plan).is_some()
    }

    /// Makes a plan without checking that the time is free, as for a booking that is over or called off.
    ///
    /// Fails if the clocks skip `wall`, or if more than one staff member may do one of the services.
    pub(crate) fn recorded(&self, wall: NaiveDateTime, business: &Business) -> Result<Plan, Refusal> {
        let start = business.zone.instant(wall).ok_or(Refusal::SkippedTime { time: wall })?;
        if let Some(leg) = self.legs.iter().find(|leg| leg.offers.len() > 1) {
            return Err(BadInput::SeveralStaffOffer { service: leg.name.to_string() }.into());
        }
        let place = match self.places(business)[..] {
            [only] => only,
            _ => self.place_of_its_staff(business, wall),
        };
        self.plan(wall, start, place, self.legs.iter().flat_map(|leg| &leg.offers))
    }

    /// Lays out the legs back to back from `start`, each by the matching one of `offers`.
    pub(crate) fn plan<'o>(
        &self,
        promised: NaiveDateTime,
        mut start: Instant,
        place: Option<&Place>,
        offers: impl Iterator<Item = &'o Offer<'o>>,
    ) -> Result<Plan, Refusal> {
        let segments = self.legs.iter().zip(offers).map(|(leg, offer)| {
            let segment = leg.segment(offer, start);
            start = segment.during.end;
            segment
        });
        Plan::new(promised, place.map(Place::reference), segments).ok_or(Refusal::SlotTaken { obstacles: vec![] })
    }
}
