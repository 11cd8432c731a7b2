//! Finding customers, for staff and for the owner's assistant.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use serde::Serialize;
use slotkeeper_rules::base::id::StaffId;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::customer::phone_record::PhoneRecord;
use slotkeeper_rules::customer::record::{Customer, Summary};
use slotkeeper_rules::customer::search::{Candidates, Search};
use slotkeeper_store::Fault;

use crate::personal::Personal;
use crate::{CallContext, Failure};

const MAX: usize = 50;
/// Of a list of customers, so that the whole reply stays under 8,000.
const MAX_BYTES: usize = 7900;

/// Whom to look for. With nothing set, everyone.
#[derive(Debug, Default)]
pub struct Wanted {
    pub search: Option<Search>,
    /// Only their customers, and only their part in those customers' history.
    pub staff: Option<StaffId>,
    pub not_seen_since: Option<Instant>,
}

pub struct Match {
    pub person: CustomerIdentity,
    pub summary: Summary,
    pub note: String,
    pub is_barred: bool,
    pub wants_no_texts: bool,
}

pub struct Matches {
    pub total: usize,
    /// The first of them.
    pub first: Vec<Match>,
}

impl Matches {
    /// For the users of one number, as they will be once `record` is stored.
    pub fn update(&mut self, record: &PhoneRecord) {
        let is_new = |person: &CustomerIdentity| self.first.iter().all(|it| it.person.key() != person.key());
        let new: Vec<CustomerIdentity> = record.people().filter(is_new).collect();
        let summary = Summary { is_verified: true, is_whole: true, ..Summary::default() };
        let unseen = |person| Match {
            person,
            summary: summary.clone(),
            note: String::new(),
            is_barred: false,
            wants_no_texts: false,
        };
        self.first.extend(new.into_iter().map(unseen));
        self.first.retain(|it| it.summary.bookings > 0 || record.people().any(|noted| noted.key() == it.person.key()));
        let is_in_use = self.first.iter().any(|it| !it.person.name.is_empty());
        self.first.retain(|it| !it.person.name.is_empty() || !is_in_use);
        for it in &mut self.first {
            (it.note, it.is_barred, it.wants_no_texts) =
                (record.note_on(&it.person.name), record.is_barred, record.wants_no_texts);
        }
    }

    /// As many as a reply holds.
    pub fn shown<T: Serialize>(self, view: impl Fn(Match) -> T) -> Personal<Vec<T>> {
        let mut bytes = 0;
        let fits = |(n, customer): &(usize, T)| {
            bytes += serde_json::to_string(customer).map_or(0, |text| text.len() + 1);
            *n == 0 || bytes <= MAX_BYTES
        };
        Personal::once(self.first.into_iter().map(view).enumerate().take_while(fits).map(|(_, it)| it).collect())
    }
}

impl CallContext<'_> {
    /// Those who fit a search best come first. Without one, those who were here last.
    pub async fn customers(&self, wanted: &Wanted) -> Result<Matches, Failure> {
        self.config.check_upgraded()?;
        let (mut found, mut unread) = (vec![], 0);
        let mut consider = |customer: Customer| {
            let fits = wanted.search.as_ref().is_none_or(|search| search.fits(&customer.person));
            let summary = customer.summary(wanted.staff.as_ref(), self.now).filter(|_| fits);
            let summary = summary.filter(|it| wanted.not_seen_since.is_none_or(|since| it.has_lapsed(since)));
            found.extend(summary.map(|summary| (customer.person, summary)));
        };
        match self.candidates(wanted).await? {
            Some(Candidates { mut keys, is_exact }) => {
                let is_by_name_alone =
                    matches!(wanted, Wanted { search: Some(Search::Name(_)), staff: None, not_seen_since: None });
                if is_exact && is_by_name_alone {
                    unread = keys.split_off(keys.len().min(MAX)).len();
                }
                self.store.customers(keys.iter()).await?.into_values().for_each(consider);
            }
            None => self.store.walk_customers(&mut consider).await?,
        }
        // A number stands for itself only until someone is known to use it.
        let number = |person: &CustomerIdentity| person.phone.as_ref().map(Phone::identity);
        let in_use: BTreeSet<_> =
            found.iter().filter(|(it, _)| !it.name.is_empty()).map(|(it, _)| number(it)).collect();
        found.retain(|(person, _)| !person.name.is_empty() || !in_use.contains(&number(person)));
        match &wanted.search {
            Some(search) => found.sort_by_cached_key(|(person, summary)| (!summary.is_verified, search.order(person))),
            None => found.sort_by_key(|(_, summary)| Reverse(summary.last_visit.as_ref().map(|visit| visit.start()))),
        }
        let total = found.len() + unread;
        found.truncate(MAX);
        let phones: Vec<&Phone> = found.iter().filter_map(|(person, _)| person.phone.as_ref()).collect();
        let records = self.store.phone_records(&phones).await?;
        let with_record = |(person, summary): (CustomerIdentity, Summary)| {
            let record = number(&person).and_then(|number| records.get(&number));
            let note = record.map(|record| record.note_on(&person.name)).unwrap_or_default();
            Match {
                person,
                summary,
                note,
                is_barred: record.is_some_and(|record| record.is_barred),
                wants_no_texts: record.is_some_and(|record| record.wants_no_texts),
            }
        };
        Ok(Matches { total, first: found.into_iter().map(with_record).collect() })
    }

    /// `None` for everyone.
    async fn candidates(&self, wanted: &Wanted) -> Result<Option<Candidates>, Fault> {
        match &wanted.search {
            Some(Search::Booking(id)) => {
                let booking = self.store.booking(id).await?;
                let booking = booking.filter(|it| wanted.staff.as_ref().is_none_or(|staff| it.plan.involves(staff)));
                let key =
                    booking.and_then(|booking| CustomerIdentity::of(&booking.customer)).map(|person| person.key());
                Ok(Some(Candidates { keys: Vec::from_iter(key), is_exact: true }))
            }
            Some(search) => self.store.candidates(search).await,
            None => Ok(None),
        }
    }
}
