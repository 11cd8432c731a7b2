//! What waits for a person.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::personal::{Detail, Personal};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, view};
use slotkeeper_rules::access::calendar::Calendar;
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::access::quota::{AllowanceReached, key_id};
use slotkeeper_rules::base::id::MessageId;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::status::Status;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::customer::message::Message;
use slotkeeper_store::{Fault, Position, Stored};

use super::calendars::CalendarView;
use crate::cursor::Cursor;
use crate::view::{Flagged, StaffBooking};

#[derive(Default, Deserialize, JsonSchema)]
pub struct Pending {
    cursor: Option<Cursor<Position>>,
}

#[derive(Serialize)]
pub struct Waiting {
    requests: Vec<RequestView>,
    unconfirmed: Vec<StaffBooking>,
    doubtful: Vec<Flagged>,
    /// On the first page: the latest, newest first.
    messages: Vec<MessageView>,
    /// On the first page.
    conflicts: Vec<Flagged>,
    /// Those that have not been readable for an hour, on the first page.
    calendars_failing: Vec<CalendarView>,
    /// Today's texts have reached the business's cap, or that for unverified bookings.
    texts_capped: bool,
    /// Today's, on the first page.
    allowances_reached: Vec<AllowanceView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<Cursor<Position>>,
}

#[derive(Serialize)]
struct MessageView {
    id: MessageId,
    at: String,
    text: Personal,
    customer: Option<Personal>,
    phone: Personal<Phone>,
    verified: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    booking: Option<StaffBooking>,
}

async fn messages(context: &CallContext<'_>, inbox: Vec<Stored<Message>>) -> Result<Vec<MessageView>, Fault> {
    let bookings =
        context.store.bookings(&inbox.iter().filter_map(|it| it.booking.clone()).collect::<Vec<_>>()).await?;
    let view = |Stored { value: message, .. }: Stored<Message>| {
        let (verified, words) = (message.is_verified(), message.words?);
        Some(MessageView {
            id: message.id,
            at: view::stamp(message.at, &context.business.zone),
            text: Personal::once(words.text),
            customer: words.name.map(Personal::once),
            phone: Personal::once(words.phone),
            verified,
            booking: message.booking.and_then(|id| bookings.get(&id)).map(|booking| StaffBooking::of(booking, context)),
        })
    };
    Ok(inbox.into_iter().filter_map(view).collect())
}

async fn are_texts_capped(context: &CallContext<'_>) -> Result<bool, Fault> {
    let Some(texts) =
        context.store.endpoints().await?.into_iter().find(|it| it.target.is_for_customers() && !it.removed)
    else {
        return Ok(false);
    };
    Ok(context.store.sending(&texts.id).await?.delivery.value.capped_on == Some(context.today()))
}

#[derive(Serialize)]
struct AllowanceView {
    key_id: String,
    per_day: u32,
    at: String,
}

#[derive(Serialize)]
struct RequestView {
    #[serde(flatten)]
    request: view::Request,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<Personal>,
    booking: StaffBooking,
}

impl Operation for Pending {
    const NAME: &str = "pending";
    const WRITE_MODE: WriteMode = WriteMode::Reads;
    const ALLOWED: Allowed = Allowed::Staff;
    type Output = Waiting;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Waiting, Failure> {
        let (store, after) = (context.store, self.cursor.as_ref().map(|it| &it.0));
        let (page, inbox, reached, unmet, conflicts) = futures::try_join!(
            store.waiting(after, super::PAGE),
            store.inbox(if after.is_none() { super::PAGE } else { 0 }),
            store.allowances_reached(context.today()),
            store.unmet(context.business, context.now),
            context.work.conflicts(context.business, |_| after.is_none()),
        )?;
        let is_told = |calendar: &Calendar| calendar.is_failing && after.is_none();
        let (messages, calendars_failing, texts_capped) = futures::try_join!(
            messages(context, inbox),
            CalendarView::all(context, is_told),
            are_texts_capped(context)
        )?;
        let allowance = |it: AllowanceReached| AllowanceView {
            key_id: key_id(&it.through).into(),
            per_day: it.per_day,
            at: view::stamp(it.at, &context.business.zone),
        };
        let doubts = page.items.iter().filter_map(|booking| Some((booking, booking.open_doubt()?.to_string())));
        let unmet =
            unmet.iter().filter(|_| after.is_none()).take(super::PAGE).map(|(it, lacks)| (it, lacks.to_string()));
        let mut doubts: Vec<(&Booking, String)> = doubts.chain(unmet).collect();
        doubts.sort_by_key(|(booking, _)| (booking.plan.start(), &booking.id));
        let doubtful = |doubts: &[(&Booking, String)]| Flagged {
            booking: StaffBooking::of(doubts[0].0, context),
            why: doubts.iter().map(|(_, why)| why.as_str()).collect::<Vec<_>>().join(" "),
        };
        let request = |booking: &Booking| {
            let request = view::Request::of(booking.request.as_ref()?, &context.business.zone);
            Some(RequestView {
                request,
                reason: Personal::on(booking, Detail::RequestReason).unless_empty(),
                booking: StaffBooking::of(booking, context),
            })
        };
        let unconfirmed = page.items.iter().filter(|booking| booking.status == Status::PendingConfirmation);
        Ok(Waiting {
            requests: page.items.iter().filter_map(request).collect(),
            unconfirmed: unconfirmed.map(|booking| StaffBooking::of(booking, context)).collect(),
            doubtful: doubts.chunk_by(|a, b| a.0.id == b.0.id).map(doubtful).collect(),
            messages,
            conflicts: Flagged::conflicts(&conflicts, context),
            calendars_failing,
            texts_capped,
            allowances_reached: reached.into_iter().filter(|_| after.is_none()).map(allowance).collect(),
            cursor: page.next.map(Cursor),
        })
    }
}
