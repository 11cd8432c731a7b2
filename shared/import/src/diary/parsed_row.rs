//! A row that has been read, and which booking it is.

use chrono::{NaiveDateTime, TimeDelta};
use slotkeeper_engine::CallContext;
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::id::{BookingId, SeriesId, ServiceId, StaffId};
use slotkeeper_rules::base::money::Money;
use slotkeeper_rules::base::name::{check_customer_name, fold};
use slotkeeper_rules::base::phone::{Phone, PhoneLookup};
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::base::status::Payment;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::contact::Contact;
use slotkeeper_rules::booking::plan::{Plan, Segment};
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::lifecycle::{Actor, ImportedRow, NewBooking, Source};
use slotkeeper_rules::scheduling::query::Leg;

use super::row::Row;
use super::visit::{self, Former, Visit, money};

pub struct Wanted<'a> {
    pub row: &'a Row,
    pub wall: NaiveDateTime,
    pub phone: Option<PhoneLookup>,
    visit: Visit<'a>,
    paid: Option<Money>,
    /// Of the row's id if it has one, and otherwise the same as `content`.
    identity: Digest,
    /// Of who, what and when.
    content: Digest,
    /// The ids and contents that it would have, had an earlier import read its line otherwise.
    pub other_ids: Vec<BookingId>,
    other_contents: Vec<Digest>,
    /// The lines that it was joined from, if any.
    pub joined: Vec<Self>,
}

impl<'a> Wanted<'a> {
    pub fn read<'t: 'a>(row: &'a Row, former: &'a Former, context: &CallContext<'t>) -> Result<Self, Refusal> {
        let business = context.business;
        row.check_lengths()?;
        let (read_wall, read_phone) =
            (|time| Actor::Staff.start(business, &row.date, time), |it: &str| PhoneLookup::parse(it, business.country));
        let (wall, phone) = (read_wall(&row.time)?, row.customer_phone.as_deref().map(read_phone).transpose()?);
        check_customer_name(&row.customer_name)?;
        let visit = Visit::of(row, former, business)?;
        let paid = row.amount_paid.as_ref().map(|it| money(business, it)).transpose()?;

        let staff = row.staff.as_ref().map_or("", |_| visit.query.legs()[0].offers[0].staff.id.as_str());
        let services = visit.query.services();
        let content = |staff: &str, wall: NaiveDateTime, name: &str, phone: Option<&Phone>, occurrence: u32| {
            let phone = phone.map(Phone::identity).unwrap_or_default();
            context.config.fingerprint(&[
                &wall.to_string(),
                &services,
                staff,
                &fold(name),
                &phone,
                &occurrence.to_string(),
            ])
        };
        let written = phone.as_ref().filter(|_| !row.phone_is_listed);
        let own = content(
            staff,
            wall,
            &row.customer_name,
            written.map(|it| &it.phone),
            if row.id.is_some() { 0 } else { row.occurrence },
        );
        let identity = row.id.as_ref().map_or_else(|| own.clone(), |id| context.config.fingerprint(&[id]));

        let earlier = row.earlier.as_ref().and_then(|it| {
            Some((
                read_wall(&it.time).ok()?,
                &it.customer_name,
                it.customer_phone.as_deref().map(read_phone).transpose().ok()?,
            ))
        });
        let (mut other_ids, mut other_contents) = (vec![], vec![]);
        let earlier_staff = row.earlier.as_ref().and_then(|it| visit::id::<StaffId>(it.staff.as_deref()?, false));
        let staff_readings = || [staff].into_iter().chain(earlier_staff.as_ref().map(StaffId::as_str));
        for (wall, name, phone) in
            [(wall, &row.customer_name, written.cloned())].into_iter().chain(earlier).filter(|_| row.own_id().is_none())
        {
            for phone in phone.as_ref().map_or(vec![None], |it| it.phones().map(Some).collect()) {
                for staff in staff_readings() {
                    let other = content(staff, wall, name, phone, row.occurrence);
                    other_ids.extend((other != identity).then(|| BookingId::from_bits(other.bits())));
                    other_contents.push(other);
                }
                other_contents.extend(
                    (row.occurrence > 0 && row.earlier.is_some()).then(|| content(staff, wall, name, phone, 0)),
                );
            }
        }
        let shared = row.earlier.iter().flat_map(|it| &it.id);
        other_ids.extend(shared.map(|id| BookingId::from_bits(context.config.fingerprint(&[id]).bits())));
        let joined = row.joined.iter().map(|line| Self::read(line, former, context)).collect::<Result<_, _>>()?;
        Ok(Self { row, wall, phone, visit, paid, identity, content: own, other_ids, other_contents, joined })
    }

    /// The file's lines that it stands for: those that it was joined from, or else itself.
    pub fn lines(&self) -> &[Self] {
        if self.joined.is_empty() { std::slice::from_ref(self) } else { &self.joined }
    }

    /// The ids that an earlier import may have given it, or a visit that it was part of.
    pub fn possible_ids(&self) -> impl Iterator<Item = BookingId> {
        [self.id(0)].into_iter().chain(self.other_ids.iter().cloned())
    }

    pub fn legs(&self) -> &[Leg<'a>] {
        self.visit.query.legs()
    }

    fn payment(&self) -> Payment {
        self.row
            .payment_status
            .or(self.paid.filter(|paid| paid.minor > 0).map(|_| Payment::Captured))
            .unwrap_or_default()
    }

    pub fn person(&self) -> CustomerIdentity {
        CustomerIdentity {
            name: self.row.customer_name.to_string(),
            phone: self.phone.as_ref().map(|it| it.phone.clone()),
        }
    }

    pub fn services(&self) -> impl Iterator<Item = &ServiceId> {
        self.visit.query.legs().iter().map(|leg| &leg.service.id)
    }

    /// The same row always gets the same id, which is why importing it again adds nothing.
    pub fn id(&self, collisions: u64) -> BookingId {
        self.row.own_id().unwrap_or_else(|| BookingId::from_bits(self.identity.bits().wrapping_add(collisions)))
    }

    fn origin(&self) -> String {
        format!("{:016x}-{:016x}", self.identity.bits(), self.content.bits())
    }

    /// Whether `found`, which has this row's id, is this row's booking. Fails if the two disagree.
    pub fn is(&self, found: &Booking) -> Result<bool, Refusal> {
        let same_identity = found.origin.as_ref().is_some_and(|origin| origin.get(..16) == self.origin().get(..16));
        if !same_identity && self.row.own_id().is_none() {
            return Ok(false);
        }
        let is_alike = found.origin == Some(self.origin())
            || self.was_read_as(found)
            || (found.plan.promised == self.wall && self.is_for(found));
        if found.customer.is_erased() || (is_alike && self.agrees_with(found)) {
            Ok(true)
        } else {
            Err(disagreement(found))
        }
    }

    /// The same for a booking that has one of its `other_ids`.
    pub fn was(&self, found: &Booking) -> Result<bool, Refusal> {
        match self.was_read_as(found) {
            true if self.agrees_with(found) => Ok(true),
            // Format 1 passed over columns that say what became of a booking. Since then, it would be another row.
            true if found.made_by.is_none() || found.status.is_called_off() == self.row.status().is_called_off() => {
                Err(disagreement(found))
            }
            _ => Ok(false),
        }
    }

    fn was_read_as(&self, found: &Booking) -> bool {
        let content = found.origin.as_ref().and_then(|origin| u64::from_str_radix(origin.get(17..)?, 16).ok());
        self.other_contents.iter().any(|it| Some(it.bits()) == content)
    }

    /// Unless staff have changed it since, a difference means that the file says something new. A line for a service that
    /// the booking has never had is new in any case.
    fn agrees_with(&self, found: &Booking) -> bool {
        let (plan, legs) = (&found.plan, self.visit.query.legs());
        let has_each_service = |plan: &Plan| {
            legs.len() <= plan.segments().count()
                && legs.iter().all(|leg| plan.segments().any(|it| is_service(leg, it)))
        };
        if !(self.joined.is_empty()
            || has_each_service(plan)
            || found.imported_as.as_deref().is_some_and(has_each_service))
        {
            return false;
        }
        let is_as_long = self.row.minutes.is_none()
            || plan.first().seat
            || plan.segments().map(|it| it.during.length()).sum::<TimeDelta>()
                == legs.iter().map(|it| it.offers[0].length).sum();
        // Format 1 read fewer columns.
        let is_the_same_visit = found.made_by.is_none()
            || (self.is_like(plan) && is_as_long && self.visit.total.is_none_or(|it| it == plan.price()));
        found.changes > 0 || (is_the_same_visit && (found.status, found.payment) == (self.row.status(), self.payment()))
    }

    /// For a row that is none of `booked` as it stands. Fails if it must be one of them, with a detail put right.
    pub fn check_is_no_correction(&self, booked: &[Booking]) -> Result<(), Refusal> {
        let may_have_been = |it: &&Booking| {
            let Some((identity, content)) = it.origin.as_ref().and_then(|origin| origin.split_once('-')) else {
                return false;
            };
            let has_another_id = self.row.id.is_some() && identity != content;
            let is_with_another =
                self.row.staff.is_some() && it.plan.first().staff_id != self.visit.query.legs()[0].offers[0].staff.id;
            it.plan.promised == self.wall
                && it.status.is_called_off() == self.row.status().is_called_off()
                && it.customer.is_called(&self.row.customer_name)
                && !has_another_id
                && (self.is_for(it) || !is_with_another)
        };
        let (most, mut earlier) =
            (self.row.namesakes.filter(|_| self.row.own_id().is_none()), booked.iter().filter(may_have_been));
        most.and_then(|most| earlier.nth(most.saturating_sub(1) as usize))
            .map_or(Ok(()), |found| Err(disagreement(found)))
    }

    /// Whether `other` is the same visit: one that was booked here, or imported when its service or person had another id.
    pub fn repeats(&self, other: &Booking) -> bool {
        self.may_be(&other.plan)
            && (other.origin.is_none() || !self.visit.query.describes(&other.plan))
            && other.status.is_called_off() == self.row.status().is_called_off()
            && self.is_for(other)
    }

    /// Whether it has the time, services and staff of `plan`, and no id that says it is another booking.
    pub fn may_be(&self, plan: &Plan) -> bool {
        plan.promised == self.wall && self.row.own_id().is_none() && self.is_like(plan)
    }

    fn is_like(&self, plan: &Plan) -> bool {
        let legs = self.legs();
        legs.len() == plan.segments().count()
            && legs.iter().zip(plan.segments()).all(|(leg, segment)| self.is_alike(leg, segment))
    }

    /// Whether it is one service, and has the service and staff of `segment`, which starts at `wall` and lasts long enough.
    pub fn is_segment(&self, wall: NaiveDateTime, segment: &Segment) -> bool {
        let [leg] = self.legs() else { return false };
        let is_long_enough = self.row.minutes.is_none() || segment.during.length() >= leg.offers[0].length;
        wall == self.wall && is_long_enough && self.is_alike(leg, segment)
    }

    fn is_alike(&self, leg: &Leg, segment: &Segment) -> bool {
        let is_named = |name: &str| {
            [fold(&segment.staff).as_str(), fold(&segment.staff).split(' ').next().unwrap_or_default()].contains(&name)
        };
        let is_theirs =
            leg.offers.iter().any(|it| it.staff.id == segment.staff_id || fold(&it.staff.name) == fold(&segment.staff));
        is_service(leg, segment) && (is_theirs || self.row.staff.as_ref().is_none_or(|typed| is_named(&fold(typed))))
    }

    /// The same name, and no two different numbers.
    pub fn is_for(&self, booking: &Booking) -> bool {
        let is_other_phone =
            booking.customer.phone.is_some() && self.phone.as_ref().is_some_and(|it| !booking.has_phone(it));
        booking.customer.is_called(&self.row.customer_name) && !is_other_phone
    }

    pub fn into_new(self, context: &mut CallContext, id: BookingId) -> NewBooking<'a> {
        let (name, phone) = (fold(&self.row.customer_name), self.phone.as_ref().map(|it| it.phone.identity()));
        // A label such as "weekly" must not join two customers' appointments.
        let labelled = |label: &str| {
            let parts: Vec<&str> = [label, &name].into_iter().chain(phone.as_deref()).collect();
            SeriesId::from_bits(context.config.fingerprint(&parts).bits())
        };
        let was_exported = self.row.own_id().is_some();
        let row = ImportedRow {
            status: self.row.status(),
            payment: self.payment(),
            price: self.visit.total,
            paid: self.paid,
            series: self.row.series.as_deref().map(|label| SeriesId::parse(label).unwrap_or_else(|| labelled(label))),
            fingerprint: self.origin(),
            verification: if self.row.phone_verified == Some(false) {
                Verification::Unverified
            } else {
                Verification::Verified
            },
            was_exported,
            has_former: self.visit.has_former,
        };
        let mut customer = Contact::new(&self.row.customer_name, self.phone.map(|it| it.phone), &mut context.rng);
        customer.add_note(self.row.notes.as_deref());
        NewBooking {
            id,
            query: self.visit.query,
            wall: self.wall,
            customer,
            source: Source::Import(row),
            strict: false,
            is_phone_doubtful: false,
        }
    }
}

fn is_service(leg: &Leg, segment: &Segment) -> bool {
    leg.service.id == segment.service_id || fold(&leg.service.name) == fold(&segment.service)
}

fn disagreement(found: &Booking) -> Refusal {
    let (id, when) = (&found.id, found.plan.promised.format("%Y-%m-%d %H:%M"));
    BadInput::ImportedDifferently { booking_id: id.to_string(), when: when.to_string() }.into()
}
