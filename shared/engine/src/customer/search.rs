//! Finding and listing customers, for staff and for the owner's assistant.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use futures::future::try_join_all;
use serde::{Deserialize, Serialize};
use slotkeeper_rules::base::id::{CustomerId, StaffId};
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::customer::history::{BookingHistory, CustomerSummary};
use slotkeeper_rules::customer::phone_record::PhoneRecord;
use slotkeeper_rules::customer::record::Customer;
use slotkeeper_rules::customer::search::{Candidates, Search};
use slotkeeper_store::{Fault, Needs, Position, UnitOfWork, customers, histories, phone_records, search_terms, texts};

use crate::cursor::PAGE_SIZE;
use crate::{CallContext, Failure};

/// How many matches are read and put in order at a time.
const MATCHES_PER_BATCH: usize = 50;
/// The most that a search's list of customers takes, so that the whole reply stays under 8,000 bytes.
pub const MAX_SEARCH_BYTES: usize = 7750;
const NUMBERS_AT_ONCE: usize = 32;

/// Which customers to find. The default finds everyone.
#[derive(Debug, Default)]
pub struct CustomerFilter {
    pub search: Option<Search>,
    /// Finds only this staff member's customers, and counts only the bookings with this staff member.
    pub staff: Option<StaffId>,
    pub not_seen_since: Option<Instant>,
    /// With none, a search goes by how well each customer fits it, and a list of everyone by the last visit.
    pub ranking: Option<Ranking>,
}

/// What puts a customer before others. Those who are level stay in order of name, or of how well they fit the search.
#[derive(Debug)]
pub enum Ranking {
    LastVisit,
    NoShows,
    Visits,
    /// What each has paid, in the currency's minor units.
    Spend(BTreeMap<CustomerId, u64>),
}

impl Ranking {
    /// The highest comes first. Someone who has never been has no last visit, and comes after everyone who has.
    fn score(&self, id: &CustomerId, summary: Option<&CustomerSummary>) -> Option<u64> {
        match self {
            Self::LastVisit => Some(summary?.last_visit.as_ref()?.start().timestamp().max(0).unsigned_abs()),
            Self::NoShows => Some(summary.map_or(0, |summary| summary.no_shows as u64)),
            Self::Visits => Some(summary.map_or(0, |summary| summary.visits as u64)),
            Self::Spend(spent) => Some(spent.get(id).copied().unwrap_or(0)),
        }
    }
}

/// A customer, or a number that staff have noted or barred and on which no one is named. That has a blank record.
pub struct CustomerMatch {
    pub customer: Customer,
    pub summary: CustomerSummary,
    /// The record of her main number.
    pub number: Option<PhoneRecord>,
    /// She has texted STOP. It is known only after [`note_opt_outs`].
    pub has_opted_out: bool,
}

impl CustomerMatch {
    pub fn of(customer: Customer, history: Option<&BookingHistory>, number: Option<PhoneRecord>, now: Instant) -> Self {
        let summary = history.and_then(|history| history.summary(None, now)).unwrap_or_default();
        Self { customer, summary, number, has_opted_out: false }
    }

    pub fn of_number(phone: Option<Phone>, number: Option<PhoneRecord>) -> Self {
        let mut customer = Customer::blank(CustomerId::from_bits(0));
        customer.phone = phone;
        customer.is_verified = true;
        Self { customer, summary: CustomerSummary::default(), number, has_opted_out: false }
    }

    pub fn id(&self) -> Option<CustomerId> {
        self.customer.exists().then(|| self.customer.id.clone())
    }

    pub fn whole_note(&self) -> String {
        self.customer.whole_note(self.number.as_ref())
    }

    pub fn shared_note(&self) -> &str {
        self.number.as_ref().map_or("", PhoneRecord::shared_note)
    }

    pub fn is_barred(&self) -> bool {
        self.number.as_ref().is_some_and(|number| number.is_barred)
    }

    pub fn gets_texts(&self) -> bool {
        !self.has_opted_out && self.customer.gets_texts(self.number.as_ref())
    }
}

pub struct CustomerMatches {
    pub total: usize,
    /// One batch of them, from the one that was asked for.
    pub batch: Vec<CustomerMatch>,
}

/// Marks the customers who have opted out at Twilio.
pub async fn note_opt_outs(context: &CallContext<'_>, found: &mut [CustomerMatch]) -> Result<(), Fault> {
    let phones: Vec<&Phone> = found.iter().filter_map(|it| it.customer.phone.as_ref()).collect();
    let opted_out = texts::opted_out(context.store, phones.into_iter()).await?;
    for it in found {
        it.has_opted_out = it.customer.phone.as_ref().is_some_and(|phone| opted_out.contains(&phone.identity()));
    }
    Ok(())
}

/// Gives the matches after the first `skipped`, in the order of the filter's ranking.
pub async fn find(
    context: &CallContext<'_>,
    filter: &CustomerFilter,
    skipped: usize,
) -> Result<CustomerMatches, Failure> {
    context.config.check_upgraded()?;
    let mut found = find_by(context, filter, filter.search.as_ref(), skipped).await?;
    for search in filter.search.iter().flat_map(Search::with_words_joined) {
        if found.total == 0 {
            found = find_by(context, filter, Some(&search), skipped).await?;
        }
    }
    Ok(found)
}

async fn find_by(
    context: &CallContext<'_>,
    filter: &CustomerFilter,
    search: Option<&Search>,
    mut skipped: usize,
) -> Result<CustomerMatches, Fault> {
    let store = context.store;
    let ranking = filter.ranking.as_ref().or(search.is_none().then_some(&Ranking::LastVisit));
    let goes_by_bookings = filter.staff.is_some() || filter.not_seen_since.is_some() || ranking.is_some();
    let is_of_numbers = matches!(search, Some(Search::Number { .. })) && !goes_by_bookings;
    let noted_numbers = async { if is_of_numbers { phone_records::all(store).await } else { Ok(vec![]) } };
    let (candidates, mut noted_numbers) = futures::try_join!(candidates(context, filter, search), noted_numbers)?;

    let fits = |customer: &Customer| customer.exists() && search.is_none_or(|search| search.fits(customer));
    let mut fitting = vec![];
    let mut unread = 0;
    match candidates {
        Some(Candidates { mut keys, is_exact }) => {
            // When every candidate is sure to match, those in other batches can be counted without being read.
            if is_exact && !goes_by_bookings && matches!(search, Some(Search::Name(_))) {
                let batch =
                    keys.chunks(MATCHES_PER_BATCH).nth(skipped / MATCHES_PER_BATCH).unwrap_or_default().to_vec();
                unread = keys.len() - batch.len();
                keys = batch;
                skipped %= MATCHES_PER_BATCH;
            }
            fitting.extend(customers::by_ids(store, &keys).await?.into_values().filter(fits));
        }
        None => customers::walk(store, |customer| fitting.extend(Some(customer).filter(fits))).await?,
    }
    if let Some(search) = search {
        fitting.sort_by_cached_key(|customer| search.order(customer));
    }

    let mut summaries = None;
    if goes_by_bookings {
        let found = summaries_of(context, &fitting, filter.staff.as_ref(), search.is_none()).await?;
        fitting.retain(|customer| match found.get(&customer.id) {
            Some(summary) => filter.not_seen_since.is_none_or(|since| summary.has_lapsed(since)),
            None => filter.staff.is_none() && filter.not_seen_since.is_none(),
        });
        if let Some(ranking) = ranking {
            fitting.sort_by_cached_key(|it| Reverse(ranking.score(&it.id, found.get(&it.id))));
        }
        summaries = Some(found);
    }
    noted_numbers.retain(|number| number.phone.as_ref().zip(search).is_some_and(|(phone, it)| it.fits_number(phone)));
    noted_numbers.retain(|number| fitting.iter().all(|customer| customer.phone != number.phone));

    let total = fitting.len() + unread + noted_numbers.len();
    let numbers_skipped = skipped.saturating_sub(fitting.len());
    let is_last = fitting.len() <= skipped + MATCHES_PER_BATCH;
    let shown = fitting.into_iter().skip(skipped).take(MATCHES_PER_BATCH).collect();
    let mut batch = with_details(context, shown, summaries).await?;
    if is_last {
        batch.extend(noted_numbers.into_iter().skip(numbers_skipped).map(bare));
    }
    Ok(CustomerMatches { total, batch })
}

fn bare(number: PhoneRecord) -> CustomerMatch {
    CustomerMatch::of_number(number.phone.clone(), Some(number))
}

/// The customers who may match. `None` means that every customer's record must be read.
async fn candidates(
    context: &CallContext<'_>,
    filter: &CustomerFilter,
    search: Option<&Search>,
) -> Result<Option<Candidates>, Fault> {
    let id = match search {
        None => return Ok(None),
        Some(Search::Customer(id)) => Some(id.clone()),
        Some(Search::Booking(id)) => {
            let booking = context.store.get::<Booking>(id).await?;
            let booking = booking.filter(|it| filter.staff.as_ref().is_none_or(|staff| it.plan.involves(staff)));
            booking.and_then(|booking| booking.value.customer.id)
        }
        Some(search) => return search_terms::candidates(context.store, search).await,
    };
    let mut work = UnitOfWork::new(context.store, context.now);
    work.load_customers(Vec::from_iter(id.clone())).await?;
    let current = id.and_then(|id| Some(work.current_customer(&id)?.id.clone()));
    Ok(Some(Candidates { keys: Vec::from_iter(current), is_exact: true }))
}

/// The totals of each customer who has a booking with `staff`, or with anyone. If they are `everyone`, the shelf is read through.
async fn summaries_of(
    context: &CallContext<'_>,
    customers: &[Customer],
    staff: Option<&StaffId>,
    everyone: bool,
) -> Result<BTreeMap<CustomerId, CustomerSummary>, Fault> {
    let mut summaries = BTreeMap::new();
    let mut add =
        |id, history: BookingHistory| summaries.extend(history.summary(staff, context.now).map(|it| (id, it)));
    if everyone {
        histories::walk(context.store, add).await?;
    } else {
        let references: Vec<_> = customers.iter().map(Customer::reference).collect();
        for (id, history) in histories::of(context.store, &references).await? {
            add(id, history);
        }
    }
    Ok(summaries)
}

/// Adds each customer's number's record, and her totals unless they are among the `known` ones.
async fn with_details(
    context: &CallContext<'_>,
    customers: Vec<Customer>,
    known: Option<BTreeMap<CustomerId, CustomerSummary>>,
) -> Result<Vec<CustomerMatch>, Fault> {
    let phones: Vec<&Phone> = customers.iter().filter_map(|customer| customer.phone.as_ref()).collect();
    let summaries = async {
        match known {
            Some(known) => Ok(known),
            None => summaries_of(context, &customers, None, false).await,
        }
    };
    let (mut summaries, numbers) = futures::try_join!(summaries, phone_records::of_phones(context.store, &phones))?;
    let with_details = |customer: Customer| CustomerMatch {
        summary: summaries.remove(&customer.id).unwrap_or_default(),
        number: customer.phone.as_ref().and_then(|phone| numbers.get(&phone.identity())).cloned(),
        has_opted_out: false,
        customer,
    };
    Ok(customers.into_iter().map(with_details).collect())
}

/// Where the list of everyone goes on from.
#[derive(Clone, Serialize, Deserialize)]
pub enum Place {
    AfterCustomer(Position),
    /// The numbers on which no one is named come last. This many of them have been given.
    Numbers(usize),
}

pub struct Everyone {
    /// Counted only for the first page.
    pub total: Option<usize>,
    /// Each with the place after it.
    pub page: Vec<(CustomerMatch, Place)>,
    pub is_last: bool,
}

/// One page of all customers, in order of name.
pub async fn everyone(context: &CallContext<'_>, from: Option<Place>) -> Result<Everyone, Failure> {
    context.config.check_upgraded()?;
    let store = context.store;
    let (after, numbers_given) = match &from {
        Some(Place::AfterCustomer(position)) => (Some(position), None),
        Some(Place::Numbers(given)) => (None, Some(*given)),
        None => (None, None),
    };
    let named = async {
        if numbers_given.is_some() { Ok(None) } else { customers::by_name(store, after, PAGE_SIZE).await.map(Some) }
    };
    let count = async { if from.is_none() { customers::count(store).await.map(Some) } else { Ok(None) } };
    let (named, count) = futures::try_join!(named, count)?;
    let is_last = named.as_ref().is_none_or(|page| page.next.is_none());
    let (customers, positions): (Vec<_>, Vec<_>) = named.into_iter().flat_map(|page| page.items).unzip();
    let bare = async { if is_last || from.is_none() { bare_numbers(context).await } else { Ok(vec![]) } };
    let (customers, bare) = futures::try_join!(with_details(context, customers, None), bare)?;

    let total = count.map(|count| count + bare.len());
    let mut page: Vec<_> = customers.into_iter().zip(positions.into_iter().map(Place::AfterCustomer)).collect();
    if is_last {
        page.extend(bare.into_iter().zip((1..).map(Place::Numbers)).skip(numbers_given.unwrap_or(0)));
    }
    Ok(Everyone { total, page, is_last })
}

/// The numbers that staff have noted or barred, and that are no customer's main number.
async fn bare_numbers(context: &CallContext<'_>) -> Result<Vec<CustomerMatch>, Fault> {
    let store = context.store;
    let mut found = vec![];
    for numbers in phone_records::all(store).await?.chunks(NUMBERS_AT_ONCE) {
        let mut reads = vec![];
        for phone in numbers.iter().filter_map(|number| number.phone.as_ref()) {
            reads.push(customers::on_number(store, phone, customers::READ_OF_A_NUMBER));
        }
        for (number, customers) in numbers.iter().zip(try_join_all(reads).await?) {
            if customers.iter().all(|customer| customer.phone != number.phone) {
                found.push(bare(number.clone()));
            }
        }
    }
    Ok(found)
}

/// Everyone whose main number is `phone`, with the changes that this call has made. `also` is listed even if she is new. A number
/// with no customer is listed by itself, if it has a record.
pub async fn on_number(
    context: &mut CallContext<'_>,
    phone: Option<&Phone>,
    also: Option<Customer>,
) -> Result<Vec<CustomerMatch>, Fault> {
    let phones = Vec::from_iter(phone.cloned());
    context.work.load(Needs { numbers: phones.clone(), phones, ..Needs::default() }).await?;
    let mut customers = Vec::from_iter(also);
    let mut number = None;
    if let Some(phone) = phone {
        let others = context.work.customers_on(phone)?.into_iter().filter(|it| it.has_phone(phone));
        let others: Vec<Customer> = others.filter(|it| customers.iter().all(|own| own.id != it.id)).cloned().collect();
        customers.extend(others);
        number = context.work.phone_record(phone)?.map(|it| it.value.clone()).filter(|it| it.phone.is_some());
    }
    if customers.is_empty() {
        return Ok(Vec::from_iter(number.map(bare)));
    }
    customers.sort_by_cached_key(|customer| Search::Name(vec![]).order(customer));
    context
        .work
        .load(Needs { histories: customers.iter().map(Customer::reference).collect(), ..Needs::default() })
        .await?;
    let with_history = |customer: Customer| {
        let history = context.work.history(&customer.reference())?;
        Ok(CustomerMatch::of(customer, history, number.clone(), context.now))
    };
    customers.into_iter().map(with_history).collect()
}
