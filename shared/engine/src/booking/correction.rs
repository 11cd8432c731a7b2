//! Correcting one booking, and deciding what a new name or number on it means for its customer's record.

use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::customer::record::Customer;
use slotkeeper_rules::lifecycle::{Command, Correction, Transition};
use slotkeeper_store::{Needs, customers};

use super::steps;
use crate::customer::{identify, numbers};
use crate::view::Warning;
use crate::{CallContext, Failure};

/// Corrects the name, number, length or notes of the booking whose id was `typed`. Also gives all the warnings.
pub async fn correct(
    context: &mut CallContext<'_>,
    typed: &str,
    if_revision: Option<u32>,
    correction: Correction<'_>,
) -> Result<(Transition, Vec<Warning>), Failure> {
    let old = context.booking(typed, |_| true).await?;
    old.check_revision(if_revision)?;
    let mut about_the_customer = vec![];
    let mut customer = None;
    if correction.name.is_some() || correction.phone.is_some() {
        customer = Some(settle_customer(context, &old, &correction, &mut about_the_customer).await?);
    }
    let id = customer.as_ref().map(|customer| &customer.id);
    // A number that only acts for her leads to her, and the booking then goes under her main number.
    let phone = customer.as_ref().map(|customer| customer.phone.as_ref());
    let phone = phone.filter(|phone| correction.phone.is_some() || *phone != old.customer.phone.as_ref());
    let edited = steps::change(context, &old, Command::Edit(Correction { customer: id, phone, ..correction })).await?;
    let warnings = Warning::all(&edited).into_iter().chain(about_the_customer.iter().map(Warning::of)).collect();
    Ok((edited, warnings))
}

/// Stores what the correction means for customers' records, and gives the customer whom the booking is then for.
///
/// If the booking made its customer's record and is all that she has, the record had the same mistake, and is corrected with it.
/// Otherwise the record stays as it is, and the booking goes to whomever the new name and number lead to. If they lead to a
/// known customer, the booking's own record is merged into hers only if the two are plainly one person.
async fn settle_customer(
    context: &mut CallContext<'_>,
    booking: &Booking,
    correction: &Correction<'_>,
    warnings: &mut Vec<Refusal>,
) -> Result<Customer, Failure> {
    CustomerIdentity::of(&booking.customer).ok_or(BadInput::BookingErased)?;
    context.config.check_upgraded()?;
    let id = booking.customer.id.clone().ok_or(Refusal::NeedsUpgrade)?;
    let own = identify::by_id(context, id.as_str()).await?;
    let given_name = &booking.customer.name;
    // If she has been renamed since, the booking's own spelling no longer leads to her.
    let unchanged_name = if own.answers_to(given_name) { given_name } else { &own.name };
    let identity = CustomerIdentity {
        name: correction.name.filter(|name| name != given_name).unwrap_or(unchanged_name).into(),
        phone: correction.phone.map_or(own.phone.clone(), |phone| phone.cloned()),
    };
    let mut needs = identify::needs(vec![identity.clone()]);
    needs.phones.extend(own.phone.clone());
    context
        .work
        .load(Needs { histories: vec![own.reference()], customers_to_add: vec![identity.clone()], ..needs })
        .await?;

    let is_trusted = correction.name.is_some() || booking.has_trusted_name();
    let given = if is_trusted { Verification::Verified } else { Verification::Unverified };
    let is_its_own = identify::is_made_by_alone(context, &own, booking)?;
    // A record that is corrected is no duplicate of itself.
    let corrected = is_its_own.then(|| own.id.clone());
    let found = identify::on_its_number(context, &identity, given, Some(&booking.id), corrected.as_slice())?;
    let is_her = found.customer.id == own.id;
    let old_number = own.phone.as_ref().map(|phone| numbers::record_of(context, phone)).transpose()?;
    let has_new_number = found.customer.phone != own.phone;
    if has_new_number && old_number.as_ref().is_some_and(|number| number.is_barred) {
        warnings.push(Refusal::OldNumberBarred);
    }
    let refuses_texts = !own.gets_texts(old_number.as_ref());

    let mut customer = found.customer;
    if is_its_own && (is_her || found.is_new || own.is_a_mistake_for(&customer)) {
        context.work.check_history_unchanged(&own.reference());
        if is_her || found.is_new {
            let near = std::mem::replace(&mut customer, own.clone()).possible_duplicates;
            if !is_her {
                customer.phone = identity.phone.clone();
                customer.possible_duplicates = near;
            }
            if correction.name.is_some() {
                customer.rename(&identity.name);
            }
            customer.settle()?;
            context.work.expect_no_history(&customer.reference());
        } else {
            // Only `set_customer` and a merge that staff ask for may let a number act for her.
            let mut mistaken = own.clone();
            mistaken.other_phones.clear();
            let left = customer.absorb(&mistaken)?;
            warnings.push(Refusal::RecordsMerged { customer_id: customer.id.clone() });
            customers::put(&mut context.work, ChangeKind::CustomersMerged, &left).await?;
        }
        if refuses_texts && has_new_number {
            customer.wants_texts = Some(false);
        }
    } else if is_its_own {
        // The booking was for someone else. A record that has only the mistaken name goes, and any other stays.
        if own.is_bare() && old_number.is_none_or(|number| number.settled().phone.is_none()) {
            context.work.check_history_unchanged(&own.reference());
            customers::put(&mut context.work, ChangeKind::CustomerSet, &Customer::blank(own.id.clone())).await?;
        }
    } else if has_new_number && own.answers_to(&identity.name) {
        warnings.push(Refusal::OtherCustomer { customer_id: own.id.clone() });
        if refuses_texts && found.is_new {
            customer.wants_texts = Some(false);
        }
    }
    customers::put(&mut context.work, ChangeKind::CustomerSet, &customer).await?;
    Ok(customer)
}
