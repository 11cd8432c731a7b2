//! Finding customers, for staff and for the owner's assistant.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use serde::Serialize;
use slotkeeper_rules::base::id::StaffId;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::customer::phone_record::PhoneRecord;
use slotkeeper_rules::customer::record::{Customer, CustomerSummary};
use slotkeeper_rules::customer::search::{Candidates, Search};
use slotkeeper_store::{Fault, customers, phone_records, texts};

use crate::personal::Personal;
use crate::{CallContext, Failure};

const MAX_MATCHES: usize = 50;
/// The most that a reply's list of customers takes, so that the whole reply stays under 8,000 bytes.
const MAX_LIST_BYTES: usize = 7900;

/// Which customers to find. The default finds everyone.
#[derive(Debug, Default)]
pub struct CustomerFilter {
    pub search: Option<Search>,
    /// Finds only this staff member's customers, and counts only the bookings with this staff member.
    pub staff: Option<StaffId>,
    pub not_seen_since: Option<Instant>,
}

pub struct CustomerMatch {
    pub identity: CustomerIdentity,
    pub summary: CustomerSummary,
    pub note: String,
    pub is_barred: bool,
    pub wants_no_texts: bool,
}

impl CustomerMatch {
    fn new(identity: CustomerIdentity, summary: CustomerSummary, record: Option<&PhoneRecord>) -> Self {
        Self {
            note: record.map(|record| record.note_on(&identity.name)).unwrap_or_default(),
            is_barred: record.is_some_and(|record| record.is_barred),
            wants_no_texts: record.is_some_and(|record| record.wants_no_texts),
            identity,
            summary,
        }
    }
}

pub struct CustomerMatches {
    pub total: usize,
    /// The best [`MAX_MATCHES`] of them.
    pub best: Vec<CustomerMatch>,
}

impl CustomerMatches {
    /// Brings the users of one number up to date with its `record`, which has yet to be stored.
    pub(super) fn update(&mut self, record: &PhoneRecord) {
        let mut users: Vec<_> = self.best.drain(..).map(|user| (user.identity, user.summary)).collect();
        users.retain(|(user, summary)| {
            summary.bookings > 0 || record.customers().any(|noted| noted.key() == user.key())
        });
        for noted in record.customers() {
            if users.iter().all(|(user, _)| user.key() != noted.key()) {
                users
                    .push((noted, CustomerSummary { is_verified: true, is_whole: true, ..CustomerSummary::default() }));
            }
        }
        drop_bare_numbers(&mut users);
        self.best = users.into_iter().map(|(user, summary)| CustomerMatch::new(user, summary, Some(record))).collect();
    }

    /// Also marks the customers who have opted out at Twilio, by texting STOP, as wanting no texts.
    pub async fn with_opt_outs(mut self, context: &CallContext<'_>) -> Result<Self, Fault> {
        let phones: Vec<&Phone> = self.best.iter().filter_map(|customer| customer.identity.phone.as_ref()).collect();
        let opted_out = texts::opted_out(context.store, phones.into_iter()).await?;
        for customer in &mut self.best {
            customer.wants_no_texts |= number(&customer.identity).is_some_and(|number| opted_out.contains(&number));
        }
        Ok(self)
    }

    /// Gives the `view` of as many customers as fit in a reply, and always of the first.
    pub fn shown<T: Serialize>(self, view: impl Fn(CustomerMatch) -> T) -> Personal<Vec<T>> {
        let mut shown = vec![];
        let mut bytes = 0;
        for customer in self.best.into_iter().map(view) {
            bytes += serde_json::to_string(&customer).map_or(0, |text| text.len() + 1);
            if bytes > MAX_LIST_BYTES && !shown.is_empty() {
                break;
            }
            shown.push(customer);
        }
        Personal::once(shown)
    }
}

/// With a search, the customers who fit it best come first. Without one, those whose last visit is latest do.
pub async fn find(context: &CallContext<'_>, filter: &CustomerFilter) -> Result<CustomerMatches, Failure> {
    context.config.check_upgraded()?;
    let mut found = vec![];
    let mut consider = |customer: Customer| {
        if filter.search.as_ref().is_none_or(|search| search.fits(&customer.identity))
            && let Some(summary) = customer.summary(filter.staff.as_ref(), context.now)
            && filter.not_seen_since.is_none_or(|since| summary.has_lapsed(since))
        {
            found.push((customer.identity, summary));
        }
    };
    let mut unread = 0;
    match candidates(context, filter).await? {
        Some(Candidates { mut keys, is_exact }) => {
            // When every candidate is sure to match, those past the limit can be counted without being read.
            let is_by_name_alone =
                matches!(filter, CustomerFilter { search: Some(Search::Name(_)), staff: None, not_seen_since: None });
            if is_exact && is_by_name_alone {
                unread = keys.split_off(keys.len().min(MAX_MATCHES)).len();
            }
            customers::by_keys(context.store, keys.iter()).await?.into_values().for_each(consider);
        }
        None => customers::walk(context.store, &mut consider).await?,
    }
    drop_bare_numbers(&mut found);
    match &filter.search {
        Some(search) => found.sort_by_cached_key(|(customer, summary)| (!summary.is_verified, search.order(customer))),
        None => found.sort_by_key(|(_, summary)| Reverse(summary.last_visit.as_ref().map(|visit| visit.start()))),
    }
    let total = found.len() + unread;
    found.truncate(MAX_MATCHES);

    let phones: Vec<&Phone> = found.iter().filter_map(|(customer, _)| customer.phone.as_ref()).collect();
    let records = phone_records::of_phones(context.store, &phones).await?;
    let with_record = |(customer, summary)| {
        let record = number(&customer).and_then(|number| records.get(&number));
        CustomerMatch::new(customer, summary, record)
    };
    Ok(CustomerMatches { total, best: found.into_iter().map(with_record).collect() })
}

fn number(customer: &CustomerIdentity) -> Option<String> {
    customer.phone.as_ref().map(Phone::identity)
}

/// A number that staff have noted or barred is listed with no name, but only until someone is known to use it.
fn drop_bare_numbers(customers: &mut Vec<(CustomerIdentity, CustomerSummary)>) {
    let named = customers.iter().filter(|(customer, _)| !customer.name.is_empty());
    let in_use: BTreeSet<_> = named.map(|(customer, _)| number(customer)).collect();
    customers.retain(|(customer, _)| !customer.name.is_empty() || !in_use.contains(&number(customer)));
}

/// The customers who may match. `None` means that every customer's record must be read.
async fn candidates(context: &CallContext<'_>, filter: &CustomerFilter) -> Result<Option<Candidates>, Fault> {
    match &filter.search {
        Some(Search::Booking(id)) => {
            let booking = context.store.get::<Booking>(id).await?;
            let booking = booking.filter(|it| filter.staff.as_ref().is_none_or(|staff| it.plan.involves(staff)));
            let customer = booking.and_then(|booking| CustomerIdentity::of(&booking.customer));
            Ok(Some(Candidates { keys: Vec::from_iter(customer.map(|customer| customer.key())), is_exact: true }))
        }
        Some(search) => customers::candidates(context.store, search).await,
        None => Ok(None),
    }
}
