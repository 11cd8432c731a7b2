use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::{CallContext, Confirmed, Failure, Operation, WriteMode, view};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::parse::{self, Time};
use slotkeeper_rules::lifecycle::Amendment;

use super::changing::{Changed, claim_with_id, needs_no_phone};
use crate::{Effect, Tool};

pub static TOOL: Tool = Tool::of::<RescheduleBooking>("Move a booking", Effect::Alters);

/// Moves a booking at once, so agree the new time with the customer first. Close to the appointment it returns
/// pending_approval instead: the old time stands until staff agree. If the price would change it returns a preview: when
/// the customer agrees, call again with customer_confirmed true. Moving a booking to its own time withdraws its
/// pending_request.
#[derive(Deserialize, JsonSchema)]
struct RescheduleBooking {
    booking_id: String,
    /// Needed unless the platform supplies the caller's number.
    customer_phone: Option<String>,
    /// YYYY-MM-DD.
    new_date: String,
    /// Local start time, HH:MM.
    new_time: String,
    /// Id or name. Leave out to keep the same person.
    staff: Option<String>,
    /// True only after the customer has agreed to a preview.
    #[serde(default)]
    customer_confirmed: bool,
}

#[derive(Serialize, JsonSchema)]
struct Moved {
    #[serde(flatten)]
    changed: Changed,
    /// Nothing has changed yet.
    #[serde(skip_serializing_if = "Option::is_none")]
    preview: Option<view::Preview>,
}

impl Operation for RescheduleBooking {
    const NAME: &str = "reschedule_booking";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = super::ALLOWED;
    type Output = Moved;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Moved, Failure> {
        let (business, phone) = (context.business, self.customer_phone.as_deref());
        if !needs_no_phone(context, phone) {
            context.call.caller.check_has_phone(business, phone)?;
        }
        let date = parse::date(&self.new_date)?;
        let wall = Time::parse(&self.new_time)?.on(date, &business.zone)?;
        let claimed = claim_with_id(context, phone)?;

        let amendment = Amendment { wall, staff: self.staff.as_deref(), price: None, strict: false };
        let moved = context.move_if_confirmed(&self.booking_id, claimed.as_ref(), amendment, self.customer_confirmed);
        Ok(match moved.await? {
            (_, Confirmed::Done(booking) | Confirmed::Repeated(booking)) => {
                Moved { changed: Changed::of("rescheduled", &booking, context), preview: None }
            }
            (booking, Confirmed::NotYet(plan)) => Moved {
                changed: Changed::not_yet(&booking, context),
                preview: Some(view::Preview::of(&plan, context.name_on(&booking), &business.zone)),
            },
        })
    }
}
