//! Bookings and times as callers see them: in the business's zone, ready to be read aloud.

use chrono::{NaiveDateTime, SecondsFormat};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_rules::base::id::PlaceId;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::base::status::Status;
use slotkeeper_rules::base::time::{Instant, Zone, hh_mm, minute_of};
use slotkeeper_rules::booking;
use slotkeeper_rules::booking::plan::{Plan, Segment};
use slotkeeper_rules::business::hours::Weekday;
use slotkeeper_rules::business::{Business, PlaceRef};
use slotkeeper_rules::lifecycle::Transition;
use slotkeeper_rules::scheduling::waitlist;

use crate::personal::{Detail, Personal};

/// The time of day, such as "09:30".
pub fn clock(wall: NaiveDateTime) -> String {
    hh_mm(minute_of(wall))
}

/// An instant with its local offset, such as "2027-01-13T09:30:00-03:00".
pub fn stamp(instant: Instant, zone: &Zone) -> String {
    zone.local(instant).to_rfc3339_opts(SecondsFormat::Secs, false)
}

/// Joins a value of each segment, leaving out consecutive repeats. For example, "Cut + Colour", or "Ana".
pub fn joined<'a>(segments: impl Iterator<Item = &'a Segment>, value: impl Fn(&Segment) -> &str) -> String {
    let mut values: Vec<&str> = segments.map(value).collect();
    values.dedup();
    values.join(" + ")
}

/// All the services of the `whole` visit, for someone who is shown only a `part` of it.
pub fn whole_visit(whole: &booking::Booking, part: &booking::Booking) -> Option<String> {
    let is_partial = part.plan.segments().count() < whole.plan.segments().count();
    is_partial.then(|| joined(whole.plan.segments(), |it| &it.service))
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Date {
    pub date: String,
    pub weekday: &'static str,
}

impl From<chrono::NaiveDate> for Date {
    fn from(date: chrono::NaiveDate) -> Self {
        Self { date: date.to_string(), weekday: Weekday::of(date).name() }
    }
}

/// Where something is. It adds nothing to a reply in a business that has no places.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct At {
    #[serde(skip_serializing_if = "Option::is_none")]
    place: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    place_id: Option<String>,
}

impl At {
    pub fn of(plan: &Plan, business: &Business) -> Self {
        business.place_of(plan).into()
    }

    pub fn by_id(id: Option<&PlaceId>, business: &Business) -> Self {
        id.and_then(|id| business.place_by_id(id)).map(|place| place.reference()).into()
    }
}

impl From<Option<PlaceRef>> for At {
    fn from(place: Option<PlaceRef>) -> Self {
        let (place_id, place) = place.map(|it| (it.id.to_string(), it.name)).unzip();
        Self { place, place_id }
    }
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Preview {
    service: String,
    service_id: String,
    staff: String,
    staff_id: String,
    #[serde(flatten)]
    at: At,
    #[serde(flatten)]
    date: Date,
    start: String,
    end: String,
    starts_at: String,
    /// Left out if an unverified caller made the booking, and this one is verified.
    #[serde(skip_serializing_if = "Option::is_none")]
    customer: Option<Personal>,
    price: String,
    /// For a visit of several services.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    segments: Vec<Part>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
struct Part {
    service: String,
    service_id: String,
    staff: String,
    staff_id: String,
    start: String,
    end: String,
    minutes: i64,
    price: String,
}

impl Part {
    fn of(segment: &Segment, zone: &Zone) -> Self {
        Self {
            service: segment.service.clone(),
            service_id: segment.service_id.to_string(),
            staff: segment.staff.clone(),
            staff_id: segment.staff_id.to_string(),
            start: clock(zone.wall(segment.during.start)),
            end: clock(zone.wall(segment.during.end)),
            minutes: segment.during.length().num_minutes(),
            price: segment.quote(),
        }
    }
}

impl Preview {
    pub fn of(plan: &Plan, customer: Option<Personal>, business: &Business) -> Self {
        let zone = &business.zone;
        let start = zone.wall(plan.start());
        Self {
            service: joined(plan.segments(), |it| &it.service),
            service_id: plan.first().service_id.to_string(),
            staff: joined(plan.segments(), |it| &it.staff),
            staff_id: plan.first().staff_id.to_string(),
            at: At::of(plan, business),
            date: start.date().into(),
            start: clock(start),
            end: clock(zone.wall(plan.during().end)),
            starts_at: stamp(plan.start(), zone),
            customer,
            price: plan.quote(),
            segments: plan.segments().filter(|_| plan.segments().count() > 1).map(|it| Part::of(it, zone)).collect(),
        }
    }
}

// It adds nothing to a reply for a booking that has had nothing asked or paid.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Amounts {
    #[serde(skip_serializing_if = "Option::is_none")]
    paid: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub balance: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    deposit: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    deposit_due: Option<String>,
    /// The pack whose credit pays for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pack: Option<String>,
}

impl Amounts {
    pub fn of(booking: &booking::Booking) -> Self {
        let bill = &booking.bill;
        if bill.is_empty() {
            return Self::default();
        }
        Self {
            paid: Some(booking.paid().to_string()),
            balance: Some(booking.balance().to_string()),
            deposit: written(booking, bill.deposit.unwrap_or(0)),
            deposit_due: written(booking, bill.deposit_due()),
            pack: bill.credits.first().map(|credit| credit.name.clone()),
        }
    }

    /// For a preview: the deposit that `bookings` would ask for together, and the pack that they would spend from.
    pub fn to_agree(bookings: &[booking::Booking]) -> Self {
        let due = bookings.iter().map(|booking| booking.bill.deposit_due()).sum();
        let pack = bookings.iter().find_map(|booking| booking.bill.credits.first()).map(|credit| credit.name.clone());
        Self { deposit: bookings.first().and_then(|first| written(first, due)), pack, ..Self::default() }
    }

    /// Leaves out what a credit has paid, of which an unverified caller must learn nothing.
    pub fn without_credits(self, booking: &booking::Booking) -> Self {
        Self { paid: self.paid.map(|_| booking.money(booking.bill.received()).to_string()), pack: None, ..self }
    }
}

fn written(booking: &booking::Booking, amount: u64) -> Option<String> {
    (amount > 0).then(|| booking.money(amount).to_string())
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Booking {
    id: String,
    #[serde(flatten)]
    details: Preview,
    status: Status,
    #[serde(flatten)]
    pub amounts: Amounts,
    #[serde(skip_serializing_if = "Option::is_none")]
    pending_request: Option<Request>,
    /// False if whoever booked only claimed this phone number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verified: Option<bool>,
}

impl Booking {
    /// The booking with the `plan` and `status` that it had after some earlier change.
    pub fn then(booking: &booking::Booking, plan: &Plan, status: Status, business: &Business) -> Self {
        Self {
            id: booking.id.to_string(),
            details: Preview::of(plan, Some(Personal::on(booking, Detail::Name)), business),
            status,
            amounts: Amounts::of(booking),
            pending_request: None,
            verified: None,
        }
    }

    pub fn of(booking: &booking::Booking, customer: Option<Personal>, business: &Business) -> Self {
        Self {
            id: booking.id.to_string(),
            details: Preview::of(&booking.plan, customer, business),
            status: booking.status,
            amounts: Amounts::of(booking),
            pending_request: booking.request.as_ref().map(|request| Request::of(request, business)),
            verified: (!booking.is_verified()).then_some(false),
        }
    }
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct WaitlistEntry {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    service_id: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    extra_services: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    staff_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    place_id: Option<String>,
    #[serde(flatten)]
    date: Date,
    after: String,
    before: String,
}

impl WaitlistEntry {
    pub fn of(waitlist::WaitlistEntry { id, criteria, .. }: &waitlist::WaitlistEntry) -> Self {
        Self {
            id: Some(id.to_string()),
            service_id: criteria.service.to_string(),
            extra_services: criteria.extra_services.iter().map(ToString::to_string).collect(),
            staff_id: criteria.staff.as_ref().map(ToString::to_string),
            place_id: criteria.place.as_ref().map(ToString::to_string),
            date: criteria.date.into(),
            after: hh_mm(*criteria.window.start()),
            before: hh_mm(*criteria.window.end()),
        }
    }
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Request {
    id: String,
    #[serde(rename = "type")]
    kind: &'static str,
    asked_at: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    new_date: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    new_time: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    new_staff: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    new_price: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    new_service: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    new_place: Option<String>,
}

impl Request {
    pub fn of(request: &booking::request::ChangeRequest, business: &Business) -> Self {
        let to = request.asks.plan();
        Self {
            id: request.id.to_string(),
            kind: request.asks.name(),
            asked_at: stamp(request.asked_at, &business.zone),
            new_date: to.map(|to| to.promised.date().to_string()),
            new_time: to.map(|to| clock(to.promised)),
            new_price: to.map(|to| to.quote()),
            new_service: to.map(|to| joined(to.segments(), |it| &it.service)),
            new_place: to.and_then(|to| business.place_of(to)).map(|place| place.name),
            new_staff: to.map(|to| joined(to.segments(), |it| &it.staff)),
        }
    }
}

/// A time to offer, and with whom.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Alternative {
    #[serde(flatten)]
    date: Date,
    time: String,
    staff: String,
    /// Book with this as staff. If several share the visit, it has an id for each service.
    staff_id: String,
    #[serde(flatten)]
    at: At,
}

impl Alternative {
    pub fn of(plan: &Plan, business: &Business) -> Self {
        let mut ids: Vec<&str> = plan.segments().map(|it| it.staff_id.as_str()).collect();
        if !plan.is_shared_by(&plan.first().staff_id) {
            ids.truncate(1);
        }
        Self {
            date: plan.promised.date().into(),
            time: clock(plan.promised),
            staff: joined(plan.segments(), |it| &it.staff),
            staff_id: ids.join(" + "),
            at: At::of(plan, business),
        }
    }
}

/// A rule that staff have set aside.
#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Warning {
    code: String,
    message: String,
}

impl Warning {
    pub fn all(transition: &Transition) -> Vec<Self> {
        transition.warnings().iter().map(Self::of).collect()
    }

    /// Adds those of the transition's warnings that `list` does not have yet.
    pub fn add_new(list: &mut Vec<Self>, transition: &Transition) {
        let new: Vec<Self> = Self::all(transition).into_iter().filter(|warning| !list.contains(warning)).collect();
        list.extend(new);
    }

    pub fn of(rule: &Refusal) -> Self {
        Self { code: rule.code().into(), message: rule.to_string() }
    }
}
