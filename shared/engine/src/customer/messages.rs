//! Messages that customers leave for staff.

use slotkeeper_rules::access::caller::Claimed;
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::MessageId;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::customer::message::{Message, Words};
use slotkeeper_store::{Needs, messages, quotas};

use super::carers;
use crate::{CallContext, Failure};

/// How many of a number's latest messages are checked for the same words.
const MAX_COMPARED: usize = 5;

/// Stores a message, unless it repeats a recent one. If it names a booking, the `claimed` number must reach it.
///
/// If a verified caller gave another number, the message stays under their own, and staff are asked to ring the other. A message that
/// has the name or a booking of someone whom the caller acts for is kept under her number, where her export and erasure find it.
pub async fn leave(
    context: &mut CallContext<'_>,
    claimed: &Claimed,
    name: Option<&str>,
    text: &str,
    booking_id: Option<&str>,
) -> Result<(), Failure> {
    claimed.check_is_someones()?;
    let store = context.store;
    let call = context.call;
    let phone = claimed.phone();
    let count =
        quotas::count(store, call.caller.quota_to_leave_a_message(context.business, &call.actor), context.today());
    let mut own = claimed.clone();
    own.other = None;
    let reads = async {
        let earlier = messages::from_phone(store, phone, MAX_COMPARED);
        Ok::<_, Failure>(futures::try_join!(count, earlier, carers::on_number(store, claimed))?)
    };
    let booking = async {
        let Some(id) = booking_id else { return Ok(None) };
        Ok(Some(context.claimed_booking(id, Some(&own), Needs::default()).await?.value))
    };
    let ((count, mut earlier, on_number), booking) = futures::try_join!(reads, booking)?;
    context.check_quota(count.as_ref()).await?;

    let booked_for = booking.as_ref().and_then(|booking| booking.customer.id.as_ref());
    let of_booking = on_number.iter().find(|it| Some(&it.id) == booked_for && own.acts_for(it));
    let acted_for = of_booking.or_else(|| carers::acted_for(&own, name?, &on_number));
    let mut words = Words::new(name, phone.clone(), text, &mut context.rng);
    words.ring_back = claimed.other.clone();
    if let Some(hers) = acted_for.and_then(|customer| customer.phone.as_ref()) {
        words.phone = hers.clone();
        words.ring_back = words.ring_back.filter(|typed| typed != hers).or(Some(phone.clone()));
        earlier = messages::from_phone(store, hers, MAX_COMPARED).await?;
    }
    let message = Message {
        id: MessageId::random(&mut context.rng),
        at: context.now,
        words: Some(words),
        verification: claimed.verification,
        through: (claimed.verification == Verification::Unverified).then(|| call.actor.clone()),
        booking: booking.map(|booking| booking.id),
        is_dismissed: false,
    };
    if !earlier.iter().any(|earlier| message.repeats(earlier)) {
        context.use_quota(count)?;
        context.work.put_if_changed(ChangeKind::MessageLeft, None, &message)?;
    }
    Ok(())
}

/// Takes a message out of staff's inbox.
pub(crate) async fn dismiss(context: &mut CallContext<'_>, id: &MessageId) -> Result<(), Failure> {
    let old = context.store.get::<Message>(id).await?.ok_or(Refusal::NoSuchMessage)?;
    Ok(context.work.put_if_changed(ChangeKind::Dismissed, Some(&old), &old.dismissed())?)
}
