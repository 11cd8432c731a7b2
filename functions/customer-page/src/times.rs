//! The times that a booking could move to.

use chrono::{Days, NaiveDate, NaiveDateTime};
use slotkeeper_rules::base::time::Dates;
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::scheduling::availability::{Availability, RuleSet, days_needed};
use slotkeeper_rules::scheduling::search::{self, ALL_DAY, FreeDays};
use slotkeeper_store::{Fault, Needs, UnitOfWork};

use crate::link::Visit;

const DAYS_SEARCHED: u64 = 31;
const DAYS_SHOWN: usize = 7;

pub struct Free {
    pub days: Vec<(NaiveDate, Vec<NaiveDateTime>)>,
    /// Where to go on from.
    pub later: Option<NaiveDate>,
}

/// `None` if only the business can move it.
pub async fn free(visit: &Visit<'_>, from: Option<NaiveDate>) -> Result<Option<Free>, Fault> {
    let (Visit { business, booking, now, .. }, horizon) = (visit, visit.business.horizon(visit.now));
    let Some(person) = CustomerIdentity::of(&booking.customer) else { return Ok(None) };
    let first = from.unwrap_or(horizon.first).clamp(horizon.first, horizon.last);
    let dates = Dates::single(first).widened(0, DAYS_SEARCHED - 1).within(horizon);
    let mut work = UnitOfWork::new(visit.store(), *now);
    let phones = Vec::from_iter(person.phone.clone());
    work.load(Needs {
        days: vec![days_needed(business, dates)],
        phones,
        people: vec![person.clone()],
        ..Needs::default()
    })
    .await?;
    let Ok(query) = visit.lifecycle(work.diary(), work.standing(&person)?).query_to_move(booking) else {
        return Ok(None);
    };

    let (availability, mut found) =
        (Availability { business, diary: work.diary(), now: *now, rule_set: RuleSet::Customer }, FreeDays::default());
    search::find_days(availability, &query, &dates.iter().collect::<Vec<_>>(), &ALL_DAY, DAYS_SHOWN, &mut found);
    let last = found.days.get(DAYS_SHOWN - 1).map_or(dates.last, |(date, _)| *date);
    let others = found.days.into_iter().map(|(date, slots)| {
        (date, slots.iter().filter(|slot| slot.start != booking.plan.start()).map(|slot| slot.wall).collect::<Vec<_>>())
    });
    Ok(Some(Free {
        days: others.filter(|(_, times)| !times.is_empty()).collect(),
        later: (last < horizon.last).then(|| last + Days::new(1)),
    }))
}
