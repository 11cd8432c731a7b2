use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use slotkeeper_engine::booking::course::Repeating;
use slotkeeper_engine::booking::previews::{self, BookingOutcome, Party, Stage};
use slotkeeper_engine::booking::repeating::Clash;
use slotkeeper_engine::money::view::HowToPay;
use slotkeeper_engine::personal::{Detail, Personal};
use slotkeeper_engine::{Access, CallContext, DeskForm, Failure, Operation, WriteMode, schema, shelves, view};
use slotkeeper_language::Course;
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::limits::MAX_NAME;
use slotkeeper_rules::base::parse;
use slotkeeper_rules::base::status::Status;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::scheduling::query::SlotQuery;

use super::changing::claim;
use super::telling::{language, record_read, speaker};
use crate::{Effect, Tool, desk_form};

pub static TOOL: Tool = Tool::of::<CreateBooking>("Book an appointment", Effect::Adds);

/// Books in two calls. The first returns a preview and books nothing: read out its say. When they agree, call
/// again with the same details and customer_confirmed true. If that returns a preview, something changed: ask again.
#[derive(Deserialize, JsonSchema)]
struct CreateBooking {
    /// Id or name.
    service: String,
    /// More services for the same visit, done after it in this order.
    #[serde(default)]
    extra_services: Vec<String>,
    /// YYYY-MM-DD.
    date: String,
    /// Local start time, HH:MM.
    time: String,
    /// Id or name, or a suggestion's staff_id. Leave out for anyone.
    staff: Option<String>,
    /// Id or name, if there are places.
    place: Option<String>,
    /// Who the appointment is for.
    #[schemars(length(max = MAX_NAME))]
    customer_name: String,
    /// Up to 3 more people's names, for the same service at the same time. Not with extra_services.
    #[serde(default)]
    #[schemars(inner(length(max = MAX_NAME)))]
    also_for: Vec<String>,
    /// For a course: how many dates in all, counting the first. Not with also_for.
    repeat_times: Option<u64>,
    /// Weeks between them. Default 1.
    repeat_every_weeks: Option<u64>,
    /// For staff to know, and the answer to a service's ask.
    notes: Option<String>,
    /// en, pt or es: the one that the customer is speaking, for say and their texts.
    language: Option<String>,
    /// Needed unless the platform supplies the caller's number.
    customer_phone: Option<String>,
    /// True only after the customer has agreed to the preview.
    #[serde(default)]
    customer_confirmed: bool,
}

#[derive(Serialize, JsonSchema)]
#[schemars(transform = schema::abridge)]
struct Created {
    /// preview, confirmed, or pending_confirmation (the time is held, until a deposit is paid or the business accepts).
    status: String,
    say: String,
    #[serde(flatten)]
    how_to_pay: HowToPay,
    #[serde(skip_serializing_if = "Option::is_none")]
    preview: Option<Previewed>,
    #[serde(skip_serializing_if = "Option::is_none")]
    booking: Option<Made>,
    /// With also_for, everyone's, each as booking is. Each is then a booking of its own.
    #[schemars(with = "Vec<Map<String, Value>>")]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    party: Vec<Made>,
    /// With repeat_times, each date. Each is then a booking of its own.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    dates: Vec<CourseDate>,
    /// The dates of the course that are left out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    clashes: Vec<Clash>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<&'static str>,
    /// The name is new to this number, which has these. Ask whether one of them is meant, and if so book under that name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    names_on_file: Vec<Personal>,
}

#[derive(Serialize, JsonSchema)]
struct Previewed {
    #[serde(flatten)]
    details: view::Preview,
    #[serde(flatten)]
    amounts: view::Amounts,
    /// How customer_phone was understood. Read it back to the customer.
    #[serde(skip_serializing_if = "Option::is_none")]
    phone: Option<Personal>,
}

#[derive(Clone, Serialize, JsonSchema)]
struct Made {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    #[serde(flatten)]
    details: view::Preview,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<Status>,
    #[serde(flatten)]
    amounts: view::Amounts,
}

#[derive(Serialize, JsonSchema)]
struct CourseDate {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    #[serde(flatten)]
    date: view::Date,
}

const REPEATED: &str = "This was booked already. Its id is given only once: a customer who lacks it must contact the business to change the booking.";

const NEW_NAME: &str = "That name is new to this number. If the caller means one of names_on_file, ask again with that name, so that their notes and history are kept.";

const NOTES_NOT_ADDED: &str = "This was booked already, and these notes were not added to it.";

impl Operation for CreateBooking {
    const NAME: &str = "create_booking";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = super::ALLOWED;
    const ACCESS: Access = shelves::ADD_BOOKING
        .and(shelves::PREVIEW)
        .and(shelves::COUNT_ALLOWANCE)
        .and(shelves::COUNT_CALLER)
        .and(shelves::START_A_SERIES);
    const DESK_FORM: Option<DeskForm> = Some(desk_form::to_book);
    type Output = Created;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Created, Failure> {
        let business = context.business;
        let caller = &context.call.caller;
        caller.check_has_phone(business, self.customer_phone.as_deref())?;
        let date = parse::date(&self.date)?;
        let wall = context.actor().start_time(business, &self.time, Some(date))?.on(date, &business.zone)?;
        let claimed = claim(context, self.customer_phone.as_deref())?;
        let names = previews::party_names(&self.customer_name, &self.also_for, !self.extra_services.is_empty())?;
        caller.check_may_book(&claimed)?;
        let query = SlotQuery::new(
            business,
            &self.service,
            &self.extra_services,
            self.staff.as_deref(),
            self.place.as_deref(),
        )?;

        let language = self.language.as_deref().map(language).transpose()?;
        let notes = self.notes.as_deref();
        let repeating = Repeating::parse(self.repeat_times, self.repeat_every_weeks)?;
        let party = Party { query, wall, names: names.clone(), claimed: &claimed, notes, language, repeating };
        let BookingOutcome { stage, bookings, clashes, names_on_file } =
            previews::book_if_confirmed(context, party, self.customer_confirmed).await?;
        let first = &bookings[0];
        let is_booked = stage != Stage::Previewed;
        let is_a_strangers_repeat = stage == Stage::BookedAlready && claimed.verification == Verification::Unverified;

        let shown = |(booking, name): (&Booking, &&str)| {
            // The name as this caller gave it, with no id, tells them nothing that they did not know.
            let is_as_asked = !is_booked || is_a_strangers_repeat;
            let name = if is_as_asked { Personal::once((*name).into()) } else { Personal::on(booking, Detail::Name) };
            Made {
                id: (!is_as_asked).then(|| booking.id.to_string()),
                details: view::Preview::of(&booking.plan, Some(name), business),
                status: is_booked.then_some(booking.status),
                amounts: if is_booked {
                    context.shown(booking).amounts
                } else {
                    view::Amounts::to_agree(std::slice::from_ref(booking))
                },
            }
        };
        let mut party: Vec<Made> = bookings.iter().zip(&names).map(shown).collect();
        let made = if party.len() == 1 { party.remove(0) } else { party[0].clone() };
        let phone = self.customer_phone.as_ref().map(|_| claimed.other.as_ref().unwrap_or(claimed.phone()));
        let (preview, booking) = if is_booked {
            (None, Some(made))
        } else {
            (
                Some(Previewed {
                    details: made.details,
                    amounts: view::Amounts::to_agree(&bookings),
                    phone: phone.map(|it| Personal::once(it.to_string())),
                }),
                None,
            )
        };
        let has_new_notes = notes.is_some_and(|notes| !first.customer.has_note(notes));
        let message = match stage {
            Stage::Previewed => (!names_on_file.is_empty()).then_some(NEW_NAME),
            Stage::BookedAlready if is_a_strangers_repeat => Some(REPEATED),
            Stage::BookedAlready => has_new_notes.then_some(NOTES_NOT_ADDED),
            Stage::Booked => None,
        };

        let left_out = clashes.iter().map(|clash| clash.date).collect();
        let course = repeating.map(|repeating| Course { every_weeks: repeating.every_weeks as u32, left_out });
        // The caller may be speaking another language than the customer's record has.
        let record = record_read(first, context).filter(|_| first.customer.language.is_none());
        let course_date = |booking: &Booking| CourseDate {
            id: is_booked.then(|| booking.id.to_string()),
            date: booking.plan.promised.date().into(),
        };
        Ok(Created {
            how_to_pay: HowToPay::of(bookings.iter().filter(|_| is_booked), context),
            status: if is_booked {
                bookings.iter().find(|it| it.bill.invoice.is_some()).unwrap_or(first).status.to_string()
            } else {
                "preview".into()
            },
            say: speaker(first, record, context).new_bookings(&bookings, course.as_ref(), is_booked),
            preview,
            booking,
            party,
            dates: bookings.iter().filter(|_| repeating.is_some()).map(course_date).collect(),
            clashes,
            message,
            names_on_file: names_on_file.into_iter().map(Personal::once).collect(),
        })
    }
}
