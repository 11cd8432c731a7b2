//! Reports: the bookings, time and revenue of a span of dates, in total and by staff, service, place, month or day.

pub mod takings;
pub mod unpaid;

use std::collections::{BTreeMap, BTreeSet};

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::id::StaffId;
use crate::base::name::fold;
use crate::base::refusal::{BadInput, Refusal};
use crate::base::status::Status;
use crate::base::time::{Dates, Instant, Interval};
use crate::booking::Booking;
use crate::booking::block::Block;
use crate::booking::payment::is_zero;
use crate::booking::plan::Segment;
use crate::business::class::SessionKey;
use crate::business::past::HoursOverTime;
use crate::business::rota::{working_time, working_time_at};
use crate::business::{Business, Place, PlaceRef};

const MAX_DAYS: i64 = 731;
/// The most days that a report with a row for each day may cover.
pub const MAX_DAYS_BY_DAY: i64 = 62;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum GroupBy {
    Staff,
    Service,
    Place,
    Month,
    Day,
}

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Figures {
    /// Of every status.
    bookings: u64,
    completed: u64,
    no_shows: u64,
    /// With those that the business rejected.
    cancelled: u64,
    /// Staff's time on all but the cancelled. A class counts once.
    booked_minutes: i64,
    /// Working time less blocks, by the hours that were in force at the time.
    #[serde(skip_serializing_if = "Option::is_none")]
    open_minutes: Option<i64>,
    revenue_cents: u64,
    /// Part of the revenue: deposits of late cancellations and no-shows.
    #[serde(skip_serializing_if = "is_zero")]
    #[schemars(default)]
    deposits_kept_cents: u64,
    #[serde(skip_serializing_if = "is_zero")]
    #[schemars(default)]
    refunds_cents: u64,
    /// No part of the revenue.
    #[serde(skip_serializing_if = "is_zero")]
    #[schemars(default)]
    tips_cents: u64,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Row {
    name: String,
    #[serde(flatten)]
    figures: Figures,
}

pub struct Report<'a> {
    business: &'a Business,
    dates: Dates,
    by: Option<GroupBy>,
    /// The staff member whose work is reported. `None` means everyone's.
    staff: Option<StaffId>,
    total: Figures,
    /// The rows, keyed by id or date.
    rows: BTreeMap<String, Row>,
    /// The class sessions whose time has already been counted.
    sessions: BTreeSet<SessionKey>,
}

impl<'a> Report<'a> {
    /// The dates must have passed [`Self::check_dates`].
    pub fn new(business: &'a Business, dates: Dates, by: Option<GroupBy>, staff: Option<StaffId>) -> Self {
        Self { business, dates, by, staff, total: Figures::default(), rows: BTreeMap::new(), sessions: BTreeSet::new() }
    }

    /// Refuses dates that are the wrong way round, or more than a report covers.
    pub fn check_dates(dates: Dates, by: Option<GroupBy>) -> Result<(), Refusal> {
        let Dates { first, last } = dates;
        match (last - first).num_days() + 1 {
            ..=0 => Err(BadInput::ToBeforeFrom { from: first, to: last }.into()),
            days if days > MAX_DAYS_BY_DAY && by == Some(GroupBy::Day) => {
                Err(BadInput::DailyReportTooLong { max: MAX_DAYS_BY_DAY }.into())
            }
            days if days > MAX_DAYS => Err(BadInput::ReportTooLong.into()),
            _ => Ok(()),
        }
    }

    /// Counts a booking: once in the total, and once in each row that has a part of it.
    pub fn add(&mut self, booking: &Booking) {
        let date = self.business.zone.date(booking.plan.start());
        let shares = |amount| if amount > 0 { booking.shares(amount) } else { vec![] };
        let revenue = booking.revenue().unwrap_or_default();
        let deposits_kept = shares(booking.deposit_kept());
        let refunds = shares(booking.bill.refunds().map(|refund| refund.amount).sum());
        let tips = shares(booking.bill.payments.iter().map(|payment| payment.tip).sum());
        let staff = self.staff.clone();
        let mut counted = vec![];
        let parts = booking
            .plan
            .segments()
            .enumerate()
            .filter(|(_, it)| staff.as_ref().is_none_or(|staff| it.staff_id == *staff));
        for (n, (place, segment)) in parts.enumerate() {
            let share = |shares: &[u64]| shares.get(place).copied().unwrap_or(0);
            let own_status = booking.status_of(Some(&segment.staff_id));
            let takes_time = !own_status.is_called_off() && segment.session().is_none_or(|it| self.sessions.insert(it));
            let hands_on = segment.during.length().num_minutes() - segment.gap.map_or(0, |gap| i64::from(gap.minutes));
            let count = |figures: &mut Figures, is_first: bool, status: Status| {
                figures.bookings += u64::from(is_first);
                figures.completed += u64::from(is_first && status == Status::Completed);
                figures.no_shows += u64::from(is_first && status == Status::NoShow);
                figures.cancelled += u64::from(is_first && status.is_called_off());
                figures.booked_minutes += if takes_time { hands_on } else { 0 };
                figures.revenue_cents += share(&revenue);
                figures.deposits_kept_cents += share(&deposits_kept);
                figures.refunds_cents += share(&refunds);
                figures.tips_cents += share(&tips);
            };
            count(&mut self.total, n == 0, booking.status_of(staff.as_ref()));
            if let Some((id, name)) = self.by.map(|by| self.row_of(by, booking, segment, date)) {
                let is_first = !counted.contains(&id);
                let is_of_one_part = matches!(self.by, Some(GroupBy::Staff | GroupBy::Service));
                let status = if is_of_one_part { own_status } else { booking.status_of(staff.as_ref()) };
                count(self.row(id.clone(), name), is_first, status);
                counted.push(id);
            }
        }
    }

    /// The key and name of the row that `segment` belongs in. The name is today's, unless the staff member or service
    /// has left the file.
    fn row_of(&self, by: GroupBy, booking: &Booking, segment: &Segment, date: NaiveDate) -> (String, String) {
        match by {
            GroupBy::Staff => {
                let name = self.business.member_by_id(&segment.staff_id).map_or(&segment.staff, |it| &it.name);
                (segment.staff_id.to_string(), name.clone())
            }
            GroupBy::Service => {
                let name = self.business.service_by_id(&segment.service_id).map_or(&segment.service, |it| &it.name);
                (segment.service_id.to_string(), name.clone())
            }
            GroupBy::Place => self.place_row(self.business.place_of(&booking.plan)),
            GroupBy::Month | GroupBy::Day => period(by, date),
        }
    }

    fn place_row(&self, place: Option<PlaceRef>) -> (String, String) {
        let Some(PlaceRef { id, name }) = place else { return (String::new(), "No place".into()) };
        (id.to_string(), self.business.place_by_id(&id).map_or(name, |it| it.name.clone()))
    }

    fn row(&mut self, id: String, name: String) -> &mut Figures {
        &mut self.rows.entry(id).or_insert(Row { name, figures: Figures::default() }).figures
    }

    /// Adds the working time in the `part` of `date` during which `business` was the file in force.
    fn add_working_time(&mut self, business: &Business, date: NaiveDate, part: Interval, blocks: &[Block]) {
        let blocks: Vec<_> =
            blocks.iter().flat_map(|it| it.times(business, part).into_iter().map(move |time| (it, time))).collect();
        let only = self.staff.clone();
        for staff in business.staff.iter().filter(|staff| only.as_ref().is_none_or(|id| *id == staff.id)) {
            let blocked: Vec<Interval> =
                blocks.iter().filter(|(it, _)| it.is_for(&staff.id)).map(|(_, time)| *time).collect();
            let open = |working: &[Interval]| {
                let idle = [part.without(working), blocked.clone()].concat();
                part.without(&idle).iter().map(|time| time.length().num_minutes()).sum::<i64>()
            };
            let minutes = open(&working_time(business, staff, date));
            *self.total.open_minutes.get_or_insert(0) += minutes;
            for place in business.each_place().filter(|_| self.by == Some(GroupBy::Place)).collect::<Vec<_>>() {
                let (id, name) = self.place_row(place.map(Place::reference));
                *self.row(id, name).open_minutes.get_or_insert(0) +=
                    open(&working_time_at(business, staff, place, date));
            }
            let (id, name) = match self.by {
                Some(GroupBy::Staff) => {
                    (staff.id.to_string(), self.business.member_by_id(&staff.id).unwrap_or(staff).name.clone())
                }
                Some(by @ (GroupBy::Month | GroupBy::Day)) => period(by, date),
                Some(GroupBy::Service | GroupBy::Place) | None => continue,
            };
            *self.row(id, name).open_minutes.get_or_insert(0) += minutes;
        }
    }

    /// Adds the working time, and returns the total and the rows, sorted by name. `past` has the earlier files, as
    /// [`HoursOverTime`] takes them.
    pub fn finish(mut self, blocks: &[Block], past: &[(Instant, Business)]) -> (Figures, Vec<Row>) {
        let hours = HoursOverTime { current: self.business, past };
        for date in self.dates.iter() {
            for (business, part) in hours.during(self.business.zone.span(Dates::single(date))) {
                self.add_working_time(business, date, part, blocks);
            }
        }
        let mut rows: Vec<Row> = self.rows.into_values().collect();
        rows.sort_by_cached_key(|row| fold(&row.name));
        (self.total, rows)
    }
}

fn period(by: GroupBy, date: NaiveDate) -> (String, String) {
    let name = date.format(if by == GroupBy::Month { "%Y-%m" } else { "%Y-%m-%d" }).to_string();
    (name.clone(), name)
}
