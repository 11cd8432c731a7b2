//! What waits for a person.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::personal::{Detail, Personal};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, view};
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

#[derive(Serialize, JsonSchema)]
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

#[derive(Serialize, JsonSchema)]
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

#[derive(Serialize, JsonSchema)]
struct AllowanceView {
    key_id: String,
    per_day: u32,
    at: String,
}

#[derive(Serialize, JsonSchema)]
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
        // A professional is shown only their own bookings that wait.
        let (caller, today) = (&context.call.caller, context.today());
        let shows_the_rest = after.is_none() && caller.staff.is_none();
        let (mut page, inbox, reached, mut unmet, conflicts, failing, outbox) = futures::try_join!(
            store.waiting(after, super::PAGE),
            store.inbox(if shows_the_rest { super::PAGE } else { 0 }),
            store.allowances_reached(today),
            store.unmet(context.business, context.now),
            context.work.conflicts(context.business, |_| after.is_none()),
            store.failing_calendars(),
            store.outbox(),
        )?;
        page.items.retain(|booking| caller.reaches(booking));
        unmet.retain(|(booking, _)| caller.reaches(booking));
        let failing = failing
            .into_iter()
            .filter(|(_, staff, _)| after.is_none() && caller.staff.as_ref().is_none_or(|own| own == staff));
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
            messages: messages(context, inbox).await?,
            conflicts: Flagged::conflicts(&conflicts, context),
            calendars_failing: failing
                .map(|(id, staff, status)| CalendarView::of(id, staff, status, context))
                .collect(),
            texts_capped: outbox.value.cap_told_on == Some(today),
            allowances_reached: reached.into_iter().filter(|_| shows_the_rest).map(allowance).collect(),
            cursor: page.next.map(Cursor),
        })
    }
}
