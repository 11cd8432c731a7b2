use schemars::JsonSchema;
use serde::Deserialize;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, near};
use slotkeeper_rules::audit::{ChangeKind, Outcome};
use slotkeeper_rules::base::parse::{self, Time};
use slotkeeper_rules::base::status::Status;
use slotkeeper_rules::booking::request::Asks;
use slotkeeper_rules::scheduling::availability::days_needed;
use slotkeeper_rules::scheduling::query::SlotQuery;
use slotkeeper_store::Needs;

use super::changing::{Changed, ask_staff, changed, claim_with_id, needs_no_phone, reaches, waiting};
use crate::{Effect, Tool};

pub static TOOL: Tool = Tool::of::<RescheduleBooking>("Move a booking", Effect::Alters, super::ROLES);

/// Moves a booking at once, so agree the new time with the customer first. Close to the appointment it returns
/// pending_approval instead: the old time stands until staff agree.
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
}

impl Operation for RescheduleBooking {
    const NAME: &str = "reschedule_booking";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    type Output = Changed;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Changed, Failure> {
        let (business, now, phone) = (context.business, context.now, self.customer_phone.as_deref());
        if !needs_no_phone(context, phone) {
            context.call.caller.check_has_phone(business, phone)?;
        }
        let date = parse::date(&self.new_date)?;
        let wall = Time::parse(&self.new_time)?.on(date, &business.zone)?;
        let claimed = claim_with_id(context, phone)?;

        let days = vec![days_needed(business, near(business, now, date))];
        let needs = Needs { days, phones: claimed.iter().map(|claimed| claimed.phone.clone()).collect() };
        let booking = context.booking_with(&self.booking_id, reaches(claimed.as_ref()), needs).await?;
        booking.check_active()?;
        let mut query = SlotQuery::moving(business, &booking.plan, self.staff.as_deref())?;
        booking.check_not_started(now)?;
        if booking.is_at(&query, wall, &business.zone) {
            return Ok(changed(context, "rescheduled", &booking));
        }
        if booking.request_to_move(&query, wall).is_some() {
            return Ok(waiting(context, &booking));
        }

        let (customer, verification) =
            (&booking.customer, claimed.map_or(booking.verification, |claimed| claimed.verification));
        context.asked_by(&mut query, &booking.id, &customer.name, customer.phone.as_ref(), verification).await?;
        let plan = context.plan(&query, wall, context.as_customer()).await?;
        if booking.is_late_to_change(&business.rules, now) {
            return ask_staff(context, &booking, Asks::Reschedule { to: plan.into(), verification }, None).await;
        }
        let moved = booking.rescheduled(&query, plan, verification, now);
        context.work.put_booking(ChangeKind::Rescheduled, Some(&booking), &moved).await?;
        if moved.status == Status::PendingConfirmation {
            context.summary.outcome = Outcome::NeedsApproval;
        }
        Ok(changed(context, "rescheduled", &moved))
    }
}
