use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::customer::{history, waitlist};
use slotkeeper_engine::{Access, CallContext, Failure, Operation, Shelf, WriteMode, shelves, view};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::refusal::Refusal;

use super::changing::{claim, claim_with_id};
use crate::{Effect, Tool};

pub static TOOL: Tool = Tool::of::<FindBookings>("Find a customer's bookings", Effect::Reads);

/// A customer's upcoming bookings, earliest first, with the ids needed to move or cancel them.
#[derive(Deserialize, JsonSchema)]
struct FindBookings {
    /// Needed unless the platform supplies the caller's number.
    customer_phone: Option<String>,
    /// Just this booking. Needed when the caller's number is not verified.
    booking_id: Option<String>,
    /// Add the latest 20 past or cancelled bookings.
    #[serde(default)]
    include_past: bool,
}

#[derive(Serialize, JsonSchema)]
struct CustomerBookings {
    bookings: Vec<view::Booking>,
    /// What they are waiting for, earliest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    waitlist: Vec<view::WaitlistEntry>,
}

impl Operation for FindBookings {
    const NAME: &str = "find_bookings";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = super::ALLOWED;
    const ACCESS: Access =
        shelves::CLAIM_BOOKING.lists(&[Shelf::History, Shelf::WaitlistByPhone, Shelf::CustomersByPhone]);
    type Output = CustomerBookings;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<CustomerBookings, Failure> {
        let phone = self.customer_phone.as_deref();
        let (bookings, waitlist) = if let Some(id) = &self.booking_id {
            let claimed = claim_with_id(context, phone)?;
            match context.claimed_booking(id, claimed.as_ref(), Default::default()).await {
                Err(Failure::Refused(Refusal::OtherCallersBooking, _)) => return Err(Refusal::OtherCaller.into()),
                found => (vec![found?.value], vec![]),
            }
        } else {
            let claimed = claim(context, phone)?;
            claimed.check_may_list()?;
            let own_entries = async {
                Ok(if claimed.other.is_some() {
                    vec![]
                } else {
                    waitlist::entries_of(context, claimed.phone()).await?
                })
            };
            let ((bookings, acted_for), own_entries) =
                futures::try_join!(history::bookings(context, &claimed, self.include_past), own_entries)?;
            (bookings, waitlist::listed(context, own_entries, &acted_for).await?)
        };
        Ok(CustomerBookings {
            bookings: bookings.iter().map(|booking| context.shown(booking)).collect(),
            waitlist: waitlist.iter().map(view::WaitlistEntry::of).collect(),
        })
    }
}
