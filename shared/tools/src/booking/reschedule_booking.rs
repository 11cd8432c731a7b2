use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::booking::moving::{self, Move, MoveOutcome};
use slotkeeper_engine::booking::needs_change::Suspected;
use slotkeeper_engine::{Access, CallContext, DeskForm, Failure, Operation, Shelf, WriteMode, schema, shelves, view};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::limits::MAX_NAME;
use slotkeeper_rules::base::name::check_customer_name;
use slotkeeper_rules::base::parse;
use slotkeeper_rules::lifecycle::{Actor, Amendment};
use slotkeeper_rules::scheduling::moving::NewServices;

use super::changing::{Changed, claim_with_id, needs_no_phone};
use crate::{Effect, Tool, desk_form};

pub static TOOL: Tool = Tool::of::<RescheduleBooking>("Move or change a booking", Effect::Alters);

/// Changes a booking's time, person or service at once, so agree that with the customer first. Close to the appointment it returns
/// pending_approval instead: it stands as it was until staff agree. If it returns a preview, read out say: when the customer
/// agrees, call again with customer_confirmed true. Moving a booking to its own time withdraws its pending_request.
#[derive(Deserialize, JsonSchema)]
struct RescheduleBooking {
    booking_id: String,
    /// Needed unless the platform supplies the caller's number.
    customer_phone: Option<String>,
    /// YYYY-MM-DD. Leave out to keep the date.
    new_date: Option<String>,
    /// Local start time, HH:MM. Leave out to keep the time.
    new_time: Option<String>,
    /// Id or name. Replaces all of the booking's services.
    service: Option<String>,
    /// All that should follow the first service, in order.
    #[serde(default)]
    extra_services: Vec<String>,
    /// Id or name. Leave out to keep the same person.
    staff: Option<String>,
    /// Id or name. Leave out to keep the place.
    place: Option<String>,
    /// The answer to a new service's ask.
    notes: Option<String>,
    /// Only to correct a wrong name: who this appointment is really for.
    #[schemars(length(max = MAX_NAME))]
    customer_name: Option<String>,
    /// True only after the customer has agreed to a preview.
    #[serde(default)]
    customer_confirmed: bool,
}

#[derive(Serialize, JsonSchema)]
#[schemars(transform = schema::abridge)]
struct Rescheduled {
    #[serde(flatten)]
    changed: Changed,
    /// Nothing has changed yet.
    #[serde(skip_serializing_if = "Option::is_none")]
    preview: Option<Previewed>,
}

#[derive(Serialize, JsonSchema)]
struct Previewed {
    #[serde(flatten)]
    details: view::Preview,
    #[serde(flatten)]
    amounts: view::Amounts,
}

impl Operation for RescheduleBooking {
    const NAME: &str = "reschedule_booking";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = super::ALLOWED;
    const ACCESS: Access = shelves::CHANGE_BOOKING
        .and(shelves::CLAIM_BOOKING)
        .and(shelves::PREVIEW)
        .and(shelves::COUNT_CALLER)
        .and(shelves::JUDGE_BOOKINGS)
        .and(shelves::IDENTIFY)
        .and(shelves::PUT_CUSTOMER)
        .puts(&[Shelf::Requests])
        .deletes(&[Shelf::Histories]);
    const DESK_FORM: Option<DeskForm> = Some(desk_form::to_move);
    type Output = Rescheduled;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Rescheduled, Failure> {
        let business = context.business;
        let phone = self.customer_phone.as_deref();
        if !needs_no_phone(context, phone) {
            context.call.caller.check_has_phone(business, phone)?;
        }
        let date = self.new_date.as_deref().map(parse::date).transpose()?;
        let time = self.new_time.as_deref();
        let services = NewServices { first: self.service.as_deref(), extra: &self.extra_services };
        let amendment = Amendment::parse(business, context.actor(), date, time, services, self.staff.as_deref())?;
        let amendment = Amendment { place: self.place.as_deref(), notes: self.notes.as_deref(), ..amendment };
        let customer_name = self.customer_name.as_deref();
        match customer_name {
            Some(name) => check_customer_name(name)?,
            None => _ = amendment.unless_empty()?,
        }
        let claimed = claim_with_id(context, phone)?;

        let asked = Move {
            booking_id: &self.booking_id,
            claimed: claimed.as_ref(),
            if_revision: None,
            amendment,
            customer_name,
            is_agreed: self.customer_confirmed,
        };
        let suspected = Suspected::read(context);
        let (suspected, moved) = futures::try_join!(suspected, moving::move_if_confirmed(context, asked))?;
        let MoveOutcome { booking, preview } = moved;
        suspected.judge(context, [&booking]).await?;
        let changed = match &preview {
            Some(after) => Changed::not_yet(&booking, after, context),
            None if amendment.is_a_move() => Changed::of("rescheduled", &booking, context),
            None => Changed::renamed(&booking, context),
        };
        let preview = preview.map(|mut after| {
            if context.actor() == Actor::STRANGER {
                after.bill.credits.clear();
            }
            Previewed {
                details: view::Preview::of(moving::plan_wanted(&after), context.name_on(&after), business),
                amounts: view::Amounts::to_agree(&[after]),
            }
        });
        Ok(Rescheduled { changed, preview })
    }
}
