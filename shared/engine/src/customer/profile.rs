//! All that staff can see of one customer, and all that is held on her.

use std::cmp::Reverse;

use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::customer::history::ListedBooking;
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::customer::matching;
use slotkeeper_rules::customer::message::Message;
use slotkeeper_rules::customer::record::Customer;
use slotkeeper_rules::scheduling::waitlist::WaitlistEntry;
use slotkeeper_store::{Position, bookings};

use super::search::{self, CustomerMatch};
use super::{belongings, identify};
use crate::cursor::PAGE_SIZE;
use crate::{CallContext, Failure};

/// How many bookings one page of an export has. Their notes then always fit in a reply.
const EXPORTED_AT_ONCE: usize = 12;

pub struct Profile {
    pub own: CustomerMatch,
    /// The other customers whose main number is hers.
    pub others_on_number: Vec<Customer>,
    pub possible_duplicates: Vec<Customer>,
    /// Soonest first.
    pub upcoming: Vec<Booking>,
    /// All other bookings, latest first.
    pub history: Vec<Booking>,
    /// The customer has more bookings than these two lists hold.
    pub is_truncated: bool,
}

/// The customer whom a name and number lead to. On a number, there may be none.
pub async fn find(context: &mut CallContext<'_>, identity: &CustomerIdentity) -> Result<Option<Customer>, Failure> {
    context.config.check_upgraded()?;
    context.summary.phone = identity.phone.as_ref().map(Phone::masked);
    context.work.load(identify::needs(vec![identity.clone()])).await?;
    let found = matching::named(&identity.name, context.work.namesakes(identity)?).cloned();
    if found.is_none() && identity.phone.is_none() { Err(Refusal::NoSuchWalkIn.into()) } else { Ok(found) }
}

/// The profile of a `customer` or, if there is none, of the number `phone` itself.
pub async fn load(
    context: &mut CallContext<'_>,
    customer: Option<Customer>,
    phone: Option<Phone>,
) -> Result<Profile, Failure> {
    let (own, others_on_number) = with_number(context, customer, phone).await?;
    let near = own.customer.possible_duplicates.clone();
    context.work.load_customers(near).await?;
    let possible_duplicates = context.work.possible_duplicates_of(&own.customer).into_iter().cloned().collect();

    let history = if own.customer.exists() { context.work.history(&own.customer.reference())? } else { None };
    let listed = history.map_or(&[][..], |history| &history.bookings);
    let (mut upcoming, mut history): (Vec<_>, Vec<_>) = listed.iter().partition(|it| it.is_upcoming(context.now));
    upcoming.sort_by_key(|booking| booking.start());
    history.sort_by_key(|booking| Reverse(booking.start()));
    let is_truncated = upcoming.len().max(history.len()) > PAGE_SIZE || own.summary.is_truncated;
    upcoming.truncate(PAGE_SIZE);
    history.truncate(PAGE_SIZE);
    let ids: Vec<BookingId> = upcoming.iter().chain(&history).map(|booking| booking.id.clone()).collect();
    let mut own = [own];
    let (mut stored, ()) =
        futures::try_join!(bookings::by_ids(context.store, &ids), search::note_opt_outs(context, &mut own))?;
    let mut in_full =
        |listed: Vec<&ListedBooking>| listed.iter().filter_map(|it| Some(stored.remove(&it.id)?.value)).collect();
    let [own] = own;
    Ok(Profile {
        own,
        others_on_number,
        possible_duplicates,
        upcoming: in_full(upcoming),
        history: in_full(history),
        is_truncated,
    })
}

/// Gives the customer with her totals and her number's record, and the others on that number.
async fn with_number(
    context: &mut CallContext<'_>,
    customer: Option<Customer>,
    phone: Option<Phone>,
) -> Result<(CustomerMatch, Vec<Customer>), Failure> {
    let id = customer.as_ref().map(|customer| customer.id.clone());
    let on_number = search::on_number(context, phone.as_ref(), customer).await?;
    let number = on_number.first().and_then(|first| first.number.clone());
    let (mut own, others): (Vec<_>, Vec<_>) = on_number.into_iter().partition(|it| it.id() == id);
    let own = own.pop().unwrap_or_else(|| CustomerMatch::of_number(phone, number));
    Ok((own, others.into_iter().map(|it| it.customer).collect()))
}

/// Where an export goes on from: which of the customer's references it has come to, and how far it is through those bookings.
pub type ExportPosition = (usize, Option<Position>);

pub struct Export {
    pub own: CustomerMatch,
    pub bookings: Vec<Booking>,
    /// These two are only on the first page.
    pub messages: Vec<Message>,
    pub waitlist: Vec<WaitlistEntry>,
    pub next: Option<ExportPosition>,
}

pub async fn export(
    context: &mut CallContext<'_>,
    customer: Customer,
    from: Option<ExportPosition>,
) -> Result<Export, Failure> {
    let mut messages: Vec<Message> = vec![];
    let mut waitlist: Vec<WaitlistEntry> = vec![];
    for place in belongings::places(&customer).iter().filter(|_| from.is_none()) {
        messages.extend(belongings::messages(context, &customer, place).await?.into_iter().map(|it| it.value));
        waitlist.extend(belongings::waitlist_entries(context, place).await?);
    }
    messages.sort_by_key(|message| (message.at, message.id.clone()));
    messages.dedup();
    waitlist.sort_by_key(|entry| (entry.criteria.date, entry.id.clone()));
    waitlist.dedup_by_key(|entry| entry.id.clone());

    let references = customer.references();
    let (reached, after) = from.unwrap_or_default();
    let mut bookings = vec![];
    let mut next = None;
    if let Some(reference) = references.get(reached) {
        let page = bookings::of_customer(context.store, reference, after, EXPORTED_AT_ONCE).await?;
        bookings = page.items;
        let further = (reached + 1 < references.len()).then_some((reached + 1, None));
        next = page.next.map(|position| (reached, Some(position))).or(further);
    }
    let phone = customer.phone.clone();
    let mut own = [with_number(context, Some(customer), phone).await?.0];
    search::note_opt_outs(context, &mut own).await?;
    let [own] = own;
    Ok(Export { own, bookings, messages, waitlist, next })
}
