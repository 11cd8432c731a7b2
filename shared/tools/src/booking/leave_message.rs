use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::MessageId;
use slotkeeper_rules::base::name::fold;
use slotkeeper_rules::base::refusal::BadInput;
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::customer::message::{Message, Words};

use super::changing::claim;
use crate::{Effect, Tool};

pub static TOOL: Tool =
    Tool { switch: Some("take_messages"), ..Tool::of::<LeaveMessage>("Leave a message", Effect::Adds) };

/// How many of a number's latest messages a new one may be a repeat of.
const LATEST: usize = 5;

/// Passes a message to staff: the customer is running late, wants to speak to someone, or needs what no tool can do. It
/// changes no booking, so promise nothing but that staff will get it.
#[derive(Deserialize, JsonSchema)]
struct LeaveMessage {
    /// In the customer's words.
    text: String,
    /// Needed unless the platform supplies the caller's number.
    customer_phone: Option<String>,
    #[schemars(length(max = 100))]
    customer_name: Option<String>,
    /// If it is about a booking.
    booking_id: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Received {
    status: &'static str,
}

impl Operation for LeaveMessage {
    const NAME: &str = "leave_message";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = super::ALLOWED;
    type Output = Received;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Received, Failure> {
        if fold(&self.text).chars().all(|c| c.is_control() || c.is_whitespace()) {
            return Err(BadInput::EmptyMessage.into());
        }
        let claimed = claim(context, self.customer_phone.as_deref())?;
        claimed.check_is_someones()?;
        claimed.check_uncontradicted()?;
        let (store, call, phone) = (context.store, context.call, claimed.phone());
        let count = store.count(call.caller.quota_to_leave_a_message(context.business, &call.actor), context.today());
        let earlier = async { Ok::<_, Failure>(futures::try_join!(count, store.messages_from(phone, LATEST))?) };
        let booking = async {
            let Some(id) = &self.booking_id else { return Ok(None) };
            Ok(Some(context.booking(id, |booking| claimed.owns(booking)).await?.id.clone()))
        };
        let ((count, earlier), booking) = futures::try_join!(earlier, booking)?;
        context.check_quota(count.as_ref()).await?;
        let message = Message {
            id: MessageId::random(&mut context.rng),
            at: context.now,
            words: Some(Words::new(self.customer_name.as_deref(), phone.clone(), &self.text, &mut context.rng)),
            verification: claimed.verification,
            through: (claimed.verification == Verification::Unverified).then(|| call.actor.clone()),
            booking,
            is_dismissed: false,
        };
        if !earlier.iter().any(|earlier| message.repeats(earlier)) {
            count.into_iter().try_for_each(|count| context.work.add_to_count(count))?;
            context.work.put_message(ChangeKind::MessageLeft, None, &message)?;
        }
        Ok(Received { status: "received" })
    }
}
