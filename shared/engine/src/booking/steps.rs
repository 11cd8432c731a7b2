//! Taking a step in a booking's life: load what it rests on, ask the lifecycle, and write. Nothing else writes a booking.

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
use slotkeeper_rules::scheduling::alternatives::Alternatives;
use slotkeeper_rules::scheduling::availability::days_needed;
use slotkeeper_rules::scheduling::query::SlotQuery;
use slotkeeper_store::{Fault, Needs, Stored};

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

impl<'a> CallContext<'a> {
    pub async fn create<'q>(&mut self, new: NewBooking<'q>) -> Result<Transition, Failure>
    where
        'a: 'q,
    {
        let decided = self.decide_new(new).await?;
        Ok(self.save(decided).await?)
    }

    pub async fn change(&mut self, booking: &Stored<Booking>, command: Command<'_>) -> Result<Transition, Failure> {
        let decided = self.decide(booking, command).await?;
        Ok(self.save(decided).await?)
    }

    pub async fn decide_new<'q>(&mut self, new: NewBooking<'q>) -> Result<Decided, Failure>
    where
        'a: 'q,
    {
        let is_history = new.is_history(self.business, self.now);
        let person = CustomerIdentity::of(&new.customer).filter(|_| !is_history);
        if !is_history {
            let needs = self.needs_of(Some(new.wall.date()), person.as_ref());
            self.work.load(Needs { people_to_add: needs.people.clone(), ..needs }).await?;
        }
        let outcome = self.lifecycle(person.as_ref())?.create(new);
        self.decided(None, outcome).await
    }

    /// Each is judged as if those before it had been saved. Their days and records must have been loaded.
    pub(crate) async fn decide_party(&mut self, mut party: Vec<NewBooking<'a>>) -> Result<Vec<Decided>, Failure> {
        if party.len() == 1 {
            return Ok(vec![self.decide_new(party.remove(0)).await?]);
        }
        let (before, mut decided) = (self.work.clone(), vec![]);
        for new in &party {
            match self.lifecycle(CustomerIdentity::of(&new.customer).as_ref())?.create(new.clone()) {
                Ok(transition) => {
                    self.work.suppose(transition.booking()).await?;
                    decided.push(Decided { old: None, transition });
                }
                Err(Refused { refusal: refusal @ (Refusal::CustomerBusy | Refusal::NeedsFirst { .. }), .. }) => {
                    return Err(
                        Refusal::ForPartyMember { name: new.customer.name.clone(), refusal: refusal.into() }.into()
                    );
                }
                Err(Refused { refusal, wanted: None }) => return Err(refusal.into()),
                Err(Refused { refusal, .. }) => {
                    self.work = before;
                    let is_short = !decided.is_empty() && refusal.code() == "slot_taken";
                    let refusal = if is_short { Refusal::RoomFor { people: decided.len() } } else { refusal };
                    let query = self
                        .lifecycle(CustomerIdentity::of(&party[0].customer).as_ref())?
                        .party_query(&party[0], party.len() - 1)?;
                    return Err(Failure::Refused(refusal, Some(self.alternatives(&query, new.wall).await?)));
                }
            }
        }
        self.work = before;
        Ok(decided)
    }

    pub async fn decide(&mut self, booking: &Stored<Booking>, command: Command<'_>) -> Result<Decided, Failure> {
        let command = self.call.caller.confine(booking, command)?;
        let person = command.person(booking);
        let days_to_write = booking.uses().iter().map(|used| used.busy.during.days()).collect();
        let mut needs = self.needs_of(None, person.as_ref());
        if let Some(date) = command.date(booking, self.business) {
            // A mark is about the booking's own date, however far that is from those that can be booked.
            let is_a_mark = matches!(command, Command::Mark(_) | Command::MarkPart { .. });
            let dates = if is_a_mark { Dates::single(date) } else { self.dates_for(date) };
            needs.days.push(days_needed(self.business, dates));
        }
        self.work.load(Needs { days_to_write, ..needs }).await?;
        let mut rng = self.rng.fork();
        let outcome = self.lifecycle(person.as_ref())?.apply(booking, command, &mut rng);
        self.decided(Some(booking), outcome).await
    }

    #[expect(clippy::disallowed_methods)]
    pub async fn save(&mut self, Decided { old, transition }: Decided) -> Result<Transition, Fault> {
        self.work.put_booking(self.business, old.as_ref(), &transition).await?;
        self.note_outcome(&transition);
        // No one looks for the conflicts of a cancelled booking, so one that is restored may have some that were never noted.
        let booking = transition.booking();
        if old.is_some_and(|old| !old.status.is_active()) && booking.is_upcoming(self.now) {
            let found = self.work.judge(self.business, vec![booking.clone()]).await?;
            self.work.note_conflicts(booking.id.as_str(), &found)?;
        }
        Ok(transition)
    }

    /// For a change to many bookings. False if the transaction is full, and then nothing more may be saved.
    #[expect(clippy::disallowed_methods)]
    pub async fn save_if_room(&mut self, decided: &Decided) -> Result<bool, Fault> {
        self.note_outcome(decided);
        self.work.put_booking_if_room(self.business, decided.old.as_ref(), &decided.transition).await
    }

    fn note_outcome(&mut self, transition: &Transition) {
        let booking = transition.booking();
        let is_placed = matches!(transition.step(), Some(Step::Booked | Step::Rescheduled));
        let asked = booking.request.as_ref().filter(|_| transition.by() == By::Customer);
        let is_unconfirmed = is_placed && booking.status == Status::PendingConfirmation && transition.by() != By::Staff;
        if asked.is_some() || is_unconfirmed {
            (self.summary.outcome, self.summary.request_id) = (Outcome::NeedsApproval, asked.map(|it| it.id.clone()));
        }
    }

    /// What it takes to judge a start on `date`, by `phone`.
    pub(crate) fn needs(&self, date: Option<NaiveDate>, phone: Option<&Phone>) -> Needs {
        let days = date.map(|date| days_needed(self.business, self.dates_for(date)));
        Needs { days: Vec::from_iter(days), phones: Vec::from_iter(phone.cloned()), ..Needs::default() }
    }

    /// The same, with the person's own record.
    pub(crate) fn needs_of(&self, date: Option<NaiveDate>, person: Option<&CustomerIdentity>) -> Needs {
        Needs { people: Vec::from_iter(person.cloned()), ..self.needs(date, person.and_then(|it| it.phone.as_ref())) }
    }

    /// Staff may book any date. For others, the nearest that can be booked usually hold the alternatives too.
    fn dates_for(&self, date: NaiveDate) -> Dates {
        if self.actor() == Actor::Staff { Dates::single(date) } else { self.near(date) }
    }

    fn near(&self, date: NaiveDate) -> Dates {
        let horizon = self.actor().terms_of_offers().dates_to_search(self.business, self.now, date);
        Dates::single(date.clamp(horizon.first, horizon.last)).widened(2, 2).within(horizon)
    }

    fn lifecycle(&self, person: Option<&CustomerIdentity>) -> Result<Lifecycle<'a, '_>, Fault> {
        let customer = person.map_or(Ok(CustomerState::UNKNOWN), |person| self.work.standing(person))?;
        Ok(Lifecycle {
            business: self.business,
            diary: self.work.diary(),
            now: self.now,
            actor: self.actor(),
            customer,
        })
    }

    async fn decided(
        &mut self,
        old: Option<&Stored<Booking>>,
        outcome: Result<Transition, Refused<'_>>,
    ) -> Result<Decided, Failure> {
        // What is in a professional's way may be a colleague's booking.
        let outcome = outcome.map_err(|refused| match refused.refusal {
            Refusal::SlotTaken { .. } if self.call.caller.staff.is_some() => {
                Refused { refusal: Refusal::SlotTaken { obstacles: vec![] }, ..refused }
            }
            _ => refused,
        });
        match outcome {
            Ok(transition) => Ok(Decided { old: old.cloned(), transition }),
            Err(Refused { refusal, wanted: None }) => Err(refusal.into()),
            Err(Refused { refusal, wanted: Some(wanted) }) => {
                Err(Failure::Refused(refusal, Some(self.alternatives(&wanted.0, wanted.1).await?)))
            }
        }
    }

    /// Looks near `wall` first, and further only if that cannot settle them.
    async fn alternatives(&mut self, query: &SlotQuery<'_>, wall: NaiveDateTime) -> Result<Vec<Alternative>, Fault> {
        let terms = self.actor().terms_of_offers();
        let mut dates = self.near(wall.date());
        loop {
            self.load(dates, None).await?;
            let Alternatives { plans, rest_on } = self.availability(terms).alternatives(query, wall, dates);
            if rest_on.within(dates) == rest_on {
                return Ok(plans.iter().map(Alternative::of).collect());
            }
            dates = rest_on;
        }
    }
}
