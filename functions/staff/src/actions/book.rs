//! Booking as staff: once, or as a standing appointment.

use chrono::{Days, NaiveDate, NaiveDateTime};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_rules::audit::Event;
use slotkeeper_rules::availability::{Terms, days_needed};
use slotkeeper_rules::booking::{Booking, Personal};
use slotkeeper_rules::customer::Pool;
use slotkeeper_rules::id::{BookingId, SeriesId};
use slotkeeper_rules::name::check_customer_name;
use slotkeeper_rules::phone::Phone;
use slotkeeper_rules::plan::Plan;
use slotkeeper_rules::refusal::Refusal;
use slotkeeper_rules::status::Status;
use slotkeeper_rules::time::Dates;
use slotkeeper_rules::typed;
use slotkeeper_rules::wish::Wish;
use slotkeeper_store::Needs;
use slotkeeper_tools::call::{Failure, Operation, Reach, Turn};

use crate::cursor::Cursor;
use crate::typed::wall;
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
        walls.map(|wall| typed::diary_date(&wall.date().to_string()).map(|_| wall)).collect()
    }
}

impl Operation for Book {
    const NAME: &str = "book";
    const REACH: Reach = Reach::Changes;
    type Output = Booked;

    async fn decide(self, turn: &mut Turn<'_>) -> Result<Booked, Failure> {
        let wall = wall(turn.business, &self.date, &self.time)?;
        let phone = self.customer_phone.as_ref().map(|phone| Phone::parse(phone, turn.business.country)).transpose()?;
        check_customer_name(&self.customer_name)?;
        let mut wish = Wish::new(turn.business, &self.service, &self.extra_services, self.staff.as_deref())?;
        if let Some(repeat) = self.repeat {
            return self.book_series(turn, wish, &repeat.walls(wall)?, phone.as_ref()).await;
        }

        let id = BookingId::random(&mut turn.rng);
        turn.wished_by(&mut wish, &id, &self.customer_name, phone.as_ref(), Pool::Verified).await?;
        let plan = turn.plan(&wish, wall, Terms::Staff).await?;
        let booking = self.booking(turn, id, plan, phone.as_ref());
        turn.ledger.put_booking(Event::Booked, None, &booking).await?;
        Ok(Booked { booking: StaffBooking::of(&booking, turn), series: None, cursor: None })
    }
}

impl Book {
    fn booking(&self, turn: &mut Turn, id: BookingId, plan: Plan, phone: Option<&Phone>) -> Booking {
        let mut customer = Personal::new(&self.customer_name, phone.cloned(), &mut turn.rng);
        customer.add_note(self.notes.as_deref());
        Booking::new(id, plan, Status::Confirmed, Pool::Verified, customer, turn.now)
    }

    /// Books as many of `walls` as one transaction holds, all with the people of the first.
    async fn book_series(
        &self,
        turn: &mut Turn<'_>,
        mut wish: Wish<'_>,
        walls: &[NaiveDateTime],
        phone: Option<&Phone>,
    ) -> Result<Booked, Failure> {
        let fresh = Series { series_id: SeriesId::random(&mut turn.rng), booked: vec![], clashes: vec![] };
        let mut series = self.cursor.as_ref().map_or(fresh, |cursor| cursor.0.clone());
        let rest = walls.get(series.booked.len() + series.clashes.len()..).unwrap_or_default();
        let days = rest.iter().map(|wall| days_needed(turn.business, Dates::single(wall.date()))).collect();
        turn.ledger.load(Needs { days, phones: phone.into_iter().cloned().collect() }).await?;
        let mut first = match series.booked.first() {
            Some(first) => Some(turn.booking(first.id.as_str(), |_| true).await?.value),
            None => None,
        };

        let mut first_refusal = None;
        for wall in rest {
            let id = BookingId::random(&mut turn.rng);
            wish = first.as_ref().and_then(|first| wish.pinned_to(&first.plan)).unwrap_or(wish);
            turn.wished_by(&mut wish, &id, &self.customer_name, phone, Pool::Verified).await?;
            match turn.availability(Terms::Staff).plan(&wish, *wall) {
                Ok(plan) => {
                    let booking =
                        Booking { series: Some(series.series_id.clone()), ..self.booking(turn, id, plan, phone) };
                    if !turn.ledger.put_booking_if_room(Event::Booked, None, &booking).await? {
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
        Ok(Booked { booking: StaffBooking::of(&first, turn), series: Some(series), cursor })
    }
}
