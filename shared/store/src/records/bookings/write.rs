//! Storing a booking, with everything that is derived from it.

use slotkeeper_rules::audit::{ChangeKind, Facts};
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::booking::contact::Contact;
use slotkeeper_rules::booking::{Booking, By};
use slotkeeper_rules::business::Business;
use slotkeeper_rules::lifecycle::Transition;

use crate::db::item::ItemKey;
use crate::derived::erased_rows::{self, ErasedRow};
use crate::derived::requests::{self, RequestedFor};
use crate::derived::series_dates;
use crate::derived::{histories, phones, wide_blocks};
use crate::records::bookings::review::prerequisites;
use crate::{Fault, Needs, Stored, UnitOfWork};

/// Stores a new booking, or a new state of one, with its copies, its days, its phone's active bookings and its customer's history.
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
    let contacts: Vec<Contact> = before.into_iter().chain([new]).map(|it| it.customer.clone()).collect();
    let histories: Vec<ItemKey> = contacts.iter().filter_map(histories::key_of).collect();
    let noted = before.into_iter().chain([new]).filter_map(|it| series_dates::noted(it, work.now));
    let needs = Needs { contacts, series: noted.map(|(series, _)| series.clone()).collect(), ..Needs::default() };
    work.update_days(old_uses, new_uses.clone(), needs).await?;
    if takes_new_time {
        work.check_days_of_travel(&new_uses, business.travel()).await?;
    }
    work.update_series_dates(before, new)?;
    for phone in &phones {
        work.update_active_bookings(phone, new)?;
    }

    let mut was_unsure = prerequisites::unsure(work, business, &histories)?;
    // A booking whose prerequisite staff had waived was never noted.
    was_unsure.retain(|it| before.is_none_or(|before| before.id != it.booking || !before.waived));
    list_in_history(work, before, new)?;
    let newly_unsure = &prerequisites::unsure(work, business, &histories)? - &was_unsure;
    prerequisites::note_after_change(work, new, newly_unsure)?;

    // An agent's booking, move or new name was decided on whether the number is barred, so that must not have changed.
    let is_placed = matches!(event, ChangeKind::Booked | ChangeKind::Rescheduled);
    let is_judged = is_placed || event == ChangeKind::Edited;
    if let Some(phone) = new.customer.phone.as_ref().filter(|_| is_judged && transition.by() != By::Staff) {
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

    for (own, nameless) in new.plan.segments().zip(new.plan_without_name(business).segments()) {
        if own.service != nameless.service {
            work.writes.titles.insert(own.service.clone(), nameless.service.clone());
        }
    }

    let request = new.request.as_ref().or(before.and_then(|before| before.request.as_ref()));
    let entry = work.put_record(event, old, new)?;
    entry.change.booking = Some(Facts::of(before, transition, business));
    entry.booking = Some(new.id.clone());
    entry.request = request.map(|request| request.id.clone());
    Ok(())
}

/// The phones whose active bookings change when `before` becomes `new`.
fn phones_to_update(before: Option<&Booking>, new: &Booking) -> Vec<Phone> {
    let as_counted = |it: &Booking| {
        let customer = &it.customer;
        let who = (customer.id.clone(), customer.name.clone(), customer.phone.clone());
        it.status.is_active().then(|| (who, it.party.clone(), it.plan.during(), it.counts_as(), it.is_standing()))
    };
    if before.and_then(as_counted) == as_counted(new) {
        return vec![];
    }
    let mut phones: Vec<Phone> = before.into_iter().chain([new]).filter_map(|it| it.customer.phone.clone()).collect();
    phones.dedup();
    phones
}

/// Updates the booking's line in its customer's history, or moves the line if the booking now has another customer or number.
fn list_in_history(work: &mut UnitOfWork<'_>, before: Option<&Booking>, new: &Booking) -> Result<(), Fault> {
    let now = work.now;
    let old_key = before.and_then(|it| histories::key_of(&it.customer));
    let new_key = histories::key_of(&new.customer);
    if let Some(key) = old_key {
        if Some(&key) == new_key.as_ref() {
            // Format 1 kept no histories, and its bookings are first listed by the upgrade.
            let is_kept = new.customer.id.is_some() || work.history_at(&key)?.is_some();
            return if is_kept { work.update_history(key, |history| history.update(new, now)) } else { Ok(()) };
        }
        work.update_history(key, |history| history.remove(&new.id))?;
    }
    new_key.map_or(Ok(()), |key| work.update_history(key, |history| history.add(new, now)))
}
