//! Every way that a rule says no. A refusal has a code and a message for the agent, and a reason and details for programs.

use chrono::{NaiveDate, NaiveDateTime};
use schemars::JsonSchema;
use serde::{Serialize, Serializer};

pub use crate::base::bad_input::BadInput;
pub use crate::base::causes::{Obstacle, Occupant, Prerequisite};
use crate::base::id::CustomerId;
use crate::base::limits::{MAX_HOLDS, MAX_SEGMENTS, MAX_USES, MAX_USES_OVER_A_DAY};
use crate::base::mistake::Mistake;
use crate::base::status::Status;

/// A variant's name is its `reason` on the wire, and its fields are its `details`, so neither may be renamed.
///
/// The caller sees both, so a variant holds only what its message says. Cases that a caller must not be able to tell
/// apart, such as a wrong booking id and someone else's, share one variant.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, thiserror::Error)]
#[serde(tag = "reason", content = "details", rename_all = "snake_case")]
#[schemars(rename = "Reason")]
pub enum Refusal {
    #[error(
        "With \"extra_services\", a visit is limited to 24 hours, {MAX_SEGMENTS} services, and {MAX_USES} services and resources together."
    )]
    VisitTooLarge,
    #[error(
        "If one service takes over 24 hours with its clean-up, a visit is limited to {MAX_USES_OVER_A_DAY} services and resources together."
    )]
    LongVisitTooLarge,
    #[error("{typed:?} is not a date. Use YYYY-MM-DD.")]
    BadDate { typed: String },
    #[error("{date} is not between 1970 and 2199. Check the year.")]
    UnlikelyYear { date: NaiveDate },
    #[error("{typed:?} is not a time of day. Use HH:MM, such as 09:00 or 14:30.")]
    BadTime { typed: String },
    #[error("{typed:?} could be before noon or after it. Add am or pm.")]
    AmOrPm { typed: String },
    #[error("Give the local time in {zone} as HH:MM, with no Z or offset.")]
    ForeignOffset { zone: &'static str },
    #[error("The clocks skip {} on {}.", .time.format("%H:%M"), .time.date())]
    SkippedTime { time: NaiveDateTime },
    #[error("That is not a phone number. Ask for the whole number, with its area code.")]
    BadPhone,
    #[error(
        "That number seems to have a digit missing or doubled. Ask for it again. A number from another country starts with +."
    )]
    DoubtfulPhone,
    #[error("That stands for a hidden number. Ask the customer for their own.")]
    HiddenNumber,
    #[error("The booking needs the customer's name. Ask for it.")]
    MissingName,
    #[error(
        "This caller can act only for the number that they are calling from. For themselves, leave customer_phone out. If they ask for someone else, say plainly that you cannot: that person must call, or the business can ring back."
    )]
    OtherCaller,
    /// As [`Self::OtherCaller`], for a call that names a booking. It does not say whether that booking exists.
    #[error(
        "No booking of this caller's matches those details, and they can act only for the number that they are calling from. If they ask for someone else, say plainly that you cannot: that person must call, or the business can ring back."
    )]
    OtherCallersBooking,
    #[error(
        "The caller's number is not verified. Ask for the id that they were given, and pass it with the phone number."
    )]
    NeedsBookingId,
    #[error("Booking here needs a verified caller's number. Ask the customer to contact the business directly.")]
    NeedsCaller,
    #[error(
        "A course needs a verified caller's number. Book one date at a time, or ask the customer to contact the business."
    )]
    CourseNeedsCaller,
    #[error(
        "The name on this booking can be changed only by a call from the booking's own number. Ask the customer to contact the business."
    )]
    NameNeedsCaller,
    /// What the agent is told when the caller's number is barred. It does not say why.
    #[error(
        "Say politely that you cannot arrange this yourself, and ask the customer to contact the business directly. Give no reason."
    )]
    AskStaff,
    #[error("This number is barred.")]
    Barred,
    #[error("The old number is barred, and a bar does not go with the booking.")]
    OldNumberBarred,
    /// A warning, after a new number or a merge.
    #[error("A bar stops everyone on a number, so it now also stops {}.", .names.join(", "))]
    BarSpreads { names: Vec<String> },
    /// A warning, after a customer has left a barred number.
    #[error("The old number stays barred, which still stops {}.", .names.join(", "))]
    BarStays { names: Vec<String> },
    /// Says nothing of which detail was wrong, so that bookings cannot be probed.
    #[error("No booking matches those details. Check the booking id and whose it is.")]
    NoBooking,
    #[error("That booking is {status}, so it cannot be moved. Make a new one.")]
    NoLongerActive { status: Status },
    #[error("There is no block with that id.")]
    NoSuchBlock,
    #[error("There is no calendar with that id.")]
    NoSuchCalendar,
    #[error("There is no feed with that id.")]
    NoSuchFeed,
    #[error("There is no possible holiday with that id.")]
    NoSuchHoliday,
    #[error("There is no key with that id.")]
    NoSuchKey,
    #[error("There is no message with that id.")]
    NoSuchMessage,
    #[error("There is no person with that id.")]
    NoSuchPerson,
    #[error("There is no request with that id.")]
    NoSuchRequest,
    #[error("There is no webhook with that id.")]
    NoSuchWebhook,
    #[error("There is no device or assistant with that id that you may sign out.")]
    NoSuchSignIn,
    #[error("There is no walk-in of that name. For someone with a number, give that too.")]
    NoSuchWalkIn,
    #[error("There is no customer with that id.")]
    NoSuchCustomer,
    #[error("That name and number are already the customer {customer_id}. If the two are one person, merge them.")]
    SameCustomer { customer_id: CustomerId },
    #[error(
        "{} share that number. Give one customer's \"customer_id\", or \"everyone\" to erase them all.",
        .names.iter().zip(.customer_ids).map(|(name, id)| format!("{name} ({id})")).collect::<Vec<_>>().join(", ")
    )]
    SharedNumber { names: Vec<String>, customer_ids: Vec<CustomerId> },
    /// A warning. A correction has made one customer of two records.
    #[error(
        "The record that this booking made is merged into {customer_id}, with its note but without any numbers that acted for it."
    )]
    RecordsMerged { customer_id: CustomerId },
    /// A warning. The booking has gone to another customer.
    #[error(
        "Only this booking has the new number, and it now belongs to another record, without her note or history. If she has changed her number, undo that, and give it to {customer_id} with set_customer."
    )]
    OtherCustomer { customer_id: CustomerId },
    #[error("There is no such professional in the diary that you reach.")]
    NoSuchProfessional,
    #[error("There is no session of {service} then.")]
    NoSuchSession { service: String },
    #[error("There is no business {typed:?} here.")]
    NoSuchBusiness { typed: String },
    #[error("There is no business yet. Apply a business file first.")]
    NoBusinessYet,
    #[error("There is no service called {typed:?}. Choose from: {}.", .choices.join(", "))]
    UnknownService { typed: String, choices: Vec<String> },
    #[error("{typed:?} fits several services. Ask which: {}.", .choices.join(", "))]
    SeveralServices { typed: String, choices: Vec<String> },
    #[error("{typed:?} does not name one staff member. Choose from: {}.", .choices.join(", "))]
    UnknownStaff { typed: String, choices: Vec<String> },
    #[error("{staff} does not offer {service}. It is offered by: {}.", .choices.join(", "))]
    StaffCannot { staff: String, service: String, choices: Vec<String> },
    #[error("{typed:?} does not name one place. Choose from: {}.", .choices.join(", "))]
    UnknownPlace { typed: String, choices: Vec<String> },
    #[error("{service} is offered only at {place}.")]
    OnlyAt { service: String, place: String },
    #[error("{service} is booked only together with another service.")]
    AddOnAlone { service: String },
    #[error("{service} is booked only by the business's own staff.")]
    StaffOnly { service: String },
    #[error("{staff} takes no new customers, and has not seen this one.")]
    NoNewCustomers { staff: String },
    #[error("{service} needs an answer in the booking's \"notes\": {ask}")]
    NeedsNotes { service: String, ask: String },
    #[error("No one offers {service} at present.")]
    NoOneCan { service: String },
    #[error("That is in the past. Check the date, including the year.")]
    InPast,
    #[error("{date} is before today.")]
    EarlierDay { date: NaiveDate },
    #[error("That appointment has already started, so only the business can change it.")]
    AlreadyStarted,
    #[error("That is too far ahead. The last date that can be booked is {last}.")]
    TooFar { last: NaiveDate },
    /// `has_one` is true if the customer has such a booking, but not at a time that counts.
    #[error("{prerequisite} {}", prerequisite_advice(*.has_one))]
    NeedsFirst {
        #[serde(flatten)]
        prerequisite: Prerequisite,
        has_one: bool,
    },
    #[error("The business is closed on {}.", .date.format("%A %Y-%m-%d"))]
    Closed { date: NaiveDate },
    #[error("The service would not start and finish within the opening hours.")]
    OutsideHours,
    #[error("Appointments start every {minutes} minutes, counted from opening time.")]
    OffGrid { minutes: u32 },
    #[error("The class does not meet then.")]
    NoSession,
    #[error("That session is taught by {teacher}, so this seat would be a class of its own.")]
    OtherTeacher { teacher: String },
    #[error("The business needs more notice: nothing can start before {}.", .earliest.format("%Y-%m-%d %H:%M"))]
    TooSoon { earliest: NaiveDateTime },
    #[error("The staff for this are not working then.")]
    StaffOff,
    #[error("No one who offers this is at work then. To book someone all the same, name them.")]
    NoOneAtWork,
    #[error("{staff} has time off on {date}.")]
    TimeOff { staff: String, date: NaiveDate },
    #[error("{staff} is not working then.")]
    OffShift { staff: String },
    #[error("{staff} works at {place} then.")]
    Elsewhere { staff: String, place: String },
    #[error("That time is blocked for {staff}.")]
    Blocked { staff: String },
    #[error("{staff}'s own calendar is busy then.")]
    Away { staff: String },
    #[error("This customer already has an appointment then.")]
    CustomerBusy,
    #[error("This phone number has reached the limit of {max} for one day.")]
    DayLimit { max: u32 },
    #[error("This phone number has reached the limit of {max} for upcoming bookings.")]
    UpcomingLimit { max: u32 },
    #[error("This phone number is already waiting for {max} things, which is the limit.")]
    WaitlistLimit { max: usize },
    #[error(
        "Say that you cannot take any more today, and ask the customer to contact the business directly or try again tomorrow."
    )]
    AllowanceUsed,
    #[error(
        "That makes {max} bookings and changes today, which is the limit. Cancelling still works. For anything else, ask the customer to contact the business directly."
    )]
    ChangesLimit { max: u32 },
    /// Only staff are told the `obstacles`, because whoever knows a booking's id can change the booking.
    #[error("That time is taken.{}", .obstacles.iter().map(|it| format!(" {it}")).collect::<String>())]
    SlotTaken { obstacles: Vec<Obstacle> },
    #[error("One person or resource can have {MAX_HOLDS} bookings and blocks in a day, and that day has them.")]
    DayCrowded,
    #[error(
        "There are already {count} blocks {} that are not over, and there is no room for more. Lift some.",
        if *.for_everyone { "for everyone" } else { "of several days for this person" }
    )]
    TooManyBlocks { count: usize, for_everyone: bool },
    #[error("That is too large to store in one step, as the days or bookings that it changes hold so much.")]
    ChangeTooLarge,
    #[error("There is room for only {people} of them at that time. They can also be booked one by one.")]
    RoomFor { people: usize },
    /// The `refusal` is what the first date past the end would get.
    #[error("{refusal} Only {dates} of those dates would fit: offer to book that many, with repeat_times {dates}.")]
    CourseTooLong {
        dates: usize,
        #[serde(serialize_with = "explain_one")]
        #[schemars(with = "Explanation")]
        refusal: Box<Self>,
    },
    #[error("That class is full.")]
    ClassFull,
    #[error("The booking has changed since then, and is now at revision {revision}. Look at it again.")]
    StaleRevision { revision: u32 },
    #[error("That request no longer waits: it was decided or replaced, or the booking changed.")]
    StaleRequest,
    /// The log says who ended the request, when, and how.
    #[error("That request no longer waits. {who}, {when}: {what}")]
    RequestEnded { who: String, when: String, what: String },
    #[error("The settings have been changed since you looked. Look at them again.")]
    StaleFile,
    #[error("The note has been changed since you looked, so nothing was done.")]
    StaleNote,
    #[error(
        "This would undo what was changed at the desk: {}{}. Start from `slotkeeper config`, or set \"overwrite\" (--overwrite).",
        .settings.join(", "),
        if *.more > 0 { format!(" and {} more", .more) } else { String::new() }
    )]
    UndoesTheDesk { settings: Vec<String>, more: usize },
    /// Staff may break these rules, but asked with `strict` to be held to them. There is at least one.
    #[error("{}", .rules.iter().map(Self::to_string).collect::<Vec<_>>().join(" "))]
    Strict {
        #[serde(serialize_with = "explain_each")]
        #[schemars(with = "Vec<Explanation>")]
        rules: Vec<Self>,
    },
    #[error("A booking that is {from} cannot become {to}.")]
    BadTransition { from: Status, to: Status },
    #[error("The appointment has not started, so it cannot be {to} yet.")]
    NotStarted { to: Status },
    #[error("A request for this booking waits for staff, who must approve or reject it first.")]
    RequestWaits,
    #[error("This booking waits for its deposit. Only a payment, or staff at the desk, can confirm it.")]
    DepositUnpaid,
    #[error(
        "That would alter a payment or credit that is not yours to alter. Staff can give one back with \"refund\"."
    )]
    PaymentIsFixed,
    #[error("Someone has paid for this booking, so it cannot be disowned.")]
    PaidIsNotDisowned,
    #[error("Nothing is left to pay for this booking.")]
    NothingToPay,
    #[error("Nothing is left to give back for this booking.")]
    NothingToRefund,
    #[error("This customer has no credit left that can pay for this booking.")]
    NoCredit,
    #[error("{typed:?} does not name one pack. Choose from: {}.", .choices.join(", "))]
    UnknownPack { typed: String, choices: Vec<String> },
    #[error("One customer can have {max} packs that have not ended.")]
    TooManyPacks { max: usize },
    #[error(
        "Her bookings are still being brought over after a merge or a new number. Finish that first, with set_customer."
    )]
    CustomerUnsettled,
    #[error("Stripe still has a payment or refund under way for this business. Try again once that has ended.")]
    PaymentsUnderWay,
    /// A warning.
    #[error("The key is stored, but could not be tried at Stripe: {why}")]
    StripeUntried { why: String },
    #[error("For {name:?}: {refusal}")]
    ForPartyMember {
        name: String,
        #[serde(serialize_with = "explain_one")]
        #[schemars(with = "Explanation")]
        refusal: Box<Self>,
    },
    #[error("That makes {max} messages today, which is the limit. Ask the customer to contact the business directly.")]
    MessagesLimit { max: u32 },
    #[error("{0}")]
    BadConfig(Mistake),
    /// A warning that one part of the business file undoes another.
    #[error("{explanation}")]
    Contradiction { explanation: String },
    #[error(
        "{bookings} upcoming booking(s) lack what their service now needs first. They are kept, and wait for staff as doubtful."
    )]
    BookingsLack { bookings: usize },
    #[error(
        "This needs the customers' records, which this diary does not all have yet. Run `slotkeeper upgrade` once."
    )]
    NeedsUpgrade,
    #[error("The limit is {per_minute} calls a minute. Try again in a minute.")]
    RateLimited { per_minute: u32 },
    #[error("There is no such tool.")]
    UnknownTool,
    #[error("Your role does not allow that.")]
    NotAllowed,
    #[error("That takes someone else's time too. Ask the front desk.")]
    OthersDiary,
    #[error("This device is not signed in.")]
    SignedOut,
    #[error("This link has been used or replaced, is over 48 hours old, or was cut short. Ask for a new one.")]
    BadInvitation,
    #[error("One person can have {max} devices, and as many assistants. Sign one out first.")]
    TooManySignIns { max: usize },
    #[error("There have been too many attempts from your network. Try again in a minute.")]
    TooManyAttempts,
    #[error(
        "Nothing can be texted until Twilio is connected, with add-texts. Until then, `slotkeeper serve` prints the texts."
    )]
    NoTexts,
    #[error("{finding}")]
    AuditBroken { finding: String },
    #[error("The diary cannot be reached just now. It is safe to try the same call again.")]
    Unavailable,
    #[error("The disk that holds the diary is full. Free some space, and try again.")]
    DiskFull,
    #[error(transparent)]
    #[serde(untagged)]
    BadInput(#[from] BadInput),
}

fn prerequisite_advice(has_one: bool) -> &'static str {
    if has_one {
        "This customer has one, but it is too near that time, after it, or too old. Choose another time, or book it anew."
    } else {
        "This name and number have none. Book that, or check the name that it was booked under."
    }
}

/// A refusal as it is sent: `error`, `message`, `reason`, and `details` and `field` if it has them.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Explanation {
    pub error: &'static str,
    pub message: String,
    #[serde(flatten)]
    pub refusal: Refusal,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
}

impl From<Refusal> for Explanation {
    fn from(refusal: Refusal) -> Self {
        Self { error: refusal.code(), message: refusal.to_string(), field: refusal.field().map(String::from), refusal }
    }
}

fn explain_one<S: Serializer>(refusal: &Refusal, serializer: S) -> Result<S::Ok, S::Error> {
    Explanation::from(refusal.clone()).serialize(serializer)
}

fn explain_each<S: Serializer>(refusals: &[Refusal], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(refusals.iter().cloned().map(Explanation::from))
}

impl Refusal {
    /// The `error` on the wire. Refusals that an agent would handle alike share a code.
    pub fn code(&self) -> &'static str {
        match self {
            Self::BadInput(_) | Self::VisitTooLarge | Self::LongVisitTooLarge => "bad_input",
            Self::BadDate { .. } | Self::UnlikelyYear { .. } => "bad_date",
            Self::BadTime { .. }
            | Self::AmOrPm { .. }
            | Self::OtherTeacher { .. }
            | Self::ForeignOffset { .. }
            | Self::SkippedTime { .. }
            | Self::OffGrid { .. }
            | Self::NoSession => "bad_time",
            Self::BadPhone | Self::DoubtfulPhone | Self::HiddenNumber => "bad_phone",
            Self::MissingName => "missing_name",
            Self::OtherCaller
            | Self::NeedsBookingId
            | Self::NeedsCaller
            | Self::CourseNeedsCaller
            | Self::NameNeedsCaller => "caller_unverified",
            Self::AskStaff
            | Self::Barred
            | Self::OldNumberBarred
            | Self::StaffOnly { .. }
            | Self::NoNewCustomers { .. } => "ask_staff",
            Self::AddOnAlone { .. } | Self::NeedsNotes { .. } | Self::OnlyAt { .. } => "bad_input",
            Self::UnknownPlace { .. } => "unknown_place",
            Self::NeedsFirst { .. } | Self::BookingsLack { .. } => "needs_first",
            Self::NeedsUpgrade => "needs_upgrade",
            Self::SameCustomer { .. } | Self::SharedNumber { .. } => "bad_input",
            Self::OtherCustomer { .. } => "other_customer",
            Self::RecordsMerged { .. } => "records_merged",
            Self::BarSpreads { .. } | Self::BarStays { .. } => "shared_bar",
            Self::NoBooking
            | Self::OtherCallersBooking
            | Self::NoSuchCustomer
            | Self::NoLongerActive { .. }
            | Self::NoSuchBlock
            | Self::NoSuchCalendar
            | Self::NoSuchFeed
            | Self::NoSuchHoliday
            | Self::NoSuchKey
            | Self::NoSuchMessage
            | Self::NoSuchPerson
            | Self::NoSuchRequest
            | Self::NoSuchWebhook
            | Self::NoSuchSignIn
            | Self::NoSuchWalkIn
            | Self::NoSuchProfessional
            | Self::NoSuchSession { .. }
            | Self::NoSuchBusiness { .. }
            | Self::NoBusinessYet => "not_found",
            Self::UnknownService { .. } | Self::SeveralServices { .. } => "unknown_service",
            Self::UnknownStaff { .. } => "unknown_staff",
            Self::StaffCannot { .. } | Self::NoOneCan { .. } => "staff_cannot",
            Self::InPast | Self::EarlierDay { .. } | Self::AlreadyStarted => "in_past",
            Self::TooFar { .. } => "too_far",
            Self::Closed { .. } => "closed",
            Self::OutsideHours => "outside_hours",
            Self::TooSoon { .. } => "too_soon",
            Self::StaffOff
            | Self::NoOneAtWork
            | Self::TimeOff { .. }
            | Self::OffShift { .. }
            | Self::Elsewhere { .. }
            | Self::Blocked { .. }
            | Self::Away { .. } => "staff_off",
            Self::CustomerBusy => "customer_busy",
            Self::DayLimit { .. }
            | Self::UpcomingLimit { .. }
            | Self::WaitlistLimit { .. }
            | Self::AllowanceUsed
            | Self::DayCrowded
            | Self::TooManyBlocks { .. }
            | Self::ChangeTooLarge
            | Self::TooManySignIns { .. }
            | Self::MessagesLimit { .. }
            | Self::ChangesLimit { .. } => "limit_reached",
            Self::SlotTaken { .. } | Self::RoomFor { .. } | Self::ClassFull => "slot_taken",
            Self::StaleRequest
            | Self::StaleRevision { .. }
            | Self::RequestEnded { .. }
            | Self::StaleFile
            | Self::StaleNote
            | Self::UndoesTheDesk { .. } => "stale_request",
            Self::Strict { rules } => rules.first().map_or("bad_input", Self::code),
            Self::BadTransition { .. } | Self::NotStarted { .. } | Self::RequestWaits => "bad_transition",
            Self::DepositUnpaid | Self::PaymentIsFixed | Self::NothingToPay | Self::NothingToRefund => "bad_transition",
            Self::PaidIsNotDisowned | Self::CustomerUnsettled | Self::PaymentsUnderWay => "bad_transition",
            Self::NoCredit => "no_credit",
            Self::UnknownPack { .. } => "unknown_pack",
            Self::TooManyPacks { .. } => "limit_reached",
            Self::StripeUntried { .. } => "stripe_untried",
            Self::ForPartyMember { refusal, .. } | Self::CourseTooLong { refusal, .. } => refusal.code(),
            Self::BadConfig(_) => "bad_config",
            Self::Contradiction { .. } => "contradiction",
            Self::RateLimited { .. } | Self::TooManyAttempts => "rate_limited",
            Self::NotAllowed | Self::OthersDiary => "not_allowed",
            Self::SignedOut => "signed_out",
            Self::NoTexts => "no_texts",
            Self::BadInvitation => "bad_invitation",
            Self::UnknownTool => "unknown_tool",
            Self::AuditBroken { .. } => "audit_broken",
            Self::Unavailable | Self::DiskFull => "unavailable",
        }
    }

    /// The argument at fault, if the refusal always means the same one. See also [`Self::typed`].
    fn field(&self) -> Option<&str> {
        match self {
            Self::BadInput(bad_input) => bad_input.field(),
            Self::VisitTooLarge => Some("extra_services"),
            Self::OtherCaller | Self::SharedNumber { .. } => Some("customer_phone"),
            Self::StaleRevision { .. } => Some("if_revision"),
            Self::CourseNeedsCaller | Self::CourseTooLong { .. } => Some("repeat_times"),
            Self::NeedsNotes { .. } => Some("notes"),
            Self::AddOnAlone { .. } => Some("service"),
            Self::OnlyAt { .. } | Self::UnknownPlace { .. } => Some("place"),
            Self::NameNeedsCaller => Some("customer_name"),
            _ => None,
        }
    }

    /// The text that was not understood. A parser does not know which argument it was given, so the engine looks for the
    /// argument that holds this text.
    pub fn typed(&self) -> Option<&str> {
        match self {
            Self::BadDate { typed }
            | Self::BadTime { typed }
            | Self::AmOrPm { typed }
            | Self::UnknownService { typed, .. }
            | Self::SeveralServices { typed, .. }
            | Self::UnknownPlace { typed, .. }
            | Self::UnknownPack { typed, .. }
            | Self::UnknownStaff { typed, .. } => Some(typed),
            _ => None,
        }
    }

    /// Whether only a person can help the customer further.
    pub fn needs_staff(&self) -> bool {
        matches!(
            self,
            Self::AskStaff
                | Self::OtherCaller
                | Self::OtherCallersBooking
                | Self::NeedsCaller
                | Self::CourseNeedsCaller
                | Self::NameNeedsCaller
                | Self::NeedsBookingId
                | Self::NeedsFirst { .. }
                | Self::AlreadyStarted
                | Self::NoOneCan { .. }
                | Self::StaffOnly { .. }
                | Self::NoNewCustomers { .. }
                | Self::DayLimit { .. }
                | Self::UpcomingLimit { .. }
                | Self::ChangesLimit { .. }
        )
    }

    /// Whether a warning leaves one date out of a series. Staff have chosen the series' hour, but have not looked at each date.
    pub fn rules_out_a_date(&self) -> bool {
        matches!(
            self,
            Self::Closed { .. }
                | Self::TimeOff { .. }
                | Self::Elsewhere { .. }
                | Self::Blocked { .. }
                | Self::Away { .. }
        )
    }

    /// Whether the agent may have the date wrong, and should be told today's.
    pub fn is_about_a_date(&self) -> bool {
        matches!(self.code(), "bad_date" | "in_past" | "too_far" | "closed" | "too_soon")
    }
}
