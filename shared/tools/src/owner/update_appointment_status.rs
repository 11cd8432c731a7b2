use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::booking::needs_change::Suspected;
use slotkeeper_engine::booking::steps;
use slotkeeper_engine::{Access, CallContext, Failure, Operation, WriteMode, shelves};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::money::Money;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::base::status::{PaymentStatus, Status};
use slotkeeper_rules::lifecycle::{Command, Mark};

use super::Appointment;
use crate::{Effect, Tool};

pub static TOOL: Tool = Tool::of::<UpdateAppointmentStatus>("Update an appointment", Effect::Alters);

/// Confirms, rejects or cancels an appointment or, once it has started, marks it completed or no_show. To record a
/// payment alone, pass the current status. rejected and cancelled are final.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct UpdateAppointmentStatus {
    appointment_id: String,
    /// The id or name of the staff member whose appointment it is. It may be left out.
    professional_id: Option<String>,
    status: Status,
    /// Added to the notes.
    reason: Option<String>,
    payment_status: Option<PaymentStatus>,
    /// What was really received for the whole visit, if not its price, in the currency's minor units.
    paid_cents: Option<u64>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Updated {
    appointment: Appointment,
    no_change: bool,
}

impl Operation for UpdateAppointmentStatus {
    const NAME: &str = "update_appointment_status";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = super::ALLOWED;
    const ACCESS: Access = shelves::CALL_OFF_BOOKING.and(shelves::JUDGE_BOOKINGS);
    type Output = Updated;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Updated, Failure> {
        let suspected = Suspected::read(context);
        let (suspected, booking) = futures::try_join!(suspected, context.booking(&self.appointment_id, |_| true))?;
        let caller = &context.call.caller;
        let staff = match &self.professional_id {
            Some(typed) => Some(caller.professional_of(context.business, typed, &booking)?),
            None => caller.staff.clone(),
        };
        let paid = self.paid_cents.map(|minor| Money::of_minor(minor, context.business.currency)).transpose();
        let paid = paid.map_err(|why| BadInput::WrongAmount { argument: "paidCents".into(), why: why.to_string() })?;
        let mark = Mark {
            status: Some(self.status),
            payment: self.payment_status,
            paid,
            reason: self.reason.as_deref(),
            ..Mark::default()
        };
        let marked = steps::change(context, &booking, Command::Mark(mark)).await?;
        suspected.judge(context, [marked.booking()]).await?;
        let appointment = Appointment::of(marked.booking(), staff.as_ref(), context);
        Ok(Updated {
            appointment: appointment.ok_or(Refusal::NoBooking)?,
            no_change: marked.events().is_empty()
                && (&marked.booking().bill, &marked.booking().part_marks) == (&booking.bill, &booking.part_marks),
        })
    }
}
