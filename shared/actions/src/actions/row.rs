//! One row of an import: what it asks for, and which booking it is.

use std::ops::RangeInclusive;

use chrono::NaiveDateTime;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::CallContext;
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::id::{BookingId, SeriesId};
use slotkeeper_rules::base::limits::{MOST_CLEANUP_MINUTES, MOST_MINUTES, MOST_NOTES};
use slotkeeper_rules::base::money::{Amount, Money};
use slotkeeper_rules::base::name::{check_customer_name, fold};
use slotkeeper_rules::base::parse;
use slotkeeper_rules::base::phone::{Phone, PhoneLookup};
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::base::status::{Payment, Status};
use slotkeeper_rules::base::time::minutes;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::contact::Contact;
use slotkeeper_rules::booking::plan::Plan;
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::business::lookup::Naming;
use slotkeeper_rules::customer::person::Person;
use slotkeeper_rules::lifecycle::{ImportedRow, NewBooking, Source};
use slotkeeper_rules::scheduling::query::{Leg, SlotQuery, assigned};

use crate::parse::{money, wall};

/// For a visit of several services, `service` joins them with `+`. So may `staff`, `price` and the minutes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Row {
    pub id: Option<Box<str>>,
    pub date: Box<str>,
    pub time: Box<str>,
    pub service: Box<str>,
    pub staff: Option<Box<str>>,
    pub customer_name: Box<str>,
    pub customer_phone: Option<Box<str>>,
    pub status: Option<Status>,
    pub price: Option<Box<str>>,
    pub payment_status: Option<Payment>,
    /// What was really received, if not the price.
    pub amount_paid: Option<Box<str>>,
    pub notes: Option<Box<str>>,
    pub minutes: Option<Box<str>>,
    pub cleanup_minutes: Option<Box<str>>,
    /// Rows with the same label are one standing appointment.
    pub series: Option<Box<str>>,
    /// False for a booking that an unverified caller made.
    pub phone_verified: Option<bool>,
    /// Tells apart rows with no id for the same customer, service, staff and time, such as a cancellation and the
    /// booking that replaced it.
    pub occurrence: u32,
}

impl Row {
    /// The id that the row was exported with. Such a booking was allowed when it was made, so it need not be a service
    /// that its staff still offer.
    fn own_id(&self) -> Option<BookingId> {
        self.id.as_deref().and_then(BookingId::parse)
    }

    pub fn check_lengths(&self) -> Result<(), Refusal> {
        let texts = [
            ("customer_name", Some(&self.customer_name), 100),
            // A cancellation's reason can take an exported booking's notes a little past the usual limit.
            ("notes", self.notes.as_ref(), MOST_NOTES + 1001),
        ];
        let others = [
            ("id", self.id.as_ref()),
            ("date", Some(&self.date)),
            ("time", Some(&self.time)),
            ("service", Some(&self.service)),
            ("staff", self.staff.as_ref()),
            ("customer_phone", self.customer_phone.as_ref()),
            ("price", self.price.as_ref()),
            ("amount_paid", self.amount_paid.as_ref()),
            ("minutes", self.minutes.as_ref()),
            ("cleanup_minutes", self.cleanup_minutes.as_ref()),
            ("series", self.series.as_ref()),
        ];
        let mut texts = texts.into_iter().chain(others.map(|(name, text)| (name, text, 1000)));
        match texts.find(|(_, text, most)| text.is_some_and(|it| it.chars().nth(*most).is_some())) {
            Some((name, _, most)) => Err(Refusal::BadInput(format!("\"{name}\" is longer than {most} characters."))),
            None => Ok(()),
        }
    }

    /// The query, and the total price if the row gives only that.
    fn query<'a>(&self, business: &'a Business) -> Result<(SlotQuery<'a>, Option<Money>), Refusal> {
        let within = |range: RangeInclusive<u32>| {
            move |text: &str| {
                let wrong =
                    || Refusal::BadInput(format!("{text:?} is not from {} to {} minutes.", range.start(), range.end()));
                text.parse().ok().filter(|count| range.contains(count)).map(minutes).ok_or_else(wrong)
            }
        };
        let lengths = parse::joined(self.minutes.as_deref(), within(1..=MOST_MINUTES))?;
        let cleanups = parse::joined(self.cleanup_minutes.as_deref(), within(0..=MOST_CLEANUP_MINUTES))?;
        let prices = parse::joined(self.price.as_deref(), |text| money(business, "price", &Amount::Text(text.into())))?;
        let services = parse::joined(Some(&self.service), |typed| business.service_by(Naming::Whole, typed))?;
        let staff = assigned(business, &services, self.staff.as_deref(), Naming::Whole)?;
        let each = services.len();
        if [lengths.len(), cleanups.len()].iter().any(|count| ![0, each].contains(count))
            || ![0, 1, each].contains(&prices.len())
        {
            return Err(Refusal::BadInput(format!("Price and minutes must match the row's {each} service(s).")));
        }

        let legs = services.iter().enumerate().map(|(n, service)| {
            let mut leg = match staff[n] {
                Some(staff) if self.own_id().is_some() => Leg::by(service, vec![staff]),
                staff => Leg::new(business, service, staff)?,
            };
            leg.cleanup = cleanups.get(n).copied().unwrap_or(leg.cleanup);
            for offer in &mut leg.offers {
                offer.length = lengths.get(n).copied().unwrap_or(offer.length);
                offer.price = prices.get(n).copied().filter(|_| prices.len() > 1).unwrap_or(offer.price);
            }
            Ok(leg)
        });
        Ok((SlotQuery::of(legs)?, prices.first().copied().filter(|_| prices.len() == 1)))
    }
}

/// A row that has been read.
pub struct Wanted<'a> {
    row: &'a Row,
    pub wall: NaiveDateTime,
    pub phone: Option<PhoneLookup>,
    query: SlotQuery<'a>,
    total: Option<Money>,
    paid: Option<Money>,
    /// Of the row's id if it has one, and otherwise the same as `content`.
    identity: Digest,
    /// Of who, what and when.
    content: Digest,
    /// The id that format 1 would have given it, if that read its phone number otherwise.
    pub former_id: Option<BookingId>,
}

impl<'a> Wanted<'a> {
    pub fn read<'t: 'a>(row: &'a Row, context: &CallContext<'t>) -> Result<Self, Refusal> {
        let business = context.business;
        row.check_lengths()?;
        let wall = wall(business, &row.date, &row.time)?;
        let phone = row.customer_phone.as_ref().map(|phone| PhoneLookup::parse(phone, business.country)).transpose()?;
        check_customer_name(&row.customer_name)?;
        let (query, total) = row.query(business)?;

        let paid = row
            .amount_paid
            .as_ref()
            .map(|it| money(business, "amount_paid", &Amount::Text(it.to_string())))
            .transpose()?;
        let staff = row.staff.as_ref().map_or("", |_| query.legs()[0].offers[0].staff.id.as_str());
        let content = |phone: Option<&Phone>| {
            context.config.fingerprint(&[
                &wall.to_string(),
                &query.services(),
                staff,
                &fold(&row.customer_name),
                &phone.map(Phone::identity).unwrap_or_default(),
                &row.occurrence.to_string(),
            ])
        };
        let former = phone.as_ref().and_then(|lookup| lookup.former.as_ref()).filter(|_| row.id.is_none());
        let former_id = former.map(|former| BookingId::from_bits(content(Some(former)).bits()));
        let content = content(phone.as_ref().map(|lookup| &lookup.phone));
        let identity = row.id.as_ref().map_or_else(|| content.clone(), |id| context.config.fingerprint(&[id]));
        Ok(Self { row, wall, phone, query, total, paid, identity, content, former_id })
    }

    pub fn status(&self) -> Status {
        self.row.status.unwrap_or(Status::Confirmed)
    }

    fn payment(&self) -> Payment {
        self.row
            .payment_status
            .or(self.paid.filter(|paid| paid.minor > 0).map(|_| Payment::Captured))
            .unwrap_or_default()
    }

    pub fn person(&self) -> Person {
        Person { name: self.row.customer_name.to_string(), phone: self.phone.as_ref().map(|it| it.phone.clone()) }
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
        if found.customer.is_erased() {
            return Ok(true);
        }
        // Unless staff have changed it since, a difference means that the file says something new.
        let is_as_it_says = found.changes > 0 || (found.status, found.payment) == (self.status(), self.payment());
        if is_as_it_says
            && (found.origin == Some(self.origin()) || (found.plan.promised == self.wall && self.is_for(found)))
        {
            return Ok(true);
        }
        let (id, when) = (&found.id, found.plan.promised.format("%Y-%m-%d %H:%M"));
        Err(Refusal::BadInput(format!(
            "This is already in the diary with other details: {id}, on {when}. An import changes nothing."
        )))
    }

    /// Whether `made`, which was booked here rather than imported, is the same visit as this row.
    pub fn repeats(&self, made: &Booking) -> bool {
        self.may_be(&made.plan) && made.status.is_called_off() == self.status().is_called_off() && self.is_for(made)
    }

    /// Whether it has the time, services and staff of `plan`, and no id that says it is another booking.
    pub fn may_be(&self, plan: &Plan) -> bool {
        !self.is_exported() && plan.promised == self.wall && self.query.describes(plan)
    }

    pub fn is_exported(&self) -> bool {
        self.row.own_id().is_some()
    }

    /// The same name, and no two different numbers.
    fn is_for(&self, booking: &Booking) -> bool {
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
        let was_exported = self.is_exported();
        let row = ImportedRow {
            status: self.status(),
            payment: self.payment(),
            price: self.total,
            paid: self.paid,
            series: self.row.series.as_deref().map(|label| SeriesId::parse(label).unwrap_or_else(|| labelled(label))),
            fingerprint: self.origin(),
            verification: if self.row.phone_verified == Some(false) {
                Verification::Unverified
            } else {
                Verification::Verified
            },
            was_exported,
        };
        let mut customer = Contact::new(&self.row.customer_name, self.phone.map(|it| it.phone), &mut context.rng);
        customer.add_note(self.row.notes.as_deref());
        NewBooking { id, query: self.query, wall: self.wall, customer, source: Source::Import(row), strict: false }
    }
}
