use chrono::NaiveTime;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, view};
use slotkeeper_rules::access::caller::Claimed;
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::parse::DIARY_DATES;
use slotkeeper_rules::base::phone::{Phone, PhoneLookup};
use slotkeeper_rules::base::time::Interval;
use slotkeeper_rules::booking::Booking;
use slotkeeper_store::Fault;

use super::changing::{claim, claim_with_id, reaches};
use crate::{Effect, Tool};

pub static TOOL: Tool = Tool::of::<FindBookings>("Find a customer's bookings", Effect::Reads);

const MAX_PAST: usize = 20;
const MAX_WAITING: usize = 10;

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
struct Found {
    bookings: Vec<view::Booking>,
    /// What they are waiting for, earliest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    waitlist: Vec<view::WaitlistEntry>,
}

impl Operation for FindBookings {
    const NAME: &str = "find_bookings";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = super::ALLOWED;
    type Output = Found;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Found, Failure> {
        let phone = self.customer_phone.as_deref();
        let (bookings, waitlist) = if let Some(id) = &self.booking_id {
            let claimed = claim_with_id(context, phone)?;
            claimed.as_ref().map(Claimed::check_uncontradicted).transpose()?;
            (vec![context.booking(id, reaches(claimed.as_ref())).await?.value], vec![])
        } else {
            let claimed = claim(context, phone)?;
            claimed.check_uncontradicted()?;
            claimed.check_may_list()?;
            futures::try_join!(list(context, &claimed.lookup, self.include_past), waiting(context, claimed.phone()))?
        };
        Ok(Found { bookings: bookings.iter().map(|it| context.shown(it)).collect(), waitlist })
    }
}

pub(super) async fn list(
    context: &CallContext<'_>,
    phone: &PhoneLookup,
    include_past: bool,
) -> Result<Vec<Booking>, Fault> {
    let past = async {
        if include_past {
            Ok(context.store.history(phone, Some(context.now), MAX_PAST).await?.items)
        } else {
            Ok(vec![])
        }
    };
    let to_come = Interval { start: context.now, end: DIARY_DATES.end().and_time(NaiveTime::MIN).and_utc() };
    let (future, past) = futures::try_join!(context.store.history_during(phone, to_come, None, usize::MAX), past)?;
    let (mut bookings, others): (Vec<_>, Vec<_>) = future.items.into_iter().partition(|it| it.is_upcoming(context.now));
    if include_past {
        bookings.extend(others.into_iter().rev().chain(past).take(MAX_PAST));
    }
    bookings.sort_by_key(|booking| booking.plan.start());
    Ok(bookings)
}

/// Her own come before any that a stranger made under her number.
async fn waiting(context: &CallContext<'_>, phone: &Phone) -> Result<Vec<view::WaitlistEntry>, Fault> {
    if !context.business.waitlist {
        return Ok(vec![]);
    }
    let found = context.store.waitlist_of(phone).await?;
    let mut entries: Vec<_> =
        found.entries().filter(|it| it.criteria.date >= context.today()).take(MAX_WAITING).collect();
    entries.sort_by_key(|entry| entry.criteria.date);
    Ok(entries.into_iter().map(view::WaitlistEntry::of).collect())
}
