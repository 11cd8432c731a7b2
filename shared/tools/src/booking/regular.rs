//! Who a verified caller is, so that "my usual" needs no other call.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;
use slotkeeper_engine::personal::{Detail, Personal};
use slotkeeper_engine::{CallContext, view};
use slotkeeper_rules::base::name::fold;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::customer::record::Listed;
use slotkeeper_store::Fault;

use super::find_bookings::list;

#[derive(Serialize, JsonSchema)]
pub struct Regular {
    /// Of whoever this number books for most. Book for them under exactly this name.
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<Personal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    last_visit: Option<view::Booking>,
    /// What they had before it on the same day, where that was booked apart.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    earlier_that_day: Vec<view::Booking>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_booking: Option<view::Booking>,
    /// The other people whom it has booked for lately.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    others: Vec<Personal>,
}

impl Regular {
    /// `None` unless the caller is verified and has booked before. A name that only a stranger gave is never told.
    pub async fn calling(context: &CallContext<'_>) -> Result<Option<Self>, Fault> {
        let Some(phone) = context.call.caller.verified_phone(context.business) else { return Ok(None) };
        let bookings = list(context, &phone, true).await?;
        let mut by_name = BTreeMap::<String, Vec<&Booking>>::new();
        for booking in bookings.iter().filter(|booking| booking.is_verified()) {
            by_name.entry(fold(&booking.customer.name)).or_default().push(booking);
        }
        // Of a party, the caller is named first.
        let is_companion = |it: &Booking| it.party.as_ref().is_some_and(|first| *first != it.id);
        let mut people: Vec<_> = by_name.values().collect();
        people.sort_by_key(|theirs| (Reverse(theirs.len()), is_companion(theirs[0]), theirs[0].created_at));
        let people: Vec<&Booking> = people.into_iter().map(|theirs| theirs[0]).collect();
        let theirs = || {
            bookings.iter().filter(|it| people.first().is_none_or(|first| it.customer.is_called(&first.customer.name)))
        };
        let mut visits: Vec<&Booking> = theirs().filter(|it| Listed::of(it).is_a_visit(context.now)).collect();
        let last = visits.pop();
        visits.retain(|it| last.is_some_and(|last| last.plan.promised.date() == it.plan.promised.date()));
        let mut names = people.iter().map(|booking| Personal::on(booking, Detail::Name));
        Ok((!bookings.is_empty()).then(|| Self {
            name: names.next(),
            last_visit: last.map(|it| context.shown(it)),
            earlier_that_day: visits.into_iter().map(|it| context.shown(it)).collect(),
            next_booking: theirs().find(|it| it.is_upcoming(context.now)).map(|it| context.shown(it)),
            others: names.take(5).collect(),
        }))
    }
}
