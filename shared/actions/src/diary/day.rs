//! One or more days of the diary, laid out for drawing, with all that waits for staff.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::id::{BookingId, ServiceId, StaffId};
use slotkeeper_rules::base::parse;
use slotkeeper_rules::base::time::{Dates, Interval};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::business::Staff;
use slotkeeper_rules::business::past::HoursOverTime;
use slotkeeper_rules::scheduling::availability::days_needed;

use super::layout::Page;
use crate::pending::list::{Pending, Waiting};
use crate::view::StaffBooking;

#[derive(Deserialize, JsonSchema)]
pub struct Day {
    date: Option<String>,
    /// The seven days from the Monday of that date's week.
    #[serde(default)]
    week: bool,
    /// The id of the one person to lay out.
    staff: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Sheet {
    business: String,
    currency: &'static str,
    decimals: usize,
    slot_minutes: u32,
    /// Of any service, by anyone.
    shortest_minutes: i64,
    /// Those whose diaries the caller reaches, and what they offer.
    team: Vec<Member>,
    services: Vec<Service>,
    pages: Vec<Page>,
    bookings: BTreeMap<BookingId, StaffBooking>,
    pending: Waiting,
}

#[derive(Serialize, JsonSchema)]
struct Member {
    id: StaffId,
    name: String,
}

#[derive(Serialize, JsonSchema)]
struct Service {
    id: ServiceId,
    name: String,
    staff: Vec<StaffId>,
}

impl Operation for Day {
    const NAME: &str = "day";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = Allowed::DIARY;
    type Output = Sheet;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Sheet, Failure> {
        let (business, store, own) = (context.business, context.store, context.call.caller.staff.as_ref());
        let date = self.date.as_deref().map_or(Ok(business.page_of(context.now)), parse::diary_date)?;
        let week = date.week(chrono::Weekday::Mon);
        let dates =
            if self.week { Dates { first: week.first_day(), last: week.last_day() } } else { Dates::single(date) };
        let span = Interval { start: business.page(dates.first).start, end: business.page(dates.last).end };
        let team: Vec<&Staff> = business.staff.iter().filter(|it| own.is_none_or(|own| *own == it.id)).collect();
        // An address may name someone who has since left.
        let named = team.iter().find(|it| Some(it.id.as_str()) == self.staff.as_deref());
        let only = named.or(team.first().filter(|_| self.week)).map(|it| &it.id).or(own);

        // The last bookings of the day before may run into the first.
        let mut found: Vec<Booking> = vec![];
        let is_shown = |it: &Booking| it.plan.during().overlaps(span) && only.is_none_or(|id| it.plan.involves(id));
        let keep = |booking| found.extend(Some(booking).filter(is_shown));
        let agenda = store.walk_agenda(Interval { end: span.end, ..business.zone.span(dates.widened(1, 0)) }, keep);
        let with_the_night = Dates { last: business.zone.date(span.end - chrono::TimeDelta::seconds(1)), ..dates };
        let days = days_needed(business, with_the_night);
        let today = business.page_of(context.now);
        let past_hours = async { if dates.first < today { store.past_hours(span).await } else { Ok(vec![]) } };
        let ((), (), past_hours) = futures::try_join!(context.work.load_to_show(days), agenda, past_hours)?;
        let hours_on = |date| HoursOverTime { current: business, past: if date < today { &past_hours } else { &[] } };

        let services = business.services.iter().map(|service| Service {
            id: service.id.clone(),
            name: service.name.clone(),
            staff: team.iter().filter(|it| it.services.contains(&service.id)).map(|it| it.id.clone()).collect(),
        });
        let own_lengths = business.staff.iter().flat_map(|it| it.overrides.values()).filter_map(|it| it.length);
        let shortest = business.services.iter().map(|it| it.length).chain(own_lengths).min().unwrap_or_default();
        Ok(Sheet {
            business: business.name.clone(),
            currency: business.currency.code(),
            decimals: business.currency.decimals(),
            slot_minutes: business.rules.slot_minutes,
            shortest_minutes: shortest.num_minutes(),
            services: services.filter(|it| !it.staff.is_empty()).collect(),
            team: team.iter().map(|it| Member { id: it.id.clone(), name: it.name.clone() }).collect(),
            pages: dates
                .iter()
                .map(|date| Page::of(hours_on(date), context.work.diary(), date, only, &found))
                .collect(),
            bookings: found.iter().map(|booking| (booking.id.clone(), StaffBooking::of(booking, context))).collect(),
            pending: Pending::default().decide(context).await?,
        })
    }
}
