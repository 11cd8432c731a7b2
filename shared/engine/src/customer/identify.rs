//! Finding the customer whom a name and number lead to, or making her record.

use slotkeeper_rules::base::id::{BookingId, CustomerId};
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::customer::matching;
use slotkeeper_rules::customer::record::Customer;
use slotkeeper_store::{Fault, Needs};

use crate::{CallContext, Failure};

/// A record that has yet to be stored. It may be new, changed or as it was.
#[derive(Clone)]
pub struct Identified {
    pub customer: Customer,
    pub is_new: bool,
    /// Staff or a verified caller had given her name before.
    pub was_verified: bool,
    /// The number that was given, if it is one of her `other_phones`.
    pub proxy: Option<Phone>,
}

/// What [`on_its_number`] needs for these names.
pub fn needs(names: Vec<CustomerIdentity>) -> Needs {
    let mut numbers: Vec<Phone> = names.iter().filter_map(|name| name.phone.clone()).collect();
    numbers.dedup();
    Needs { phones: numbers.clone(), numbers, names, ..Needs::default() }
}

/// Goes by the name and main number alone, as an import does. The name must have been loaded.
///
/// `given` says who gave the name. An unverified caller never changes a record that exists.
pub fn by_name(
    context: &mut CallContext,
    identity: &CustomerIdentity,
    given: Verification,
    booking: Option<&BookingId>,
) -> Result<Identified, Fault> {
    let found = matching::named(&identity.name, context.work.namesakes(identity)?).cloned();
    Ok(found_or_new(context, found, identity, given, booking))
}

/// As [`by_name`], and looks at everyone else on the number. A verified number leads to those whom it acts for, and a new record
/// lists the near names there, apart from those of its `companions`.
pub fn on_its_number(
    context: &mut CallContext,
    identity: &CustomerIdentity,
    given: Verification,
    booking: Option<&BookingId>,
    companions: &[CustomerId],
) -> Result<Identified, Fault> {
    let Some(phone) = &identity.phone else { return by_name(context, identity, given, booking) };
    let namesakes = context.work.namesakes(identity)?;
    let on_number = context.work.customers_on(phone)?;
    let found = match given {
        Verification::Verified => matching::named_by(phone, &identity.name, &namesakes, &on_number),
        Verification::Unverified => matching::named(&identity.name, namesakes),
    };
    let found = found.cloned();
    let others = on_number.into_iter().filter(|it| !companions.contains(&it.id));
    let near = matching::possible_duplicates(&identity.name, others);
    let mut identified = found_or_new(context, found, identity, given, booking);
    if identified.is_new {
        identified.customer.possible_duplicates = near;
    }
    Ok(identified)
}

/// The record that was `found`, or else a new one for `identity`.
pub fn found_or_new(
    context: &mut CallContext,
    found: Option<Customer>,
    identity: &CustomerIdentity,
    given: Verification,
    booking: Option<&BookingId>,
) -> Identified {
    let is_new = found.is_none();
    let mut customer = found.unwrap_or_else(|| Customer::new(identity, &mut context.rng));
    let was_verified = customer.is_verified;
    if is_new {
        customer.made_by = booking.cloned();
        context.work.expect_no_history(&customer.reference());
    }
    if given == Verification::Verified {
        customer.hear(&identity.name);
    }
    let proxy = identity.phone.clone().filter(|phone| !customer.has_phone(phone));
    Identified { customer, is_new, was_verified, proxy }
}

/// The customer whose id was `typed`. The id of a record that was merged leads to the one that was kept.
pub async fn by_id(context: &mut CallContext<'_>, typed: &str) -> Result<Customer, Failure> {
    context.config.check_upgraded()?;
    let id = CustomerId::parse(typed).ok_or(Refusal::NoSuchCustomer)?;
    context.work.load_customers(vec![id.clone()]).await?;
    let customer = context.work.current_customer(&id).ok_or(Refusal::NoSuchCustomer)?.clone();
    context.summary.phone = customer.phone.as_ref().map(Phone::masked);
    Ok(customer)
}

/// Whether `booking` made the record `own`, and is the only one that she has. Her history must have been loaded.
pub fn is_made_by_alone(context: &CallContext, own: &Customer, booking: &Booking) -> Result<bool, Fault> {
    let has_no_other = context.work.history(&own.reference())?.is_some_and(|history| history.count() == 1);
    Ok(own.made_by.as_ref() == Some(&booking.id) && has_no_other && own.left_behind.is_empty())
}
