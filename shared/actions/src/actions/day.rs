//! One day of the diary, laid out for drawing, with all that waits for staff.

use std::collections::BTreeMap;

use chrono::{NaiveDate, NaiveTime, TimeDelta};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::view::clock;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::id::{BlockId, BookingId, ServiceId, StaffId};
use slotkeeper_rules::base::parse;
use slotkeeper_rules::base::time::{Dates, Instant, Interval};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::plan::{Segment, hands_on};
use slotkeeper_rules::business::class::SessionKey;
use slotkeeper_rules::business::hours::Weekday;

use super::pending::{Pending, Waiting};
use crate::view::StaffBooking;

#[derive(Deserialize, JsonSchema)]
pub struct Day {
    date: Option<String>,
}

/// From and to, in minutes on the clock after the day's midnight, and cut off at the day's ends.
type Minutes = [i64; 2];

#[derive(Serialize)]
pub struct Sheet {
    business: String,
    today: NaiveDate,
    time_now: String,
    date: NaiveDate,
    weekday: &'static str,
    services: Vec<Service>,
    columns: Vec<Column>,
    bookings: BTreeMap<BookingId, StaffBooking>,
    pending: Waiting,
}

#[derive(Serialize)]
struct Service {
    id: ServiceId,
    name: String,
    staff: Vec<StaffId>,
}

#[derive(Serialize)]
struct Column {
    staff_id: StaffId,
    name: String,
    /// Where both they and the business have hours. What lies between is a break.
    working: Vec<Minutes>,
    blocks: Vec<Unavailable>,
    parts: Vec<Part>,
    classes: Vec<Class>,
}

/// Blocked time or, with no id, a time at which the person's own calendar is busy.
#[derive(Serialize)]
struct Unavailable {
    id: Option<BlockId>,
    during: Minutes,
    everyone: bool,
    /// The first and last dates of one that covers several.
    dates: Option<[NaiveDate; 2]>,
    reason: Option<String>,
}

/// A session of a class, booked or not.
#[derive(Serialize)]
struct Class {
    service_id: ServiceId,
    service: String,
    during: Minutes,
    seats: u32,
    booking_ids: Vec<BookingId>,
    #[serde(skip)]
    key: SessionKey,
}

/// One segment of a booking or, where it has a gap, the part before or after that.
#[derive(Serialize)]
struct Part {
    booking_id: BookingId,
    service: String,
    during: Minutes,
    cleanup: Option<Minutes>,
    /// The processing time that follows.
    gap: Option<Minutes>,
}

impl Column {
    fn new(staff_id: &StaffId, name: &str, working: Vec<Minutes>) -> Self {
        Self { staff_id: staff_id.clone(), name: name.into(), working, blocks: vec![], parts: vec![], classes: vec![] }
    }

    fn add(
        &mut self,
        booking: &BookingId,
        segment: &Segment,
        cleanup: TimeDelta,
        place: impl Fn(Interval) -> Option<Minutes>,
    ) {
        let session = segment.session();
        if let Some(class) = self.classes.iter_mut().find(|class| Some(&class.key) == session.as_ref()) {
            return class.booking_ids.push(booking.clone());
        }
        let parts: Vec<Interval> = hands_on(segment.during, segment.gap, TimeDelta::zero()).collect();
        for (n, part) in parts.iter().enumerate() {
            let next = parts.get(n + 1);
            self.parts.extend(place(*part).map(|during| Part {
                booking_id: booking.clone(),
                service: segment.service.clone(),
                during,
                cleanup: place(Interval::lasting(segment.during.end, cleanup)).filter(|_| next.is_none()),
                gap: place(Interval { start: part.end, end: next.map_or(segment.during.end, |next| next.start) }),
            }));
        }
    }
}

impl Operation for Day {
    const NAME: &str = "day";
    const WRITE_MODE: WriteMode = WriteMode::Reads;
    const ALLOWED: Allowed = Allowed::DIARY;
    type Output = Sheet;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Sheet, Failure> {
        let (business, zone, store) = (context.business, &context.business.zone, context.store);
        let date = self.date.as_deref().map_or(Ok(zone.date(context.now)), parse::diary_date)?;
        let span = zone.span(Dates::single(date));
        let minute = |at: Instant| (zone.wall(at) - date.and_time(NaiveTime::MIN)).num_minutes().clamp(0, 24 * 60);
        let place = |it: Interval| (it.start < it.end && it.overlaps(span)).then(|| [minute(it.start), minute(it.end)]);

        // Yesterday's last bookings may run into this day.
        let mut found: Vec<Booking> = vec![];
        let keep = |booking: Booking| found.extend(Some(booking).filter(|it| it.plan.during().overlaps(span)));
        let agenda = store.walk_agenda(zone.span(Dates::single(date).widened(1, 0)), keep);
        futures::try_join!(context.load(Dates::single(date), None), agenda)?;
        let diary = context.work.diary();

        let openings = business.openings(date);
        let mut columns: Vec<Column> = vec![];
        for staff in &business.staff {
            let shifts = business.rota(staff, date, &openings).shifts;
            let both = shifts.iter().flat_map(|shift| openings.iter().map(|opening| shift.within(opening.during)));
            let mut column = Column::new(&staff.id, &staff.name, both.filter_map(place).collect());
            let blocks = diary.blocks(business, &staff.id, span).into_iter().map(|(id, time)| (Some(id), time));
            for (id, time) in blocks.chain(diary.away(&staff.id, span).map(|time| (None, time))) {
                let wide = id.and_then(|id| diary.wide.get(id));
                column.blocks.extend(place(time).map(|during| Unavailable {
                    id: id.cloned(),
                    during,
                    everyone: wide.is_some_and(|block| block.staff.is_none()),
                    dates: wide.and_then(|block| block.daily).map(|daily| [daily.first, daily.until]),
                    reason: wide.and_then(|block| block.reason.clone()),
                }));
            }
            column.blocks.sort_by_key(|block| block.during);
            columns.push(column);
        }
        for session in diary.sessions(business, date) {
            let column = columns.iter_mut().find(|column| column.staff_id == session.teacher.id);
            if let (Some(column), Some(class), Some(during)) = (column, &session.service.class, place(session.during)) {
                let (service_id, service) = (session.service.id.clone(), session.service.name.clone());
                column.classes.push(Class {
                    service_id,
                    service,
                    during,
                    seats: class.seats,
                    booking_ids: vec![],
                    key: session.key(),
                });
            }
        }
        for booking in &found {
            for (segment, cleanup) in booking.plan.with_cleanup() {
                // Someone who has left keeps a column on the days that they have bookings.
                let position = columns.iter().position(|it| it.staff_id == segment.staff_id).unwrap_or_else(|| {
                    columns.push(Column::new(&segment.staff_id, &segment.staff, vec![]));
                    columns.len() - 1
                });
                columns[position].add(&booking.id, segment, cleanup, place);
            }
        }

        let caller = &context.call.caller;
        columns.retain(|column| caller.staff.as_ref().is_none_or(|own| *own == column.staff_id));
        found.retain(|booking| caller.reaches(booking));

        let services = business.services.iter().map(|service| Service {
            id: service.id.clone(),
            name: service.name.clone(),
            staff: business.offering(service).map(|staff| staff.id.clone()).collect(),
        });
        Ok(Sheet {
            business: business.name.clone(),
            today: zone.date(context.now),
            time_now: clock(zone.wall(context.now)),
            date,
            weekday: Weekday::of(date).name(),
            services: services.collect(),
            columns,
            bookings: found.iter().map(|booking| (booking.id.clone(), StaffBooking::of(booking, context))).collect(),
            pending: Pending::default().decide(context).await?,
        })
    }
}
