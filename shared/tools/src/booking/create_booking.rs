use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::booking::previews::{self, BookingOutcome, Party};
use slotkeeper_engine::personal::{Detail, Personal};
use slotkeeper_engine::{Access, CallContext, Failure, Operation, WriteMode, shelves, view};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::limits::MAX_NAME;
use slotkeeper_rules::base::parse;
use slotkeeper_rules::base::refusal::BadInput;
use slotkeeper_rules::base::status::Status;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::plan::Plan;
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::business::texts::Language;
use slotkeeper_rules::scheduling::query::SlotQuery;

use super::changing::claim;
use crate::{Effect, Tool};

pub static TOOL: Tool = Tool::of::<CreateBooking>("Book an appointment", Effect::Adds);

/// Books in two calls. The first returns a preview and books nothing: read it to the customer. When they agree, call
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
    /// Id or name. Leave out for anyone.
    staff: Option<String>,
    /// Who the appointment is for.
    #[schemars(length(max = MAX_NAME))]
    customer_name: String,
    /// Up to 3 more people's names, for the same service at the same time. Not with extra_services.
    #[serde(default)]
    #[schemars(inner(length(max = MAX_NAME)))]
    also_for: Vec<String>,
    /// What the customer wants staff to know.
    notes: Option<String>,
    /// en, pt or es: the one that the customer is speaking, for their texts.
    language: Option<String>,
    /// Needed unless the platform supplies the caller's number.
    customer_phone: Option<String>,
    /// True only after the customer has agreed to the preview.
    #[serde(default)]
    customer_confirmed: bool,
}

#[derive(Serialize, JsonSchema)]
struct Created {
    /// preview, confirmed, or pending_confirmation (the time is held, and the business has yet to accept).
    status: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    preview: Option<Previewed>,
    #[serde(skip_serializing_if = "Option::is_none")]
    booking: Option<Made>,
    /// With also_for, everyone's. Each is then a booking of its own.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    party: Vec<Made>,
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
}

const REPEATED: &str = "This was booked already. Its id is given only once: a customer who lacks it must contact the business to change the booking.";

const NEW_NAME: &str = "That name is new to this number. If the caller means one of names_on_file, ask again with that name, so that their notes and history are kept.";

const NOTES_NOT_ADDED: &str = "This was booked already, and these notes were not added to it.";

fn language(typed: &str) -> Result<Language, BadInput> {
    let why = "it must be en, pt or es; for any other language, leave it out".into();
    Language::parse(typed).ok_or(BadInput::WrongValue { argument: "language".into(), why })
}

impl Operation for CreateBooking {
    const NAME: &str = "create_booking";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = super::ALLOWED;
    const ACCESS: Access =
        shelves::ADD_BOOKING.and(shelves::PREVIEW).and(shelves::COUNT_ALLOWANCE).and(shelves::COUNT_CALLER);
    const DESK_FORM: Option<slotkeeper_engine::DeskForm> = Some(crate::desk_form::to_book);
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
        let query = SlotQuery::new(business, &self.service, &self.extra_services, self.staff.as_deref())?;

        let language = self.language.as_deref().map(language).transpose()?;
        let notes = self.notes.as_deref();
        let party = Party { query, wall, names: names.clone(), claimed: &claimed, notes, language };
        // This shows the name as this caller gave it, and no id, so it tells them nothing that they did not know.
        let as_asked = |n: usize, plan: &Plan, status| Made {
            id: None,
            details: view::Preview::of(plan, Some(Personal::once(names[n].into())), &business.zone),
            status,
        };
        let in_full = |booking: &Booking| Made {
            id: Some(booking.id.to_string()),
            details: view::Preview::of(&booking.plan, Some(Personal::on(booking, Detail::Name)), &business.zone),
            status: Some(booking.status),
        };
        let mut names_on_file = vec![];
        let (mut party, message): (Vec<Made>, _) =
            match previews::book_if_confirmed(context, party, self.customer_confirmed).await? {
                BookingOutcome::Previewed { plans, names_on_file: names } => {
                    names_on_file = names.into_iter().map(Personal::once).collect();
                    let message = (!names_on_file.is_empty()).then_some(NEW_NAME);
                    (plans.iter().enumerate().map(|(n, plan)| as_asked(n, plan, None)).collect(), message)
                }
                BookingOutcome::Booked(made) => (made.iter().map(in_full).collect(), None),
                BookingOutcome::BookedAlready(made) if claimed.verification == Verification::Unverified => (
                    made.iter().enumerate().map(|(n, it)| as_asked(n, &it.plan, Some(it.status))).collect(),
                    Some(REPEATED),
                ),
                BookingOutcome::BookedAlready(made) => {
                    let has_new_notes = self.notes.as_ref().is_some_and(|notes| !made[0].customer.has_note(notes));
                    (made.iter().map(in_full).collect(), has_new_notes.then_some(NOTES_NOT_ADDED))
                }
            };
        let first = if party.len() == 1 { party.remove(0) } else { party[0].clone() };
        Ok(match first.status {
            Some(status) => Created {
                status: status.to_string(),
                preview: None,
                booking: Some(first),
                party,
                message,
                names_on_file,
            },
            None => {
                let phone = self
                    .customer_phone
                    .is_some()
                    .then(|| Personal::once(claimed.other.as_ref().unwrap_or(claimed.phone()).to_string()));
                let preview = Some(Previewed { details: first.details, phone });
                Created { status: "preview".into(), preview, booking: None, party, message, names_on_file }
            }
        })
    }
}
