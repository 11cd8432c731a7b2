//! A row whose names, times and amounts have been looked up, and the ways in which it is compared with a booking.

use chrono::{NaiveDateTime, TimeDelta};
use slotkeeper_engine::CallContext;
use slotkeeper_rules::base::id::{BookingId, SeriesId, ServiceId, StaffId};
use slotkeeper_rules::base::money::Money;
use slotkeeper_rules::base::name::{check_customer_name, fold};
use slotkeeper_rules::base::phone::{Phone, PhoneLookup};
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::base::status::PaymentStatus;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::contact::Contact;
use slotkeeper_rules::booking::plan::{Plan, Segment};
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::business::PlaceRef;
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::lifecycle::{Actor, ImportedRow, NewBooking, Source};
use slotkeeper_rules::scheduling::query::Leg;

use super::fingerprints::Fingerprints;
use super::services::{RowServices, StandIns, money, stand_in_id};
use crate::wire::row::Row;

pub struct ParsedRow<'a> {
    pub sent: &'a Row,
    /// The start, on the business's clock.
    pub wall: NaiveDateTime,
    pub phone: Option<PhoneLookup>,
    services: RowServices<'a>,
    former_place: Option<PlaceRef>,
    paid: Option<Money>,
    fingerprints: Fingerprints,
    /// The ids that its booking would have, had an earlier import read the line otherwise.
    pub other_ids: Vec<BookingId>,
    /// The content fingerprints that it would then have.
    other_contents: Vec<u64>,
    /// The lines that it was joined from, if any.
    pub joined: Vec<Self>,
}

/// One way to read a line's time and customer.
struct Reading<'a> {
    wall: NaiveDateTime,
    name: &'a str,
    phone: Option<PhoneLookup>,
}

impl<'a> ParsedRow<'a> {
    pub fn read<'c: 'a>(sent: &'a Row, stand_ins: &'a StandIns, context: &CallContext<'c>) -> Result<Self, Refusal> {
        let business = context.business;
        sent.check_lengths()?;
        let read_wall = |time| Actor::Staff.start(business, &sent.date, time);
        let read_phone = |text: Option<&str>| text.map(|it| PhoneLookup::parse(it, business.country)).transpose();
        let wall = read_wall(&sent.time)?;
        let phone = read_phone(sent.customer_phone.as_deref())?;
        check_customer_name(&sent.customer_name)?;
        let mut services = RowServices::of(sent, stand_ins, business)?;
        let is_upcoming = sent.status().is_active() && business.zone.reaching(wall) > context.now;
        // Another diary's history may be from a place that has closed. An export's booking was allowed when it was made.
        let former_place = sent.place.as_deref().filter(|typed| business.place(typed).is_err());
        let former_place =
            former_place.filter(|_| !is_upcoming || sent.exported_id().is_some()).and_then(PlaceRef::former);
        services.query = match &sent.place {
            _ if is_upcoming && former_place.is_none() => services.query.at(business, sent.place.as_deref())?,
            typed => services
                .query
                .at_the_same_place(typed.as_deref().and_then(|it| business.place(it).ok()).map(|it| &it.id)),
        };
        let paid = sent.amount_paid.as_ref().map(|it| money(business, it)).transpose()?;

        let staff = sent.staff.as_ref().map_or("", |_| services.query.legs()[0].offers[0].staff.id.as_str());
        let hash = |texts: &[&str]| context.config.fingerprint(texts).bits();
        let content_of = |reading: &Reading, phone: Option<&Phone>, staff: &str, occurrence: u32| {
            let phone = phone.map(Phone::identity).unwrap_or_default();
            hash(&[
                &reading.wall.to_string(),
                &services.fingerprinted,
                staff,
                &fold(reading.name),
                &phone,
                &occurrence.to_string(),
            ])
        };
        let own = Reading { wall, name: &sent.customer_name, phone: phone.clone().filter(|_| !sent.phone_is_listed) };
        let occurrence = if sent.id.is_some() { 0 } else { sent.occurrence };
        let content = content_of(&own, own.phone.as_ref().map(|it| &it.phone), staff, occurrence);
        let identity = sent.id.as_deref().map_or(content, |id| hash(&[id]));

        // An earlier import may have gone by any mix of the two readings, of the spellings of the number, and of the staff ids.
        let earlier = sent.earlier.as_deref();
        let earlier_reading = earlier.and_then(|it| {
            let phone = read_phone(it.customer_phone.as_deref()).ok()?;
            Some(Reading { wall: read_wall(&it.time).ok()?, name: &it.customer_name, phone })
        });
        let earlier_staff = earlier.and_then(|it| stand_in_id::<StaffId>(it.staff.as_deref()?, false));
        let mut other_ids = vec![];
        let mut other_contents = vec![];
        let renamed = sent.earlier_name.as_deref().map(|name| Reading { wall, name, phone: own.phone.clone() });
        for reading in [own].into_iter().chain(renamed).chain(earlier_reading).filter(|_| sent.exported_id().is_none())
        {
            for phone in reading.phone.as_ref().map_or(vec![None], |it| it.phones().map(Some).collect()) {
                for staff in [staff].into_iter().chain(earlier_staff.as_ref().map(StaffId::as_str)) {
                    let other = content_of(&reading, phone, staff, sent.occurrence);
                    if other != identity {
                        other_ids.push(BookingId::from_bits(other));
                    }
                    other_contents.push(other);
                }
                if sent.occurrence > 0 && earlier.is_some() {
                    other_contents.push(content_of(&reading, phone, staff, 0));
                }
            }
        }
        if let Some(shared_id) = earlier.and_then(|it| it.id.as_deref()) {
            other_ids.push(BookingId::from_bits(hash(&[shared_id])));
        }

        let joined = sent.joined.iter().map(|line| Self::read(line, stand_ins, context)).collect::<Result<_, _>>()?;
        let fingerprints = Fingerprints { identity, content };
        Ok(Self { sent, wall, phone, services, former_place, paid, fingerprints, other_ids, other_contents, joined })
    }

    /// The file's lines that this row stands for: those that it was joined from, or else itself.
    pub fn lines(&self) -> &[Self] {
        if self.joined.is_empty() { std::slice::from_ref(self) } else { &self.joined }
    }

    /// The id of the row's booking, once `collisions` ids have turned out to belong to other bookings.
    pub fn id(&self, collisions: u64) -> BookingId {
        let derived = || BookingId::from_bits(self.fingerprints.identity.wrapping_add(collisions));
        self.sent.exported_id().unwrap_or_else(derived)
    }

    /// The ids that an earlier import may have given the row, or a visit that it was part of.
    pub fn possible_ids(&self) -> impl Iterator<Item = BookingId> {
        [self.id(0)].into_iter().chain(self.other_ids.iter().cloned())
    }

    pub fn legs(&self) -> &[Leg<'a>] {
        self.services.query.legs()
    }

    pub fn service_ids(&self) -> impl Iterator<Item = &ServiceId> {
        self.legs().iter().map(|leg| &leg.service.id)
    }

    pub fn customer(&self) -> CustomerIdentity {
        CustomerIdentity {
            name: self.sent.customer_name.to_string(),
            phone: self.phone.as_ref().map(|it| it.phone.clone()),
        }
    }

    /// A row that has an amount received and no payment status has been paid.
    fn payment(&self) -> PaymentStatus {
        let by_amount = self.paid.filter(|paid| paid.minor > 0).map(|_| PaymentStatus::Captured);
        self.sent.payment_status.or(by_amount).unwrap_or_default()
    }

    /// Whether `found`, which has this row's id, is this row's booking and not a collision. It fails if the booking is this
    /// row's but the row now says something else.
    pub fn matches_by_id(&self, found: &Booking) -> Result<bool, Refusal> {
        let theirs = Fingerprints::of(found);
        let is_same_identity = theirs.is_some_and(|it| it.identity == self.fingerprints.identity);
        if !is_same_identity && self.sent.exported_id().is_none() {
            return Ok(false);
        }
        let is_alike = theirs == Some(self.fingerprints)
            || self.was_read_as(found)
            || (found.plan.promised == self.wall && self.is_for_customer_of(found));
        if found.customer.is_erased() || (is_alike && self.agrees_with(found)) {
            Ok(true)
        } else {
            Err(disagreement(found))
        }
    }

    /// As [`Self::matches_by_id`], for a booking that has one of the row's `other_ids`.
    pub fn matches_by_other_id(&self, found: &Booking) -> Result<bool, Refusal> {
        if !self.was_read_as(found) {
            return Ok(false);
        }
        if self.agrees_with(found) {
            return Ok(true);
        }
        // If only one of the two is called off, they are a cancellation and the booking that replaced it. That cannot be
        // concluded of a booking from format 1, whose importer did not read the columns that mark a cancellation.
        let is_from_format_1 = found.made_by.is_none();
        if is_from_format_1 || found.status.is_called_off() == self.sent.status().is_called_off() {
            Err(disagreement(found))
        } else {
            Ok(false)
        }
    }

    /// Whether `found` was imported from some reading of this row's line.
    fn was_read_as(&self, found: &Booking) -> bool {
        Fingerprints::of(found).is_some_and(|theirs| self.other_contents.contains(&theirs.content))
    }

    /// Whether the row says nothing new about its booking `found`.
    ///
    /// Once staff have changed a booking, it may differ from its row in any way, except that a joined row must not have a
    /// service that the booking has never had.
    fn agrees_with(&self, found: &Booking) -> bool {
        let plan = &found.plan;
        let legs = self.legs();
        let has_each_service = |plan: &Plan| {
            legs.len() <= plan.segments().count()
                && legs.iter().all(|leg| plan.segments().any(|it| is_same_service(leg, it)))
        };
        let has_had_each_service = has_each_service(plan) || found.imported_as.as_deref().is_some_and(has_each_service);
        if !self.joined.is_empty() && !has_had_each_service {
            return false;
        }
        let is_as_long = self.sent.minutes.is_none()
            || plan.first().seat
            || plan.segments().map(|it| it.during.length()).sum::<TimeDelta>()
                == legs.iter().map(|it| it.offers[0].length).sum();
        // The importer of format 1 read fewer columns, so its bookings may have other lengths, staff and prices.
        let is_the_same_visit = found.made_by.is_none()
            || (self.has_services_and_staff_of(plan)
                && is_as_long
                && self.services.total_price.is_none_or(|it| it == plan.price()));
        found.changes > 0
            || (is_the_same_visit && found.status == self.sent.status() && found.bill.status() == self.payment())
    }

    /// For a row that matches none of `booked`. It fails if the row must be one of them with a detail corrected, because
    /// the diary already has as many imported bookings of that name and time as the file has lines.
    pub fn check_is_no_correction(&self, booked: &[Booking]) -> Result<(), Refusal> {
        let Some(namesakes) = self.sent.namesakes.filter(|_| self.sent.exported_id().is_none()) else { return Ok(()) };
        let may_have_been = |booking: &&Booking| {
            let Some(theirs) = Fingerprints::of(booking) else { return false };
            let has_another_id = self.sent.id.is_some() && theirs.has_id();
            let has_other_staff =
                self.sent.staff.is_some() && booking.plan.first().staff_id != self.legs()[0].offers[0].staff.id;
            booking.plan.promised == self.wall
                && booking.status.is_called_off() == self.sent.status().is_called_off()
                && self.sent.names().any(|name| booking.customer.is_called(name))
                && !has_another_id
                && (self.is_for_customer_of(booking) || !has_other_staff)
        };
        match booked.iter().filter(may_have_been).nth(namesakes.saturating_sub(1) as usize) {
            Some(found) => Err(disagreement(found)),
            None => Ok(()),
        }
    }

    /// Whether `other` is the same visit under an unrelated id: one that was booked here, or that was imported when its
    /// service or staff member had another id.
    pub fn repeats(&self, other: &Booking) -> bool {
        self.may_be(&other.plan)
            && (other.origin.is_none() || !self.services.query.describes(&other.plan))
            && other.status.is_called_off() == self.sent.status().is_called_off()
            && self.is_for_customer_of(other)
    }

    /// Whether the row has the time, services and staff of `plan`, and no exported id that says which booking it is.
    pub fn may_be(&self, plan: &Plan) -> bool {
        plan.promised == self.wall && self.sent.exported_id().is_none() && self.has_services_and_staff_of(plan)
    }

    fn has_services_and_staff_of(&self, plan: &Plan) -> bool {
        let legs = self.legs();
        legs.len() == plan.segments().count()
            && legs.iter().zip(plan.segments()).all(|(leg, segment)| self.leg_matches(leg, segment))
    }

    /// Whether the row is one service, and has the service and staff of `segment`, which starts at `wall` and lasts long enough.
    pub fn is_segment(&self, wall: NaiveDateTime, segment: &Segment) -> bool {
        let [leg] = self.legs() else { return false };
        let is_long_enough = self.sent.minutes.is_none() || segment.during.length() >= leg.offers[0].length;
        wall == self.wall && is_long_enough && self.leg_matches(leg, segment)
    }

    fn leg_matches(&self, leg: &Leg, segment: &Segment) -> bool {
        let name = fold(&segment.staff);
        let first_name = name.split(' ').next().unwrap_or_default();
        let is_offered = leg.offers.iter().any(|it| it.staff.id == segment.staff_id || fold(&it.staff.name) == name);
        let is_named = |typed: &str| [name.as_str(), first_name].contains(&fold(typed).as_str());
        is_same_service(leg, segment) && (is_offered || self.sent.staff.as_deref().is_none_or(is_named))
    }

    /// Whether the row and `booking` have the same customer's name, and do not have two different numbers.
    pub fn is_for_customer_of(&self, booking: &Booking) -> bool {
        let own = [&booking.customer.phone, &booking.customer.given_phone];
        let is_hers = |phone: &Phone| own.iter().any(|own| own.as_ref() == Some(phone));
        let has_other_phone = own[0].is_some() && self.phone.as_ref().is_some_and(|it| !it.phones().any(is_hers));
        self.sent.names().any(|name| booking.customer.is_called(name)) && !has_other_phone
    }

    /// A label such as "weekly" must not join two customers' appointments, so the series' id depends on the customer too.
    fn series(&self, context: &CallContext) -> Option<SeriesId> {
        let label = self.sent.series.as_deref()?;
        SeriesId::parse(label).or_else(|| {
            let name = fold(&self.sent.customer_name);
            let phone = self.phone.as_ref().map(|it| it.phone.identity());
            let texts: Vec<&str> = [label, &name].into_iter().chain(phone.as_deref()).collect();
            Some(SeriesId::from_bits(context.config.fingerprint(&texts).bits()))
        })
    }

    pub fn into_new_booking(self, context: &mut CallContext, id: BookingId) -> NewBooking<'a> {
        let is_verified = self.sent.phone_verified.unwrap_or(true);
        let row = ImportedRow {
            status: self.sent.status(),
            payment: self.payment(),
            price: self.services.total_price,
            paid: self.paid,
            series: self.series(context),
            fingerprint: self.fingerprints.to_string(),
            verification: if is_verified { Verification::Verified } else { Verification::Unverified },
            was_exported: self.sent.exported_id().is_some(),
            has_former: self.services.has_former || self.former_place.is_some(),
            former_place: self.former_place,
        };
        let mut customer = Contact::new(&self.sent.customer_name, self.phone.map(|it| it.phone), &mut context.rng);
        customer.add_note(self.sent.notes.as_deref());
        NewBooking {
            invoicing: Default::default(),
            id,
            query: self.services.query,
            wall: self.wall,
            customer,
            source: Source::Import(row),
            strict: false,
            is_phone_doubtful: false,
        }
    }
}

fn is_same_service(leg: &Leg, segment: &Segment) -> bool {
    leg.service.id == segment.service_id || fold(&leg.service.name) == fold(&segment.service)
}

fn disagreement(found: &Booking) -> Refusal {
    let when = found.plan.promised.format("%Y-%m-%d %H:%M").to_string();
    BadInput::ImportedDifferently { booking_id: found.id.to_string(), when }.into()
}
