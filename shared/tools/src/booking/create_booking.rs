use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::personal::{Detail, Personal};
use slotkeeper_engine::{CallContext, Confirmed, Failure, Operation, WriteMode, view};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::name::check_customer_name;
use slotkeeper_rules::base::parse::{self, Time};
use slotkeeper_rules::base::status::Status;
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
    #[schemars(length(max = 100))]
    customer_name: String,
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
    preview: Option<view::Preview>,
    #[serde(skip_serializing_if = "Option::is_none")]
    booking: Option<Made>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<&'static str>,
}

#[derive(Serialize, JsonSchema)]
struct Made {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    #[serde(flatten)]
    details: view::Preview,
    status: Status,
}

const REPEATED: &str = "This was booked already. Its id is given only once: a customer who lacks it must contact the business to change the booking.";

impl Operation for CreateBooking {
    const NAME: &str = "create_booking";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = super::ALLOWED;
    type Output = Created;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Created, Failure> {
        let (business, caller) = (context.business, &context.call.caller);
        caller.check_has_phone(business, self.customer_phone.as_deref())?;
        let date = parse::date(&self.date)?;
        let wall = Time::parse(&self.time)?.on(date, &business.zone)?;
        let claimed = claim(context, self.customer_phone.as_deref())?;
        check_customer_name(&self.customer_name)?;
        caller.check_may_book(&claimed)?;
        let query = SlotQuery::new(business, &self.service, &self.extra_services, self.staff.as_deref())?;

        let (name, zone) = (&self.customer_name, &business.zone);
        let (booking, is_repeat) =
            match context.book_if_confirmed(query, wall, name, &claimed, self.customer_confirmed).await? {
                Confirmed::Done(booking) => (booking, false),
                Confirmed::Repeated(booking) => (booking, true),
                Confirmed::NotYet(plan) => {
                    let preview = Some(view::Preview::of(&plan, Some(Personal::once(name.clone())), zone));
                    return Ok(Created { status: "preview".into(), preview, booking: None, message: None });
                }
            };
        let (id, name) = if is_repeat {
            (None, Personal::once(name.clone()))
        } else {
            (Some(booking.id.to_string()), Personal::on(&booking, Detail::Name))
        };
        let made = Made { id, details: view::Preview::of(&booking.plan, Some(name), zone), status: booking.status };
        Ok(Created {
            status: booking.status.to_string(),
            preview: None,
            booking: Some(made),
            message: is_repeat.then_some(REPEATED),
        })
    }
}
