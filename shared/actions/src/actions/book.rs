//! Booking as staff: once, or as a standing appointment.

use chrono::{Days, NaiveDate, NaiveDateTime};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::{BookingId, SeriesId};
use slotkeeper_rules::base::name::check_customer_name;
use slotkeeper_rules::base::parse;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::base::status::Status;
use slotkeeper_rules::base::time::Dates;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::contact::Contact;
use slotkeeper_rules::booking::plan::Plan;
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::scheduling::availability::{Terms, days_needed};
use slotkeeper_rules::scheduling::query::SlotQuery;
use slotkeeper_store::Needs;

use crate::cursor::Cursor;
use crate::parse::wall;
use crate::view::{Occurrence, StaffBooking};

const MOST_OCCURRENCES: u64 = 104;
const MOST_WEEKS_APART: u64 = 52;

#[derive(Deserialize, JsonSchema)]
pub struct Book {
    service: String,
    #[serde(default)]
    extra_services: Vec<String>,
    date: String,
    time: String,
    staff: Option<String>,
    #[schemars(length(max = 100))]
    customer_name: String,
    customer_phone: Option<String>,
    notes: Option<String>,
    repeat: Option<Repeat>,
    cursor: Option<Cursor<Series>>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
struct Repeat {
    every_weeks: Option<u64>,
    count: u64,
}

/// A standing appointment, as far as it has been booked.
#[derive(Clone, Serialize, Deserialize)]
struct Series {
    series_id: SeriesId,
    booked: Vec<Occurrence>,
    clashes: Vec<Clash>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Clash {
    date: NaiveDate,
    error: String,
    message: String,
}

#[derive(Serialize)]
pub struct Booked {
    /// Of a series, the first.
    booking: StaffBooking,
    #[serde(flatten)]
    series: Option<Series>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<Cursor<Series>>,
}

impl Repeat {
    /// The same time on the clock each time, whatever the clocks do in between.
    fn walls(self, first: NaiveDateTime) -> Result<Vec<NaiveDateTime>, Refusal> {
        let weeks = self.every_weeks.unwrap_or(1);
        if !(1..=MOST_WEEKS_APART).contains(&weeks) || !(1..=MOST_OCCURRENCES).contains(&self.count) {
            let limits =
                format!("\"every_weeks\" from 1 to {MOST_WEEKS_APART}, and \"count\" from 1 to {MOST_OCCURRENCES}");
            return Err(Refusal::BadInput(format!("\"repeat\" takes {limits}.")));
        }
        let walls = (0..self.count).map(|n| first + Days::new(7 * weeks * n));
        walls.map(|wall| parse::diary_date(&wall.date().to_string()).map(|_| wall)).collect()
    }
}

impl Operation for Book {
    const NAME: &str = "book";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    type Output = Booked;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Booked, Failure> {
        let wall = wall(context.business, &self.date, &self.time)?;
        let phone =
            self.customer_phone.as_ref().map(|phone| Phone::parse(phone, context.business.country)).transpose()?;
        check_customer_name(&self.customer_name)?;
        let mut query = SlotQuery::new(context.business, &self.service, &self.extra_services, self.staff.as_deref())?;
        if let Some(repeat) = self.repeat {
            return self.book_series(context, query, &repeat.walls(wall)?, phone.as_ref()).await;
        }

        let id = BookingId::random(&mut context.rng);
        context.asked_by(&mut query, &id, &self.customer_name, phone.as_ref(), Verification::Verified).await?;
        let plan = context.plan(&query, wall, Terms::Staff).await?;
        let booking = self.booking(context, id, plan, phone.as_ref());
        context.work.put_booking(ChangeKind::Booked, None, &booking).await?;
        Ok(Booked { booking: StaffBooking::of(&booking, context), series: None, cursor: None })
    }
}

impl Book {
    fn booking(&self, context: &mut CallContext, id: BookingId, plan: Plan, phone: Option<&Phone>) -> Booking {
        let mut customer = Contact::new(&self.customer_name, phone.cloned(), &mut context.rng);
        customer.add_note(self.notes.as_deref());
        Booking::new(id, plan, Status::Confirmed, Verification::Verified, customer, context.now)
    }

    /// Books as many of `walls` as one transaction holds, all with the people of the first.
    async fn book_series(
        &self,
        context: &mut CallContext<'_>,
        mut query: SlotQuery<'_>,
        walls: &[NaiveDateTime],
        phone: Option<&Phone>,
    ) -> Result<Booked, Failure> {
        let fresh = Series { series_id: SeriesId::random(&mut context.rng), booked: vec![], clashes: vec![] };
        let mut series = self.cursor.as_ref().map_or(fresh, |cursor| cursor.0.clone());
        let rest = walls.get(series.booked.len() + series.clashes.len()..).unwrap_or_default();
        let days = rest.iter().map(|wall| days_needed(context.business, Dates::single(wall.date()))).collect();
        context.work.load(Needs { days, phones: phone.into_iter().cloned().collect() }).await?;
        let mut first = match series.booked.first() {
            Some(first) => Some(context.booking(first.id.as_str(), |_| true).await?.value),
            None => None,
        };

        let mut first_refusal = None;
        for wall in rest {
            let id = BookingId::random(&mut context.rng);
            query = first.as_ref().and_then(|first| query.pinned_to(&first.plan)).unwrap_or(query);
            context.asked_by(&mut query, &id, &self.customer_name, phone, Verification::Verified).await?;
            match context.availability(Terms::Staff).plan(&query, *wall) {
                Ok(plan) => {
                    let booking =
                        Booking { series: Some(series.series_id.clone()), ..self.booking(context, id, plan, phone) };
                    if !context.work.put_booking_if_room(ChangeKind::Booked, None, &booking).await? {
                        break;
                    }
                    series.booked.push(Occurrence::of(&booking));
                    first.get_or_insert(booking);
                }
                Err(refusal) => {
                    series.clashes.push(Clash {
                        date: wall.date(),
                        error: refusal.code().into(),
                        message: refusal.to_string(),
                    });
                    first_refusal.get_or_insert(refusal);
                }
            }
        }
        let first = first.ok_or(first_refusal.unwrap_or(Refusal::SlotTaken))?;
        let cursor = (series.booked.len() + series.clashes.len() < walls.len()).then(|| Cursor(series.clone()));
        Ok(Booked { booking: StaffBooking::of(&first, context), series: Some(series), cursor })
    }
}
