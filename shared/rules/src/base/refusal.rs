//! Every way that a rule says no: a stable code for programs and a message for the agent.

use chrono::{NaiveDate, NaiveDateTime};

use crate::base::limits::{MAX_HOLDS, MAX_SEGMENTS, MAX_USES};
use crate::base::mistake::Mistake;
use crate::base::status::Status;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("{0}")]
    BadInput(String),
    #[error(
        "With \"extra_services\", a visit is limited to 24 hours, {MAX_SEGMENTS} services, and {MAX_USES} services and resources together."
    )]
    VisitTooLarge,
    #[error("{0:?} is not a date. Use YYYY-MM-DD.")]
    BadDate(String),
    #[error("{0} is not between 1970 and 2199. Check the year.")]
    UnlikelyYear(NaiveDate),
    #[error("{0:?} is not a time of day. Use HH:MM, such as 09:00 or 14:30.")]
    BadTime(String),
    #[error("{0:?} could be before noon or after it. Add am or pm.")]
    AmOrPm(String),
    #[error("Give the local time in {zone} as HH:MM, with no Z or offset.")]
    ForeignOffset { zone: &'static str },
    #[error("The clocks skip {} on {}.", .0.format("%H:%M"), .0.date())]
    SkippedTime(NaiveDateTime),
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
    #[error("This caller can act only for the number that they are calling from. Leave customer_phone out.")]
    OtherCaller,
    #[error(
        "The caller's number is not verified. Ask for the id that they were given, and pass it with the phone number."
    )]
    NeedsBookingId,
    #[error("Booking here needs a verified caller's number. Ask the customer to contact the business directly.")]
    NeedsCaller,
    /// What a barred number is told.
    #[error(
        "Say politely that you cannot arrange this yourself, and ask the customer to contact the business directly. Give no reason."
    )]
    AskStaff,
    #[error("This number is barred.")]
    Barred,
    #[error("The old number is barred, and a bar does not go with the booking.")]
    OldNumberBarred,
    /// Says nothing of which detail was wrong, so that bookings cannot be probed.
    #[error("No booking matches those details. Check the booking id and whose it is.")]
    NoBooking,
    #[error("That booking is {0}, so it cannot be moved. Make a new one.")]
    NoLongerActive(Status),
    #[error("There is no {0}.")]
    NotFound(String),
    #[error("There is no service called {typed:?}. Choose from: {}.", .choices.join(", "))]
    UnknownService { typed: String, choices: Vec<String> },
    #[error("{typed:?} fits several services. Ask which: {}.", .choices.join(", "))]
    SeveralServices { typed: String, choices: Vec<String> },
    #[error("{typed:?} does not name one staff member. Choose from: {}.", .choices.join(", "))]
    UnknownStaff { typed: String, choices: Vec<String> },
    #[error("{staff} does not offer {service}. It is offered by: {}.", .choices.join(", "))]
    StaffCannot { staff: String, service: String, choices: Vec<String> },
    #[error("No one offers {service} at present.")]
    NoOneCan { service: String },
    #[error("That is in the past. Check the date, including the year.")]
    InPast,
    #[error("{0} is before today.")]
    EarlierDay(NaiveDate),
    #[error("That appointment has already started, so only the business can change it.")]
    AlreadyStarted,
    #[error("That is too far ahead. The last date that can be booked is {last}.")]
    TooFar { last: NaiveDate },
    #[error("{0}")]
    NeedsFirst(String),
    #[error("The business is closed on {}.", .0.format("%A %Y-%m-%d"))]
    Closed(NaiveDate),
    #[error("The service would not start and finish within the opening hours.")]
    OutsideHours,
    #[error("Appointments start every {minutes} minutes, counted from opening time.")]
    OffGrid { minutes: u32 },
    #[error("The class does not meet then.")]
    NoSession,
    #[error("That session is taught by {0}, so this seat would be a class of its own.")]
    OtherTeacher(String),
    #[error("The business needs more notice: nothing can start before {}.", .earliest.format("%Y-%m-%d %H:%M"))]
    TooSoon { earliest: NaiveDateTime },
    #[error("The staff for this are not working then.")]
    StaffOff,
    #[error("No one who offers this is at work then. To book someone all the same, name them.")]
    NoOneAtWork,
    #[error("{0} has time off on {1}.")]
    TimeOff(String, NaiveDate),
    #[error("{0} is not working then.")]
    OffShift(String),
    #[error("That time is blocked for {0}.")]
    Blocked(String),
    #[error("{0}'s own calendar is busy then.")]
    Away(String),
    #[error("This customer already has an appointment then.")]
    CustomerBusy,
    #[error("This phone number has reached the limit of {0} for one day.")]
    DayLimit(u32),
    #[error("This phone number has reached the limit of {0} for upcoming bookings.")]
    UpcomingLimit(u32),
    #[error("This phone number is already waiting for {0} things, which is the limit.")]
    WaitlistLimit(usize),
    #[error(
        "Say that you cannot take any more today, and ask the customer to contact the business directly or try again tomorrow."
    )]
    AllowanceUsed,
    #[error(
        "That makes {0} bookings and changes today, which is the limit. Cancelling still works. For anything else, ask the customer to contact the business directly."
    )]
    ChangesLimit(u32),
    /// With a sentence on each thing in the way, for staff. Others get none: a booking's id is a key to it.
    #[error("That time is taken.{}", .0.iter().map(|it| format!(" {it}")).collect::<String>())]
    SlotTaken(Vec<String>),
    #[error("One person or resource can have {MAX_HOLDS} bookings and blocks in a day, and that day has them.")]
    DayCrowded,
    #[error("There are already {count} blocks {kind} that are not over, and there is no room for more. Lift some.")]
    TooManyBlocks { count: usize, kind: &'static str },
    #[error("That is too large to store in one step, as the days or bookings that it changes hold so much.")]
    ChangeTooLarge,
    #[error("There is room for only {0} of them at that time. They can also be booked one by one.")]
    RoomFor(usize),
    #[error("That class is full.")]
    ClassFull,
    #[error("The booking has changed since then, and is now at revision {0}. Look at it again.")]
    StaleRevision(u32),
    #[error("That request no longer waits: it was decided or replaced, or the booking changed.")]
    StaleRequest,
    /// With what the log says became of it.
    #[error("That request no longer waits. {0}")]
    RequestEnded(String),
    #[error("The settings have been changed since you looked. Look at them again.")]
    StaleFile,
    #[error("The note has been changed since you looked, so nothing was done.")]
    StaleNote,
    #[error(
        "This would undo what was changed at the desk: {0}. Start from `slotkeeper config`, or set \"overwrite\" (--overwrite)."
    )]
    UndoesTheDesk(String),
    /// Rules that staff are free of, and have asked to be held to. There is at least one.
    #[error("{}", .0.iter().map(Self::to_string).collect::<Vec<_>>().join(" "))]
    Strict(Vec<Self>),
    #[error("A booking that is {from} cannot become {to}.")]
    BadTransition { from: Status, to: Status },
    #[error("The appointment has not started, so it cannot be {0} yet.")]
    NotStarted(Status),
    #[error("A request for this booking waits for staff, who must approve or reject it first.")]
    RequestWaits,
    /// About one of a party, by name.
    #[error("For {0:?}: {1}")]
    For(String, Box<Self>),
    #[error("That makes {0} messages today, which is the limit. Ask the customer to contact the business directly.")]
    MessagesLimit(u32),
    #[error("{0}")]
    BadConfig(Mistake),
    /// A warning that one part of the business file undoes another.
    #[error("{0}")]
    Contradiction(String),
    #[error(
        "{0} upcoming booking(s) lack what their service now needs first. They are kept, and wait for staff as doubtful."
    )]
    BookingsLack(usize),
    #[error("This needs the customers' records, which this diary does not have yet. Run `slotkeeper upgrade` once.")]
    NeedsUpgrade,
    #[error("The limit is {0} calls a minute. Try again in a minute.")]
    RateLimited(u32),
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
    #[error("One person can have {0} devices, and as many assistants. Sign one out first.")]
    TooManySignIns(usize),
    #[error("There have been too many attempts from your network. Try again in a minute.")]
    TooManyAttempts,
    #[error(
        "Nothing can be texted until Twilio is connected, with add-texts. Until then, `slotkeeper serve` prints the texts."
    )]
    NoTexts,
    #[error("{0}")]
    AuditBroken(String),
    #[error("The diary cannot be reached just now. It is safe to try the same call again.")]
    Unavailable,
    #[error("The disk that holds the diary is full. Free some space, and try again.")]
    DiskFull,
}

impl Refusal {
    pub fn code(&self) -> &'static str {
        match self {
            Self::BadInput(_) | Self::VisitTooLarge => "bad_input",
            Self::BadDate(_) | Self::UnlikelyYear(_) => "bad_date",
            Self::BadTime(_)
            | Self::AmOrPm(_)
            | Self::OtherTeacher(_)
            | Self::ForeignOffset { .. }
            | Self::SkippedTime(_)
            | Self::OffGrid { .. }
            | Self::NoSession => "bad_time",
            Self::BadPhone | Self::DoubtfulPhone | Self::HiddenNumber => "bad_phone",
            Self::MissingName => "missing_name",
            Self::OtherCaller | Self::NeedsBookingId | Self::NeedsCaller => "caller_unverified",
            Self::AskStaff | Self::Barred | Self::OldNumberBarred => "ask_staff",
            Self::NeedsFirst(_) | Self::BookingsLack(_) => "needs_first",
            Self::NeedsUpgrade => "needs_upgrade",
            Self::NoBooking | Self::NoLongerActive(_) | Self::NotFound(_) => "not_found",
            Self::UnknownService { .. } | Self::SeveralServices { .. } => "unknown_service",
            Self::UnknownStaff { .. } => "unknown_staff",
            Self::StaffCannot { .. } | Self::NoOneCan { .. } => "staff_cannot",
            Self::InPast | Self::EarlierDay(_) | Self::AlreadyStarted => "in_past",
            Self::TooFar { .. } => "too_far",
            Self::Closed(_) => "closed",
            Self::OutsideHours => "outside_hours",
            Self::TooSoon { .. } => "too_soon",
            Self::StaffOff
            | Self::NoOneAtWork
            | Self::TimeOff(..)
            | Self::OffShift(_)
            | Self::Blocked(_)
            | Self::Away(_) => "staff_off",
            Self::CustomerBusy => "customer_busy",
            Self::DayLimit(_)
            | Self::UpcomingLimit(_)
            | Self::WaitlistLimit(_)
            | Self::AllowanceUsed
            | Self::DayCrowded
            | Self::TooManyBlocks { .. }
            | Self::ChangeTooLarge
            | Self::TooManySignIns(_)
            | Self::MessagesLimit(_)
            | Self::ChangesLimit(_) => "limit_reached",
            Self::SlotTaken(_) | Self::RoomFor(_) | Self::ClassFull => "slot_taken",
            Self::StaleRequest
            | Self::StaleRevision(_)
            | Self::RequestEnded(_)
            | Self::StaleFile
            | Self::StaleNote
            | Self::UndoesTheDesk(_) => "stale_request",
            Self::Strict(rules) => rules.first().map_or("bad_input", Self::code),
            Self::BadTransition { .. } | Self::NotStarted(_) | Self::RequestWaits => "bad_transition",
            Self::For(_, refusal) => refusal.code(),
            Self::BadConfig(_) => "bad_config",
            Self::Contradiction(_) => "contradiction",
            Self::RateLimited(_) | Self::TooManyAttempts => "rate_limited",
            Self::NotAllowed | Self::OthersDiary => "not_allowed",
            Self::SignedOut => "signed_out",
            Self::NoTexts => "no_texts",
            Self::BadInvitation => "bad_invitation",
            Self::UnknownTool => "unknown_tool",
            Self::AuditBroken(_) => "audit_broken",
            Self::Unavailable | Self::DiskFull => "unavailable",
        }
    }

    /// Whether only a person can help the customer further.
    pub fn needs_staff(&self) -> bool {
        matches!(
            self,
            Self::AskStaff
                | Self::NeedsCaller
                | Self::NeedsBookingId
                | Self::NeedsFirst(_)
                | Self::AlreadyStarted
                | Self::NoOneCan { .. }
                | Self::DayLimit(_)
                | Self::UpcomingLimit(_)
                | Self::ChangesLimit(_)
        )
    }

    /// Whether the agent may have the date wrong, and should be told today's.
    pub fn is_about_a_date(&self) -> bool {
        matches!(self.code(), "bad_date" | "in_past" | "too_far" | "closed" | "too_soon")
    }
}
