//! What the upgrade to format 3 reads and removes, and how far it has come. The engine's `jobs/upgrade.rs` has its steps.

use serde::{Deserialize, Serialize};
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::calendars::calendar::Calendar;
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::customer::phone_record::PhoneRecord;

use crate::db::item::{Item, ItemKey};
use crate::db::record::Link;
use crate::db::write::Write;
use crate::derived::histories;
use crate::records::business_file;
use crate::{BusinessStore, Fault, Shelf, Stored, StoredConfig, UnitOfWork};

/// The actions that [`save`] takes: the progress and the business file, each with its log entry, and the file's revision item.
pub const ACTIONS_TO_SAVE: usize = 5;
const REMOVED_AT_ONCE: usize = 90;

/// How far the upgrade has come. This is a record, so each batch is in the log.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Upgrade {
    pub stage: Stage,
    /// How many bookings have been gone through.
    pub bookings: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// It moves the secrets out of the records, and then lists the endpoints that can reach customers.
    #[default]
    Starting,
    Bookings {
        after: Option<BookingId>,
    },
    /// It goes through the numbers' records by their ids, because the log's digest of a number would confirm a guess.
    Notes {
        after: Option<String>,
    },
    Tidying,
    Done,
}

/// Format 2 kept the progress of its own upgrade under `upgrade`.
fn key() -> ItemKey {
    Shelf::Business.at("upgrade_to_3")
}

pub async fn progress(store: BusinessStore<'_>) -> Result<Option<Stored<Upgrade>>, Fault> {
    store.stored_at(key()).await
}

pub fn save(
    work: &mut UnitOfWork<'_>,
    config: &Stored<StoredConfig>,
    old: Option<&Stored<Upgrade>>,
    new: &Upgrade,
) -> Result<(), Fault> {
    work.put_at(ChangeKind::Upgraded, key(), old, new)?;
    // The first batch rewrites the business file too. Its new format then locks out any older program, whose bookings would
    // have no customer's id.
    if old.is_none() || new.stage == Stage::Done {
        let mut upgraded = config.value.clone();
        upgraded.has_customer_ids = new.stage == Stage::Done;
        business_file::put_as(work, ChangeKind::Upgraded, config, &upgraded)?;
    }
    Ok(())
}

/// The calendars whose records still hold their addresses.
pub async fn calendars_with_urls(
    store: BusinessStore<'_>,
    config: &StoredConfig,
) -> Result<Vec<Stored<Calendar>>, Fault> {
    let mut calendars = if config.has_no_calendars { vec![] } else { store.all::<Calendar>().await? };
    calendars.retain(|calendar| calendar.unmoved_url.is_some());
    Ok(calendars)
}

pub async fn bookings_after(
    store: BusinessStore<'_>,
    after: Option<&BookingId>,
    limit: usize,
) -> Result<Vec<Stored<Booking>>, Fault> {
    store.records(store.shelf(Shelf::Bookings).after(after.map(BookingId::as_str)), limit).await
}

pub async fn phone_records_after(
    store: BusinessStore<'_>,
    after: Option<&str>,
    limit: usize,
) -> Result<Vec<PhoneRecord>, Fault> {
    store.values(store.shelf(Shelf::PhoneRecords).after(after), limit).await
}

/// How format 2 spelt this customer's name, if it had a record of her. Her booking's history must have been loaded.
pub fn name_in_format_2(work: &UnitOfWork<'_>, identity: &CustomerIdentity) -> Result<Option<String>, Fault> {
    let history = work.history_at(&histories::key_in_format_2(identity))?;
    Ok(history.and_then(|history| Some(history.person.as_ref()?.name.clone())))
}

/// Removes a batch of format 2's search terms, and of its records of customers who had no booking. False once none is left.
pub async fn tidy(work: &mut UnitOfWork<'_>) -> Result<bool, Fault> {
    let store = work.store;
    // The keys of format 2 are hexadecimal. Those of format 3 start with "+" or "#", which sort before any digit.
    for (shelf, first) in [(Shelf::Histories, "0"), (Shelf::TermsOfFormat2, "!")] {
        let items = store.query(store.shelf(shelf).between(first, char::MAX), REMOVED_AT_ONCE).await?;
        if !items.is_empty() {
            work.writes.items.extend(items.iter().map(|item| (shelf.at(&item.sk), Write::delete())));
            return Ok(true);
        }
    }
    Ok(false)
}

pub(crate) fn no_sources(_: &ItemKey, _: &Item) -> Option<Vec<Link>> {
    Some(vec![])
}
