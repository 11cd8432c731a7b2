use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::booking::needs_change::Suspected;
use slotkeeper_engine::customer::{carers, history, waitlist};
use slotkeeper_engine::{Access, CallContext, Failure, Operation, Shelf, WriteMode, schema, shelves, view};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::customer::record::Customer;
use slotkeeper_rules::scheduling::waitlist::WaitlistEntry;

use super::changing::{claim, claim_with_id};
use super::telling::Told;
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
#[schemars(transform = schema::abridge)]
struct CustomerBookings {
    bookings: Vec<Told>,
    /// What they are waiting for, earliest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    waitlist: Vec<view::WaitlistEntry>,
}

impl Operation for FindBookings {
    const NAME: &str = "find_bookings";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = super::ALLOWED;
    const ACCESS: Access = shelves::CLAIM_BOOKING.and(shelves::JUDGE_BOOKINGS).lists(&[
        Shelf::History,
        Shelf::WaitlistByPhone,
        Shelf::CustomersByPhone,
    ]);
    type Output = CustomerBookings;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<CustomerBookings, Failure> {
        let suspected = Suspected::read(context);
        let found = async {
            match &self.booking_id {
                Some(id) => by_id(context, id, self.customer_phone.as_deref()).await,
                None => by_phone(context, self.customer_phone.as_deref(), self.include_past).await,
            }
        };
        let (suspected, Found { bookings, waitlist, on_number }) = futures::try_join!(suspected, found)?;
        suspected.judge(context, &bookings).await?;
        let told = |booking: &Booking| {
            let record = on_number.iter().find(|customer| booking.customer.id.as_ref() == Some(&customer.id));
            Told::of(booking, record, context)
        };
        Ok(CustomerBookings {
            bookings: bookings.iter().map(told).collect(),
            waitlist: waitlist.iter().map(view::WaitlistEntry::of).collect(),
        })
    }
}

struct Found {
    bookings: Vec<Booking>,
    waitlist: Vec<WaitlistEntry>,
    /// The customers who have the caller's number, if it is verified.
    on_number: Vec<Customer>,
}

async fn by_id(context: &mut CallContext<'_>, id: &str, phone: Option<&str>) -> Result<Found, Failure> {
    let claimed = claim_with_id(context, phone)?;
    let store = context.store;
    let on_number = async {
        Ok(match &claimed {
            Some(claimed) => carers::on_number(store, claimed).await?,
            None => vec![],
        })
    };
    match futures::try_join!(context.claimed_booking(id, claimed.as_ref(), Default::default()), on_number) {
        Ok((booking, on_number)) => Ok(Found { bookings: vec![booking.value], waitlist: vec![], on_number }),
        Err(Failure::Refused(Refusal::OtherCallersBooking, _)) => Err(Refusal::OtherCaller.into()),
        Err(failure) => Err(failure),
    }
}

async fn by_phone(context: &mut CallContext<'_>, phone: Option<&str>, include_past: bool) -> Result<Found, Failure> {
    let claimed = claim(context, phone)?;
    claimed.check_may_list()?;
    let own_entries = async {
        Ok(if claimed.other.is_some() { vec![] } else { waitlist::entries_of(context, claimed.phone()).await? })
    };
    let ((bookings, on_number), own_entries) =
        futures::try_join!(history::bookings(context, &claimed, include_past), own_entries)?;
    let acted_for: Vec<Customer> = on_number.iter().filter(|customer| claimed.acts_for(customer)).cloned().collect();
    Ok(Found { bookings, waitlist: waitlist::listed(context, own_entries, &acted_for).await?, on_number })
}
