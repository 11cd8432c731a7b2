use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::customer::{history, waitlist};
use slotkeeper_engine::{Access, CallContext, Failure, Operation, Shelf, WriteMode, view};
use slotkeeper_rules::access::caller::Claimed;
use slotkeeper_rules::access::permission::Allowed;

use super::changing::{claim, claim_with_id, reaches};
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
    const ACCESS: Access = Access::NONE.lists(&[Shelf::History, Shelf::WaitlistByPhone]).gets(&[Shelf::Bookings]);
    type Output = CustomerBookings;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<CustomerBookings, Failure> {
        let phone = self.customer_phone.as_deref();
        let (bookings, waitlist) = if let Some(id) = &self.booking_id {
            let claimed = claim_with_id(context, phone)?;
            claimed.as_ref().map(Claimed::check_uncontradicted).transpose()?;
            (vec![context.booking(id, reaches(claimed.as_ref())).await?.value], vec![])
        } else {
            let claimed = claim(context, phone)?;
            claimed.check_uncontradicted()?;
            claimed.check_may_list()?;
            let bookings = history::bookings(context, &claimed.lookup, self.include_past);
            futures::try_join!(bookings, waitlist::entries_of(context, claimed.phone()))?
        };
        Ok(CustomerBookings {
            bookings: bookings.iter().map(|booking| context.shown(booking)).collect(),
            waitlist: waitlist.iter().map(view::WaitlistEntry::of).collect(),
        })
    }
}
