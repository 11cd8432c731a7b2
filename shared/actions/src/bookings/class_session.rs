//! Changing one session of a class. The session changes first, so that no wrong seat is sold, and its pupils follow a
//! transaction's worth at a time.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::id::{BookingId, StaffId};
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::base::time::Dates;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::arrangement::Arrangement;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::lifecycle::{Cancellation, Command, Grouping};
use slotkeeper_rules::scheduling::arranging::{Meeting, SessionChange};
use slotkeeper_rules::scheduling::availability::RuleSet;
use slotkeeper_store::{Fault, Needs};

use crate::cursor::Cursor;
use crate::parse::wall;
use crate::view::Warning;

/// More pupils than one transaction holds.
const AT_A_TIME: usize = 25;

#[derive(Deserialize, JsonSchema)]
pub struct Session {
    service: String,
    date: String,
    time: String,
    /// Who is to teach it.
    staff: Option<String>,
    /// Whose session is meant, where several teach the class at that time.
    teacher: Option<String>,
    #[serde(default)]
    cancel: bool,
    #[serde(default)]
    add: bool,
    reason: Option<String>,
    /// For the customer's text.
    #[schemars(length(max = 300))]
    message: Option<String>,
    cursor: Option<Cursor<Progress>>,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Progress {
    /// The pupils who have followed, and those whose seats were cancelled.
    moved: usize,
    cancelled: usize,
    warnings: Vec<Warning>,
}

#[derive(Serialize, JsonSchema)]
pub struct Arranged {
    /// Who now teaches the class at that time.
    teachers: Vec<StaffId>,
    #[serde(flatten)]
    progress: Progress,
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<Cursor<Progress>>,
}

impl Session {
    fn read<'a>(&self, business: &'a Business) -> Result<(Meeting<'a>, SessionChange<'a>), Refusal> {
        let (wall, class) = (wall(business, &self.date, &self.time)?, business.service(&self.service)?);
        if class.class.is_none() {
            return Err(BadInput::NotAClass { service: class.name.clone() }.into());
        }
        let change =
            match (self.staff.as_deref().map(|typed| business.member(typed)).transpose()?, self.cancel, self.add) {
                (Some(teacher), false, false) => SessionChange::Cover(teacher),
                (Some(teacher), false, true) => SessionChange::Add(teacher),
                (None, true, false) => SessionChange::Cancel,
                _ => return Err(BadInput::UnclearSessionChange.into()),
            };
        Ok((Meeting { class, start: business.zone.instant(wall).ok_or(Refusal::SkippedTime { time: wall })? }, change))
    }
}

impl Operation for Session {
    const NAME: &str = "session";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::FRONT_DESK;
    type Output = Arranged;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Arranged, Failure> {
        let (business, store) = (context.business, context.store);
        let (meeting, change) = self.read(business)?;
        let whose = self.teacher.as_deref().map(|typed| business.member(typed)).transpose()?.map(|it| &it.id);
        let date = Dates::single(business.zone.date(meeting.start));
        let (old, ()) = futures::try_join!(store.arrangement(meeting), context.load(date.widened(1, 0), None))?;
        // A later round does not undo what someone else has arranged meanwhile.
        let (arrangement, mut progress) = match (self.cursor, &old) {
            (Some(Cursor(progress)), Some(old)) => (old.value.clone(), progress),
            _ => {
                let (new, warnings) =
                    context.availability(RuleSet::Staff).arrange(meeting, old.as_deref(), whose, change)?;
                context.work.put_arrangement(meeting, old.as_ref(), &new).await?;
                (new, Progress { warnings: warnings.iter().map(Warning::of).collect(), ..Progress::default() })
            }
        };
        let teachers: Vec<StaffId> = arrangement.teachers.keys().filter(|id| arrangement.has_on(id)).cloned().collect();
        let (reason, message, mut has_more) = (self.reason.as_deref(), self.message.as_deref(), false);
        if change.new_teacher().is_none_or(|teacher| arrangement.has_on(&teacher.id)) {
            let command = change
                .new_teacher()
                .map_or(Command::Cancel(Cancellation { reason, message, among: Grouping::All }), |teacher| {
                    Command::Follow { teacher, reason, message }
                });
            let (done, left) = see_to_pupils(context, meeting, &arrangement, command).await?;
            *(if self.cancel { &mut progress.cancelled } else { &mut progress.moved }) += done;
            has_more = left > 0;
        }
        Ok(Arranged { teachers, cursor: has_more.then(|| Cursor(progress.clone())), progress })
    }
}

/// Those whose teacher has no session any more. Gives how many were done, and how many are left.
async fn see_to_pupils(
    context: &mut CallContext<'_>,
    meeting: Meeting<'_>,
    arrangement: &Arrangement,
    command: Command<'_>,
) -> Result<(usize, usize), Failure> {
    let ids: Vec<BookingId> =
        context.availability(RuleSet::Staff).seats(meeting).into_iter().map(|(id, _)| id.clone()).collect();
    let stored = context.store.bookings(&ids).await?;
    if !ids.iter().all(|id| stored.contains_key(id)) {
        return Err(Fault::transient("a seat was being written").into());
    }
    // A pupil who has been marked as having come is not cancelled.
    let is_due = |it: &Booking| it.status.is_active() || (it.keeps_seat && matches!(command, Command::Follow { .. }));
    let is_left_behind = |it: &Booking| {
        it.plan.first().session().is_some_and(|key| key.class_and_start() == meeting.name())
            && !arrangement.has_on(&it.plan.first().staff_id)
    };
    let pupils: Vec<_> = stored.values().filter(|it| is_due(it) && is_left_behind(it)).collect();
    // If this is interrupted, staff are shown whoever is left.
    let noted: Vec<_> = pupils.iter().map(|it| (it.value.clone(), vec![])).collect();
    context.work.note_conflicts(&meeting.name(), &noted)?;
    let people: Vec<CustomerIdentity> =
        pupils.iter().take(AT_A_TIME).filter_map(|it| CustomerIdentity::of(&it.customer)).collect();
    let phones = people.iter().filter_map(|person| person.phone.clone()).collect();
    context.work.load(Needs { phones, people, ..Needs::default() }).await?;
    let mut done = 0;
    for pupil in &pupils {
        let decided = context.decide(pupil, command).await?;
        if !context.save_if_room(&decided).await? {
            break;
        }
        done += 1;
    }
    Ok((done, pupils.len() - done))
}
