//! Who takes a step, which decides the rules that the step is held to.

use chrono::{NaiveDate, NaiveDateTime};

use crate::base::parse::{self, Time};
use crate::base::refusal::Refusal;
use crate::booking::By;
use crate::booking::plan::Plan;
use crate::booking::verification::Verification;
use crate::business::Business;
use crate::business::half_day::Meaning;
use crate::scheduling::availability::RuleSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Actor {
    /// A customer's agent, or a `front_desk` key, which acts for a customer.
    Customer(Verification),
    /// The owner's or a professional's assistant. It is free of notice and the late window, but cannot decide a
    /// request.
    Owner,
    /// Staff at the desk or using the command.
    Staff,
}

impl Actor {
    /// A caller whose number no one vouches for.
    pub const STRANGER: Self = Self::Customer(Verification::Unverified);

    /// Staff are only warned of what a customer's history rules out, such as a missing prerequisite, and a stranger must not learn of it.
    pub fn is_held_to_history(self) -> bool {
        ![Self::Staff, Self::STRANGER].contains(&self)
    }

    pub fn by(self) -> By {
        match self {
            Self::Customer(_) => By::Customer,
            Self::Owner => By::Owner,
            Self::Staff => By::Staff,
        }
    }

    pub fn rule_set(self) -> RuleSet {
        match self {
            Self::Customer(_) => RuleSet::Customer,
            Self::Owner => RuleSet::Owner,
            Self::Staff => RuleSet::Staff,
        }
    }

    /// The rules that the times offered to this actor obey.
    pub fn rule_set_for_offers(self) -> RuleSet {
        if self == Self::Staff { RuleSet::Offered } else { self.rule_set() }
    }

    /// Reads the time at which a booking is to start. If `7:00` could be morning or evening, it is the morning for
    /// staff, who can book before opening, and the evening for anyone else.
    pub fn start_time(self, business: &Business, typed: &str, date: Option<NaiveDate>) -> Result<Time, Refusal> {
        let meaning = Meaning::of(business, typed, date)?;
        Ok(if self == Self::Staff { meaning.or_morning() } else { meaning.or_afternoon() })
    }

    /// Reads a typed date and time as the wall-clock time at which a booking is to start.
    pub fn start(self, business: &Business, date: &str, time: &str) -> Result<NaiveDateTime, Refusal> {
        let date = parse::diary_date(date)?;
        self.start_time(business, time, Some(date))?.on(date, &business.zone)
    }

    /// Prices `plan` for a move by this actor. A move by staff keeps the prices of the `agreed` plan.
    pub fn priced_for_a_move(self, mut plan: Plan, agreed: &Plan) -> Plan {
        if self == Self::Staff {
            plan.keep_prices(agreed);
        }
        plan
    }

    /// The caller's verification, if they act for a customer. The business itself needs none.
    pub(super) fn verification(self) -> Option<Verification> {
        if let Self::Customer(verification) = self { Some(verification) } else { None }
    }
}
