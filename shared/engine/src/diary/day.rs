//! Reading a day or a week of the diary: laid out for the desk, or as a list for the owner's assistant.

use std::collections::BTreeSet;

use chrono::{NaiveDate, TimeDelta};
use slotkeeper_rules::base::id::{BlockId, StaffId};
use slotkeeper_rules::base::time::{Dates, Instant, Interval};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::business::Staff;
use slotkeeper_rules::business::past::HoursOverTime;
use slotkeeper_rules::scheduling::availability::days_needed;
use slotkeeper_store::{Fault, blocks, bookings, past_hours};

use super::layout::DayLayout;
use crate::CallContext;

pub struct LaidOut<'a> {
    /// The staff whose diaries the caller reaches.
    pub team: Vec<&'a Staff>,
    pub days: Vec<DayLayout>,
    /// The bookings on those days, whatever their status.
    pub bookings: Vec<Booking>,
}

/// Lays out `date`, or its whole week from Monday. `staff_id` limits that to one staff member. A week always shows only
/// one, by default the first of the team.
pub async fn lay_out<'a>(
    context: &mut CallContext<'a>,
    date: NaiveDate,
    is_week: bool,
    staff_id: Option<&str>,
) -> Result<LaidOut<'a>, Fault> {
    let business = context.business;
    let store = context.store;
    let week = date.week(chrono::Weekday::Mon);
    let dates = if is_week { Dates { first: week.first_day(), last: week.last_day() } } else { Dates::single(date) };
    let span = Interval { start: business.business_day(dates.first).start, end: business.business_day(dates.last).end };

    let own = context.call.caller.staff.as_ref();
    let team: Vec<&Staff> = business.staff.iter().filter(|staff| own.is_none_or(|own| *own == staff.id)).collect();
    // An unknown id is ignored, because a bookmarked address may name someone who has since left.
    let named = team.iter().find(|staff| Some(staff.id.as_str()) == staff_id);
    let only = named.or(team.first().filter(|_| is_week)).map(|staff| &staff.id).or(own);

    let mut bookings = vec![];
    let keep = |booking: Booking| {
        if booking.plan.during().overlaps(span) && only.is_none_or(|id| booking.plan.involves(id)) {
            bookings.push(booking);
        }
    };
    // The agenda is read from the day before, whose last bookings may run into the first day.
    let agenda =
        bookings::walk_agenda(store, Interval { end: span.end, ..business.zone.span(dates.widened(1, 0)) }, keep);
    let with_last_night = Dates { last: business.zone.date(span.end - TimeDelta::seconds(1)), ..dates };
    let busy_days = days_needed(business, with_last_night);
    let today = business.business_day_of(context.now);
    let past_hours = async { if dates.first < today { past_hours::during(store, span).await } else { Ok(vec![]) } };
    let ((), (), past_hours) =
        futures::try_join!(blocks::load_days_to_show(&mut context.work, busy_days), agenda, past_hours)?;

    let layout = |date| {
        let hours = HoursOverTime { current: business, past: if date < today { &past_hours } else { &[] } };
        DayLayout::of(hours, context.work.diary(), date, only, &bookings)
    };
    let days = dates.iter().map(layout).collect();
    Ok(LaidOut { team, days, bookings })
}

/// A time at which someone cannot be booked. The fields are in the order in which such times are listed.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct UnavailableTime {
    pub start: Instant,
    pub end: Instant,
    /// `None` if it is for everyone.
    pub staff: Option<StaffId>,
    /// `None` if it comes from the staff member's own calendar.
    pub block: Option<BlockId>,
    pub reason: Option<String>,
}

pub struct DayList {
    /// The bookings that start in the span, in order. Other staff's are among them.
    pub bookings: Vec<Booking>,
    pub unavailable: BTreeSet<UnavailableTime>,
}

/// Lists `span` for everyone, or as `only` one staff member sees it.
pub async fn list(context: &mut CallContext<'_>, span: Interval, only: Option<&StaffId>) -> Result<DayList, Fault> {
    let mut bookings = vec![];
    let agenda = bookings::walk_agenda(context.store, span, |booking| bookings.push(booking));
    futures::try_join!(agenda, blocks::load_days_to_show(&mut context.work, span.days()))?;
    // One staff member's part of a visit may start later than the visit does.
    bookings.sort_by_key(|booking| booking.plan.part_of(only).next().map(|segment| segment.during.start));

    let diary = context.work.diary();
    let mut unavailable = BTreeSet::new();
    for staff in context.business.staff.iter().map(|it| &it.id).filter(|id| only.is_none_or(|only| only == *id)) {
        for (id, time) in diary.blocks(context.business, staff, span) {
            unavailable.insert(UnavailableTime {
                start: time.start,
                end: time.end,
                staff: diary.wide.get(id).map_or(Some(staff), |block| block.staff.as_ref()).cloned(),
                block: Some(id.clone()),
                reason: diary.reason_for(id, staff, time).cloned(),
            });
        }
        for Interval { start, end } in diary.away(staff, span) {
            unavailable.insert(UnavailableTime { start, end, staff: Some(staff.clone()), block: None, reason: None });
        }
    }
    Ok(DayList { bookings, unavailable })
}
