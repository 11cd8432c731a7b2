//! Reading a stored booking or block with none of Slotkeeper's own types or rules.

use chrono::{DateTime, FixedOffset, TimeDelta};
use serde_json::Value;
use tokio::time::Instant;

use crate::shop::list_or_none;
use crate::tables::Item;

pub type Moment = DateTime<FixedOffset>;
pub type Span = (Moment, Moment);

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// What the spellings of one name have in common, for the few that the simulation uses.
pub fn name_key(name: &str) -> String {
    name.rsplit(',').collect::<String>().to_lowercase().replace('á', "a").replace(' ', "")
}

pub fn moment(text: &str) -> Moment {
    DateTime::parse_from_rfc3339(text).unwrap_or_default()
}

/// An empty span, as after a gap that runs to a service's end, overlaps nothing.
pub fn overlap(a: Span, b: Span) -> bool {
    a.0.max(b.0) < a.1.min(b.1)
}

pub fn span(during: &Value) -> Span {
    (moment(text(&during["start"])), moment(text(&during["end"])))
}

fn minutes(count: &Value) -> TimeDelta {
    TimeDelta::minutes(count.as_i64().unwrap_or(0))
}

/// A time for which a staff member or a room is in use. The simulated business has only one of each room.
#[derive(Debug, PartialEq)]
pub struct Use {
    pub who: String,
    pub span: Span,
    pub is_seat: bool,
}

impl Use {
    /// The simulated business's classes, as its file has them.
    pub fn classes(date: &str) -> [Self; 2] {
        let from =
            |start: Moment| Self { who: "bia".into(), span: (start, start + TimeDelta::hours(1)), is_seat: true };
        ["17:00", "22:00"].map(|time| from(moment(&format!("{date}T{time}:00-03:00"))))
    }

    pub fn clashes(&self, other: &Self) -> bool {
        self.who == other.who && overlap(self.span, other.span) && !(self.is_seat && self == other)
    }
}

/// The simulation's blocks have the same start and end on each of their days.
fn blocked(block: &Value) -> Vec<Use> {
    let (start, end) = span(&block["during"]);
    let days = (end - start).num_days();
    let on = |day| (start + TimeDelta::days(day), end - TimeDelta::days(days - day));
    let staff = ["ana", "bia", "cleo"].into_iter().filter(|who| block["staff"].is_null() || block["staff"] == *who);
    staff.flat_map(|who| (0..=days).map(move |day| Use { who: who.into(), span: on(day), is_seat: false })).collect()
}

/// All that a stored booking, block or arrangement of a class keeps busy.
pub fn uses(record: &Value) -> Vec<Use> {
    if let Some(teachers) = record["teachers"].as_object() {
        let session = |(who, it): (&String, &Value)| Use {
            who: who.clone(),
            span: (moment(text(&record["start"])), moment(text(&it[1]))),
            is_seat: true,
        };
        return teachers.iter().filter(|(_, it)| it[0] != "off").map(session).collect();
    }
    let Some(plan) = record.get("plan") else { return blocked(record) };
    let mut uses = vec![];
    for segment in [&plan["first"]].into_iter().chain(list_or_none(&plan["then"])) {
        let (start, end) = span(&segment["during"]);
        let end = end + minutes(&segment["cleanup_minutes"]);
        let mut add =
            |who: &Value, span| uses.push(Use { who: text(who).into(), span, is_seat: segment["seat"] == true });
        list_or_none(&segment["needs"]).iter().for_each(|room| add(room, (start, end)));
        match segment.get("gap") {
            Some(gap) => {
                let rests = start + minutes(&gap["after_minutes"]);
                add(&segment["staff_id"], (start, rests));
                add(&segment["staff_id"], (rests + minutes(&gap["minutes"]), end));
            }
            None => add(&segment["staff_id"], (start, end)),
        }
    }
    uses
}

/// One state of a record, and when a reader could have seen it.
pub struct RecordState {
    pub item: Item,
    pub data: Value,
    pub from: Instant,
    pub until: Option<Instant>,
}

impl RecordState {
    pub fn is_active(&self) -> bool {
        ["confirmed", "pending_confirmation"].contains(&text(&self.data["status"])) || self.data["lifted"] == false
    }

    /// Whether the record keeps anyone busy.
    pub fn holds(&self) -> bool {
        self.is_active() || self.data["keeps_seat"] == true || self.data["teachers"].is_object()
    }

    /// Until the upgrade has linked both bookings, their names decide. One that a merge or a new number has yet to bring over
    /// is not held against the others.
    pub fn is_for_the_same_customer(&self, other: &Self) -> bool {
        let [own, theirs] = [self, other].map(|it| &it.data["customer"]);
        own["phone"] == theirs["phone"]
            && match (own.get("id"), theirs.get("id")) {
                (Some(own), Some(theirs)) => own == theirs,
                _ => name_key(text(&own["name"])) == name_key(text(&theirs["name"])),
            }
    }

    /// The time that the customer is there, without clean-up.
    pub fn span(&self) -> Span {
        (
            self.start(),
            span(&list_or_none(&self.data["plan"]["then"]).last().unwrap_or(&self.data["plan"]["first"])["during"]).1,
        )
    }

    pub fn segments(&self) -> impl Iterator<Item = &Value> {
        [&self.data["plan"]["first"]].into_iter().chain(list_or_none(&self.data["plan"]["then"]))
    }

    /// The status that `staff` gave her own part, or else the visit's.
    pub fn status_of(&self, staff: &str) -> &Value {
        self.data["part_marks"].get(staff).unwrap_or(&self.data["status"])
    }

    /// Whether it is one date of a series that staff booked. A phone's list says so only once the booking has its customer's id.
    pub fn is_standing(&self) -> bool {
        self.data["series"].is_string() && self.data["made_by"] == "staff" && self.data["customer"]["id"].is_string()
    }

    pub fn price(&self) -> u64 {
        self.segments().filter_map(|segment| segment["price"]["minor"].as_u64()).sum()
    }

    pub fn uses(&self) -> Vec<Use> {
        uses(&self.data)
    }

    pub fn start(&self) -> Moment {
        span(&self.data["plan"]["first"]["during"]).0
    }

    /// Whether the booking, or someone's part of it, starts at `start`.
    pub fn has_part_at(&self, start: Moment) -> bool {
        self.start() == start
            || list_or_none(&self.data["plan"]["then"]).iter().any(|segment| span(&segment["during"]).0 == start)
    }

    pub fn date(&self) -> &str {
        text(&self.data["plan"]["promised"]).get(..10).unwrap_or_default()
    }
}
