//! Cancelling, adding or changing the teacher of one session of a class.
//!
//! The first round changes the session itself, so that no more wrong seats are sold. Its pupils follow in batches.

use slotkeeper_rules::base::id::{BookingId, StaffId};
use slotkeeper_rules::base::time::Dates;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::arrangement::Arrangement;
use slotkeeper_rules::lifecycle::{Cancellation, Command, Grouping, Whose};
use slotkeeper_rules::scheduling::arranging::{self, Meeting, SessionChange};
use slotkeeper_rules::scheduling::availability::RuleSet;
use slotkeeper_store::{Fault, Stored, bookings, class_sessions, conflicts};

use super::{BOOKINGS_PER_BATCH, Batch, Job, Tally};
use crate::booking::steps;
use crate::view::Warning;
use crate::{CallContext, Failure};

pub struct ChangeClassSession<'a> {
    pub meeting: Meeting<'a>,
    pub change: SessionChange<'a>,
    /// Whose session is meant, where several teach the class at that time.
    pub teacher: Option<&'a StaffId>,
    pub reason: Option<&'a str>,
    pub message: Option<&'a str>,
}

pub struct ChangedSession {
    /// Who now teaches the class at that time.
    pub teachers: Vec<StaffId>,
    pub warnings: Vec<Warning>,
}

impl Job for ChangeClassSession<'_> {
    /// The warnings of the first round, which each later reply repeats.
    type Position = Vec<Warning>;
    type Outcome = ChangedSession;

    async fn next_batch(
        self,
        context: &mut CallContext<'_>,
        from: Option<Vec<Warning>>,
        tally: &mut Tally,
    ) -> Result<Batch<ChangedSession, Vec<Warning>>, Failure> {
        let Self { meeting, change, teacher, reason, message } = self;
        let store = context.store;
        let dates = Dates::single(context.business.zone.date(meeting.start)).widened(1, 0);
        let (old, ()) = futures::try_join!(class_sessions::get(store, meeting), context.load(dates, None))?;
        let (arrangement, warnings) = match (from, &old) {
            // A later round leaves the session as it finds it, because someone else may have changed it meanwhile.
            (Some(warnings), Some(old)) => (old.value.clone(), warnings),
            _ => {
                let availability = context.availability(RuleSet::Staff);
                let (new, warnings) = arranging::arrange(availability, meeting, old.as_deref(), teacher, change)?;
                class_sessions::put(&mut context.work, context.business, old.as_ref(), &new).await?;
                (new, warnings.iter().map(Warning::of).collect())
            }
        };

        let mut has_more = false;
        if change.new_teacher().is_none_or(|teacher| arrangement.has_on(&teacher.id)) {
            let (command, count) = match change.new_teacher() {
                Some(teacher) => (Command::Follow { teacher, reason, message }, &mut tally.moved),
                None => {
                    let whose = Some(Whose::Business);
                    (
                        Command::Cancel(Cancellation {
                            reason,
                            message,
                            grouping: Grouping::All,
                            whose,
                            ends_series: false,
                        }),
                        &mut tally.cancelled,
                    )
                }
            };
            let pupils = pupils_without_a_teacher(context, meeting, &arrangement, command).await?;
            // If the job is interrupted, the pupils who are left show up as conflicts.
            let conflicts: Vec<_> = pupils.iter().map(|pupil| (pupil.value.clone(), vec![])).collect();
            conflicts::note(&mut context.work, &meeting.name(), &conflicts)?;
            context.work.load(steps::needs_for_customers(&pupils[..pupils.len().min(BOOKINGS_PER_BATCH)])).await?;
            let done = steps::change_while_room(context, &pupils, |_| command).await?.len();
            *count += done;
            has_more = done < pupils.len();
        }

        let teachers = arrangement.teachers.keys().filter(|id| arrangement.has_on(id)).cloned().collect();
        let next = has_more.then(|| warnings.clone());
        Ok(Batch { outcome: ChangedSession { teachers, warnings }, next })
    }
}

/// The seats that `command` has yet to be applied to: those whose teacher no longer teaches this session.
async fn pupils_without_a_teacher(
    context: &CallContext<'_>,
    meeting: Meeting<'_>,
    arrangement: &Arrangement,
    command: Command<'_>,
) -> Result<Vec<Stored<Booking>>, Fault> {
    let ids: Vec<BookingId> =
        arranging::seats(context.availability(RuleSet::Staff), meeting).into_iter().map(|(id, _)| id.clone()).collect();
    let stored = bookings::by_ids(context.store, &ids).await?;
    if !ids.iter().all(|id| stored.contains_key(id)) {
        return Err(Fault::transient("a seat was being written"));
    }
    // A pupil who is already marked as completed follows a new teacher, but is not cancelled.
    let is_affected =
        |pupil: &Booking| pupil.status.is_active() || (pupil.keeps_seat && matches!(command, Command::Follow { .. }));
    let has_lost_teacher = |pupil: &Booking| {
        let seat = pupil.plan.first();
        seat.session().is_some_and(|key| key.class_and_start() == meeting.name()) && !arrangement.has_on(&seat.staff_id)
    };
    Ok(stored.into_values().filter(|pupil| is_affected(pupil) && has_lost_teacher(pupil)).collect())
}
