//! Changing a customer, and merging two. The first round changes the records, so that every later booking goes to the right one.
//! Her record then lists what was left behind, and further rounds bring that over. Any later change to her finishes the work.

use serde::{Deserialize, Serialize};
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::CustomerId;
use slotkeeper_rules::base::refusal::BadInput;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::customer::history::BookingHistory;
use slotkeeper_rules::customer::record::{Customer, LeftBehind};
use slotkeeper_rules::lifecycle::Command;
use slotkeeper_store::messages::MAX_PER_TRANSACTION;
use slotkeeper_store::{Needs, bookings, customers, waitlist};

use super::{BOOKINGS_PER_BATCH, Batch, Job, Tally};
use crate::booking::steps;
use crate::customer::change::{self, CustomerChange};
use crate::customer::shared_bar::{self, SharedBar};
use crate::customer::{belongings, identify, numbers};
use crate::{CallContext, Failure};

pub struct SetCustomer<'a> {
    /// With no id, the change's name and number say whom it is for.
    pub customer_id: Option<&'a str>,
    pub change: CustomerChange<'a>,
    pub must_be_new: bool,
}

impl Job for SetCustomer<'_> {
    type Position = (CustomerId, SharedBar);
    /// There is no customer if the change was to a number.
    type Outcome = (Option<Customer>, SharedBar);

    async fn next_batch(
        self,
        context: &mut CallContext<'_>,
        from: Option<Self::Position>,
        tally: &mut Tally,
    ) -> Result<Batch<Self::Outcome, Self::Position>, Failure> {
        let (customer, bar) = match (from, self.customer_id) {
            (Some((id, bar)), _) => (Some(identify::by_id(context, id.as_str()).await?), bar),
            (None, Some(typed)) => {
                let old = identify::by_id(context, typed).await?;
                let (new, bar) = change::by_id(context, old, self.change).await?;
                (Some(new), bar)
            }
            (None, None) => (change::by_name(context, self.change, self.must_be_new).await?, SharedBar::default()),
        };
        let Some(mut customer) = customer else { return Ok(Batch { outcome: (None, bar), next: None }) };
        bring_over(context, &mut customer, tally).await?;
        let next = (!customer.left_behind.is_empty()).then(|| (customer.id.clone(), bar.clone()));
        Ok(Batch { outcome: (Some(customer), bar), next })
    }
}

pub struct MergeCustomers<'a> {
    pub keep: &'a str,
    pub merge: &'a str,
    pub dry_run: bool,
}

/// The kept customer as the merge leaves her.
pub struct Merged {
    pub customer: Customer,
    /// Both records' bookings.
    pub history: BookingHistory,
    /// The pairs of her upcoming bookings that overlap, earliest first. The merge keeps them all.
    pub overlaps: Vec<(Booking, Booking)>,
}

/// What only the first round of a merge can see.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Joining {
    /// How many bookings the merged record had, and how many of them were upcoming.
    pub bookings: usize,
    pub upcoming: usize,
    pub bar: SharedBar,
}

impl Job for MergeCustomers<'_> {
    type Position = Joining;
    type Outcome = (Merged, Joining);

    async fn next_batch(
        self,
        context: &mut CallContext<'_>,
        from: Option<Self::Position>,
        tally: &mut Tally,
    ) -> Result<Batch<Self::Outcome, Self::Position>, Failure> {
        let [keep_id, merge_id] = [self.keep, self.merge].map(CustomerId::parse);
        if keep_id.is_some() && keep_id == merge_id {
            return Err(BadInput::MergeWithItself.into());
        }
        context.work.load_customers(keep_id.into_iter().chain(merge_id).collect()).await?;
        let mut other = identify::by_id(context, self.merge).await?;
        let old = identify::by_id(context, self.keep).await?;
        let places = [&old, &other].into_iter().flat_map(Customer::references).collect();
        let phones = old.phone.iter().chain(&other.phone).cloned().collect();
        context.work.load(Needs { phones, histories: places, ..Needs::default() }).await?;
        let is_barred = [&old, &other]
            .into_iter()
            .filter_map(|it| it.phone.as_ref())
            .try_fold(false, |so_far, phone| context.work.phone_state(phone).map(|state| so_far || state.is_barred))?;
        let theirs = context.work.history(&other.reference())?.cloned().unwrap_or_default();
        let upcoming = theirs.bookings.iter().filter(|it| it.is_upcoming(context.now)).count();
        let mut joining = from.unwrap_or_default();

        // If both ids lead to one record, an earlier round or call has joined them.
        let mut kept = old.clone();
        let before = context.work.writes.clone();
        if other.id != old.id {
            if let Some(phone) = other.phone.clone().filter(|phone| old.phone.is_some() && !old.has_phone(phone)) {
                numbers::take_along(context, &mut other, &phone).await?;
            }
            let bar = join(context, &mut kept, &other, is_barred).await?;
            joining = Joining { bookings: theirs.count(), upcoming, bar };
        }
        let merged = describe(context, kept.clone()).await?;
        if self.dry_run {
            context.work.writes = before;
            return Ok(Batch { outcome: (merged, joining), next: None });
        }
        bring_over(context, &mut kept, tally).await?;
        let next = (!kept.left_behind.is_empty()).then(|| joining.clone());
        Ok(Batch { outcome: (merged, joining), next })
    }
}

async fn join(
    context: &mut CallContext<'_>,
    kept: &mut Customer,
    other: &Customer,
    is_barred: bool,
) -> Result<SharedBar, Failure> {
    let old = kept.clone();
    let left = kept.merge(other)?;
    change::check_room_on_number(context, other, kept.phone.as_ref())?;
    customers::put(&mut context.work, ChangeKind::CustomersMerged, &left).await?;
    if kept.phone != old.phone {
        context.work.load(Needs { names: vec![kept.identity()], ..Needs::default() }).await?;
        kept.check_is_distinct(&context.work.namesakes(&kept.identity())?)?;
    }
    customers::put(&mut context.work, ChangeKind::CustomerSet, kept).await?;
    let mut bar = SharedBar::default();
    if let Some(phone) = &kept.phone {
        if is_barred && !context.work.phone_state(phone)?.is_barred {
            bar.spreads_to = shared_bar::others_on(context, phone, &kept.id).await?;
        }
        numbers::update(context, phone, |number| number.is_barred = is_barred)?;
    }
    Ok(bar)
}

async fn describe(context: &mut CallContext<'_>, customer: Customer) -> Result<Merged, Failure> {
    let places = customer.references();
    context.work.load(Needs { histories: places.clone(), ..Needs::default() }).await?;
    let mut history = BookingHistory::default();
    for place in &places {
        if let Some(part) = context.work.history(place)? {
            history.bookings.extend(part.bookings.iter().cloned());
            history.unlisted += part.unlisted;
        }
    }
    let ids: Vec<_> =
        history.bookings.iter().filter(|it| it.is_upcoming(context.now)).map(|it| it.id.clone()).collect();
    let stored = bookings::by_ids(context.store, &ids).await?;
    let mut upcoming: Vec<Booking> = stored.into_values().map(|it| it.value).collect();
    upcoming.sort_by_key(|booking| booking.plan.start());
    let mut overlaps = vec![];
    for (n, first) in upcoming.iter().enumerate() {
        let later = upcoming[n + 1..].iter().filter(|it| it.plan.during().overlaps(first.plan.during()));
        overlaps.extend(later.map(|second| (first.clone(), second.clone())));
    }
    Ok(Merged { customer, history, overlaps })
}

/// Brings over as much of what `customer` has left behind as fits in this transaction, her upcoming bookings first.
pub(super) async fn bring_over(
    context: &mut CallContext<'_>,
    customer: &mut Customer,
    tally: &mut Tally,
) -> Result<(), Failure> {
    let Some(left) = customer.left_behind.first().cloned() else { return Ok(()) };
    let has_changed = context.work.writes.changes_anything();
    let to = customer.reference();
    customers::put(&mut context.work, ChangeKind::CustomerSet, customer).await?;
    if left.under != to {
        let bookings = belongings::some_bookings(context, &left.under, BOOKINGS_PER_BATCH).await?;
        if !bookings.is_empty() {
            let phones = left.under.phone.iter().chain(&to.phone).cloned().collect();
            context.work.load(Needs { phones, histories: vec![to.clone()], ..Needs::default() }).await?;
            tally.moved += steps::change_while_room(context, &bookings, |_| Command::Link(&to)).await?.len();
            return Ok(());
        }
    }
    if has_changed
        || bring_waitlist_entry(context, customer, &left).await?
        || bring_messages(context, customer, &left).await?
    {
        return Ok(());
    }
    customer.left_behind.remove(0);
    Ok(customers::put(&mut context.work, ChangeKind::CustomerSet, customer).await?)
}

/// Gives one entry her present name and number, and says whether there was one. With no number she cannot be on the waitlist.
async fn bring_waitlist_entry(
    context: &mut CallContext<'_>,
    customer: &Customer,
    left: &LeftBehind,
) -> Result<bool, Failure> {
    let entries = belongings::waitlist_entries(context, left).await?;
    let Some(mut entry) =
        entries.into_iter().find(|it| !customer.has_phone(&it.phone) || !customer.answers_to(&it.name))
    else {
        return Ok(false);
    };
    if !customer.has_phone(&entry.phone) {
        let old = waitlist::of_phone(context.store, &entry.phone).await?;
        waitlist::leave(&mut context.work, &old, |it| it.id == entry.id)?;
    }
    if let Some(phone) = &customer.phone {
        if !customer.answers_to(&entry.name) {
            entry.name = customer.name.clone();
        }
        entry.phone = phone.clone();
        let today = context.today();
        let on_number = waitlist::of_phone(context.store, phone).await?;
        waitlist::join(&mut context.work, on_number, entry, today)?;
    }
    Ok(true)
}

/// As [`bring_waitlist_entry`], for a batch of messages, so that staff ring the right number and erasure finds them.
async fn bring_messages(
    context: &mut CallContext<'_>,
    customer: &Customer,
    left: &LeftBehind,
) -> Result<bool, Failure> {
    let Some(phone) = &customer.phone else { return Ok(false) };
    let mut count = 0;
    for old in belongings::messages(context, customer, left).await? {
        let mut new = old.value.clone();
        let Some(words) = &mut new.words else { continue };
        words.phone = phone.clone();
        if words.name.as_deref().is_some_and(|name| left.has_name(name) && !customer.answers_to(name)) {
            words.name = Some(customer.name.clone());
        }
        if new != old.value && count < MAX_PER_TRANSACTION {
            context.work.put(ChangeKind::Linked, Some(&old), &new)?;
            count += 1;
        }
    }
    Ok(count > 0)
}
