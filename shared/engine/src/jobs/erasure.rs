//! Erasing a customer: her messages and waitlist entries, the name, number and notes on her bookings, and last her record.

use std::collections::BTreeSet;

use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::{BookingId, CustomerId};
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::customer::identity::CustomerRef;
use slotkeeper_rules::customer::record::Customer;
use slotkeeper_rules::lifecycle::Command;
use slotkeeper_store::messages::MAX_PER_TRANSACTION;
use slotkeeper_store::{Fault, Needs, Shelf, Stored, bookings, customers, erasure, messages, waitlist};

use super::{BOOKINGS_PER_BATCH, Batch, Job, Tally, customer_change};
use crate::booking::steps;
use crate::customer::{belongings, identify, numbers};
use crate::{CallContext, Failure};

/// How many of a shared number's names a refusal gives.
const MAX_NAMES: usize = 20;

pub enum EraseCustomer<'a> {
    WithId(&'a str),
    /// Everything under a number. If several customers have it, staff must have asked for `everyone`.
    WithPhone {
        phone: Phone,
        everyone: bool,
    },
    /// One booking with no number, and its series. Other walk-ins of that name may be other people.
    WalkIn {
        booking_id: &'a str,
    },
}

/// Whom and what an erasure is left with.
enum Subject {
    Customers(Vec<Customer>),
    Bookings(Vec<Stored<Booking>>),
}

impl Job for EraseCustomer<'_> {
    /// The walk-in's record, once her booking no longer leads to it.
    type Position = Option<CustomerId>;
    type Outcome = ();

    /// Rounds go on until one finds nothing to erase.
    async fn next_batch(
        self,
        context: &mut CallContext<'_>,
        from: Option<Self::Position>,
        tally: &mut Tally,
    ) -> Result<Batch<(), Self::Position>, Failure> {
        let mut walk_in = from.flatten();
        let subject = match &walk_in {
            Some(id) => EraseCustomer::WithId(id.as_str()).subject(context).await?,
            None => self.subject(context).await?,
        };
        let found_any = match (subject, &self) {
            (Subject::Bookings(bookings), _) => erase_bookings(context, &bookings, tally).await?,
            (Subject::Customers(customers), _) if !customers.is_empty() => {
                walk_in = matches!(self, Self::WalkIn { .. }).then(|| customers[0].id.clone());
                erase_customer(context, &customers[0], tally).await?;
                true
            }
            (_, Self::WithPhone { phone, .. }) => erase_number(context, phone, tally).await?,
            _ => false,
        };
        Ok(Batch { outcome: (), next: found_any.then_some(walk_in) })
    }
}

impl EraseCustomer<'_> {
    /// Counts what the erasure would remove, and gives the names of the customers.
    pub async fn dry_run(self, context: &mut CallContext<'_>) -> Result<(Tally, Vec<String>), Failure> {
        let mut tally = Tally::default();
        let customers = match self.subject(context).await? {
            Subject::Customers(customers) => customers,
            Subject::Bookings(bookings) => {
                tally.erased = bookings.len();
                tally.cancelled = bookings.iter().filter(|it| it.is_upcoming(context.now)).count();
                return Ok((tally, Vec::from_iter(bookings.first().map(|it| it.customer.name.clone()))));
            }
        };
        let places: Vec<Vec<CustomerRef>> = customers.iter().map(Customer::references).collect();
        context.work.load(Needs { histories: places.concat(), ..Needs::default() }).await?;
        for place in places.concat() {
            if let Some(history) = context.work.history(&place)? {
                tally.erased += history.count();
                tally.cancelled += history.bookings.iter().filter(|it| it.is_upcoming(context.now)).count();
            }
        }
        tally.records = customers.len();
        let mut messages = vec![];
        let mut numbers = vec![];
        for customer in &customers {
            tally.notes += usize::from(!customer.note.is_empty());
            for place in belongings::places(customer) {
                messages.extend(belongings::messages(context, customer, &place).await?);
            }
            numbers.extend(own_numbers(context, customer).await?);
        }
        if let Self::WithPhone { phone, .. } = self
            && !numbers.contains(&phone)
        {
            numbers.push(phone);
        }
        context.work.load(Needs { phones: numbers.clone(), ..Needs::default() }).await?;
        for phone in &numbers {
            tally.notes += usize::from(context.work.phone_record(phone)?.is_some());
            messages.extend(messages::from_phone(context.store, phone, usize::MAX).await?);
        }
        tally.messages = messages.iter().map(|it| &it.id).collect::<BTreeSet<_>>().len();
        Ok((tally, customers.into_iter().map(|customer| customer.name).collect()))
    }

    async fn subject(&self, context: &mut CallContext<'_>) -> Result<Subject, Failure> {
        context.config.check_upgraded()?;
        match self {
            Self::WithId(typed) => {
                let id = CustomerId::parse(typed).ok_or(Refusal::NoSuchCustomer)?;
                context.work.load_customers(vec![id.clone()]).await?;
                context.work.customer(&id).ok_or(Refusal::NoSuchCustomer)?;
                Ok(Subject::Customers(Vec::from_iter(context.work.current_customer(&id).cloned())))
            }
            Self::WithPhone { phone, everyone } => {
                context.summary.phone = Some(phone.masked());
                let on_number = customers::on_number(context.store, phone, usize::MAX).await?.into_iter();
                let customers: Vec<Customer> = on_number.map(|it| it.value).filter(|it| it.has_phone(phone)).collect();
                if customers.len() > 1 && !everyone {
                    let named: BTreeSet<_> = customers.into_iter().take(MAX_NAMES).map(|it| (it.name, it.id)).collect();
                    let (names, customer_ids) = named.into_iter().unzip();
                    return Err(Refusal::SharedNumber { names, customer_ids }.into());
                }
                Ok(Subject::Customers(customers))
            }
            Self::WalkIn { booking_id } => walk_in(context, booking_id).await,
        }
    }
}

/// The booking and the rest of its series. If its customer has no other booking, she is erased with them.
async fn walk_in(context: &mut CallContext<'_>, booking_id: &str) -> Result<Subject, Failure> {
    let booking = context.booking(booking_id, |_| true).await?;
    if booking.customer.phone.is_some() {
        return Err(BadInput::EraseByPhone.into());
    }
    let Some(customer) = CustomerRef::of(&booking.customer) else { return Ok(Subject::Bookings(vec![])) };
    let mut bookings = vec![];
    if let Some(series) = &booking.series {
        let listed = bookings::of_series(context.store, series, Instant::UNIX_EPOCH).await?.into_iter();
        let ids: Vec<BookingId> = listed.map(|it| it.id).filter(|id| *id != booking.id).collect();
        bookings.extend(bookings::by_ids(context.store, &ids).await?.into_values());
        bookings.retain(|it| it.customer.is_same_customer(&booking.customer));
    }
    // The booking that was named goes last, since it is what leads to the others.
    bookings.push(booking);
    context.work.load(Needs { histories: vec![customer.clone()], ..Needs::default() }).await?;
    let has_others = context.work.history(&customer)?.is_some_and(|history| history.count() > bookings.len());
    let record = identify::by_id(context, customer.id.as_str()).await?;
    Ok(if has_others || record.reference() != customer {
        Subject::Bookings(bookings)
    } else {
        Subject::Customers(vec![record])
    })
}

/// Erases one transaction's worth of a customer. Messages go before bookings, since some are known as hers only by their booking.
async fn erase_customer(context: &mut CallContext<'_>, customer: &Customer, tally: &mut Tally) -> Result<(), Failure> {
    let customer = &identify::by_id(context, customer.id.as_str()).await?;
    // The record is a condition of every round, so that a merge or a new number cannot take anything out of reach meanwhile.
    customers::put(&mut context.work, ChangeKind::Erased, customer).await?;
    for place in belongings::places(customer) {
        let messages = belongings::messages(context, customer, &place).await?;
        for old in messages.iter().take(MAX_PER_TRANSACTION) {
            context.work.put(ChangeKind::Erased, Some(old), &old.erased())?;
            tally.messages += 1;
        }
        if !messages.is_empty() {
            return Ok(());
        }
        if let Some(phone) = &place.under.phone {
            let on_number = waitlist::of_phone(context.store, phone).await?;
            if !waitlist::leave(&mut context.work, &on_number, |entry| place.has_name(&entry.name))?.is_empty() {
                return Ok(());
            }
        }
    }
    for place in customer.references() {
        let bookings = belongings::some_bookings(context, &place, BOOKINGS_PER_BATCH).await?;
        if erase_bookings(context, &bookings, tally).await? {
            return Ok(());
        }
    }
    for phone in own_numbers(context, customer).await? {
        if erase_under(context, &phone, tally).await? {
            return Ok(());
        }
    }
    tally.records += 1;
    tally.notes += usize::from(!customer.note.is_empty());
    Ok(customers::put(&mut context.work, ChangeKind::Erased, &Customer::blank(customer.id.clone())).await?)
}

/// Her numbers that no one else is a customer on or waits under. A number that acts for her is someone else's.
async fn own_numbers(context: &mut CallContext<'_>, customer: &Customer) -> Result<Vec<Phone>, Fault> {
    let mut own = vec![];
    for place in belongings::places(customer) {
        let Some(phone) = place.under.phone.clone() else { continue };
        context.work.load(Needs { numbers: vec![phone.clone()], ..Needs::default() }).await?;
        let has_others_waiting =
            waitlist::of_phone(context.store, &phone).await?.entries().any(|entry| !place.has_name(&entry.name));
        let is_anothers = customer.other_phones.contains(&phone) || numbers::is_shared(context, &phone, &customer.id)?;
        if !is_anothers && !has_others_waiting && !own.contains(&phone) {
            own.push(phone);
        }
    }
    Ok(own)
}

/// Erases a batch of what is left under a number that is no one's main number any more. Returns false if nothing is left.
async fn erase_number(context: &mut CallContext<'_>, phone: &Phone, tally: &mut Tally) -> Result<bool, Failure> {
    // Bookings that are still here belong to someone whose new number was interrupted, and follow her.
    if let Some(booking) = bookings::history(context.store, phone, None, 1).await?.items.first() {
        context.work.load_customers(Vec::from_iter(booking.customer.id.clone())).await?;
        let customer = booking.customer.id.as_ref().and_then(|id| context.work.current_customer(id));
        let mut customer = customer.filter(|it| !it.left_behind.is_empty()).cloned();
        let customer = customer.as_mut().ok_or_else(|| Fault::transient("a customer's bookings were being written"))?;
        customer_change::bring_over(context, customer, &mut Tally::default()).await?;
        return Ok(true);
    }
    if let Some(listed) = customers::on_number(context.store, phone, 1).await?.first() {
        let mut customer = identify::by_id(context, listed.id.as_str()).await?;
        customer.other_phones.retain(|other| other != phone);
        customer.spare_phones.retain(|spare| spare != phone);
        customers::put(&mut context.work, ChangeKind::CustomerSet, &customer).await?;
        return Ok(true);
    }
    Ok(erase_under(context, phone, tally).await?)
}

/// Erases a batch of what is kept under the number itself. Returns false if nothing is left.
async fn erase_under(context: &mut CallContext<'_>, phone: &Phone, tally: &mut Tally) -> Result<bool, Fault> {
    let erased = erasure::next_batch(&mut context.work, phone).await?;
    // The reply counts only notes and messages.
    if let Some((Shelf::PhoneRecords, count)) = erased {
        tally.notes += count;
    } else if let Some((Shelf::Messages, count)) = erased {
        tally.messages += count;
    }
    Ok(erased.is_some())
}

/// Erases as many of `bookings` as fit, which also cancels those that are upcoming. Returns false if there are none.
async fn erase_bookings(
    context: &mut CallContext<'_>,
    bookings: &[Stored<Booking>],
    tally: &mut Tally,
) -> Result<bool, Failure> {
    let saved = steps::change_while_room(context, bookings, |_| Command::Erase).await?;
    tally.erased += saved.len();
    tally.cancelled += saved.iter().zip(bookings).filter(|(new, old)| new.booking().status != old.status).count();
    Ok(!bookings.is_empty())
}
