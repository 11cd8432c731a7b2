//! Storing a booking, with everything that is derived from it.

use slotkeeper_rules::audit::{ChangeKind, Facts};
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::booking::{Booking, By};
use slotkeeper_rules::business::Business;
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::customer::record::Customer;
use slotkeeper_rules::lifecycle::Transition;

use crate::derived::erased_rows::{self, ErasedRow};
use crate::derived::requests::{self, RequestedFor};
use crate::derived::{customers, phones, wide_blocks};
use crate::records::bookings::review::prerequisites;
use crate::{Fault, Needs, Stored, UnitOfWork};

/// Stores a new booking, or a new state of one, with its copies, its days, its phone's active bookings and its customer's record.
pub async fn put(
    work: &mut UnitOfWork<'_>,
    business: &Business,
    old: Option<&Stored<Booking>>,
    transition: &Transition,
) -> Result<(), Fault> {
    let Some(event) = transition.step().map(ChangeKind::from) else { return Ok(()) };
    let before = old.map(|old| &old.value);
    let new = transition.booking();
    let old_uses = before.map(Booking::uses).unwrap_or_default();
    let new_uses = new.uses();
    let takes_new_time = new_uses.iter().any(|used| !old_uses.contains(used));

    let phones = phones_to_update(before, new);
    let customers: Vec<_> =
        before.into_iter().chain([new]).filter_map(|it| CustomerIdentity::of(&it.customer)).collect();
    let needs = Needs { phones: phones.clone(), customers: customers.clone(), ..Needs::default() };
    work.update_days(old_uses, new_uses, needs).await?;
    for phone in &phones {
        work.update_active_bookings(phone, new)?;
    }

    let mut was_unsure = prerequisites::unsure(work, business, &customers)?;
    // A booking whose prerequisite staff had waived was never noted.
    was_unsure.retain(|it| before.is_none_or(|before| before.id != it.booking || !before.waived));
    list_in_customer(work, before, new, event == ChangeKind::Edited).await?;
    let newly_unsure = &prerequisites::unsure(work, business, &customers)? - &was_unsure;
    prerequisites::note_after_change(work, new, newly_unsure)?;

    // An agent's booking or move was decided on whether the number is barred, so that must not have changed.
    let is_placed = matches!(event, ChangeKind::Booked | ChangeKind::Rescheduled);
    if let Some(phone) = new.customer.phone.as_ref().filter(|_| is_placed && transition.by() != By::Staff) {
        work.check_unchanged(phones::record_key(phone));
    }
    // A booking that is placed or takes more time commits only if the wide blocks are as they were read. Otherwise a new
    // block could leave it out of its conflicts, or an agent's move that the block forbids could go through.
    if takes_new_time || is_placed || event == ChangeKind::Approved && new.status.is_active() {
        work.check_unchanged(wide_blocks::key());
    }

    if let (ChangeKind::Requested, Some(request)) = (event, &new.request) {
        work.overwrite_derived(requests::key(&request.id), Some(RequestedFor(new.id.clone())))?;
    }
    if let (ChangeKind::Erased, Some(row)) = (event, new.imported_as.as_deref()) {
        work.overwrite_derived(erased_rows::key(row, &new.id), Some(ErasedRow(row.clone())))?;
    }

    let request = new.request.as_ref().or(before.and_then(|before| before.request.as_ref()));
    let entry = work.put_record(event, old, new)?;
    entry.change.booking = Some(Facts::of(before, transition));
    entry.booking = Some(new.id.clone());
    entry.request = request.map(|request| request.id.clone());
    Ok(())
}

/// As [`put`], but gives false and stores nothing if the transaction is full. After that, nothing more may be put.
pub async fn put_if_room(
    work: &mut UnitOfWork<'_>,
    business: &Business,
    old: Option<&Stored<Booking>>,
    transition: &Transition,
) -> Result<bool, Fault> {
    let so_far = work.writes.clone();
    put(work, business, old, transition).await?;
    Ok(work.writes.keep_if_room(so_far, 0))
}

/// The phones whose active bookings change when `before` becomes `new`.
fn phones_to_update(before: Option<&Booking>, new: &Booking) -> Vec<Phone> {
    let as_counted = |it: &Booking| {
        let customer = &it.customer;
        it.status.is_active().then(|| (customer.name.clone(), customer.phone.clone(), it.plan.during(), it.counts_as()))
    };
    if before.and_then(as_counted) == as_counted(new) {
        return vec![];
    }
    let mut phones: Vec<Phone> = before.into_iter().chain([new]).filter_map(|it| it.customer.phone.clone()).collect();
    phones.dedup();
    phones
}

/// Updates the booking's line in its customer's record, or moves the line if the booking now has another customer. A record keeps
/// the spelling of the name that it was made with, unless staff have edited the name.
async fn list_in_customer(
    work: &mut UnitOfWork<'_>,
    before: Option<&Booking>,
    new: &Booking,
    is_edited: bool,
) -> Result<(), Fault> {
    let now = work.now;
    let old_customer = before.and_then(|it| CustomerIdentity::of(&it.customer));
    let new_customer = CustomerIdentity::of(&new.customer);
    if let (Some(was), Some(is)) = (&old_customer, &new_customer)
        && was.key() == is.key()
    {
        let update = |record: &mut Customer| {
            record.update(new, now);
            if is_edited && was.name != is.name {
                record.identity = is.clone();
            }
        };
        return update_if_known(work, is, update).await;
    }
    if let Some(customer) = &old_customer {
        update_if_known(work, customer, |record| record.remove(&new.id)).await?;
    }
    if let Some(customer) = &new_customer {
        work.update_customer(customer, |record| record.add(new, now)).await?;
    }
    Ok(())
}

/// A customer from format 1 may have no record yet. Making it is left to the upgrade, because a large move has no room in its
/// transaction for the customer's search terms.
async fn update_if_known(
    work: &mut UnitOfWork<'_>,
    customer: &CustomerIdentity,
    change: impl FnOnce(&mut Customer),
) -> Result<(), Fault> {
    if work.customer(customer)?.is_none() {
        work.check_unchanged(customers::key(&customer.key()));
        return Ok(());
    }
    work.update_customer(customer, change).await
}
