//! Taking a step in a booking's life: load what it depends on, ask the lifecycle, and note the writes.
//!
//! No other code writes a booking. [`create`] and [`change`] do all three at once. A caller who needs to look at a step
//! before it is saved, as a preview does, calls [`decide_new`] or [`decide`] and then [`save`].

use std::ops::Deref;

use chrono::{NaiveDate, NaiveDateTime};
use rand::SeedableRng;
use slotkeeper_rules::audit::{ChangeKind, Outcome};
use slotkeeper_rules::base::id::CustomerId;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::base::time::Dates;
use slotkeeper_rules::booking::contact::Contact;
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::booking::{Booking, By};
use slotkeeper_rules::customer::CustomerState;
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::lifecycle::{Actor, Command, Lifecycle, NewBooking, Refused, Source, Step, Transition};
use slotkeeper_rules::scheduling::alternatives::{self, Alternatives};
use slotkeeper_rules::scheduling::availability::days_needed;
use slotkeeper_rules::scheduling::query::SlotQuery;
use slotkeeper_store::{Fault, Needs, Stored, bookings, conflicts, customers, phone_records};

use crate::customer::identify::{self, Identified};
use crate::view::Alternative;
use crate::{CallContext, Failure};

/// A step that the lifecycle allows, and that has yet to be saved.
pub struct Decided {
    old: Option<Stored<Booking>>,
    transition: Transition,
    /// For a new booking or a new name, the customer, whose record is stored with it.
    pub(super) customer: Option<Identified>,
    /// The step in which the next date of the booking's series takes over its deposit.
    heir: Option<Box<Decided>>,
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

pub async fn decide_new(context: &mut CallContext<'_>, mut new: NewBooking<'_>) -> Result<Decided, Failure> {
    let is_history = new.is_history(context.business, context.now);
    let names = Vec::from_iter(CustomerIdentity::of(&new.customer));
    let mut needs = if matches!(new.source, Source::Import(_)) {
        Needs { names: names.clone(), ..Needs::default() }
    } else {
        identify::needs(names.clone())
    };
    needs.customers_to_add = names;
    if let Source::Series(series, _) = &new.source {
        needs.series.push(series.clone());
    }
    if !is_history {
        let Needs { days, phones, .. } = needs_for_start(context, Some(new.wall.date()), new.customer.phone.as_ref());
        (needs.days, needs.phones) = (days, phones);
    }
    context.work.load(needs).await?;
    let customer = find_customer(context, &mut new, &[])?;
    let contact = (!is_history).then(|| new.customer.clone());
    context.work.load(Needs { contacts: Vec::from_iter(contact.clone()), ..Needs::default() }).await?;
    let outcome = lifecycle(context, contact.as_ref(), proxy_of(context, customer.as_ref()))?.create(new);
    Ok(Decided { customer, ..conclude(context, None, outcome).await? })
}

/// Finds or makes the record of a new booking's customer, and puts the booking under her id and main number. There is none for
/// an erased booking that is imported from an export.
fn find_customer(
    context: &mut CallContext,
    new: &mut NewBooking,
    companions: &[CustomerId],
) -> Result<Option<Identified>, Fault> {
    let Some(identity) = CustomerIdentity::of(&new.customer) else { return Ok(None) };
    let given = new.verification(context.actor());
    let mut found = match new.source {
        Source::Import(_) => identify::by_name(context, &identity, given, Some(&new.id))?,
        _ => identify::on_its_number(context, &identity, given, Some(&new.id), companions)?,
    };
    new.customer.id = Some(found.customer.id.clone());
    if found.proxy.is_some() {
        new.customer.phone = found.customer.phone.clone();
    } else if given == Verification::Verified {
        // Only she chooses her record's language. A carer's may not be hers, and a stranger changes no record.
        found.customer.language = new.customer.language.or(found.customer.language);
    }
    Ok(Some(found))
}

/// The number that an agent's call is from, if it acts for the customer as one of her `other_phones`.
fn proxy_of<'c>(context: &'c CallContext, new: Option<&'c Identified>) -> Option<&'c Phone> {
    let of_new_booking = new.and_then(|customer| customer.proxy.as_ref());
    of_new_booking.or(context.proxy.as_ref()).filter(|_| context.actor().by() == By::Customer)
}

/// Finds each member's customer as if those before her had been stored, and makes a party of the members who share a number. A
/// carer's patient is on another number, and neither's texts may tell of the other.
async fn find_party(context: &mut CallContext<'_>, party: &mut [NewBooking<'_>]) -> Result<Vec<Identified>, Failure> {
    let before = context.work.clone();
    let mut found: Vec<Identified> = vec![];
    for new in party.iter_mut() {
        let companions: Vec<CustomerId> = found.iter().map(|it| it.customer.id.clone()).collect();
        let member = find_customer(context, new, &companions)?.ok_or(Refusal::MissingName)?;
        // An unverified caller must not learn that two names are one customer's.
        if companions.contains(&member.customer.id) && new.verification(context.actor()) == Verification::Verified {
            return Err(BadInput::SameNameInParty.into());
        }
        context.work.suppose_customer(&member.customer);
        found.push(member);
    }
    context.work = before;
    for member in found.iter().filter(|member| member.is_new) {
        context.work.expect_no_history(&member.customer.reference());
    }
    let members: Vec<_> = party.iter().map(|new| (new.id.clone(), new.customer.phone.clone())).collect();
    for new in party.iter_mut() {
        let together: Vec<_> = members.iter().filter(|(_, phone)| *phone == new.customer.phone).collect();
        if let Source::Single { party, .. } = &mut new.source {
            *party = (together.len() > 1).then(|| together[0].0.clone());
        }
    }
    let contacts = party.iter().map(|new| new.customer.clone()).collect();
    context.work.load(Needs { contacts, ..Needs::default() }).await?;
    Ok(found)
}

/// Decides each member's booking as if those before it had been saved. Their days and names must have been loaded.
pub(crate) async fn decide_party<'a>(
    context: &mut CallContext<'a>,
    mut party: Vec<NewBooking<'a>>,
) -> Result<Vec<Decided>, Failure> {
    if party.len() == 1 {
        return Ok(vec![decide_new(context, party.remove(0)).await?]);
    }
    let customers = find_party(context, &mut party).await?;
    let before = context.work.clone();
    let mut decided = vec![];
    let first = lifecycle(context, Some(&party[0].customer), proxy_of(context, customers.first()))?;
    let mut place = first.place_for_party(&party[0], party.len() - 1);
    for (new, customer) in party.iter().zip(&customers) {
        let together = NewBooking { query: new.query.clone().at_the_same_place(place.as_ref()), ..new.clone() };
        match lifecycle(context, Some(&new.customer), proxy_of(context, Some(customer)))?.create(together) {
            Ok(transition) => {
                place = context.business.place_of(&transition.booking().plan).map(|place| place.id);
                context.work.suppose(transition.booking()).await?;
                decided.push(Decided { old: None, transition, customer: Some(customer.clone()), heir: None });
            }
            Err(Refused { refusal: refusal @ (Refusal::CustomerBusy | Refusal::NeedsFirst { .. }), .. }) => {
                return Err(Refusal::ForPartyMember { name: new.customer.name.clone(), refusal: refusal.into() }.into());
            }
            Err(Refused { refusal, wanted: None }) => return Err(refusal.into()),
            Err(Refused { refusal, .. }) => {
                context.work = before;
                let has_room_for_some = !decided.is_empty() && refusal.code() == "slot_taken";
                let refusal = if has_room_for_some { Refusal::RoomFor { people: decided.len() } } else { refusal };
                let first = lifecycle(context, Some(&party[0].customer), proxy_of(context, customers.first()))?;
                let query = first.party_query(&party[0], party.len() - 1)?;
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
    let mut needs = needs_for_start(context, None, context.proxy.as_ref());
    needs.contacts.push(customer.clone());
    needs.series.extend(booking.series.clone().filter(|_| booking.is_upcoming(context.now)));
    // Staff's view of the booking shows her note, and a verified caller is answered in her language.
    // A move may also need her packs, and whether she pays deposits.
    let is_a_move = matches!(command, Command::Amend(_)) && context.actor() != Actor::STRANGER;
    if is_a_move || [Actor::Staff, Actor::Customer(Verification::Verified)].contains(&context.actor()) {
        needs.customers.extend(customer.id.clone());
    }
    if let Some(date) = command.date(booking, context.business) {
        // Marking a booking depends on its own date, even if that date is far outside those that can be booked.
        let is_a_mark = matches!(command, Command::Mark(_) | Command::MarkPart { .. });
        let dates = if is_a_mark { Dates::single(date) } else { dates_to_load(context, date) };
        needs.days.push(days_needed(context.business, dates));
    }
    let store = context.store;
    let now = context.now;
    let next_date = async {
        if command.may_pass_deposit(booking) { bookings::next_to_pay(store, booking, now).await } else { Ok(None) }
    };
    let (next_date, ()) = futures::try_join!(next_date, context.work.load(Needs { days_to_write, ..needs }))?;
    let mut rng = context.rng.fork();
    let lifecycle = Lifecycle {
        has_next_date: next_date.is_some(),
        ..lifecycle(context, Some(&customer), proxy_of(context, None))?
    };
    let outcome = lifecycle.apply(booking, command, &mut rng);
    let mut heir = None;
    if let (Some(passed), Some(next)) = (outcome.as_ref().ok().and_then(Transition::passed_deposit), next_date) {
        let transition = lifecycle.apply(&next, Command::Inherit(passed), &mut rng).map_err(|it| it.refusal)?;
        heir = Some(Box::new(Decided { old: Some(next), transition, customer: None, heir: None }));
    }
    Ok(Decided { heir, ..conclude(context, Some(booking), outcome).await? })
}

pub async fn save(context: &mut CallContext<'_>, decided: Decided) -> Result<Transition, Fault> {
    store(context, &decided).await?;
    let Decided { old, transition, .. } = decided;
    // A new block or file skips cancelled bookings when it looks for conflicts, so a restored booking is judged here.
    let booking = transition.booking();
    if old.is_some_and(|old| !old.status.is_active()) && booking.is_upcoming(context.now) {
        let conflicts = conflicts::judge(&mut context.work, context.business, vec![booking.clone()]).await?;
        conflicts::note(&mut context.work, booking.id.as_str(), &conflicts)?;
    }
    Ok(transition)
}

/// Saves one of many steps. Returns false if the transaction is full, and then nothing more may be saved.
pub async fn save_if_room(context: &mut CallContext<'_>, decided: &Decided) -> Result<bool, Fault> {
    let so_far = context.work.writes.clone();
    store(context, decided).await?;
    Ok(context.work.writes.keep_if_room(so_far, 0))
}

#[expect(clippy::disallowed_methods)]
async fn store(context: &mut CallContext<'_>, decided: &Decided) -> Result<(), Fault> {
    note_outcome(context, decided);
    if let Some(Identified { customer, .. }) = &decided.customer {
        customers::put_for_a_booking(&mut context.work, customer).await?;
    }
    // The step was allowed because this number acts for her and is not barred, so neither may have changed.
    let proxy = proxy_of(context, decided.customer.as_ref()).cloned();
    if let Some(proxy) = &proxy {
        phone_records::check_unchanged(&mut context.work, proxy);
    }
    // Nor may the pack that a credit comes from.
    let had = decided.old.as_ref().map_or(&[][..], |old| &old.bill.credits);
    let credits = &decided.booking().bill.credits;
    if proxy.is_some() || (!credits.is_empty() && credits != had) {
        let id = decided.booking().customer.id.as_ref();
        if let Some(customer) = id.and_then(|id| context.work.current_customer(id)).cloned() {
            customers::put(&mut context.work, ChangeKind::CustomerSet, &customer).await?;
        }
    }
    for step in std::iter::once(decided).chain(decided.heir.as_deref()) {
        bookings::put(&mut context.work, context.business, step.old.as_ref(), &step.transition).await?;
    }
    Ok(())
}

/// Has the log say so if the step leaves something for staff to approve.
fn note_outcome(context: &mut CallContext, transition: &Transition) {
    let booking = transition.booking();
    let is_placed = matches!(transition.step(), Some(Step::Booked | Step::Rescheduled));
    let request = booking.request.as_ref().filter(|_| transition.by() == By::Customer);
    let is_unconfirmed = is_placed && booking.is_unconfirmed() && transition.by() != By::Staff;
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

/// What is known of the customers of `bookings`. Loading that together saves a round trip for each booking of a batch.
pub(crate) fn needs_for_customers(bookings: &[Stored<Booking>]) -> Needs {
    let contacts: Vec<Contact> = bookings.iter().map(|booking| booking.customer.clone()).collect();
    Needs {
        customers: contacts.iter().filter_map(|it| it.id.clone()).collect(),
        contacts,
        series: bookings.iter().filter_map(|it| it.series.clone()).collect(),
        ..Needs::default()
    }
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
    contact: Option<&Contact>,
    proxy: Option<&Phone>,
) -> Result<Lifecycle<'a, 'c>, Fault> {
    let mut customer = contact.map_or(Ok(CustomerState::UNKNOWN), |contact| context.work.customer_state(contact))?;
    if let Some(proxy) = proxy {
        customer.is_by_proxy = true;
        customer.is_barred |= context.work.phone_state(proxy)?.is_barred;
    }
    Ok(Lifecycle {
        business: context.business,
        diary: context.work.diary(),
        now: context.now,
        actor: context.actor(),
        author: &context.call.actor,
        has_next_date: false,
        customer,
    })
}

/// Turns the lifecycle's answer into a step to save, or into a refusal with any other times that would do.
async fn conclude(
    context: &mut CallContext<'_>,
    old: Option<&Stored<Booking>>,
    outcome: Result<Transition, Refused<'_>>,
) -> Result<Decided, Failure> {
    let Refused { mut refusal, wanted } = match outcome {
        Ok(transition) => return Ok(Decided { old: old.cloned(), transition, customer: None, heir: None }),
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
            return Ok(plans.iter().map(|plan| Alternative::of(plan, context.business)).collect());
        }
        dates = rest_on;
    }
}
