use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::base::status::{Payment, Status};

use super::Appointment;
use crate::{Effect, Tool};

pub static TOOL: Tool = Tool::of::<UpdateAppointmentStatus>("Update an appointment", Effect::Alters, super::ROLES);

/// Confirms, rejects or cancels an appointment or, once it has started, marks it completed or no_show. To record a
/// payment alone, pass the current status. rejected and cancelled are final.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct UpdateAppointmentStatus {
    appointment_id: String,
    /// The id or name of the staff member whose appointment it is.
    professional_id: String,
    status: Status,
    /// Added to the notes.
    reason: Option<String>,
    payment_status: Option<Payment>,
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
    type Output = Updated;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Updated, Failure> {
        let booking = context.booking(&self.appointment_id, |_| true).await?;
        let staff = context.call.caller.professional_of(context.business, &self.professional_id, &booking)?;
        if booking.request.is_some() && matches!(self.status, Status::Cancelled | Status::Rejected) {
            return Err(Refusal::RequestWaits.into());
        }
        let payment = self.payment_status.unwrap_or(booking.payment);
        let marked = booking.marked(self.status, payment, self.reason.as_deref(), context.now)?;
        if let Some(marked) = &marked {
            context.work.put_booking(ChangeKind::Marked, Some(&booking), marked).await?;
        }
        let appointment = Appointment::of(marked.as_ref().unwrap_or(&booking), Some(&staff), &context.business.zone);
        Ok(Updated {
            appointment: appointment.ok_or(Refusal::NoBooking)?,
            no_change: (self.status, payment) == (booking.status, booking.payment),
        })
    }
}
