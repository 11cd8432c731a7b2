//! A press of one of the page's buttons. It goes through the engine and the lifecycle as a verified caller's call does.

use chrono::NaiveDateTime;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::booking::by_link::{self, Answer, Proposal, Seen};
use slotkeeper_engine::booking::disowning;
use slotkeeper_engine::customer::change;
use slotkeeper_engine::view::clock;
use slotkeeper_engine::{CallContext, Failure, Handler, Operation, WriteMode, shelves};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::access::role::Role;
use slotkeeper_rules::base::parse;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::lifecycle::Amendment;
use slotkeeper_rules::scheduling::moving::NewServices;
use slotkeeper_store::{Access, Shelf};

pub static USE_PAGE: Handler = Handler::of::<UsePage>();

/// Beyond its presses, the page counts requests against a link's rate. It can read a link, and cannot make
/// or list any.
pub const ACCESS: Access = Handler::of::<UsePage>().access.updates(&[Shelf::Meters]);

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Button {
    /// "I'll be there".
    Attend,
    Cancel,
    /// "This wasn't me", which clears all that is unconfirmed under the number.
    Disown,
    /// The same for one member of a party, which leaves everything else.
    DisownOne,
    /// Moving a booking to the time that it already has withdraws a waiting request.
    Move,
    StopTexts,
    StartTexts,
}

#[derive(Clone, Deserialize, JsonSchema)]
pub struct UsePage {
    pub button: Button,
    /// The bookings that the press is about. Only `attend` and `cancel` are for more than one.
    pub bookings: Vec<Seen>,
    pub to: Option<NaiveDateTime>,
    /// The staff member to move to, if that is someone else.
    pub staff: Option<String>,
    #[serde(default)]
    pub customer_confirmed: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Changed {
    /// Set if a move would change the price, the place or the deposit's terms, and has not been made because the customer has yet to agree.
    pub new_plan: Option<Box<Proposal>>,
    /// The transaction was full, so the same press must be repeated.
    pub has_more: bool,
}

/// Clearing the waitlist entries and messages under a number, and listing its bookings.
const DISOWN: Access = Access::NONE
    .lists(&[Shelf::History, Shelf::WaitlistByPhone, Shelf::MessagesByPhone])
    .gets(&[Shelf::Links])
    .puts(&[Shelf::Messages, Shelf::MessagesByPhone])
    .deletes(&[Shelf::Inbox, Shelf::WaitlistByPhone, Shelf::WaitlistByDate]);

/// Changing a number's wish for no texts, with the own choices of the customers on it and any opt-out at Twilio.
const SET_TEXTS: Access = Access::NONE
    .lists(&[Shelf::CustomersByPhone, Shelf::Histories])
    .gets(&[Shelf::Texted])
    .puts(&[Shelf::PhoneRecords, Shelf::PhoneRecordsByPhone])
    .puts(&[Shelf::Customers, Shelf::CustomersByName, Shelf::CustomersByPhone, Shelf::CustomersToReview])
    .deletes(&[Shelf::PhoneRecordsByPhone, Shelf::Texted]);

impl Operation for UsePage {
    const NAME: &str = "use_page";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::Roles(&[Role::Customer]);
    const ACCESS: Access = shelves::CALL_OFF_BOOKING
        .and(shelves::CLAIM_BOOKING)
        .and(shelves::PREVIEW)
        .and(shelves::COUNT_CALLER)
        .and(DISOWN)
        .and(SET_TEXTS)
        .puts(&[Shelf::Requests]);
    type Output = Changed;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Changed, Failure> {
        let claimed = context.call.caller.claim(context.business, None)?;
        context.summary.phone = Some(claimed.phone().masked());
        let has_more = match (self.button, self.bookings.as_slice()) {
            (Button::Attend, all @ [_, ..]) => by_link::answer(context, &claimed, all, Answer::Attend).await?,
            (Button::Cancel, all @ [_, ..]) => by_link::answer(context, &claimed, all, Answer::Cancel).await?,
            (Button::DisownOne, one @ [_]) => by_link::answer(context, &claimed, one, Answer::Disown).await?,
            (Button::Disown, [seen]) => disowning::clear(context, &claimed, seen).await?,
            (Button::StopTexts | Button::StartTexts, [seen]) => {
                // If the number is erased meanwhile, this must not write it back.
                let booking = context.booking(seen.booking_id.as_str(), |booking| claimed.owns(booking)).await?;
                context.work.check_record_unchanged(&booking);
                change::set_texts_for_everyone(context, claimed.phone(), self.button == Button::StartTexts).await?
            }
            (Button::Move, [seen]) => {
                // The form can be edited, so its date and time get the same checks as an agent's.
                let date = self.to.map(|to| parse::date(&to.date().to_string())).transpose()?;
                let time = self.to.map(clock);
                let services = NewServices::default();
                let staff = self.staff.as_deref();
                let to = Amendment::parse(context.business, context.actor(), date, time.as_deref(), services, staff)?;
                let preview =
                    by_link::move_one(context, &claimed, seen, to.unless_empty()?, self.customer_confirmed).await?;
                return Ok(Changed { new_plan: preview.map(Box::new), has_more: false });
            }
            _ => return Err(Refusal::NoBooking.into()),
        };
        Ok(Changed { new_plan: None, has_more })
    }
}
