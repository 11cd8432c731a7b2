//! What an operation has to hand while it decides.

use std::collections::BTreeSet;

use chrono::NaiveDate;
use rand::SeedableRng;
use rand::rngs::StdRng;
use slotkeeper_rules::access::caller::Claimed;
use slotkeeper_rules::access::quota::{AllowanceReached, Quota};
use slotkeeper_rules::access::site::{DeskPlace, desk_link};
use slotkeeper_rules::audit::{CallSummary, Outcome};
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::parse::DIARY_DATES;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::base::time::{Dates, Instant, Interval};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::lifecycle::Actor;
use slotkeeper_rules::scheduling::availability::{Availability, RuleSet, days_needed};
use slotkeeper_store::{BusinessStore, Fault, Needs, QuotaCount, Stored, StoredConfig, UnitOfWork, alerts, quotas};

use super::secret_changes::SecretChanges;
use crate::notes::RoomForNotes;
use crate::on_record::WantedRecords;
use crate::personal::{Detail, Personal};
use crate::{Call, Failure, World, view};

/// One attempt at one call. After a lost race, the call is decided again with a new context.
pub struct CallContext<'a> {
    pub call: &'a Call,
    pub config: &'a Stored<StoredConfig>,
    pub business: &'a Business,
    /// Reads that no write is conditional on, such as listings, go straight to the store.
    pub store: BusinessStore<'a>,
    /// What has been loaded, and the writes that will be committed with the log entry.
    pub work: UnitOfWork<'a>,
    /// The secrets to store or delete along with those writes.
    pub secrets: SecretChanges,
    pub now: Instant,
    pub rng: StdRng,
    /// What the log will say of the call. An operation adds the booking or the masked number that it was about.
    pub summary: CallSummary,
    pub notes: RoomForNotes,
    pub records: WantedRecords,
    /// The caller's number, once it has reached a booking as one of the customer's `other_phones`.
    pub(crate) proxy: Option<Phone>,
    /// The bookings that have been found unable to go ahead as they are.
    pub(crate) to_change: BTreeSet<BookingId>,
    /// For a call that is refused, the form at the desk in which staff could do what it asked.
    pub(super) desk_url: Option<String>,
}

impl<'a> CallContext<'a> {
    pub(super) fn new(
        call: &'a Call,
        logged_name: &'static str,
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
            tool: logged_name.into(),
            outcome: Outcome::Ok,
            error: None,
            booking_id: None,
            request_id: None,
            phone: None,
        };
        let work = config.start_work(store, now);
        Self {
            call,
            config,
            business,
            store,
            work,
            secrets: SecretChanges::default(),
            now,
            rng: world.rng(),
            summary,
            notes: RoomForNotes::default(),
            records: WantedRecords::default(),
            proxy: None,
            to_change: BTreeSet::new(),
            desk_url: None,
        }
    }

    /// A context in which to see how another `call` would be decided. Nothing that it writes or logs is kept.
    pub(crate) fn for_a_trial<'t>(&mut self, call: &'t Call) -> CallContext<'t>
    where
        'a: 't,
    {
        CallContext {
            call,
            config: self.config,
            business: self.business,
            store: self.store,
            work: self.config.start_work(self.store, self.now),
            secrets: SecretChanges::default(),
            now: self.now,
            rng: self.rng.fork(),
            summary: self.summary.clone(),
            notes: RoomForNotes::default(),
            records: WantedRecords::default(),
            proxy: None,
            to_change: BTreeSet::new(),
            desk_url: None,
        }
    }

    /// The link to `place` on the hosted desk, if there is one.
    pub fn link_to(&self, place: &DeskPlace) -> Option<String> {
        self.call.host.desk_site.as_ref().map(|site| desk_link(site, &self.business.id, place))
    }

    pub fn actor(&self) -> Actor {
        self.call.caller.actor(self.business)
    }

    /// A booking as the booking tools show it to this caller.
    pub fn shown(&self, booking: &Booking) -> view::Booking {
        let mut shown = view::Booking::of(booking, self.name_on(booking), self.business);
        if self.actor() == Actor::STRANGER {
            shown.amounts = shown.amounts.without_credits(booking);
        }
        shown
    }

    /// The customer's name on a booking, if this caller may be told it.
    pub fn name_on(&self, booking: &Booking) -> Option<Personal> {
        self.call.caller.may_hear_name(self.business, booking).then(|| Personal::on(booking, Detail::Name))
    }

    pub fn today(&self) -> NaiveDate {
        self.business.zone.date(self.now)
    }

    /// From today to the last date that a diary can hold.
    pub fn dates_ahead(&self) -> Dates {
        Dates { first: self.today(), last: *DIARY_DATES.end() }
    }

    /// All the time that a diary can hold.
    pub fn all_time(&self) -> Interval {
        self.business.zone.span(Dates { first: *DIARY_DATES.start(), last: *DIARY_DATES.end() })
    }

    /// From now to the end of [`Self::all_time`].
    pub fn time_ahead(&self) -> Interval {
        Interval { start: self.now, ..self.all_time() }
    }

    /// Refuses a call whose quota is used up. The first time each day that a key's allowance runs out, staff are told.
    pub async fn check_quota(&mut self, count: Option<&QuotaCount>) -> Result<(), Failure> {
        let Some((Err(refusal), quota)) = count.map(|count| (count.check(), &count.quota)) else { return Ok(()) };
        if let Quota::Allowance { through, per_day } = quota {
            let reached = AllowanceReached { through: through.clone(), per_day: *per_day, at: self.now };
            let today = self.today();
            alerts::record_once(&mut self.work, today, &reached).await?;
        }
        Err(refusal.into())
    }

    /// Counts this call against its quota, if it has one.
    pub fn use_quota(&mut self, count: Option<QuotaCount>) -> Result<(), Fault> {
        quotas::spend(&mut self.work, count)
    }

    /// Judges times under these `rules`, by the days that have been loaded.
    pub fn availability(&self, rules: RuleSet) -> Availability<'_> {
        Availability { business: self.business, diary: self.work.diary(), now: self.now, rule_set: rules }
    }

    /// Loads what is needed to judge bookings that start on `dates`, for the customer with this `phone`.
    pub async fn load(&mut self, dates: Dates, phone: Option<&Phone>) -> Result<(), Fault> {
        let days = vec![days_needed(self.business, dates)];
        self.work.load(Needs { days, phones: phone.into_iter().cloned().collect(), ..Needs::default() }).await
    }

    /// Finds the booking whose id was `typed`. A malformed id, an unknown one and a booking that the caller may not see
    /// all get the same refusal, so that bookings cannot be probed.
    pub async fn booking(
        &mut self,
        typed: &str,
        may_see: impl Fn(&Booking) -> bool,
    ) -> Result<Stored<Booking>, Failure> {
        self.booking_with(typed, may_see, Needs::default()).await
    }

    /// As [`Self::booking`], for a booking that is under the `claimed` number, or whose customer that number acts for. With no
    /// number claimed, any booking is found. `needs` are loaded in the same round trip.
    pub async fn claimed_booking(
        &mut self,
        typed: &str,
        claimed: Option<&Claimed>,
        needs: Needs,
    ) -> Result<Stored<Booking>, Failure> {
        let found = self.booking_with(typed, |_| true, needs).await;
        let Some(claimed) = claimed else { return found };
        match found {
            Ok(booking) if claimed.owns(&booking) => return Ok(booking),
            Ok(booking) => {
                self.work.load_customers(Vec::from_iter(booking.customer.id.clone())).await?;
                let customer = booking.customer.id.as_ref().and_then(|id| self.work.current_customer(id));
                if customer.is_some_and(|customer| claimed.acts_for(customer)) {
                    self.proxy = Some(claimed.phone().clone());
                    return Ok(booking);
                }
            }
            Err(Failure::Refused(..)) => {}
            Err(fault) => return Err(fault),
        }
        Err(claimed.no_booking().into())
    }

    pub(super) async fn fill_records(&mut self) -> Result<(), Fault> {
        self.records.fill(&mut self.work, &self.notes, self.call.caller.staff.is_some()).await
    }

    /// As [`Self::booking`], loading `needs` in the same round trip.
    async fn booking_with(
        &mut self,
        typed: &str,
        may_see: impl Fn(&Booking) -> bool,
        needs: Needs,
    ) -> Result<Stored<Booking>, Failure> {
        let id = BookingId::parse(typed).ok_or(Refusal::NoBooking)?;
        let booking = self.work.load_booking(&id, needs).await?;
        self.summary.booking_id = booking.is_some().then_some(id);
        Ok(booking.filter(|booking| self.call.caller.reaches(booking) && may_see(booking)).ok_or(Refusal::NoBooking)?)
    }
}
