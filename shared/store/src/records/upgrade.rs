//! The migration that gives a diary of format 1 its customers' records, one transaction's worth at a time.
//!
//! Whatever is booked or changed meanwhile updates its own customer's record, so one pass over the bookings is enough.

use serde::{Deserialize, Serialize};
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::customer::identity::CustomerIdentity;

use crate::records::business_file;
use crate::{Fault, Shelf, Stored, StoredConfig, UnitOfWork};

/// How many bookings a batch reads, which is a few more than fit in one transaction.
const BATCH_SIZE: usize = 48;
/// The actions that the progress and the business file take, each with its log entry, and the file's revision item.
const RESERVED_ACTIONS: usize = 5;

/// How far the upgrade has come. This is a record, so each batch is in the log.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Upgrade {
    after: Option<BookingId>,
    /// How many bookings have been gone through.
    pub bookings: u64,
    pub is_done: bool,
}

/// Goes on from wherever the last batch stopped.
pub async fn next_batch(work: &mut UnitOfWork<'_>, config: &Stored<StoredConfig>) -> Result<Upgrade, Fault> {
    let store = work.store;
    let key = Shelf::Business.at("upgrade");
    let old = store.stored_at::<Upgrade>(key.clone()).await?;
    let mut progress = old.as_ref().map(|old| old.value.clone()).unwrap_or_default();
    if config.has_customers || progress.is_done {
        return Ok(Upgrade { is_done: true, ..progress });
    }
    let range = store.shelf(Shelf::Bookings).after(progress.after.as_ref().map(BookingId::as_str));
    let batch = store.records::<Booking>(range, BATCH_SIZE).await?;
    work.load_to_add(batch.iter().filter_map(|booking| CustomerIdentity::of(&booking.customer)).collect()).await?;
    progress.is_done = batch.len() < BATCH_SIZE;
    for booking in &batch {
        if !list_if_room(work, booking).await? {
            progress.is_done = false;
            break;
        }
        progress.after = Some(booking.id.clone());
        progress.bookings += 1;
    }
    work.put_at(ChangeKind::Upgraded, key, old.as_ref(), &progress)?;
    // The first batch rewrites the business file too. Its new format then locks out any older program, whose bookings would
    // be missing from their customers' records.
    if old.is_none() || progress.is_done {
        let mut upgraded = config.value.clone();
        upgraded.has_customers = progress.is_done;
        business_file::put_as(work, ChangeKind::Upgraded, config, &upgraded)?;
    }
    Ok(progress)
}

/// Lists `booking` in its customer's record. False if the transaction is full.
async fn list_if_room(work: &mut UnitOfWork<'_>, booking: &Stored<Booking>) -> Result<bool, Fault> {
    let Some(customer) = CustomerIdentity::of(&booking.customer) else { return Ok(true) };
    if work.customer(&customer)?.is_some_and(|record| record.listing(&booking.id).is_some()) {
        return Ok(true);
    }
    let so_far = work.writes.clone();
    let now = work.now;
    work.update_customer(&customer, |record| record.add(booking, now)).await?;
    // Without this condition, a customer who is being erased at this moment would come back.
    work.check_record_unchanged(booking);
    Ok(work.writes.keep_if_room(so_far, RESERVED_ACTIONS))
}
