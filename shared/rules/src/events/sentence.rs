//! The sentence that a text gains when its booking is part of a party or a series.

use chrono::NaiveDate;

use crate::base::time::Instant;
use crate::booking::Booking;
use crate::booking::repeats::Repeats;
use crate::business::texts::TextKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sentence {
    Party,
    OneOfParty,
    /// With how often it repeats, if that is known.
    Series(Option<Repeats>),
    OneOfSeries,
    RestOfSeries,
    /// So many `more` dates are cancelled too, the last on `until`, but some later ones stand.
    SomeOfSeries {
        more: usize,
        until: NaiveDate,
    },
}

fn others<'a>(all: &'a [Booking], covered: &'a [&Booking]) -> impl Iterator<Item = &'a Booking> {
    all.iter().filter(|it| !covered.iter().any(|own| own.id == it.id))
}

impl Sentence {
    /// The kind under which the business file can reword it.
    pub fn kind(self) -> TextKind {
        match self {
            Self::Party => TextKind::Party,
            Self::OneOfParty => TextKind::OneOfParty,
            Self::Series(_) => TextKind::Series,
            Self::OneOfSeries => TextKind::OneOfSeries,
            Self::RestOfSeries => TextKind::RestOfSeries,
            Self::SomeOfSeries { .. } => TextKind::SomeOfSeries,
        }
    }

    /// For a text about the `covered` members of `party`. If the answer is `OneOfParty`, each needs a text of their own.
    pub fn of_party(covered: &[&Booking], party: &[Booking]) -> Option<Self> {
        if others(party, covered).any(|other| !other.status.is_called_off()) {
            Some(Self::OneOfParty)
        } else {
            (covered.len() > 1).then_some(Self::Party)
        }
    }

    /// For a text of `kind` about the `covered` bookings of `series`, of which the earliest comes first.
    pub fn of_series(kind: TextKind, covered: &[&Booking], series: &[Booking], now: Instant) -> Option<Self> {
        let (first, last) = covered.first().zip(covered.last())?;
        let standing = || others(series, covered).filter(|other| other.is_upcoming(now));
        if covered.len() == 1 {
            return standing().next().map(|_| Self::OneOfSeries);
        }
        Some(if kind != TextKind::Cancelled {
            Self::Series(Repeats::of(series, now))
        } else if standing().any(|other| other.plan.start() > first.plan.start()) {
            Self::SomeOfSeries { more: covered.len() - 1, until: last.plan.promised.date() }
        } else {
            Self::RestOfSeries
        })
    }
}
