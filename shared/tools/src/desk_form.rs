//! The `desk_url` of a refusal: the desk's form, filled in with what the owner's assistant asked for.
//!
//! The desk reads these fields in `diary/linked_form.js`. None is a price, a message to the customer or an override. The last is
//! always the time, because a chat app may take a full stop at the end of a link for the end of the sentence.

use chrono::NaiveDateTime;
use futures::future::BoxFuture;
use schemars::JsonSchema;
use serde::Deserialize;
use slotkeeper_engine::booking::by_staff::BookingDetails;
use slotkeeper_engine::{CallContext, Failure, arguments, setting_aside, view};
use slotkeeper_rules::access::site::DeskPlace;
use slotkeeper_rules::base::parse;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::lifecycle::Amendment;
use slotkeeper_rules::scheduling::moving::NewServices;
use slotkeeper_rules::scheduling::query::SlotQuery;

type Found<'t> = BoxFuture<'t, Result<Option<DeskPlace>, Failure>>;

/// The arguments of `create_booking` that the form has a place for.
#[derive(Deserialize, JsonSchema)]
struct AskedBooking {
    service: String,
    #[serde(default)]
    extra_services: Vec<String>,
    date: String,
    time: String,
    staff: Option<String>,
    place: Option<String>,
    customer_name: String,
    customer_phone: String,
    notes: Option<String>,
    #[serde(default)]
    also_for: Vec<String>,
    repeat_times: Option<u32>,
    repeat_every_weeks: Option<u32>,
}

/// The arguments of `reschedule_booking` that the form has a place for.
#[derive(Deserialize, JsonSchema)]
struct AskedMove {
    booking_id: String,
    new_date: Option<String>,
    new_time: Option<String>,
    service: Option<String>,
    #[serde(default)]
    extra_services: Vec<String>,
    staff: Option<String>,
    place: Option<String>,
}

/// The form for a new booking. It books one person, so of a party it has the first, and says how many others there are.
pub fn to_book<'t>(context: &'t mut CallContext<'_>, refusal: &'t Refusal) -> Found<'t> {
    Box::pin(async move {
        if !setting_aside::is_for_the_desk(context, refusal) {
            return Ok(None);
        }
        let business = context.business;
        let asked: AskedBooking = arguments::read_some(&context.call.arguments, business)?;
        let wall = context.actor().start(business, &asked.date, &asked.time)?;
        let phone = Phone::parse(&asked.customer_phone, business.country)?;
        let query = SlotQuery::new(
            business,
            &asked.service,
            &asked.extra_services,
            asked.staff.as_deref(),
            asked.place.as_deref(),
        )?;
        let fields = [
            ("form", Some("book".into())),
            ("name", Some(asked.customer_name.clone())),
            ("phone", Some(phone.to_string())),
            ("notes", asked.notes.clone()),
            ("services", Some(service_ids(&query))),
            ("staff", staff_ids(business, asked.staff.as_deref())?),
            ("place", place_id(business, asked.place.as_deref())?),
            ("others", (!asked.also_for.is_empty()).then(|| asked.also_for.len().to_string())),
            ("count", asked.repeat_times.map(|count| count.to_string())),
            ("weeks", asked.repeat_every_weeks.map(|weeks| weeks.to_string())),
        ];
        let details = BookingDetails {
            asks_deposit: false,
            query,
            name: &asked.customer_name,
            phone: Some(phone),
            is_phone_doubtful: false,
            notes: None,
            strict: false,
        };
        setting_aside::check_booking(context, &details, wall).await?;
        Ok(Some(form(fields, wall)))
    })
}

/// The form that moves a booking. The desk reads the customer from the booking, so this link has none of her details.
pub fn to_move<'t>(context: &'t mut CallContext<'_>, refusal: &'t Refusal) -> Found<'t> {
    Box::pin(async move {
        if !setting_aside::is_for_the_desk(context, refusal) {
            return Ok(None);
        }
        let business = context.business;
        let asked: AskedMove = arguments::read_some(&context.call.arguments, business)?;
        let booking = context.booking(&asked.booking_id, |_| true).await?;
        let was = booking.plan.promised;
        let new_date = asked.new_date.as_deref().map(parse::diary_date).transpose()?;
        let time = asked.new_time.as_deref().map(|typed| context.actor().start_time(business, typed, new_date));
        let time = time.transpose()?;
        let date = new_date.unwrap_or(was.date());
        let wall = time.map_or(Ok(date.and_time(was.time())), |time| time.on(date, &business.zone))?;

        let services = NewServices { first: asked.service.as_deref(), extra: &asked.extra_services };
        let staff = asked.staff.as_deref();
        let place = asked.place.as_deref();
        let query = SlotQuery::moving(business, &booking.id, &booking.plan, services, staff, place)?;
        let fields = [
            ("form", Some("move".into())),
            ("booking", Some(booking.id.to_string())),
            ("services", services.are_given().then(|| service_ids(&query))),
            ("staff", staff_ids(business, staff)?),
            ("place", place_id(business, place)?),
        ];
        let amendment = Amendment { date: new_date, time, services, staff, place, ..Amendment::default() };
        setting_aside::check_move(context, &booking, amendment).await?;
        Ok(Some(form(fields, wall)))
    })
}

fn service_ids(query: &SlotQuery) -> String {
    query.legs().iter().map(|leg| leg.service.id.as_str()).collect::<Vec<_>>().join(",")
}

fn place_id(business: &Business, typed: Option<&str>) -> Result<Option<String>, Refusal> {
    typed.map(|typed| Ok(business.place(typed)?.id.to_string())).transpose()
}

/// A move may name one person for each service.
fn staff_ids(business: &Business, typed: Option<&str>) -> Result<Option<String>, Refusal> {
    let ids = parse::joined(typed, |name| business.member(name).map(|staff| staff.id.as_str()))?;
    Ok((!ids.is_empty()).then(|| ids.join(",")))
}

fn form(fields: impl IntoIterator<Item = (&'static str, Option<String>)>, wall: NaiveDateTime) -> DeskPlace {
    let given = fields.into_iter().filter_map(|(name, value)| Some((name, value?)));
    DeskPlace::Form(given.chain([("date", wall.date().to_string()), ("time", view::clock(wall))]).collect())
}
