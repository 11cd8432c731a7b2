//! Moving a booking for an agent or a customer, who must agree to a preview of anything that they did not ask for.

use slotkeeper_rules::access::caller::Claimed;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::plan::Plan;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::lifecycle::{Amendment, Command, NewName};
use slotkeeper_rules::scheduling::preview::{PaymentTerms, Preview};
use slotkeeper_store::{previews, quotas};

use super::previews::preview_key;
use super::{renaming, steps};
use crate::{CallContext, Failure};

pub struct Move<'m> {
    /// As it was typed.
    pub booking_id: &'m str,
    pub claimed: Option<&'m Claimed>,
    pub if_revision: Option<u32>,
    pub amendment: Amendment<'m>,
    /// Whom the booking is really for.
    pub customer_name: Option<&'m str>,
    /// The customer has agreed to a preview.
    pub is_agreed: bool,
}

pub struct MoveOutcome {
    /// The booking as it now stands.
    pub booking: Booking,
    /// If this is set, nothing has changed yet, and a confirmation would leave the booking so.
    pub preview: Option<Booking>,
}

/// The plan that `booking` has, or waits to be given.
pub fn plan_wanted(booking: &Booking) -> &Plan {
    booking.request.as_ref().and_then(|request| request.asks.plan()).unwrap_or(&booking.plan)
}

/// Moves a booking, or asks staff to. If that would change its price, deposit, credits or place, drop a service or give it to a person who was not asked for,
/// it only stores a preview, until the customer has agreed to one.
pub async fn move_if_confirmed(context: &mut CallContext<'_>, asked: Move<'_>) -> Result<MoveOutcome, Failure> {
    let Move { booking_id: typed, claimed, amendment, .. } = asked;
    let id = BookingId::parse(typed).ok_or_else(|| claimed.map_or(Refusal::NoBooking, Claimed::no_booking))?;
    let store = context.store;
    let key = preview_key(context, &[id.to_string()]);
    let needs = steps::needs_for_start(context, amendment.date, claimed.map(Claimed::phone));
    let count = quotas::count(store, context.call.caller.quota_to_move(context.business, &id), context.today());
    let scratch = async { Ok(futures::try_join!(previews::get(store, &key), count)?) };
    let (booking, (mut previews, count)) = futures::try_join!(context.claimed_booking(typed, claimed, needs), scratch)?;

    booking.check_revision(asked.if_revision)?;
    let renaming = match asked.customer_name {
        Some(name) => renaming::find(context, &booking, name).await?,
        None => None,
    };
    let customer = renaming.as_ref().map(|renaming| renaming.to.customer.reference());
    let name = asked.customer_name.zip(customer.as_ref()).map(|(name, customer)| NewName { name, customer });
    let mut decided = steps::decide(context, &booking, Command::Amend(Amendment { name, ..amendment })).await?;
    let is_a_change = decided.step().is_some();
    let count = count.filter(|_| is_a_change);
    context.check_quota(count.as_ref()).await?;

    let new = plan_wanted(decided.booking());
    let is_new_plan = is_a_change && new != plan_wanted(&booking);
    let terms = PaymentTerms::of_each(std::slice::from_ref(decided.booking()));
    let is_confirmed = asked.is_agreed && previews.valid(context.now).any(|it| it.plan == *new && it.terms == terms);
    let has_new_terms = terms != PaymentTerms::of_each(std::slice::from_ref(&booking))
        || booking.is_put_at_risk_by(decided.booking(), context.business, context.now);
    if (has_new_terms || (is_new_plan && needs_preview(context.business, &booking.plan, new, amendment)))
        && !is_confirmed
    {
        previews.add(Preview { terms, ..Preview::of(id, new.clone(), context.now) });
        previews::put(&mut context.work, &key, &previews)?;
        return Ok(MoveOutcome { booking: booking.value, preview: Some(decided.booking().clone()) });
    }
    context.use_quota(count)?;
    if let Some(renaming) = renaming.filter(|_| is_a_change) {
        decided.customer = Some(renaming.settle(context).await?);
    }
    Ok(MoveOutcome { booking: steps::save(context, decided).await?.booking().clone(), preview: None })
}

fn needs_preview(business: &Business, old: &Plan, new: &Plan, amendment: Amendment) -> bool {
    // A seat goes to whoever teaches the session, and a new service to whoever offers it.
    let keeps_its_staff = amendment.staff.is_none() && !amendment.services.are_given() && !old.first().seat;
    let has_a_stand_in = keeps_its_staff && new.segments().zip(old.segments()).any(|(a, b)| a.staff_id != b.staff_id);
    let is_elsewhere = business.place_of(new) != business.place_of(old);
    is_elsewhere || new.quote() != old.quote() || new.segments().count() < old.segments().count() || has_a_stand_in
}
