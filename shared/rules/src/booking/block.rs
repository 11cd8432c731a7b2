//! Blocks: time that has been taken out of one staff member's diary, or everyone's.

use chrono::{Days, DurationRound, NaiveDate, NaiveTime};
use serde::{Deserialize, Serialize};

use crate::base::id::{BlockId, StaffId};
use crate::base::parse::{self, Time};
use crate::base::refusal::{BadInput, Refusal};
use crate::base::time::{Dates, Instant, Interval, minutes};
use crate::booking::hold::{Busy, BusyBy, Resource, ResourceUse};
use crate::business::Business;
use crate::business::half_day::{Meaning, in_order};

const MAX_DAYS: i64 = 366;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Block {
    pub id: BlockId,
    /// Whose time is blocked. `None` means everyone's, including staff who join later.
    pub staff: Option<StaffId>,
    /// The time from the block's first start to its last end. With `daily`, only part of each day is blocked.
    pub during: Interval,
    pub lifted: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub daily: Option<Daily>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Whether the block is stored, with its reason, in its staff member's day items. Format 2 stored every block that
    /// had a reason among the wide blocks, and those stay there.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_reason_in_days: bool,
}

/// The same hours on each of several dates.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Daily {
    pub first: NaiveDate,
    pub until: NaiveDate,
    /// `start` and `end` are in minutes after midnight. `None` means the start or end of the day.
    start: Option<u32>,
    end: Option<u32>,
}

/// A block's dates and times, as they were typed.
#[derive(Clone, Copy, Debug)]
pub struct BlockTimes<'a> {
    pub date: &'a str,
    pub until: Option<&'a str>,
    pub start: Option<&'a str>,
    pub end: Option<&'a str>,
}

impl Daily {
    fn parse(typed: BlockTimes, business: &Business) -> Result<Self, Refusal> {
        let first = parse::diary_date(typed.date)?;
        let zone = &business.zone;
        let until = typed.until.map_or(Ok(first), parse::diary_date)?;
        if !(0..MAX_DAYS).contains(&(until - first).num_days()) {
            return Err(BadInput::UntilOutOfRange.into());
        }
        let meaning = |typed| Meaning::of(business, typed, Some(first));
        let mut start = typed.start.map(meaning).transpose()?.map(Meaning::or_morning);
        let mut end = typed.end.map(meaning).transpose()?.map(|end| {
            // "1:00" to "7:00" is an afternoon, and "7:00" to "8:00" a morning.
            let follows_the_start = start.is_none_or(|start| start.minute() < end.or_morning().minute());
            if follows_the_start { end.or_morning() } else { end.or_afternoon() }
        });
        if let (Some(typed), Some(from), Some(to)) = (typed.start, start, end) {
            (start, end) = Some(in_order(typed, from, to)?).unzip();
        }
        let starts = start.map_or(Ok(first.into()), |start| start.on(first, zone))?;
        let minute_of = |end: Time| {
            // An end before the start is taken as the next day only if the business is open that late. Otherwise it is
            // more likely a mistake.
            let next_day = end.ending_on(first + Days::new(1), zone).ok();
            let is_open_late = business.openings(first).iter().any(|it| next_day.is_some_and(|end| end <= it.closes));
            let ends = end.ending_on(first, zone)?;
            let is_overnight =
                (ends < starts && is_open_late) || (end.minute() == 0 && (ends < starts || start.is_none()));
            Ok::<_, Refusal>(
                (next_day.filter(|_| is_overnight).unwrap_or(ends) - first.and_time(NaiveTime::MIN)).num_minutes()
                    as u32,
            )
        };
        Ok(Self { first, until, start: start.map(Time::minute), end: end.map(minute_of).transpose()? })
    }

    /// The time that is blocked on `date`. A night that runs past midnight belongs to the day on which it opens.
    pub fn on(self, date: NaiveDate, business: &Business) -> Interval {
        let at = |minute: u32| business.zone.reaching(date.and_time(NaiveTime::MIN) + minutes(minute));
        let day_ends = |day: NaiveDate| {
            let own = business.openings(day).into_iter().filter(|it| it.opens.date() == day);
            own.map(|it| it.during.end).fold(business.zone.span(Dates::single(day)).end, Instant::max)
        };
        Interval {
            start: self.start.map_or_else(|| day_ends(date - Days::new(1)), at),
            end: self.end.map_or_else(|| day_ends(date), at),
        }
    }
}

impl Block {
    /// Reads a block. One for today with no start time begins `now`.
    ///
    /// Fails if a date or time cannot be read, if it ends before it starts, or if it covers more than a year.
    pub fn new(
        id: BlockId,
        staff: Option<StaffId>,
        typed: BlockTimes,
        reason: Option<String>,
        business: &Business,
        now: Instant,
    ) -> Result<Self, Refusal> {
        let daily = Daily::parse(typed, business)?;
        let first = daily.on(daily.first, business);
        if first.end <= first.start {
            return Err(BadInput::EndNotAfterStart.into());
        }
        let this_minute = now.duration_trunc(minutes(1)).unwrap_or(now);
        let start = if daily.start.is_none() && first.holds(now) { this_minute } else { first.start };
        let during = Interval { start, end: daily.on(daily.until, business).end };
        let daily = Some(daily).filter(|it| it.until > it.first);
        let has_reason_in_days = reason.is_some() && staff.is_some() && daily.is_none();
        Ok(Self { id, staff, during, lifted: false, daily, reason, has_reason_in_days })
    }

    /// Whether this new block asks for the same as the existing `other`. A block that begins now repeats one that began
    /// earlier and ends at the same time.
    pub fn repeats(&self, other: &Self, now: Instant) -> bool {
        let starts_alike = self.during.start == other.during.start
            || (other.during.start <= self.during.start
                && self.during.start <= now
                && now < self.during.start + minutes(1));
        (&self.staff, self.daily, self.during.end) == (&other.staff, other.daily, other.during.end)
            && starts_alike
            && (self.reason.is_none() || self.reason == other.reason)
    }

    pub fn is_for(&self, staff: &StaffId) -> bool {
        self.staff.as_ref().is_none_or(|own| own == staff)
    }

    /// The blocked times that overlap `span`. A lifted block has none.
    pub fn times(&self, business: &Business, span: Interval) -> Vec<Interval> {
        let mut times = match self.daily.filter(|daily| daily.start.is_some() || daily.end.is_some()) {
            _ if self.lifted || !self.during.overlaps(span) => vec![],
            None => vec![self.during],
            Some(daily) => {
                let dates = span.days().widened(2, 1).within(Dates { first: daily.first, last: daily.until });
                dates.iter().map(|date| daily.on(date, business).within(self.during)).collect()
            }
        };
        times.retain(|time| time.start < time.end && time.overlaps(span));
        times
    }

    /// Whether the block is for everyone or for several days, and so could touch more day items than a transaction
    /// holds. Such blocks are stored together in [`WideBlocks`], which is read along with any day.
    pub fn is_wide(&self) -> bool {
        self.staff.is_none() || self.daily.is_some() || (self.reason.is_some() && !self.has_reason_in_days)
    }

    /// The hold that the block puts in its staff member's days. A wide or lifted block has none.
    pub fn uses(&self) -> Vec<ResourceUse> {
        let by = BusyBy::Block(self.id.clone());
        let busy = Busy { by, during: self.during, session: None, place: None, reason: self.reason.clone() };
        let staff = self.staff.clone().filter(|_| !self.lifted && !self.is_wide());
        Vec::from_iter(staff.map(|staff| ResourceUse { resource: Resource::Staff(staff), busy }))
    }
}

/// The [wide](Block::is_wide) blocks in force, which share one DynamoDB item. Each change drops those that ended over a
/// week ago.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WideBlocks {
    pub blocks: Vec<Block>,
}

/// How many wide blocks of one kind may be in force, and how large the item may be with one more of them.
struct WideBlockLimit {
    is_for_everyone: bool,
    count: usize,
    bytes: usize,
}

const FOR_EVERYONE: WideBlockLimit = WideBlockLimit { is_for_everyone: true, count: 300, bytes: 380 * 1024 };
/// The lower limit on bytes leaves room for the owner to close the business, however much her staff have blocked.
const FOR_ONE_MEMBER: WideBlockLimit = WideBlockLimit { is_for_everyone: false, count: 100, bytes: 250 * 1024 };

impl WideBlocks {
    /// A wide block that ended before this may have been dropped from the item. It is still stored under its id.
    pub fn kept_from(now: Instant) -> Instant {
        now - Days::new(7)
    }

    pub fn get(&self, id: &BlockId) -> Option<&Block> {
        self.blocks.iter().find(|block| block.id == *id)
    }

    /// Records a block's new state. Fails if there are too many wide blocks of its kind, but never when a block is
    /// lifted.
    pub fn note(&mut self, block: &Block, now: Instant) -> Result<(), Refusal> {
        self.blocks.retain(|it| it.id != block.id && it.during.end >= Self::kept_from(now));
        if block.lifted || block.during.end < Self::kept_from(now) {
            return Ok(());
        }
        let limit = if block.staff.is_some() { FOR_ONE_MEMBER } else { FOR_EVERYONE };
        let is_alike = |it: &&Block| it.staff == block.staff && (it.staff.is_none() || it.daily.is_some());
        let count = self.blocks.iter().filter(is_alike).filter(|it| it.during.end > now).count();
        self.blocks.push(block.clone());
        let bytes = serde_json::to_string(self).map_or(0, |text| text.len());
        if count >= limit.count || bytes > limit.bytes {
            return Err(Refusal::TooManyBlocks { count, for_everyone: limit.is_for_everyone });
        }
        Ok(())
    }
}
