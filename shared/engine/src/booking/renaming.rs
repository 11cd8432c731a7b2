//! What an agent's new name on a booking means for customers' records.

use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::customer::record::Customer;
use slotkeeper_rules::lifecycle::Actor;
use slotkeeper_store::{Fault, Needs, customers};

use crate::customer::identify::{self, Identified};
use crate::{CallContext, Failure};

pub(super) struct Renaming {
    /// The customer whom the booking is then for. Her record has yet to be stored.
    pub to: Identified,
    /// The record that the booking made, if it holds nothing else and the caller may change it. It is renamed or removed.
    mistaken: Option<Customer>,
}

/// Finds whom `name` leads to on the booking's number. Gives `None` if the booking is under that name already.
pub(super) async fn find(
    context: &mut CallContext<'_>,
    booking: &Booking,
    name: &str,
) -> Result<Option<Renaming>, Failure> {
    let is_a_stranger = context.actor() == Actor::STRANGER;
    // A new name could put the booking under anyone on its number, or make a record there.
    let is_refused = context.proxy.is_some() || (is_a_stranger && booking.counts_as() == Verification::Verified);
    let is_unchanged = booking.customer.name == name && (is_a_stranger || booking.has_trusted_name());
    if is_unchanged || (is_refused && booking.customer.is_called(name)) {
        return Ok(None);
    }
    if is_refused {
        return Err(Refusal::NameNeedsCaller.into());
    }
    CustomerIdentity::of(&booking.customer).ok_or(BadInput::BookingErased)?;
    context.config.check_upgraded()?;
    let own_id = booking.customer.id.clone().ok_or(Refusal::NeedsUpgrade)?;
    let identity = CustomerIdentity { name: name.into(), phone: booking.customer.phone.clone() };
    let mut needs = Needs { customers_to_add: vec![identity.clone()], ..identify::needs(vec![identity.clone()]) };
    needs.customers.push(own_id.clone());
    needs.contacts.push(booking.customer.clone());
    context.work.load(needs).await?;

    let own = context.work.customer(&own_id).filter(|own| own.exists() && own.phone == booking.customer.phone);
    let mut mistaken = own.filter(|own| !is_a_stranger && own.holds_no_more_than(&booking.customer)).cloned();
    if let Some(own) = &mistaken
        && !identify::is_made_by_alone(context, own, booking)?
    {
        mistaken = None;
    }
    let given = if is_a_stranger { Verification::Unverified } else { Verification::Verified };
    let gone = Vec::from_iter(mistaken.as_ref().map(|own| own.id.clone()));
    let mut to = identify::on_its_number(context, &identity, given, Some(&booking.id), &gone)?;
    context.proxy.clone_from(&to.proxy);
    let is_on_her_own_number = context.call.caller.verified_phone(context.business).is_some();
    if let Some(own) = mistaken.as_ref().filter(|own| is_on_her_own_number && (to.is_new || to.customer.id == own.id)) {
        let near = std::mem::replace(&mut to.customer, own.clone()).possible_duplicates;
        to.customer.possible_duplicates = near;
        to.customer.rename(name);
    }
    Ok(Some(Renaming { to, mistaken }))
}

impl Renaming {
    /// Removes a record that had only the mistaken name, and gives the one to store with the booking.
    pub(super) async fn settle(self, context: &mut CallContext<'_>) -> Result<Identified, Fault> {
        if let Some(own) = self.mistaken {
            context.work.check_history_unchanged(&own.reference());
            if own.id != self.to.customer.id {
                customers::put(&mut context.work, ChangeKind::CustomerSet, &Customer::blank(own.id)).await?;
            }
        }
        Ok(self.to)
    }
}
