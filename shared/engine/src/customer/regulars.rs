//! The people on a verified caller's number, so that "my usual" needs no other call.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::customer::history::{ListedBooking, ListedService};
use slotkeeper_rules::customer::matching;
use slotkeeper_rules::customer::record::Customer;
use slotkeeper_store::{Fault, Needs, bookings};

use super::history::{self, MAX_PAST};
use super::pack_view::PackView;
use crate::CallContext;

/// A diary may have put every walk-in on one number, so only this many are given.
const MAX_PEOPLE: usize = 6;

pub struct Regular {
    pub customer: Customer,
    /// What she has had most often lately.
    pub usual: Option<Vec<ListedService>>,
    /// Her visits on the last day that she came, in order.
    pub last_visits: Vec<Booking>,
    pub next_booking: Option<Booking>,
    pub packs: Vec<PackView>,
}

/// Everyone who has the caller's number or whom it acts for, with those who have a booking or came lately first. There is no one
/// unless the caller is verified, and no one whose name only strangers have given.
pub async fn of_the_caller(context: &mut CallContext<'_>) -> Result<Vec<Regular>, Fault> {
    let Some(lookup) = context.call.caller.verified_phone(context.business) else { return Ok(vec![]) };
    let phone = &lookup.phone;
    let now = context.now;
    let mut work = context.work.clone();
    let numbers = work.load(Needs { numbers: vec![phone.clone()], ..Needs::default() });
    let (nearby, ()) = futures::try_join!(history::under(context, phone, MAX_PAST), numbers)?;
    let people: Vec<Customer> = matching::known_to(phone, work.customers_on(phone)?).into_iter().cloned().collect();
    work.load(Needs { histories: people.iter().map(Customer::reference).collect(), ..Needs::default() }).await?;

    let mut found = vec![];
    for customer in people {
        let history = work.history(&customer.reference())?.cloned().unwrap_or_default();
        let summary = history.summary(None, now).unwrap_or_default();
        let date = |listed: &ListedBooking| context.business.zone.date(listed.start());
        let is_on_last_day =
            |it: &&ListedBooking| it.is_a_visit(now) && summary.last_visit.as_ref().map(date) == Some(date(it));
        let mut last_day: Vec<ListedBooking> = history.bookings.iter().filter(is_on_last_day).cloned().collect();
        last_day.sort_by_key(ListedBooking::start);
        found.push((customer, history.usual(now).map(<[_]>::to_vec), last_day, summary.next_booking));
    }
    found.sort_by_key(|(_, _, last_day, next)| {
        (next.is_none(), next.as_ref().map(ListedBooking::start), Reverse(last_day.last().map(ListedBooking::start)))
    });
    found.truncate(MAX_PEOPLE);

    let mut stored: BTreeMap<BookingId, Booking> = nearby.into_iter().map(|it| (it.id.clone(), it)).collect();
    let wanted = found.iter().flat_map(|(_, _, last_day, next)| last_day.iter().chain(next));
    let missing: Vec<BookingId> = wanted.map(|it| it.id.clone()).filter(|id| !stored.contains_key(id)).collect();
    stored.extend(bookings::by_ids(context.store, &missing).await?.into_iter().map(|(id, it)| (id, it.value)));
    let regulars = found.into_iter().map(|(customer, usual, last_day, next)| {
        // The booking may have gone to someone else since her history was read.
        let mut hers =
            |it: ListedBooking| stored.remove(&it.id).filter(|it| it.customer.id.as_ref() == Some(&customer.id));
        let last_visits = last_day.into_iter().filter_map(&mut hers).collect();
        let history = work.history(&customer.reference()).ok().flatten();
        let spent = Vec::from_iter(history.into_iter().flat_map(|it| it.credits_spent()).cloned());
        let packs = PackView::usable(&customer, &spent, context.today());
        Regular { packs, next_booking: next.and_then(hers), last_visits, usual, customer }
    });
    Ok(regulars.collect())
}
