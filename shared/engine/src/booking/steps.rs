//! Taking a step in a booking's life: load what it depends on, ask the lifecycle, and note the writes.
//!
//! No other code writes a booking. [`create`] and [`change`] do all three at once. A caller who needs to look at a step
//! before it is saved, as a preview does, calls [`decide_new`] or [`decide`] and then [`save`].

use std::ops::Deref;

use chrono::{NaiveDate, NaiveDateTime};
use rand::SeedableRng;
use slotkeeper_rules::audit::Outcome;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::base::status::Status;
use slotkeeper_rules::base::time::Dates;
use slotkeeper_rules::booking::{Booking, By};
use slotkeeper_rules::customer::CustomerState;
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::lifecycle::{Actor, Command, Lifecycle, NewBooking, Refused, Step, Transition};
use slotkeeper_rules::scheduling::alternatives::{self, Alternatives};
use slotkeeper_rules::scheduling::availability::days_needed;
use slotkeeper_rules::scheduling::query::SlotQuery;
use slotkeeper_store::{Fault, Needs, Stored, bookings, conflicts};

use crate::view::Alternative;
use crate::{CallContext, Failure};

/// A step that the lifecycle allows, and that has yet to be saved.
pub struct Decided {
    old: Option<Stored<Booking>>,
    transition: Transition,
}

impl Deref for Decided {
    type Target = Transition;

    fn deref(&self) -> &Transition {
        &self.transition
    }
}

pub async fn create(context: &mut CallContext<'_>, new: NewBooking<'_>) -> Result<Transition, Failure> {
    let decided = decide_new(context, new).await?;
    Ok(save(context, decided).await?)
}

pub async fn change(
    context: &mut CallContext<'_>,
    booking: &Stored<Booking>,
    command: Command<'_>,
) -> Result<Transition, Failure> {
    let decided = decide(context, booking, command).await?;
    Ok(save(context, decided).await?)
}

/// Changes the booking whose id was `typed`, provided that it is still at `if_revision`.
pub async fn change_by_id(
    context: &mut CallContext<'_>,
    typed: &str,
    if_revision: Option<u32>,
    command: Command<'_>,
) -> Result<Transition, Failure> {
    let booking = context.booking(typed, |_| true).await?;
    booking.check_revision(if_revision)?;
    change(context, &booking, command).await
}

/// Changes `bookings` in order until the transaction is full, and returns the steps that were saved.
pub(crate) async fn change_while_room<'c>(
    context: &mut CallContext<'_>,
    bookings: &[Stored<Booking>],
    mut command: impl FnMut(&Booking) -> Command<'c>,
) -> Result<Vec<Decided>, Failure> {
    let mut saved = vec![];
    for booking in bookings {
        let decided = decide(context, booking, command(booking)).await?;
        if !save_if_room(context, &decided).await? {
            break;
        }
        saved.push(decided);
    }
    Ok(saved)
}

pub async fn decide_new(context: &mut CallContext<'_>, new: NewBooking<'_>) -> Result<Decided, Failure> {
    let is_history = new.is_history(context.business, context.now);
    let customer = CustomerIdentity::of(&new.customer).filter(|_| !is_history);
    if !is_history {
        let needs = needs_with_record(context, Some(new.wall.date()), customer.as_ref());
        context.work.load(Needs { customers_to_add: needs.customers.clone(), ..needs }).await?;
    }
    let outcome = lifecycle(context, customer.as_ref())?.create(new);
    conclude(context, None, outcome).await
}

/// Decides each member's booking as if those before it had been saved. Their days and records must have been loaded.
pub(crate) async fn decide_party<'a>(
    context: &mut CallContext<'a>,
    mut party: Vec<NewBooking<'a>>,
) -> Result<Vec<Decided>, Failure> {
    if party.len() == 1 {
        return Ok(vec![decide_new(context, party.remove(0)).await?]);
    }
    let before = context.work.clone();
    let mut decided = vec![];
    for new in &party {
        match lifecycle(context, CustomerIdentity::of(&new.customer).as_ref())?.create(new.clone()) {
            Ok(transition) => {
                context.work.suppose(transition.booking()).await?;
                decided.push(Decided { old: None, transition });
            }
            Err(Refused { refusal: refusal @ (Refusal::CustomerBusy | Refusal::NeedsFirst { .. }), .. }) => {
                return Err(Refusal::ForPartyMember { name: new.customer.name.clone(), refusal: refusal.into() }.into());
            }
            Err(Refused { refusal, wanted: None }) => return Err(refusal.into()),
            Err(Refused { refusal, .. }) => {
                context.work = before;
                let has_room_for_some = !decided.is_empty() && refusal.code() == "slot_taken";
                let refusal = if has_room_for_some { Refusal::RoomFor { people: decided.len() } } else { refusal };
                let first = CustomerIdentity::of(&party[0].customer);
                let query = lifecycle(context, first.as_ref())?.party_query(&party[0], party.len() - 1)?;
                return Err(Failure::Refused(refusal, Some(alternatives(context, &query, new.wall).await?)));
            }
        }
    }
    context.work = before;
    Ok(decided)
}

pub async fn decide(
    context: &mut CallContext<'_>,
    booking: &Stored<Booking>,
    command: Command<'_>,
) -> Result<Decided, Failure> {
    let command = context.call.caller.confine(booking, command)?;
    let customer = command.customer(booking);
    let days_to_write = booking.uses().iter().map(|used| used.busy.during.days()).collect();
    let mut needs = needs_with_record(context, None, customer.as_ref());
    if let Some(date) = command.date(booking, context.business) {
        // Marking a booking depends on its own date, even if that date is far outside those that can be booked.
        let is_a_mark = matches!(command, Command::Mark(_) | Command::MarkPart { .. });
        let dates = if is_a_mark { Dates::single(date) } else { dates_to_load(context, date) };
        needs.days.push(days_needed(context.business, dates));
    }
    context.work.load(Needs { days_to_write, ..needs }).await?;
    let mut rng = context.rng.fork();
    let outcome = lifecycle(context, customer.as_ref())?.apply(booking, command, &mut rng);
    conclude(context, Some(booking), outcome).await
}

#[expect(clippy::disallowed_methods)]
pub async fn save(context: &mut CallContext<'_>, decided: Decided) -> Result<Transition, Fault> {
    let Decided { old, transition } = decided;
    bookings::put(&mut context.work, context.business, old.as_ref(), &transition).await?;
    note_outcome(context, &transition);
    // A new block or file skips cancelled bookings when it looks for conflicts, so a restored booking is judged here.
    let booking = transition.booking();
    if old.is_some_and(|old| !old.status.is_active()) && booking.is_upcoming(context.now) {
        let conflicts = conflicts::judge(&mut context.work, context.business, vec![booking.clone()]).await?;
        conflicts::note(&mut context.work, booking.id.as_str(), &conflicts)?;
    }
    Ok(transition)
}

/// Saves one of many steps. Returns false if the transaction is full, and then nothing more may be saved.
#[expect(clippy::disallowed_methods)]
pub async fn save_if_room(context: &mut CallContext<'_>, decided: &Decided) -> Result<bool, Fault> {
    note_outcome(context, decided);
    bookings::put_if_room(&mut context.work, context.business, decided.old.as_ref(), &decided.transition).await
}

/// Has the log say so if the step leaves something for staff to approve.
fn note_outcome(context: &mut CallContext, transition: &Transition) {
    let booking = transition.booking();
    let is_placed = matches!(transition.step(), Some(Step::Booked | Step::Rescheduled));
    let request = booking.request.as_ref().filter(|_| transition.by() == By::Customer);
    let is_unconfirmed = is_placed && booking.status == Status::PendingConfirmation && transition.by() != By::Staff;
    if request.is_some() || is_unconfirmed {
        context.summary.outcome = Outcome::NeedsApproval;
        context.summary.request_id = request.map(|request| request.id.clone());
    }
}

/// What must be loaded to judge a booking that starts on `date`, for the customer with this `phone`.
pub(crate) fn needs_for_start(context: &CallContext, date: Option<NaiveDate>, phone: Option<&Phone>) -> Needs {
    let days = date.map(|date| days_needed(context.business, dates_to_load(context, date)));
    Needs { days: Vec::from_iter(days), phones: Vec::from_iter(phone.cloned()), ..Needs::default() }
}

/// As [`needs_for_start`], with the customer's own record too.
fn needs_with_record(context: &CallContext, date: Option<NaiveDate>, customer: Option<&CustomerIdentity>) -> Needs {
    let phone = customer.and_then(|customer| customer.phone.as_ref());
    Needs { customers: Vec::from_iter(customer.cloned()), ..needs_for_start(context, date, phone) }
}

/// The records of the customers of `bookings`. Loading them together saves a round trip for each booking of a batch.
pub(crate) fn needs_for_customers(bookings: &[Stored<Booking>]) -> Needs {
    let customers: Vec<_> = bookings.iter().filter_map(|booking| CustomerIdentity::of(&booking.customer)).collect();
    let phones = customers.iter().filter_map(|customer| customer.phone.clone()).collect();
    Needs { phones, customers, ..Needs::default() }
}

/// Staff may book any date, so only that date is loaded. For other callers the bookable dates around it are loaded,
/// because a refusal usually finds its alternatives there.
fn dates_to_load(context: &CallContext, date: NaiveDate) -> Dates {
    if context.actor() == Actor::Staff { Dates::single(date) } else { bookable_dates_near(context, date) }
}

fn bookable_dates_near(context: &CallContext, date: NaiveDate) -> Dates {
    let horizon = context.actor().rule_set_for_offers().dates_to_search(context.business, context.now, date);
    Dates::single(date.clamp(horizon.first, horizon.last)).widened(2, 2).within(horizon)
}

fn lifecycle<'a, 'c>(
    context: &'c CallContext<'a>,
    customer: Option<&CustomerIdentity>,
) -> Result<Lifecycle<'a, 'c>, Fault> {
    Ok(Lifecycle {
        business: context.business,
        diary: context.work.diary(),
        now: context.now,
        actor: context.actor(),
        customer: customer.map_or(Ok(CustomerState::UNKNOWN), |customer| context.work.customer_state(customer))?,
    })
}

/// Turns the lifecycle's answer into a step to save, or into a refusal with any other times that would do.
async fn conclude(
    context: &mut CallContext<'_>,
    old: Option<&Stored<Booking>>,
    outcome: Result<Transition, Refused<'_>>,
) -> Result<Decided, Failure> {
    let Refused { mut refusal, wanted } = match outcome {
        Ok(transition) => return Ok(Decided { old: old.cloned(), transition }),
        Err(refused) => refused,
    };
    // A professional is not told what is in the way, because it may be a colleague's booking.
    if matches!(refusal, Refusal::SlotTaken { .. }) && context.call.caller.staff.is_some() {
        refusal = Refusal::SlotTaken { obstacles: vec![] };
    }
    let Some(wanted) = wanted else { return Err(refusal.into()) };
    let (query, wall) = *wanted;
    Err(Failure::Refused(refusal, Some(alternatives(context, &query, wall).await?)))
}

/// Looks for other times on the dates near `wall`, and loads more dates only if a better time could lie on them.
async fn alternatives(
    context: &mut CallContext<'_>,
    query: &SlotQuery<'_>,
    wall: NaiveDateTime,
) -> Result<Vec<Alternative>, Fault> {
    let rules = context.actor().rule_set_for_offers();
    let mut dates = bookable_dates_near(context, wall.date());
    loop {
        context.load(dates, None).await?;
        let Alternatives { plans, rest_on } = alternatives::find(context.availability(rules), query, wall, dates);
        if rest_on.within(dates) == rest_on {
            return Ok(plans.iter().map(Alternative::of).collect());
        }
        dates = rest_on;
    }
}
