//! Moving a booking to another time, staff member or service.

use chrono::{NaiveDate, NaiveDateTime};
use rand::Rng;

use super::customer_checks::Kept;
use super::transition::{Draft, check_notes};
use super::{
    Actor, EventKind, Grouping, Lifecycle, NewName, Refused, Step, Transition, customer_checks, deposits, rename,
};
use crate::base::money::Money;
use crate::base::parse::Time;
use crate::base::refusal::{BadInput, Refusal};
use crate::booking::Booking;
use crate::booking::bill::LateMove;
use crate::booking::conflict::Conflict;
use crate::booking::plan::Plan;
use crate::booking::request::Asks;
use crate::booking::verification::Verification;
use crate::business::{Business, Staff};
use crate::scheduling::availability::RuleSet;
use crate::scheduling::moving::NewServices;
use crate::scheduling::query::SlotQuery;
use crate::scheduling::{conflicts, obstacles};

/// What a move changes. Whatever is left out stays as it is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Amendment<'a> {
    pub date: Option<NaiveDate>,
    pub time: Option<Time>,
    pub services: NewServices<'a>,
    /// The new staff, as typed. `None` keeps the same people.
    pub staff: Option<&'a str>,
    /// The new place, as typed. `None` keeps the same one.
    pub place: Option<&'a str>,
    /// The customer's words to add to the notes, as a new service may ask. They are added at once.
    pub notes: Option<&'a str>,
    pub grouping: Grouping,
    /// Whom the booking is really for. That changes at once, even if the rest has to wait for staff.
    pub name: Option<NewName<'a>>,
    /// A new price for the whole visit, set by staff. Without one, their move keeps the price that was agreed.
    pub price: Option<Money>,
    /// Whether to refuse, rather than warn, if the move breaks a rule that staff may set aside.
    pub strict: bool,
    /// What staff want the customer to be told.
    pub message: Option<&'a str>,
}

impl<'a> Amendment<'a> {
    /// Reads a move. Fails if the time cannot be read.
    pub fn parse(
        business: &Business,
        actor: Actor,
        date: Option<NaiveDate>,
        time: Option<&str>,
        services: NewServices<'a>,
        staff: Option<&'a str>,
    ) -> Result<Self, Refusal> {
        let time = time.map(|typed| actor.start_time(business, typed, date)).transpose()?;
        date.zip(time).map(|(date, time)| time.on(date, &business.zone)).transpose()?;
        Ok(Self { date, time, services, staff, ..Self::default() })
    }

    /// Whether any time, service, staff member or place was given.
    pub fn is_a_move(&self) -> bool {
        self.date.is_some()
            || self.time.is_some()
            || self.services.are_given()
            || self.staff.is_some()
            || self.place.is_some()
    }

    /// Refuses a move that gives nothing to change, since it would withdraw a waiting request.
    pub fn unless_empty(self) -> Result<Self, Refusal> {
        if self.is_a_move() { Ok(self) } else { Err(BadInput::NothingToMove.into()) }
    }

    pub(super) fn date(&self, booking: &Booking) -> NaiveDate {
        self.date.unwrap_or(booking.plan.promised.date())
    }
}

/// Moves `booking` or, if a customer asks late, records a request for the move. A move to the booking's own time
/// withdraws any request.
pub(super) fn amend<'b>(
    lifecycle: &Lifecycle<'b, '_>,
    before: &Booking,
    amendment: Amendment,
    rng: &mut impl Rng,
) -> Result<Transition, Refused<'b>> {
    let renamed = amendment.name.map(|new| rename::renamed(lifecycle, before, new));
    let booking = renamed.as_ref().unwrap_or(before);
    let is_for_another = amendment.name.is_some_and(|new| rename::is_for_another(lifecycle, before, new));
    let check_name = |draft: &mut Draft| match amendment.name {
        Some(_) => rename::check_in_place(lifecycle, draft, is_for_another),
        None => Ok(()),
    };
    let kept = Kept::of(before, is_for_another);
    let Amendment { time, services, staff, place, price, strict, .. } = amendment;
    let date = amendment.date(booking);
    let wall =
        time.map_or(Ok(date.and_time(booking.plan.promised.time())), |time| time.on(date, &lifecycle.business.zone))?;
    if !booking.status.is_active() {
        return Err(Refusal::NoLongerActive { status: booking.status }.into());
    }
    let query = query_for(lifecycle, booking, amendment, wall);
    let is_at = |plan: &Plan| {
        let is_as_asked = query.as_ref().map_or(staff.or(place).is_none() && !services.are_given(), |query| {
            let here = lifecycle.business.place_of(plan).map(|place| place.id);
            query.describes(plan) && (query.place.is_none() || query.place == here)
        });
        plan.promised == wall && lifecycle.business.zone.wall(plan.start()) == wall && is_as_asked
    };
    let mut draft = Draft::of(before, lifecycle.actor);
    draft.booking.clone_from(booking);
    draft.message = amendment.message;
    let new_notes = amendment.notes.filter(|notes| !booking.customer.has_note(notes));
    if new_notes.is_some() {
        draft.booking.customer.add_own_note(new_notes);
        check_notes(&draft.booking.customer, new_notes)?;
    }
    let is_edited = renamed.is_some() || new_notes.is_some();
    if !amendment.is_a_move() || is_at(&booking.plan) {
        lifecycle.check_not_started(booking)?;
        if amendment.is_a_move() {
            draft.end_request(EventKind::Withdrawn)?;
        }
        let mut step = match (draft.has_events(), is_edited) {
            (true, _) => Step::Withdrawn,
            (false, true) => Step::Edited,
            (false, false) => Step::Marked,
        };
        check_name(&mut draft)?;
        let conflicts = conflicts::all(lifecycle.availability(RuleSet::Staff), &booking.id, &booking.plan);
        if lifecycle.actor == Actor::Staff && conflicts.iter().any(Conflict::is_fixed_by_replanning) {
            let mut plan = lifecycle.plan_at(query?, wall, RuleSet::Staff, &booking.id, None)?;
            plan.keep_prices(&booking.plan);
            // The customer need not hear of a change of room, but must hear of another teacher.
            if plan.has_same_staff_and_times(&booking.plan) {
                draft.booking.plan = plan;
            } else {
                step = Step::Rescheduled;
                move_to(lifecycle, &mut draft, plan, None);
            }
        }
        draft.warnings = lifecycle.warnings(&draft.booking, kept, strict)?;
        draft.set_price(price);
        deposits::judge_change(lifecycle, &mut draft, lifecycle.actor, is_for_another, rng);
        return Ok(draft.finish(step, None));
    }
    let asked_before =
        booking.request.as_ref().is_some_and(|it| matches!(&it.asks, Asks::Reschedule { to, .. } if is_at(to)));
    let query = query?;
    let is_late = lifecycle.is_late(booking);
    lifecycle.check_not_started(booking)?;
    let keeps_services = query.has_services_of(&booking.plan);
    let query = customer_checks::admit(lifecycle, query, &booking.id, kept)?;
    customer_checks::check_answered(lifecycle, &query, kept, amendment.notes.is_some())?;
    if is_late {
        check_name(&mut draft)?;
        deposits::judge_change(lifecycle, &mut draft, lifecycle.actor, is_for_another, rng);
    }
    if is_late && asked_before {
        return Ok(draft.finish(if is_edited { Step::Edited } else { Step::Requested }, None));
    }

    draft.end_request(EventKind::Superseded)?;
    let verification = lifecycle.actor.verification().unwrap_or(booking.counts_as());
    let limits = lifecycle.limits(&booking.id, &booking.customer, verification);
    let plan = lifecycle.plan_at(query, wall, lifecycle.actor.rule_set(), &booking.id, limits.clone())?;
    let plan = lifecycle.actor.priced_for_a_move(plan, &booking.plan);
    if is_late {
        draft.ask(lifecycle.request(Asks::Reschedule { to: plan.into(), verification }, rng), None)?;
        return Ok(draft.finish(Step::Requested, None));
    }

    draft.booking.doubt = customer_checks::doubt(lifecycle, limits.as_ref(), &plan).or(booking.doubt);
    if customer_checks::must_wait(lifecycle, &plan, kept) {
        deposits::set_needs_staff(&mut draft.booking, true);
    } else if !keeps_services && lifecycle.actor != Actor::Staff {
        deposits::set_needs_staff(&mut draft.booking, false);
    }
    if before.is_in_late_window(lifecycle.business, lifecycle.now)
        && plan.start() != before.plan.start()
        && before.bill.has_stake()
        && !before.bill.is_an_unpaid_hold()
    {
        draft.booking.bill.late_move.get_or_insert(LateMove::ByTheBusiness);
    }
    move_to(lifecycle, &mut draft, plan, lifecycle.actor.verification());
    draft.set_price(price);
    deposits::judge_change(lifecycle, &mut draft, lifecycle.actor, is_for_another, rng);
    draft.warnings = lifecycle.warnings(&draft.booking, kept, strict)?;
    Ok(draft.finish(Step::Rescheduled, None).with_grouping(amendment.grouping))
}

fn query_for<'b>(
    lifecycle: &Lifecycle<'b, '_>,
    booking: &Booking,
    amendment: Amendment,
    wall: NaiveDateTime,
) -> Result<SlotQuery<'b>, Refusal> {
    let Amendment { services, staff, place, .. } = amendment;
    let is_kept = wall == booking.plan.promised && (staff.is_none() || lifecycle.is_late(booking));
    let mut query = SlotQuery::moving(lifecycle.business, &booking.id, &booking.plan, services, staff, place)?;
    query.keeps_start = is_kept.then_some(wall);
    // If her person has left, an agent previews another. Staff get no preview, and withdrawing a request chooses no one.
    let is_a_withdrawal = is_kept && staff.is_none() && booking.request.is_some();
    if lifecycle.actor == Actor::Staff || is_a_withdrawal { query.with_its_staff() } else { Ok(query) }
}

/// Moves a pupil's seat to the session's new `teacher`. The price stays, and so does any waiting request.
pub(super) fn follow(
    lifecycle: &Lifecycle,
    booking: &Booking,
    teacher: &Staff,
    reason: Option<&str>,
    message: Option<&str>,
) -> Result<Transition, Refusal> {
    let query = SlotQuery::moving(
        lifecycle.business,
        &booking.id,
        &booking.plan,
        NewServices::default(),
        Some(teacher.id.as_str()),
        None,
    )?;
    let mut plan = query.recorded(lifecycle.business.zone.wall(booking.plan.start()), lifecycle.business)?;
    plan.keep_prices(&booking.plan);
    let mut draft = Draft::of(booking, lifecycle.actor);
    draft.message = message;
    if !plan.has_same_staff_and_times(&booking.plan) {
        obstacles::check_clear(lifecycle.availability(RuleSet::Staff), &plan, Some(&booking.id))?;
        move_to(lifecycle, &mut draft, plan, None);
        // The time has not changed, so the same reminders are still owed.
        draft.booking.moved_at = booking.moved_at;
    }
    Ok(draft.finish(Step::Rescheduled, reason).with_grouping(Grouping::All))
}

/// Gives the draft its new `plan`, and states the event. `asker` is the verification of the customer who asked for the
/// move, if one did.
pub(super) fn move_to(lifecycle: &Lifecycle, draft: &mut Draft, plan: Plan, asker: Option<Verification>) {
    let booking = &mut draft.booking;
    if booking.origin.is_some() && booking.imported_as.is_none() {
        booking.imported_as = Some(booking.plan.clone().into());
    }
    if plan.price() != booking.plan.price() {
        booking.bill.fix_amounts();
    }
    // A part that is done stays done when a colleague's is changed.
    let has_started = plan.start() <= lifecycle.now;
    booking.part_marks.retain(|staff, _| has_started && plan.involves(staff) && plan.is_shared_by(staff));
    booking.waived &= plan.has_services_of(&booking.plan);
    booking.accepted = lifecycle.accepted_conflicts(&booking.id, &plan);
    booking.plan = plan;
    booking.moved_at = Some(lifecycle.now);
    booking.adopted |= !booking.is_verified() && asker == Some(Verification::Verified);
    draft.happened(EventKind::Rescheduled);
}
