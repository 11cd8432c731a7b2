//! The times that a booking could move to.

use chrono::{Days, NaiveDate, NaiveDateTime};
use slotkeeper_rules::base::time::Dates;
use slotkeeper_rules::scheduling::availability::{Availability, RuleSet, days_needed};
use slotkeeper_rules::scheduling::search::{self, ALL_DAY, DaysFound};
use slotkeeper_store::{Fault, Needs};

use crate::link::OpenLink;

const DAYS_SEARCHED: u64 = 31;
const DAYS_SHOWN: usize = 7;

pub struct FreeTimes {
    pub days: Vec<(NaiveDate, Vec<NaiveDateTime>)>,
    /// The first date of the next page, if any bookable dates are left.
    pub later: Option<NaiveDate>,
}

/// The free times from the date `from` on. Gives `None` if only the business can move this booking.
pub async fn free(link: &OpenLink, from: Option<NaiveDate>) -> Result<Option<FreeTimes>, Fault> {
    let OpenLink { business, booking, now, .. } = link;
    let horizon = business.horizon(*now);
    let first = from.unwrap_or(horizon.first).clamp(horizon.first, horizon.last);
    let dates = Dates::single(first).widened(0, DAYS_SEARCHED - 1).within(horizon);
    let mut work = link.config.start_work(link.store(), *now);
    work.load(Needs {
        days: vec![days_needed(business, dates)],
        contacts: vec![booking.customer.clone()],
        ..Needs::default()
    })
    .await?;
    let Ok(query) = link.lifecycle(work.diary(), work.customer_state(&booking.customer)?).query_to_move(booking) else {
        return Ok(None);
    };

    let availability = Availability { business, diary: work.diary(), now: *now, rule_set: RuleSet::Customer };
    let mut found = DaysFound::default();
    search::find_days(availability, &query, &dates.iter().collect::<Vec<_>>(), &ALL_DAY, DAYS_SHOWN, &mut found);
    let last = found.days.get(DAYS_SHOWN - 1).map_or(dates.last, |(date, _)| *date);
    let others = found.days.into_iter().map(|(date, slots)| {
        (date, slots.iter().filter(|slot| slot.start != booking.plan.start()).map(|slot| slot.wall).collect::<Vec<_>>())
    });
    Ok(Some(FreeTimes {
        days: others.filter(|(_, times)| !times.is_empty()).collect(),
        later: (last < horizon.last).then(|| last + Days::new(1)),
    }))
}
