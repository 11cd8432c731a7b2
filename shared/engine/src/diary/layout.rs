//! One day of the diary, laid out for the desk to draw.
//!
//! A position is a count of real minutes, with noon at 720. Lengths are then true, and the days of a week line up, even when
//! the clocks change at night.

use chrono::{NaiveDate, NaiveTime, TimeDelta};
use schemars::JsonSchema;
use serde::Serialize;
use slotkeeper_rules::base::id::{BlockId, BookingId, PlaceId, ServiceId, StaffId};
use slotkeeper_rules::base::status::Status;
use slotkeeper_rules::base::time::{Dates, Instant, Interval};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::diary::Diary;
use slotkeeper_rules::booking::plan::{Segment, hands_on};
use slotkeeper_rules::business::class::SessionKey;
use slotkeeper_rules::business::past::HoursOverTime;
use slotkeeper_rules::business::rota::working_time_at;
use slotkeeper_rules::business::{Business, Staff};

const NOON: i64 = 12 * 60;

/// A start and an end position, cut off at the ends of the day.
type Minutes = [i64; 2];

#[derive(Serialize, JsonSchema)]
pub struct DayLayout {
    date: NaiveDate,
    noon: Instant,
    during: Minutes,
    clock_change: Option<ClockChange>,
    columns: Vec<Column>,
}

#[derive(Serialize, JsonSchema)]
struct ClockChange {
    at: i64,
    /// Below zero when the clocks go back.
    minutes: i64,
}

#[derive(Serialize, JsonSchema)]
struct Column {
    staff_id: StaffId,
    name: String,
    /// When both the staff member and the business have hours. What lies between is a break.
    working: Vec<Minutes>,
    /// Where each part of that time is worked, if the business has places.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    places: Vec<Shift>,
    blocks: Vec<Unavailable>,
    parts: Vec<Card>,
    classes: Vec<Class>,
}

/// Blocked time or, with no id, a time at which the person's own calendar is busy.
#[derive(Serialize, JsonSchema)]
struct Unavailable {
    id: Option<BlockId>,
    during: Minutes,
    everyone: bool,
    /// For a block of several days, its first and last dates.
    dates: Option<[NaiveDate; 2]>,
    reason: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Shift {
    place_id: PlaceId,
    during: Minutes,
}

/// A session of a class, booked or not.
#[derive(Serialize, JsonSchema)]
struct Class {
    service_id: ServiceId,
    service: String,
    during: Minutes,
    /// Left out where the timetable does not have the session. Its bookings then say where it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    place_id: Option<PlaceId>,
    /// `None` where staff have seated people at a time that the timetable does not have.
    seats: Option<u32>,
    /// How many seats are taken. A no-show stays among the bookings, but gives up its seat.
    taken: u32,
    booking_ids: Vec<BookingId>,
    #[serde(skip)]
    key: SessionKey,
}

/// One service of a booking or, where it has a gap, the part before or after that.
#[derive(Serialize, JsonSchema)]
struct Card {
    booking_id: BookingId,
    /// Which of the booking's services it is.
    segment: usize,
    service: String,
    during: Minutes,
    /// The status that this person has given their own part of a shared visit.
    mark: Option<Status>,
    /// Where the whole booking starts, even if that is on another day.
    booking_start: i64,
    cleanup: Option<Minutes>,
    /// The processing time that follows.
    gap: Option<Minutes>,
}

/// Turns instants into positions.
struct Ruler {
    noon: Instant,
    span: Interval,
}

impl Ruler {
    /// The `times` in order, with those that touch or overlap made one.
    fn joined(&self, times: &[Interval]) -> Vec<Minutes> {
        self.span.without(&self.span.without(times)).into_iter().filter_map(|time| self.minutes(time)).collect()
    }

    fn minute(&self, at: Instant) -> i64 {
        NOON + (at - self.noon).num_minutes()
    }

    fn minutes(&self, during: Interval) -> Option<Minutes> {
        let Interval { start, end } = during.within(self.span);
        (start < end).then(|| [self.minute(start), self.minute(end)])
    }
}

impl Column {
    fn new(staff_id: &StaffId, name: &str) -> Self {
        Self {
            staff_id: staff_id.clone(),
            name: name.into(),
            working: vec![],
            places: vec![],
            blocks: vec![],
            parts: vec![],
            classes: vec![],
        }
    }

    fn of(staff: &Staff, hours: HoursOverTime, diary: &Diary, date: NaiveDate, ruler: &Ruler) -> Self {
        let business = hours.current;
        let mut column = Self::new(&staff.id, &staff.name);
        let mut working = vec![];
        for (in_force, part) in hours.during(ruler.span) {
            let Some(staff) = in_force.member_by_id(&staff.id) else { continue };
            for place in in_force.each_place() {
                let dates = Dates::single(date).widened(0, 1).iter();
                let times = dates.flat_map(|date| working_time_at(in_force, staff, place, date));
                let times: Vec<Interval> = times.map(|time| time.within(part)).filter(|it| it.start < it.end).collect();
                let shift = |during| Some(Shift { place_id: place?.id.clone(), during });
                column.places.extend(ruler.joined(&times).into_iter().filter_map(shift));
                working.extend(times);
            }
        }
        column.working = ruler.joined(&working);
        column.places.sort_by_key(|shift| shift.during);
        let blocks = diary.blocks(business, &staff.id, ruler.span).into_iter().map(|(id, time)| (Some(id), time));
        for (id, time) in blocks.chain(diary.away(&staff.id, ruler.span).map(|time| (None, time))) {
            let wide = id.and_then(|id| diary.wide.get(id));
            column.blocks.extend(ruler.minutes(time).map(|during| Unavailable {
                id: id.cloned(),
                during,
                everyone: wide.is_some_and(|block| block.staff.is_none()),
                dates: wide.and_then(|block| block.daily).map(|daily| [daily.first, daily.until]),
                reason: id.and_then(|id| diary.reason_for(id, &staff.id, time)).cloned(),
            }));
        }
        column.blocks.sort_by_key(|block| block.during);
        column
    }

    fn seat(&mut self, booking: &Booking, seat: &Segment, key: SessionKey, ruler: &Ruler) {
        let taken = u32::from(booking.status != Status::NoShow);
        if let Some(class) = self.classes.iter_mut().find(|class| class.key == key) {
            class.taken += taken;
            return class.booking_ids.push(booking.id.clone());
        }
        self.classes.extend(ruler.minutes(seat.during).map(|during| Class {
            service_id: seat.service_id.clone(),
            service: seat.service.clone(),
            during,
            place_id: None,
            seats: None,
            taken,
            booking_ids: vec![booking.id.clone()],
            key,
        }));
    }

    fn add(&mut self, booking: &Booking, n: usize, (segment, cleanup): (&Segment, TimeDelta), ruler: &Ruler) {
        if let Some(key) = segment.session() {
            return self.seat(booking, segment, key, ruler);
        }
        let parts: Vec<Interval> = hands_on(segment.during, segment.gap, TimeDelta::zero()).collect();
        for (part, next) in parts.iter().zip(parts.iter().skip(1).map(Some).chain([None])) {
            self.parts.extend(
                ruler.minutes(*part).map(|during| Card {
                    booking_id: booking.id.clone(),
                    segment: n,
                    service: segment.service.clone(),
                    during,
                    mark: booking.part_marks.get(&segment.staff_id).copied(),
                    booking_start: ruler.minute(booking.plan.start()),
                    cleanup: ruler.minutes(Interval::lasting(segment.during.end, cleanup)).filter(|_| next.is_none()),
                    gap: ruler
                        .minutes(Interval { start: part.end, end: next.map_or(segment.during.end, |next| next.start) }),
                }),
            );
        }
    }
}

/// The change of the clocks, if there is one on this date or in the night that is drawn with it.
fn clock_change(business: &Business, date: NaiveDate, ruler: &Ruler) -> Option<ClockChange> {
    let step = TimeDelta::minutes(15);
    let zone = &business.zone;
    let times = std::iter::successors(Some(zone.span(Dates::single(date)).start), |at| Some(*at + step));
    let change =
        |at| ClockChange { at: ruler.minute(at), minutes: (zone.wall(at) - zone.wall(at - step) - step).num_minutes() };
    times.take_while(|at| *at < ruler.span.end).map(change).find(|change| change.minutes != 0)
}

impl DayLayout {
    /// Lays out `date` with a column for everyone, or for `only` one staff member.
    pub fn of(
        hours: HoursOverTime,
        diary: &Diary,
        date: NaiveDate,
        only: Option<&StaffId>,
        bookings: &[Booking],
    ) -> Self {
        let business = hours.current;
        let noon = business.zone.reaching(date.and_time(NaiveTime::MIN) + TimeDelta::minutes(NOON));
        let ruler = Ruler { noon, span: business.business_day(date) };
        let is_shown = |id: &StaffId| only.is_none_or(|only| only == id);
        let shown = business.staff.iter().filter(|staff| is_shown(&staff.id));
        let mut columns: Vec<Column> = shown.map(|staff| Column::of(staff, hours, diary, date, &ruler)).collect();
        let dates = Dates { first: date, last: business.zone.date(ruler.span.end - TimeDelta::seconds(1)) };
        for session in dates.iter().flat_map(|date| diary.sessions(business, date)) {
            let column = columns.iter_mut().find(|column| column.staff_id == session.teacher.id);
            if let (Some(column), Some(during)) = (column, ruler.minutes(session.during)) {
                let seats = session.service.class.as_ref().map(|class| class.seats);
                column.classes.push(Class {
                    service_id: session.service.id.clone(),
                    service: session.service.name.clone(),
                    during,
                    place_id: session.place_id().cloned(),
                    seats,
                    taken: 0,
                    booking_ids: vec![],
                    key: session.key(),
                });
            }
        }
        // A booking that was called off holds no time, and would only hide the bookings that do.
        for booking in bookings.iter().filter(|it| !it.status.is_called_off() && it.plan.during().overlaps(ruler.span))
        {
            for (n, part) in
                booking.plan.with_cleanup().into_iter().enumerate().filter(|(_, it)| is_shown(&it.0.staff_id))
            {
                // Someone who has left keeps a column on the days that they have bookings.
                let position = columns.iter().position(|it| it.staff_id == part.0.staff_id).unwrap_or_else(|| {
                    columns.push(Column::new(&part.0.staff_id, &part.0.staff));
                    columns.len() - 1
                });
                columns[position].add(booking, n, part, &ruler);
            }
        }
        let during = [ruler.span.start, ruler.span.end].map(|at| ruler.minute(at));
        Self { date, noon, during, clock_change: clock_change(business, date, &ruler), columns }
    }
}
