//! Listing what waits for staff.

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::cursor::Cursor;
use slotkeeper_engine::on_record::BriefCustomer;
use slotkeeper_engine::pending::untold::Untold;
use slotkeeper_engine::pending::{self, PendingItems};
use slotkeeper_engine::personal::{Detail, Personal};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, shelves, view};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::access::quota::{AllowanceReached, key_id};
use slotkeeper_rules::base::id::{BookingId, CustomerId, HolidayId, MessageId, StaffId};
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::calendars::holiday::Holiday;
use slotkeeper_rules::customer::message::Message;
use slotkeeper_rules::customer::record::Customer;
use slotkeeper_store::Access;

use crate::description::{CommandLine, HelpGroup, StaffAction};
use crate::view::{CalendarView, Flagged, StaffBooking};

/// List what waits for you: late changes, refunds, messages, customers to ring, series that end, possible holidays and duplicates, and bookings that are unconfirmed, doubtful or in
/// conflict.
#[derive(Deserialize, JsonSchema)]
pub struct ListPending {
    cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
pub struct PendingLists {
    requests: Vec<RequestView>,
    unconfirmed: Vec<StaffBooking>,
    doubtful: Vec<Flagged>,
    /// Refunds that are owed or in question, which `refund` gives and `dismiss` keeps, and what is stuck at Stripe.
    money: Vec<Flagged>,
    /// Newest first.
    messages: Vec<MessageView>,
    /// Only on the first page.
    conflicts: Vec<Flagged>,
    /// The changes that have not reached their customers, earliest first, on the first page.
    untold: Vec<UntoldView>,
    /// The last booking of each standing appointment that ends within two weeks, on the first page. `extend` adds dates, and
    /// `dismiss` with its `series_id` lets it end.
    series_ending: Vec<StaffBooking>,
    /// Pairs of records that may be one person's, on the first page.
    possible_duplicates: Vec<DuplicateView>,
    /// Customers whose merge or new number was interrupted, on the first page. `set_customer` with only her id finishes it.
    unfinished_customers: Vec<BriefCustomer>,
    /// Possible holidays in staff's own calendars, on the first page.
    holidays: Vec<HolidayView>,
    /// The calendars that have not been readable for an hour, on the first page.
    calendars_failing: Vec<CalendarView>,
    /// Today's texts have reached the business's cap, or that for unverified bookings.
    texts_capped: bool,
    /// Set while no text is getting through.
    texts_failing: Option<FailingView>,
    /// The keys whose allowance has run out today, on the first page.
    allowances_reached: Vec<AllowanceView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
struct UntoldView {
    booking: StaffBooking,
    why: String,
    /// The other bookings of its party or series that changed with it. `mark_told` covers them too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    also: Vec<BookingId>,
}

#[derive(Serialize, JsonSchema)]
struct FailingView {
    since: String,
    why: String,
}

#[derive(Serialize, JsonSchema)]
struct DuplicateView {
    /// What to give to `dismiss`, if they are two people.
    id: CustomerId,
    /// The newer record.
    customer: BriefCustomer,
    other: BriefCustomer,
}

#[derive(Serialize, JsonSchema)]
struct MessageView {
    id: MessageId,
    at: String,
    text: Personal,
    customer: Option<Personal>,
    phone: Personal<Phone>,
    /// Another number, on which the caller asks to be rung back.
    #[serde(skip_serializing_if = "Option::is_none")]
    ring_back: Option<Personal<Phone>>,
    verified: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    booking: Option<StaffBooking>,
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

/// An event of two or more whole days that someone's own calendar marks as free.
#[derive(Serialize, JsonSchema)]
struct HolidayView {
    id: HolidayId,
    staff_id: StaffId,
    staff: String,
    /// With `until`, what to give to `block`.
    date: NaiveDate,
    until: NaiveDate,
    /// The event repeats, and dismissing it dismisses every occurrence.
    repeats: bool,
}

impl MessageView {
    /// Gives `None` for a message that has been erased.
    fn of(message: Message, booking: Option<Booking>, context: &CallContext) -> Option<Self> {
        let verified = message.is_verified();
        let words = message.words?;
        Some(Self {
            id: message.id,
            at: view::stamp(message.at, &context.business.zone),
            text: Personal::once(words.text),
            customer: words.name.map(Personal::once),
            phone: Personal::once(words.phone),
            ring_back: words.ring_back.map(Personal::once),
            verified,
            booking: booking.map(|booking| StaffBooking::of(&booking, context)),
        })
    }
}

impl PendingLists {
    pub fn of(items: PendingItems, context: &CallContext) -> Self {
        let zone = &context.business.zone;
        let request = |booking: &Booking| {
            let part = booking.part_for(context.call.caller.staff.as_ref())?;
            Some(RequestView {
                request: view::Request::of(part.request.as_ref()?, context.business),
                reason: Personal::on(booking, Detail::RequestReason).unless_empty(),
                booking: StaffBooking::of(booking, context),
            })
        };
        let flagged = |(booking, why)| Flagged { booking: StaffBooking::of(&booking, context), why, causes: vec![] };
        let message = |(message, booking)| MessageView::of(message, booking, context);
        let holiday = |holiday: Holiday| HolidayView {
            id: holiday.id,
            staff_id: holiday.staff.id.clone(),
            staff: holiday.staff.name.clone(),
            date: holiday.dates.first,
            until: holiday.dates.last,
            repeats: holiday.repeats,
        };
        let calendar = |(id, staff, status)| CalendarView::of(id, staff, status, context);
        let allowance = |reached: AllowanceReached| AllowanceView {
            key_id: key_id(&reached.through).into(),
            per_day: reached.per_day,
            at: view::stamp(reached.at, zone),
        };
        let brief = |customer: &Customer| BriefCustomer::of(customer, &context.notes);
        let duplicate = |(customer, other): &(Customer, Customer)| DuplicateView {
            id: customer.id.clone(),
            customer: brief(customer),
            other: brief(other),
        };
        let untold = |Untold { bookings, why }| UntoldView {
            booking: StaffBooking::of(&bookings[0], context),
            why,
            also: bookings[1..].iter().map(|booking| booking.id.clone()).collect(),
        };
        Self {
            series_ending: items.series_ending.iter().map(|booking| StaffBooking::of(booking, context)).collect(),
            untold: items.untold.into_iter().map(untold).collect(),
            texts_failing: items
                .texts_failing
                .map(|it| FailingView { since: view::stamp(it.since, zone), why: it.why }),
            possible_duplicates: items.customers.possible_duplicates.iter().map(duplicate).collect(),
            unfinished_customers: items.customers.unfinished.iter().map(brief).collect(),
            requests: items.requests.iter().filter_map(request).collect(),
            unconfirmed: items.unconfirmed.iter().map(|booking| StaffBooking::of(booking, context)).collect(),
            money: items.money.into_iter().map(flagged).collect(),
            doubtful: items.doubtful.into_iter().map(flagged).collect(),
            messages: items.messages.into_iter().filter_map(message).collect(),
            conflicts: Flagged::conflicts(&items.conflicts, context),
            holidays: items.holidays.into_iter().map(holiday).collect(),
            calendars_failing: items.calendars_failing.into_iter().map(calendar).collect(),
            texts_capped: items.texts_capped,
            allowances_reached: items.allowances_reached.into_iter().map(allowance).collect(),
            cursor: items.cursor,
        }
    }
}

impl StaffAction for ListPending {
    const COMMAND: CommandLine = CommandLine::Derived(HelpGroup::Pending, &[]);
}

impl Operation for ListPending {
    const NAME: &str = pending::ACTION;
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = Allowed::Staff;
    const ACCESS: Access = shelves::READ_PENDING;
    type Output = PendingLists;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<PendingLists, Failure> {
        Ok(PendingLists::of(pending::list(context, self.cursor).await?, context))
    }
}
