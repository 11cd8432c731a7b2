//! What an operation has to hand while it decides.

use chrono::{NaiveDate, NaiveDateTime};
use rand::rngs::StdRng;
use slotkeeper_rules::audit::{CallSummary, Outcome, loggable_name};
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::base::time::{Dates, Instant};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::plan::Plan;
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::customer::limits::CustomerLimits;
use slotkeeper_rules::scheduling::availability::{Availability, Terms, days_needed};
use slotkeeper_rules::scheduling::query::SlotQuery;
use slotkeeper_rules::scheduling::search::MOST_ALTERNATIVES;
use slotkeeper_store::{BusinessStore, Fault, Needs, Stored, StoredConfig, UnitOfWork};

use crate::view::Alternative;
use crate::{Call, Failure, World};

/// One attempt at one call.
pub struct CallContext<'a> {
    pub call: &'a Call,
    pub config: &'a Stored<StoredConfig>,
    pub business: &'a Business,
    pub store: BusinessStore<'a>,
    pub work: UnitOfWork<'a>,
    pub now: Instant,
    pub rng: StdRng,
    /// What the log will say. An operation adds whom the call was about.
    pub summary: CallSummary,
}

/// The bookable dates nearest to `date`, which usually hold its alternatives too.
pub fn near(business: &Business, now: Instant, date: NaiveDate) -> Dates {
    let horizon = business.horizon(now);
    Dates::single(date.clamp(horizon.first, horizon.last)).widened(2, 2).within(horizon)
}

impl<'a> CallContext<'a> {
    pub(super) fn new(
        call: &'a Call,
        config: &'a Stored<StoredConfig>,
        business: &'a Business,
        store: BusinessStore<'a>,
        world: &World,
    ) -> Self {
        let now = world.now();
        let summary = CallSummary {
            at: now,
            call: call.id.clone(),
            actor: call.actor.clone(),
            tool: loggable_name(&call.tool).into(),
            outcome: Outcome::Ok,
            error: None,
            booking_id: None,
            request_id: None,
            phone: None,
        };
        Self { call, config, business, store, work: UnitOfWork::new(store, now), now, rng: world.rng(), summary }
    }

    pub fn as_customer(&self) -> Terms {
        Terms::Customer { asked_at: self.now }
    }

    pub fn availability(&self, terms: Terms) -> Availability<'_> {
        Availability { business: self.business, diary: self.work.diary(), now: self.now, terms }
    }

    /// Loads what it takes to judge starts on `dates`, by `phone`.
    pub async fn load(&mut self, dates: Dates, phone: Option<&Phone>) -> Result<(), Fault> {
        let days = vec![days_needed(self.business, dates)];
        self.work.load(Needs { days, phones: phone.into_iter().cloned().collect() }).await
    }

    /// The booking whose id was typed, if there is one and `may_see` it. Any failure looks the same.
    pub async fn booking(
        &mut self,
        typed: &str,
        may_see: impl Fn(&Booking) -> bool,
    ) -> Result<Stored<Booking>, Failure> {
        self.booking_with(typed, may_see, Needs::default()).await
    }

    /// As [`Self::booking`], loading `needs` in the same round trip.
    pub async fn booking_with(
        &mut self,
        typed: &str,
        may_see: impl Fn(&Booking) -> bool,
        needs: Needs,
    ) -> Result<Stored<Booking>, Failure> {
        let id = BookingId::parse(typed).ok_or(Refusal::NoBooking)?;
        let (booking, ()) = futures::try_join!(self.store.booking(&id), self.work.load(needs))?;
        self.summary.booking_id = booking.is_some().then_some(id);
        Ok(booking.filter(|booking| may_see(booking)).ok_or(Refusal::NoBooking)?)
    }

    /// Makes `query` a customer's, so that their other bookings and limits count.
    pub async fn asked_by(
        &mut self,
        query: &mut SlotQuery<'_>,
        own: &BookingId,
        name: &str,
        phone: Option<&Phone>,
        verification: Verification,
    ) -> Result<(), Fault> {
        query.own = Some(own.clone());
        if let Some(phone) = phone {
            self.work.load(Needs { phones: vec![phone.clone()], ..Needs::default() }).await?;
            query.customer =
                Some(CustomerLimits::new(name, verification, self.work.active_bookings(phone)?, Some(own)));
        }
        Ok(())
    }

    /// The best way of doing `query` at `wall`. A refusal comes with alternatives.
    pub async fn plan(&mut self, query: &SlotQuery<'_>, wall: NaiveDateTime, terms: Terms) -> Result<Plan, Failure> {
        let date = wall.date();
        let dates =
            if matches!(terms, Terms::Staff) { Dates::single(date) } else { near(self.business, self.now, date) };
        self.load(dates, None).await?;
        match self.availability(terms).plan(query, wall) {
            Ok(plan) => Ok(plan),
            Err(refusal @ Refusal::UpcomingLimit(_)) => Err(refusal.into()),
            Err(refusal) => Err(Failure::Refused(refusal, Some(self.alternatives(query, wall).await?))),
        }
    }

    /// Looks near `wall` first, and over the whole horizon only if that cannot settle which three are nearest.
    async fn alternatives(&mut self, query: &SlotQuery<'_>, wall: NaiveDateTime) -> Result<Vec<Alternative>, Fault> {
        let (zone, horizon) = (&self.business.zone, self.business.horizon(self.now));
        let (target, nearby) = (zone.reaching(wall), near(self.business, self.now, wall.date()));
        self.load(nearby, None).await?;
        let mut found = self.availability(self.as_customer()).alternatives(query, target, nearby);

        let searched = zone.span(nearby);
        let edges = [(nearby.first > horizon.first, searched.start), (nearby.last < horizon.last, searched.end)];
        let unsearched_from = edges.iter().filter(|(more, _)| *more).map(|(_, edge)| (*edge - target).abs()).min();
        let furthest = found.get(MOST_ALTERNATIVES - 1).map(|plan| (plan.start() - target).abs());
        if unsearched_from.is_some_and(|edge| furthest.is_none_or(|furthest| furthest > edge)) {
            self.load(horizon, None).await?;
            found = self.availability(self.as_customer()).alternatives(query, target, horizon);
        }
        Ok(found.iter().map(|plan| Alternative::of(plan, zone)).collect())
    }
}
