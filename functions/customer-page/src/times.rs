//! The times and the people that a booking could move to.

use chrono::{Days, NaiveDate, NaiveDateTime};
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::base::time::Dates;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::business::{Business, Staff};
use slotkeeper_rules::scheduling::availability::{Availability, RuleSet, days_needed};
use slotkeeper_rules::scheduling::search::{self, ALL_DAY, DaysFound};
use slotkeeper_store::{Fault, Needs};

use crate::link::OpenLink;

const DAYS_SEARCHED: u64 = 31;
/// The stylesheet has a column and a rule for each of these.
const DAYS_SHOWN: u64 = 7;

pub struct FreeTimes<'a> {
    /// Those whom she can choose between.
    pub people: Vec<&'a Staff>,
    /// Whose times these are, unless they are the booking's own staff's.
    pub with: Option<&'a Staff>,
    pub days: Vec<(NaiveDate, Vec<NaiveDateTime>)>,
    /// The first date that was asked for, if one was.
    pub from: Option<NaiveDate>,
    /// The first dates of the pages before and after this one, where any bookable dates are left.
    pub earlier: Option<NaiveDate>,
    pub later: Option<NaiveDate>,
}

/// Those who offer the booking's first service at its place. There is no choice in a class, where each session has its own teacher.
fn people<'a>(business: &'a Business, booking: &Booking) -> Vec<&'a Staff> {
    let service = business.service_by_id(&booking.plan.first().service_id).filter(|it| it.class.is_none());
    let place = business.listed_place_of(&booking.plan);
    let is_there =
        |staff: &&Staff| place.is_none_or(|place| business.places_of(staff).iter().any(|it| it.id == place.id));
    service.map_or_else(Vec::new, |service| business.offering(service).filter(is_there).collect())
}

/// The free times from the date `from` on, `with` the staff member who has that id or else with the same one as now. Gives
/// `None` if only the business can move this booking.
pub async fn free<'a>(
    link: &'a OpenLink,
    booking: &Booking,
    from: Option<NaiveDate>,
    with: Option<&str>,
) -> Result<Option<FreeTimes<'a>>, Fault> {
    let OpenLink { business, now, .. } = link;
    let horizon = business.horizon(*now);
    let from = from.map(|from| from.clamp(horizon.first, horizon.last));
    let first = from.unwrap_or(horizon.first);
    let dates = Dates::single(first).widened(0, DAYS_SEARCHED - 1).within(horizon);
    let mut work = link.config.start_work(link.store(), *now);
    let days = vec![days_needed(business, dates)];
    work.load(Needs { days, contacts: vec![booking.customer.clone()], ..Needs::default() }).await?;
    let lifecycle = link.rules().lifecycle(work.diary(), work.customer_state(&booking.customer)?);
    let mut people = people(business, booking);
    people.retain(|staff| {
        !matches!(lifecycle.query_to_move(booking, Some(staff.id.as_str())), Err(Refusal::NoNewCustomers { .. }))
    });
    let usual = &booking.plan.first().staff_id;
    let having_id = |id: &str| people.iter().copied().find(|staff| staff.id.as_str() == id);
    // Her usual person may have left, or stopped offering the service.
    let chosen = with.and_then(having_id).or(having_id(usual.as_str())).or(people.first().copied());
    let with = chosen.filter(|staff| staff.id != *usual);

    let Ok(query) = lifecycle.query_to_move(booking, with.map(|staff| staff.id.as_str())) else { return Ok(None) };

    let availability = Availability { business, diary: work.diary(), now: *now, rule_set: RuleSet::Customer };
    let mut found = DaysFound::default();
    let shown = DAYS_SHOWN as usize;
    search::find_days(availability, &query, &dates.iter().collect::<Vec<_>>(), &ALL_DAY, shown, &mut found);
    let last = found.days.get(shown - 1).map_or(dates.last, |(date, _)| *date);
    let others = found.days.into_iter().map(|(date, mut slots)| {
        slots.dedup_by_key(|slot| slot.wall);
        let changes = slots.iter().filter(|slot| with.is_some() || slot.start != booking.plan.start());
        (date, changes.map(|slot| slot.wall).collect::<Vec<_>>())
    });
    Ok(Some(FreeTimes {
        days: others.filter(|(_, times)| !times.is_empty()).collect(),
        people,
        with,
        from,
        earlier: (first > horizon.first).then(|| horizon.first.max(first - Days::new(DAYS_SHOWN))),
        later: (last < horizon.last).then(|| last + Days::new(1)),
    }))
}
