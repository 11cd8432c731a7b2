//! What waits for a person.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::personal::{Detail, Personal};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, view};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::access::quota::{AllowanceReached, key_id};
use slotkeeper_rules::base::id::{BookingId, MessageId};
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::status::Status;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::customer::message::Message;
use slotkeeper_store::{Fault, Stored};

use super::holidays::{self, HolidayView};
use super::pager::{Bookmarks, List, Pager};
use crate::cursor::Cursor;
use crate::diary::calendars::CalendarView;
use crate::view::{Flagged, StaffBooking};

#[derive(Default, Deserialize, JsonSchema)]
pub struct Pending {
    cursor: Option<Cursor<Bookmarks>>,
}

#[derive(Serialize, JsonSchema)]
pub struct Waiting {
    requests: Vec<RequestView>,
    unconfirmed: Vec<StaffBooking>,
    doubtful: Vec<Flagged>,
    /// Newest first.
    messages: Vec<MessageView>,
    /// On the first page.
    conflicts: Vec<Flagged>,
    /// Possible holidays in staff's own calendars, on the first page.
    holidays: Vec<HolidayView>,
    /// Those that have not been readable for an hour, on the first page.
    calendars_failing: Vec<CalendarView>,
    /// Today's texts have reached the business's cap, or that for unverified bookings.
    texts_capped: bool,
    /// Today's, on the first page.
    allowances_reached: Vec<AllowanceView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<Cursor<Bookmarks>>,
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
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = Allowed::Staff;
    type Output = Waiting;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Waiting, Failure> {
        let (store, business, config) = (context.store, context.business, context.config);
        let (caller, today) = (&context.call.caller, context.today());
        let previous = self.cursor.map(|cursor| cursor.0);
        let is_first_page = previous.is_none();
        // A professional is shown only what concerns her own diary.
        let is_professional = caller.staff.is_some();
        // One more than a page holds shows that there is another page.
        let most_unmet = if is_first_page { crate::action::PAGE + 1 } else { usize::MAX };
        let most_conflicts = if is_first_page { Flagged::MAX } else { 0 };
        // All that waits is read. It is stored in order of time, so any one part could leave out a whole kind, or a professional.
        let (waiting, inbox, reached, unmet, conflicts, stored_holidays, failing, outbox) = futures::try_join!(
            store.waiting(None, usize::MAX),
            store.inbox(if is_professional { 0 } else { usize::MAX }),
            store.allowances_reached(today),
            store.unmet(business, context.now, most_unmet, |it| caller.reaches(it)),
            context.work.conflicts(business, most_conflicts, |it| caller.reaches(it)),
            store.holidays(config),
            store.failing_calendars(),
            store.outbox(),
        )?;
        let holidays = if is_first_page { holidays::waiting(&stored_holidays, context).await? } else { vec![] };
        let failing = failing
            .into_iter()
            .filter(|(_, staff, _)| is_first_page && caller.staff.as_ref().is_none_or(|own| own == staff));
        let allowance = |it: AllowanceReached| AllowanceView {
            key_id: key_id(&it.through).into(),
            per_day: it.per_day,
            at: view::stamp(it.at, &context.business.zone),
        };
        let waiting: Vec<&Booking> = waiting.items.iter().filter(|booking| caller.reaches(booking)).collect();
        let doubts = waiting.iter().filter_map(|booking| Some((*booking, booking.open_doubt()?.to_string())));
        let unmet = unmet.iter().map(|(it, lacks)| (it, lacks.to_string()));
        let mut reasons: BTreeMap<&BookingId, (&Booking, Vec<String>)> = BTreeMap::new();
        for (booking, why) in doubts.chain(unmet) {
            reasons.entry(&booking.id).or_insert((booking, vec![])).1.push(why);
        }

        let mut pager = Pager::new(previous, business.page(business.page_of(context.now)).start);
        let requests = pager.bookings(List::Requests, waiting.iter().copied().filter(|it| it.request.is_some()));
        let unconfirmed = waiting.iter().copied().filter(|it| it.status == Status::PendingConfirmation);
        let unconfirmed = pager.bookings(List::Unconfirmed, unconfirmed);
        let doubtful = pager.bookings(List::Doubtful, reasons.values().map(|(booking, _)| *booking));
        let inbox = pager.messages(inbox);

        let flagged = |booking: &Booking| Flagged {
            booking: StaffBooking::of(booking, context),
            why: reasons.get(&booking.id).map(|(_, why)| why.join(" ")).unwrap_or_default(),
        };
        let request = |booking: &Booking| {
            let request =
                view::Request::of(booking.part_for(caller.staff.as_ref())?.request.as_ref()?, &context.business.zone);
            Some(RequestView {
                request,
                reason: Personal::on(booking, Detail::RequestReason).unless_empty(),
                booking: StaffBooking::of(booking, context),
            })
        };
        Ok(Waiting {
            requests: requests.into_iter().filter_map(request).collect(),
            unconfirmed: unconfirmed.into_iter().map(|booking| StaffBooking::of(booking, context)).collect(),
            doubtful: doubtful.into_iter().map(flagged).collect(),
            messages: messages(context, inbox).await?,
            conflicts: Flagged::conflicts(&conflicts, context),
            holidays,
            calendars_failing: failing
                .map(|(id, staff, status)| CalendarView::of(id, staff, status, context))
                .collect(),
            texts_capped: outbox.value.cap_told_on == Some(today),
            allowances_reached: reached
                .into_iter()
                .filter(|_| is_first_page && !is_professional)
                .map(allowance)
                .collect(),
            cursor: pager.next_page().map(Cursor),
        })
    }
}
