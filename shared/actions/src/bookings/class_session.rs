//! Changing one session of a class.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::cursor::Cursor;
use slotkeeper_engine::jobs::class_session::{ChangeClassSession, ChangedSession};
use slotkeeper_engine::jobs::{self, Round};
use slotkeeper_engine::view::Warning;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, shelves};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::id::StaffId;
use slotkeeper_rules::base::limits::MAX_ADDED_MESSAGE;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::business::Business;
use slotkeeper_rules::lifecycle::Actor;
use slotkeeper_rules::scheduling::arranging::{Meeting, SessionChange};
use slotkeeper_store::{Access, Shelf};

use crate::description::{CommandLine, HelpGroup, StaffAction, Usage};

/// Give one session of a class another teacher, call it off, or put on an extra one.
#[derive(Deserialize, JsonSchema)]
pub struct ChangeSession {
    service: String,
    date: String,
    time: String,
    /// Who is to teach it.
    staff: Option<String>,
    /// Whose session is meant, where several teach the class at that time.
    teacher: Option<String>,
    /// Call it off, and cancel its seats.
    #[serde(default)]
    cancel: bool,
    /// Put on a session that the timetable does not have.
    #[serde(default)]
    add: bool,
    /// Where that session is. The default is where its teacher works then.
    place: Option<String>,
    /// The reason goes with each pupil's event, and is in no text.
    reason: Option<String>,
    /// For the customer to read, in their text.
    #[schemars(length(max = MAX_ADDED_MESSAGE))]
    message: Option<String>,
    cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
pub struct Arranged {
    /// Who now teaches the class at that time.
    teachers: Vec<StaffId>,
    /// How many pupils have followed the new teacher.
    moved: usize,
    /// How many seats have been cancelled.
    cancelled: usize,
    warnings: Vec<Warning>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<Cursor>,
}

impl ChangeSession {
    fn read<'a>(&self, business: &'a Business) -> Result<(Meeting<'a>, SessionChange<'a>), Refusal> {
        let wall = Actor::Staff.start(business, &self.date, &self.time)?;
        let class = business.service(&self.service)?;
        if class.class.is_none() {
            return Err(BadInput::NotAClass { service: class.name.clone() }.into());
        }
        let place = self.place.as_deref().map(|typed| business.place(typed)).transpose()?;
        let change =
            match (self.staff.as_deref().map(|typed| business.member(typed)).transpose()?, self.cancel, self.add) {
                (Some(teacher), false, false) if place.is_none() => SessionChange::Cover(teacher),
                (Some(teacher), false, true) => SessionChange::Add(teacher, place),
                (None, true, false) if place.is_none() => SessionChange::Cancel,
                _ => return Err(BadInput::UnclearSessionChange.into()),
            };
        Ok((Meeting { class, start: business.zone.instant(wall).ok_or(Refusal::SkippedTime { time: wall })? }, change))
    }
}

impl StaffAction for ChangeSession {
    const COMMAND: CommandLine = CommandLine::Derived(
        HelpGroup::Diary,
        &[
            Usage::Positional(&["service", "date", "time"]),
            Usage::RequiredUnless("staff", &["cancel"]),
            Usage::Conflicts("cancel", &["staff", "add"]),
        ],
    );
    const EXAMPLE: &str = r#"{
        "service": "mat",
        "date": "2027-01-14",
        "time": "18:00",
        "cancel": true,
        "reason": "Public holiday"
    }"#;
}

impl Operation for ChangeSession {
    const NAME: &str = "session";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::FRONT_DESK;
    const ACCESS: Access =
        shelves::CALL_OFF_BOOKING.gets(&[Shelf::ClassSessions]).puts(&[Shelf::ClassSessions, Shelf::Conflicts]);
    type Output = Arranged;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Arranged, Failure> {
        let business = context.business;
        let (meeting, change) = self.read(business)?;
        let job = ChangeClassSession {
            meeting,
            change,
            teacher: self.teacher.as_deref().map(|typed| business.member(typed)).transpose()?.map(|staff| &staff.id),
            reason: self.reason.as_deref(),
            message: self.message.as_deref(),
        };
        let Round { outcome, tally, cursor } = jobs::round(context, job, self.cursor).await?;
        let ChangedSession { teachers, warnings } = outcome;
        Ok(Arranged { teachers, moved: tally.moved, cancelled: tally.cancelled, warnings, cursor })
    }
}
