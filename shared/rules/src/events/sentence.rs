//! The sentence that a text gains when its booking is part of a party or a series.

use chrono::NaiveDate;

use crate::base::time::Instant;
use crate::booking::Booking;
use crate::booking::repeats::Repeats;
use crate::business::texts::TextKind;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Sentence {
    Party,
    OneOfParty,
    /// With how often it repeats, if that is known.
    Series(Option<Repeats>),
    /// It repeats in that way, but for these dates.
    SeriesExcept(Repeats, Vec<NaiveDate>),
    /// Its other dates, if they are fewer than those that it leaves out.
    OtherDates(Vec<NaiveDate>),
    OneOfSeries,
    RestOfSeries,
    /// So many `more` dates are cancelled too, the last on `until`, but some later ones stand.
    SomeOfSeries {
        more: usize,
        until: NaiveDate,
    },
    /// So many `more` dates have moved in the same way, the last to `until`. `are_all` says that no later date stayed as it was.
    Moved {
        more: usize,
        until: NaiveDate,
        are_all: bool,
    },
}

fn others<'a>(all: &'a [Booking], covered: &'a [&Booking]) -> impl Iterator<Item = &'a Booking> {
    all.iter().filter(|it| !covered.iter().any(|own| own.id == it.id))
}

impl Sentence {
    /// The kind under which the business file can reword it.
    pub fn kind(&self) -> TextKind {
        match self {
            Self::Party => TextKind::Party,
            Self::OneOfParty => TextKind::OneOfParty,
            Self::Series(_) => TextKind::Series,
            Self::SeriesExcept(..) => TextKind::SeriesExcept,
            Self::OtherDates(_) => TextKind::OtherDates,
            Self::OneOfSeries => TextKind::OneOfSeries,
            Self::RestOfSeries => TextKind::RestOfSeries,
            Self::SomeOfSeries { .. } => TextKind::SomeOfSeries,
            Self::Moved { are_all: true, .. } => TextKind::RestMoved,
            Self::Moved { .. } => TextKind::SomeMoved,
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
        let (more, until) = (covered.len() - 1, last.plan.promised.date());
        let are_all = standing().all(|other| other.plan.start() <= first.plan.start());
        Some(match kind {
            TextKind::Cancelled if are_all => Self::RestOfSeries,
            TextKind::Cancelled => Self::SomeOfSeries { more, until },
            TextKind::Moved => Self::Moved { more, until, are_all },
            _ => Self::of_dates(&covered.iter().map(|it| it.plan.promised.date()).collect::<Vec<_>>()),
        })
    }

    /// Says exactly which `dates` follow the first, in the shorter way. There are at least two, in order and whole weeks apart.
    fn of_dates(dates: &[NaiveDate]) -> Self {
        let (first, until) = (dates[0], dates[dates.len() - 1]);
        let weeks_in = |date: &NaiveDate| (*date - first).num_weeks();
        let weeks = (1..=weeks_in(&until))
            .rev()
            .find(|weeks| dates.iter().all(|date| weeks_in(date) % weeks == 0))
            .unwrap_or(1);
        let in_step = first.iter_weeks().step_by(weeks as usize).take_while(|date| *date < until);
        let missing: Vec<NaiveDate> = in_step.filter(|date| !dates.contains(date)).collect();
        let repeats = Repeats { weeks: Some(weeks as u32), until };
        match missing.len() {
            0 => Self::Series(Some(repeats)),
            count if count < dates.len() - 1 => Self::SeriesExcept(repeats, missing),
            _ => Self::OtherDates(dates[1..].to_vec()),
        }
    }
}
