//! The parts of replies that several actions share, above all a booking as staff see it.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Serialize;
use slotkeeper_engine::CallContext;
use slotkeeper_engine::booking::by_staff::Can;
use slotkeeper_engine::money::view::HowToPay;
use slotkeeper_engine::on_record::Promised;
use slotkeeper_engine::pending::MAX_CONFLICTS;
use slotkeeper_engine::personal::{Detail, Personal};
use slotkeeper_engine::view::{self, Warning, stamp};
use slotkeeper_rules::base::id::{BookingId, CalendarId, CustomerId, SeriesId, StaffId};
use slotkeeper_rules::base::status::{PaymentStatus, Status};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::conflict::Conflict;
use slotkeeper_rules::business::texts::TextKind;
use slotkeeper_rules::events::sent::{LastText, TextOutcome};
use slotkeeper_rules::lifecycle::Transition;
use slotkeeper_store::{CalendarStatus, InConflict};

use crate::money_entries::MoneyEntry;

#[derive(Serialize, JsonSchema)]
pub struct StaffBooking {
    #[serde(flatten)]
    shown: view::Booking,
    revision: u32,
    minutes: i64,
    /// One for each service.
    cleanup_minutes: Vec<u32>,
    /// The number that the booking was made under.
    phone: Option<Personal>,
    /// Her number, if she has changed it since the booking was over.
    #[serde(skip_serializing_if = "Option::is_none")]
    current_phone: Option<Personal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    customer_id: Option<CustomerId>,
    /// False if a stranger wrote the name, and the holder of the number has since verified the booking.
    #[serde(skip_serializing_if = "Option::is_none")]
    name_verified: Option<bool>,
    #[serde(flatten)]
    on_record: Promised,
    payment_status: PaymentStatus,
    /// Earliest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    payments: Vec<MoneyEntry>,
    /// What staff have yet to give back.
    #[serde(skip_serializing_if = "Option::is_none")]
    refund_owed: Option<String>,
    /// Staff have yet to say whether its deposit or credit is kept.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    refund_undecided: bool,
    /// `cancel` needs to be told `whose` cancellation it is.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    asks_whose: bool,
    #[serde(flatten)]
    how_to_pay: HowToPay,
    amounts: PlainAmounts,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    late: bool,
    /// The customer has pressed "I'll be there".
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    attending: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    notes: Option<Personal>,
    /// The reply had room for only the start of the notes. The action `booking` gives all of them.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    notes_truncated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    series_id: Option<SeriesId>,
    /// For a professional who is shown only their own part: all the services of the visit.
    #[serde(skip_serializing_if = "Option::is_none")]
    visit: Option<String>,
    /// The professionals who have marked their own parts of a visit that they share.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    part_marks: BTreeMap<StaffId, Status>,
    /// The names of the rooms and equipment that it holds.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    resources: BTreeSet<String>,
    can: Vec<Can>,
}

/// A booking's amounts without their currency, such as "45.50", which is how actions take an amount.
#[derive(Serialize, JsonSchema)]
struct PlainAmounts {
    currency: &'static str,
    price: String,
    /// The total that goes with the payment status, unless that is just the price.
    #[serde(skip_serializing_if = "Option::is_none")]
    paid: Option<String>,
    balance: String,
    deposit_due: String,
    /// The most that `refund` can give back, and what of that is owed.
    refundable: String,
    refund_owed: String,
}

impl PlainAmounts {
    fn of(booking: &Booking) -> Self {
        let price = booking.plan.price();
        let bill = &booking.bill;
        let plain = |amount| booking.money(amount).decimal();
        Self {
            currency: price.currency.code(),
            price: price.decimal(),
            paid: bill.total_apart_from_the_price().map(plain),
            balance: booking.balance().decimal(),
            deposit_due: plain(bill.deposit_due()),
            refundable: plain(bill.received()),
            refund_owed: plain(bill.refund_owed),
        }
    }
}

impl StaffBooking {
    pub fn of(whole: &Booking, context: &CallContext) -> Self {
        Self { on_record: context.records.ask(whole), ..Self::without_record(whole, context) }
    }

    /// For a customer's own export, which must not show her possible duplicates and their notes.
    pub fn without_record(whole: &Booking, context: &CallContext) -> Self {
        let part = whole.part_for(context.call.caller.staff.as_ref());
        let booking = part.as_deref().unwrap_or(whole);
        let notes = context.notes.show(booking);
        let rooms =
            context.business.rooms.iter().filter(|room| booking.plan.segments().any(|it| it.needs.contains(&room.id)));
        let mut shown = context.shown(booking);
        shown.verified = Some(booking.is_verified());
        shown.amounts.balance = Some(booking.balance().to_string());
        Self {
            shown,
            revision: booking.revision(),
            late: booking.late,
            attending: whole.is_attending(),
            minutes: booking.plan.during().length().num_minutes(),
            cleanup_minutes: booking.plan.segments().map(|segment| segment.cleanup_minutes).collect(),
            phone: Personal::on(booking, Detail::GivenPhone).unless_empty(),
            current_phone: Personal::on(booking, Detail::Phone)
                .unless_empty()
                .filter(|_| booking.customer.given_phone.is_some()),
            customer_id: booking.customer.id.clone(),
            name_verified: (booking.is_verified() && !booking.has_trusted_name()).then_some(false),
            on_record: Promised::default(),
            payment_status: whole.bill.status(),
            payments: MoneyEntry::all(booking, &context.business.zone),
            refund_owed: (booking.bill.refund_owed > 0).then(|| booking.money(booking.bill.refund_owed).to_string()),
            refund_undecided: booking.bill.is_undecided,
            asks_whose: whole.status.is_active() && whole.must_say_whose(context.business, context.now),
            how_to_pay: HowToPay::of([booking], context),
            amounts: PlainAmounts::of(booking),
            notes: notes.text,
            notes_truncated: notes.is_truncated,
            series_id: booking.series.clone(),
            visit: view::whole_visit(whole, booking),
            part_marks: booking.part_marks.clone(),
            can: Can::all(whole, context),
            resources: rooms.map(|room| room.name.clone()).collect(),
        }
    }
}

/// The reply of an action on one booking.
#[derive(Serialize, JsonSchema)]
pub struct OneBooking {
    pub booking: StaffBooking,
    pub warnings: Vec<Warning>,
}

impl OneBooking {
    pub fn of(transition: &Transition, context: &CallContext) -> Self {
        Self { booking: StaffBooking::of(transition.booking(), context), warnings: Warning::all(transition) }
    }
}

/// The last text that a booking's customer was sent.
#[derive(Serialize, JsonSchema)]
pub struct LastTextView {
    #[schemars(with = "String")]
    kind: TextKind,
    at: String,
    /// Without its link.
    words: Personal,
    outcome: TextOutcome,
    /// Why it was not delivered.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

impl LastTextView {
    pub fn of(last: LastText, booking: &Booking, context: &CallContext) -> Self {
        let message = booking.customer.messages_between(last.messages_after, last.told_through);
        let words = [last.words].into_iter().chain(message).collect::<Vec<_>>().join(" ");
        let at = stamp(last.at, &context.business.zone);
        Self { kind: last.kind, at, words: Personal::once(words), outcome: last.outcome, error: last.error }
    }
}

/// A booking that staff should look at.
#[derive(Serialize, JsonSchema)]
pub struct Flagged {
    pub booking: StaffBooking,
    pub why: String,
    /// For a booking in conflict: each sentence of `why`, with its cause as a value.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub causes: Vec<ConflictCause>,
}

#[derive(Serialize, JsonSchema)]
pub struct ConflictCause {
    cause: Conflict,
    message: String,
}

impl Flagged {
    /// The earliest of the bookings in conflict that the caller reaches, as many as a reply shows in full.
    pub fn conflicts(found: &[InConflict], context: &CallContext) -> Vec<Self> {
        let why = |open: &[Conflict]| open.iter().map(Conflict::to_string).collect::<Vec<_>>().join(" ");
        let cause = |conflict: &Conflict| ConflictCause { cause: conflict.clone(), message: conflict.to_string() };
        found
            .iter()
            .filter(|(booking, _)| context.call.caller.reaches(booking))
            .take(MAX_CONFLICTS)
            .map(|(booking, open)| Self {
                booking: StaffBooking::of(booking, context),
                why: why(open),
                causes: open.iter().map(cause).collect(),
            })
            .collect()
    }
}

/// The bookings that a change is in conflict with. They are kept.
#[derive(Serialize, JsonSchema)]
pub struct Conflicts {
    conflicts: Vec<BookingId>,
    /// The same bookings in full. They could be more than a receipt holds, so a repeated reply leaves them out.
    conflicting: Personal<Vec<Flagged>>,
}

impl Conflicts {
    pub fn of(found: &[InConflict], context: &CallContext) -> Self {
        let reached = found.iter().filter(|(booking, _)| context.call.caller.reaches(booking));
        let conflicts = reached.map(|(booking, _)| booking.id.clone()).collect();
        Self { conflicts, conflicting: Personal::once(Flagged::conflicts(found, context)) }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct CalendarView {
    calendar_id: CalendarId,
    staff_id: StaffId,
    /// When it was last read successfully. Its busy times are as old as that.
    read_at: String,
    age_minutes: i64,
    last_error: Option<String>,
}

impl CalendarView {
    pub fn of(calendar_id: CalendarId, staff_id: StaffId, status: CalendarStatus, context: &CallContext) -> Self {
        Self {
            calendar_id,
            staff_id,
            read_at: stamp(status.read_at, &context.business.zone),
            age_minutes: (context.now - status.read_at).num_minutes().max(0),
            last_error: status.error,
        }
    }
}
