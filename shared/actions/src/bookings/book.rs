//! Booking as staff: once, or as a standing appointment.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::name::check_customer_name;
use slotkeeper_rules::lifecycle::Source;
use slotkeeper_rules::scheduling::query::SlotQuery;

use super::series::{Progress, Repeat, Series, Visit};
use crate::cursor::Cursor;
use crate::parse::{phone, staff_in_reach, wall};
use crate::view::{StaffBooking, Warning};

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
    #[serde(default)]
    strict: bool,
    repeat: Option<Repeat>,
    cursor: Option<Cursor<Progress>>,
}

#[derive(Serialize, JsonSchema)]
pub struct Booked {
    /// Of a series, the first.
    booking: StaffBooking,
    warnings: Vec<Warning>,
    #[serde(flatten)]
    series: Option<Series>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<Cursor<Progress>>,
}

impl Operation for Book {
    const NAME: &str = "book";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::DIARY;
    type Output = Booked;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Booked, Failure> {
        let wall = wall(context.business, &self.date, &self.time)?;
        let (phone, is_phone_doubtful) = phone(context.business, self.customer_phone.as_deref())?;
        check_customer_name(&self.customer_name)?;
        let staff = staff_in_reach(context, self.staff, self.extra_services.iter().chain([&self.service]))?;
        let query = SlotQuery::assigned(context.business, &self.service, &self.extra_services, staff.as_deref())?;
        let visit = Visit {
            query,
            name: &self.customer_name,
            phone,
            is_phone_doubtful,
            notes: self.notes.as_deref(),
            strict: self.strict,
        };

        let Some(repeat) = self.repeat else {
            let new = visit.at(
                wall,
                Source::Single { shown: None, through: context.call.actor.clone(), party: None },
                context,
            );
            let booked = context.create(new).await?;
            let booking = StaffBooking::of(booked.booking(), context);
            return Ok(Booked { booking, warnings: Warning::all(&booked), series: None, cursor: None });
        };
        let walls = repeat.walls(wall)?;
        let (first, progress) = visit.book_series(context, &walls, self.cursor.map(|cursor| cursor.0)).await?;
        let cursor = (progress.series.dates_done() < walls.len()).then(|| Cursor(progress.clone()));
        let Progress { series, warnings } = progress;
        Ok(Booked { booking: StaffBooking::of(&first, context), warnings, series: Some(series), cursor })
    }
}
