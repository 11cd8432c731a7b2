//! All that waits as one list, which an assistant reads a few items at a time.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_rules::access::quota::{AllowanceReached, key_id};
use slotkeeper_rules::access::site::DeskPlace;
use slotkeeper_rules::base::id::{CalendarId, StaffId};
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::calendars::holiday::Holiday;
use slotkeeper_rules::customer::message::Message;
use slotkeeper_rules::customer::record::Customer;
use slotkeeper_rules::events::health::Failures;
use slotkeeper_store::{CalendarStatus, InConflict};

use super::pager::Rank;
use super::untold::Untold;
use super::{PendingItems, page, start_of_today};
use crate::cursor::Cursor;
use crate::{CallContext, Failure};

/// The tool that takes this listing's cursor.
pub const TOOL: &str = "get_waiting";

// The kinds are listed in this order. The notices about the whole business come first, as there are only ever a few.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    TextsFailing,
    TextsCapped,
    AllowanceReached,
    CalendarFailing,
    Untold,
    Request,
    Unconfirmed,
    Money,
    Conflict,
    Message,
    Doubtful,
    SeriesEnding,
    Holiday,
    UnfinishedChange,
    PossibleDuplicate,
}

pub enum Waiting<'a> {
    TextsFailing(Failures),
    TextsCapped,
    AllowanceReached(AllowanceReached),
    CalendarFailing(CalendarId, StaffId, CalendarStatus),
    Untold(Untold),
    /// The booking has the request.
    Request(Booking),
    Unconfirmed(Booking),
    /// With the reason.
    Money(Booking, String),
    Conflict(InConflict),
    /// With the booking that it is about.
    Message(Box<Message>, Option<Booking>),
    /// With the reasons.
    Doubtful(Booking, String),
    /// Its last booking.
    SeriesEnding(Booking),
    Holiday(Holiday<'a>),
    UnfinishedChange(Customer),
    /// The newer record, and then the other.
    PossibleDuplicate(Customer, Customer),
}

impl Waiting<'_> {
    pub fn kind(&self) -> Kind {
        match self {
            Self::TextsFailing(_) => Kind::TextsFailing,
            Self::TextsCapped => Kind::TextsCapped,
            Self::AllowanceReached(_) => Kind::AllowanceReached,
            Self::CalendarFailing(..) => Kind::CalendarFailing,
            Self::Untold(_) => Kind::Untold,
            Self::Request(_) => Kind::Request,
            Self::Unconfirmed(_) => Kind::Unconfirmed,
            Self::Money(..) => Kind::Money,
            Self::Conflict(_) => Kind::Conflict,
            Self::Message(..) => Kind::Message,
            Self::Doubtful(..) => Kind::Doubtful,
            Self::SeriesEnding(_) => Kind::SeriesEnding,
            Self::Holiday(_) => Kind::Holiday,
            Self::UnfinishedChange(_) => Kind::UnfinishedChange,
            Self::PossibleDuplicate(..) => Kind::PossibleDuplicate,
        }
    }

    /// The booking that it is about, if any.
    pub fn booking(&self) -> Option<&Booking> {
        match self {
            Self::Request(booking)
            | Self::Unconfirmed(booking)
            | Self::SeriesEnding(booking)
            | Self::Conflict((booking, _))
            | Self::Money(booking, _)
            | Self::Doubtful(booking, _) => Some(booking),
            Self::Untold(untold) => Some(&untold.bookings[0]),
            Self::Message(_, booking) => booking.as_ref(),
            _ => None,
        }
    }

    pub fn place_on_the_desk(&self) -> DeskPlace {
        DeskPlace::Waiting(self.card())
    }

    /// The id that the desk gives its card or notice, in `functions/desk/web/waiting/`.
    fn card(&self) -> String {
        match self {
            Self::TextsFailing(_) => "texts-failing".into(),
            Self::TextsCapped => "texts-capped".into(),
            Self::AllowanceReached(reached) => format!("allowance-{}", key_id(&reached.through)),
            Self::CalendarFailing(calendar, ..) => format!("calendar-{calendar}"),
            Self::Untold(untold) => format!("untold-{}", untold.bookings[0].id),
            Self::Request(booking) => booking.request.as_ref().map(|it| it.id.to_string()).unwrap_or_default(),
            Self::Unconfirmed(booking) => booking.id.to_string(),
            Self::Conflict((booking, _)) => format!("conflict-{}", booking.id),
            Self::Money(booking, _) => format!("money-{}", booking.id),
            Self::Message(message, _) => message.id.to_string(),
            Self::Doubtful(booking, _) => format!("doubt-{}", booking.id),
            Self::SeriesEnding(booking) => format!("series-{}", booking.id),
            Self::Holiday(holiday) => format!("{}-{}", holiday.id, holiday.dates.last),
            Self::UnfinishedChange(customer) => format!("unfinished-{}", customer.id),
            Self::PossibleDuplicate(customer, other) => format!("{}-{}", customer.id, other.id),
        }
    }

    /// Where it stands among those of its kind. `today` is the instant at which today began.
    fn rank(&self, today: Instant) -> Rank {
        let (is_past, at) = match (self, self.booking()) {
            (Self::Message(message, _), _) => (true, message.at),
            (Self::Holiday(holiday), _) => (false, holiday.dates.first.and_time(Default::default()).and_utc()),
            (_, Some(booking)) => (booking.plan.start() < today, booking.plan.start()),
            (_, None) => (false, Instant::UNIX_EPOCH),
        };
        Rank::new(is_past, at, &self.card())
    }
}

/// Where the list goes on from. It names a place in the order and not a count, so nothing is skipped if staff answer some items
/// between two pages.
#[derive(Serialize, Deserialize)]
pub struct Bookmark {
    today: Instant,
    after: (Kind, Rank),
}

impl Bookmark {
    pub fn cursor(&self) -> Result<Cursor, Failure> {
        Ok(Cursor::new(TOOL, self)?)
    }
}

pub struct Queue<'a> {
    /// How many of each kind wait, with those on earlier pages.
    pub counts: BTreeMap<Kind, usize>,
    /// All that comes after the cursor, each with the place after it.
    pub rest: Vec<(Waiting<'a>, Bookmark)>,
}

pub async fn list<'a>(context: &mut CallContext<'a>, cursor: Option<Cursor>) -> Result<Queue<'a>, Failure> {
    let previous: Option<Bookmark> = cursor.map(|cursor| cursor.read(TOOL)).transpose()?;
    let today = previous.as_ref().map_or_else(|| start_of_today(context), |previous| previous.today);
    let mut items = page(context, None, usize::MAX).await?;
    context.note_conflicts(&items.conflicts);
    // As at the desk, a professional is shown neither the cap, nor a request to move a shared visit to a plan without them.
    let staff = context.call.caller.staff.as_ref();
    items.texts_capped &= staff.is_none();
    items.requests.retain(|booking| booking.part_for(staff).is_some_and(|part| part.request.is_some()));

    let ordered: BTreeMap<_, _> = joined(items).map(|item| ((item.kind(), item.rank(today)), item)).collect();
    let mut queue = Queue { counts: BTreeMap::new(), rest: vec![] };
    for (place, item) in ordered {
        *queue.counts.entry(item.kind()).or_default() += 1;
        if previous.as_ref().is_none_or(|previous| place > previous.after) {
            queue.rest.push((item, Bookmark { today, after: place }));
        }
    }
    Ok(queue)
}

/// It names every field, so that a new list in [`PendingItems`] cannot be left out here.
fn joined(items: PendingItems<'_>) -> impl Iterator<Item = Waiting<'_>> {
    let PendingItems {
        requests,
        unconfirmed,
        doubtful,
        money,
        messages,
        texts_capped,
        texts_failing,
        cursor: _,
        conflicts,
        untold,
        series_ending,
        customers,
        holidays,
        calendars_failing,
        allowances_reached,
    } = items;
    let duplicates = customers.possible_duplicates.into_iter();
    (texts_failing.map(Waiting::TextsFailing).into_iter())
        .chain(texts_capped.then_some(Waiting::TextsCapped))
        .chain(allowances_reached.into_iter().map(Waiting::AllowanceReached))
        .chain(calendars_failing.into_iter().map(|(id, staff, status)| Waiting::CalendarFailing(id, staff, status)))
        .chain(untold.into_iter().map(Waiting::Untold))
        .chain(series_ending.into_iter().map(Waiting::SeriesEnding))
        .chain(requests.into_iter().map(Waiting::Request))
        .chain(unconfirmed.into_iter().map(Waiting::Unconfirmed))
        .chain(conflicts.into_iter().map(Waiting::Conflict))
        .chain(messages.into_iter().map(|(message, booking)| Waiting::Message(message.into(), booking)))
        .chain(doubtful.into_iter().map(|(booking, why)| Waiting::Doubtful(booking, why)))
        .chain(money.into_iter().map(|(booking, why)| Waiting::Money(booking, why)))
        .chain(holidays.into_iter().map(Waiting::Holiday))
        .chain(customers.unfinished.into_iter().map(Waiting::UnfinishedChange))
        .chain(duplicates.map(|(customer, other)| Waiting::PossibleDuplicate(customer, other)))
}
