//! Finding who waits for a time that changes have opened.

use std::collections::BTreeSet;

use slotkeeper_rules::base::time::{Dates, Instant};
use slotkeeper_rules::booking::plan::Plan;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::customer::limits::CustomerLimits;
use slotkeeper_rules::events::notice::{News, Notice};
use slotkeeper_rules::scheduling::availability::{Availability, RuleSet, days_needed};
use slotkeeper_rules::scheduling::waitlist::WaitlistEntry;
use slotkeeper_store::{BusinessStore, Fault, Logged, Needs, UnitOfWork, bookings, prerequisites, waitlist};

use crate::changed::TO_EVERY_DAY;

/// The times that a waitlist entry can now be offered, where they differ from those that its customer was last told of.
pub struct Update {
    pub entry: WaitlistEntry,
    pub times: Vec<String>,
    /// Set only if some of the times are new. A time that is taken and then opens again is new again.
    pub notice: Option<Notice>,
}

/// The updates that these log `entries` cause, with the oldest waitlist entry first.
pub async fn updates(
    store: BusinessStore<'_>,
    business: &Business,
    entries: &[Logged],
    now: Instant,
) -> Result<Vec<Update>, Fault> {
    let Some(last) = entries.last().filter(|_| business.waitlist) else { return Ok(vec![]) };
    let horizon = business.horizon(now);
    let mut touched = BTreeSet::new();
    for change in entries.iter().filter_map(|logged| logged.entry.change.as_ref()) {
        match &change.booking {
            // A patch test on one day can allow a colour on any later one.
            Some(facts) if facts.plan.as_ref().is_some_and(|plan| is_a_prerequisite(plan, business)) => {
                touched.extend(horizon.iter());
            }
            Some(facts) => {
                let starts = facts.was.iter().map(|was| was.starts_at).chain([facts.starts_at]);
                touched.extend(starts.flat_map(|start| Dates::single(business.zone.date(start)).widened(1, 1).iter()));
            }
            None if TO_EVERY_DAY.contains(&change.event) => touched.extend(horizon.iter()),
            None => {}
        }
    }
    let Some((first, last_date)) = touched.first().zip(touched.last()) else { return Ok(vec![]) };
    let mut waiting = waitlist::on(store, Dates { first: *first, last: *last_date }.within(horizon)).await?;
    waiting.retain(|entry| touched.contains(&entry.criteria.date));

    let mut work = UnitOfWork::new(store, now);
    let days = waiting.iter().map(|entry| days_needed(business, Dates::single(entry.criteria.date))).collect();
    work.load(Needs { days, phones: waiting.iter().map(|entry| entry.phone.clone()).collect(), ..Needs::default() })
        .await?;
    let mut updates = vec![];
    for entry in waiting {
        let (times, told) =
            futures::try_join!(free_for(&mut work, business, &entry, now), waitlist::offered(store, &entry))?;
        let new: Vec<String> = times.iter().filter(|time| !told.contains(time)).cloned().collect();
        let notice = (!new.is_empty()).then(|| {
            let news = News::Opened { waitlist_entry: entry.id.clone(), date: entry.criteria.date, times: new };
            Notice::new(&[entry.id.as_str(), last.hash.as_str()], now, last.entry.seq, news)
        });
        updates.extend((times != told).then_some(Update { entry, times, notice }));
    }
    Ok(updates)
}

fn is_a_prerequisite(plan: &Plan, business: &Business) -> bool {
    let mut required = business.services.iter().flat_map(|service| &service.requires).flat_map(|it| &it.any_of);
    required.any(|id| plan.segments().any(|segment| segment.service_id == *id))
}

/// The times that `entry` could be offered now. There are none if its customer is barred, or has booked what they were
/// waiting for.
pub async fn free_for(
    work: &mut UnitOfWork<'_>,
    business: &Business,
    entry: &WaitlistEntry,
    now: Instant,
) -> Result<Vec<String>, Fault> {
    let date = Dates::single(entry.criteria.date);
    work.load(Needs { days: vec![days_needed(business, date)], phones: vec![entry.phone.clone()], ..Needs::default() })
        .await?;
    let history = prerequisites::history_of(work, business, entry).await?;
    let state = work.phone_state(&entry.phone)?;
    let customer = CustomerLimits::new(None, &entry.name, entry.verification, state.active, None);
    let that_day: Vec<_> = customer.bookings(business.zone.span(date)).cloned().collect();
    let booked = bookings::by_ids(work.store, &that_day).await?;
    let has_it = booked.values().any(|booking| entry.criteria.are_met_by(booking, business));
    let availability = Availability { business, diary: work.diary(), now, rule_set: RuleSet::Customer };
    Ok(if has_it || state.is_barred {
        vec![]
    } else {
        entry.criteria.times(&availability, customer, history.as_deref())
    })
}
