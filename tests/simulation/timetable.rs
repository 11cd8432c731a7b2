//! Classes and blocks as the checker states them.

use chrono::TimeDelta;
use serde_json::Value;

use super::callers::{SEATS, SPIN_SEATS};
use super::checker::History;
use super::revision::{RecordState, Use, moment, text};
use super::rules::broken;
use super::transactions::Commit;
use crate::shop::list_or_none;

impl History {
    /// The sessions that take place on `date`: those that staff have arranged, and the rest of the file's.
    fn sessions(&self, date: &str, blocked: &[Use]) -> Vec<Use> {
        let is_closed = self
            .current("business#file")
            .is_some_and(|file| list_or_none(&file.data["config"]["closed"]).iter().any(|it| it == date));
        let mut sessions = Vec::from(Use::classes(date));
        sessions.retain(|usual| {
            !is_closed && self.latest("sessions").all(|it| moment(text(&it.data["start"])) != usual.span.0)
        });
        for arranged in self.latest("sessions") {
            let is_on = |it: &Use| !is_closed || arranged.data["teachers"][&it.who][0] == "despite_hours";
            sessions.extend(arranged.uses().into_iter().filter(is_on));
        }
        sessions.retain(|session| !blocked.iter().any(|block| block.clashes(session)));
        sessions
    }

    /// The rules about classes and blocks that the newest revision of `name` breaks, if it gave a booking a new time.
    pub fn broken_timetable(&self, name: &str, entry: &Value) -> Vec<&'static str> {
        let mut revisions = self.records[name].iter().rev();
        let Some(new) = revisions.next().filter(|it| it.item.shelf() == "bookings" && it.holds()) else {
            return vec![];
        };
        if revisions.next().is_some_and(|old| old.holds() && old.uses() == new.uses()) {
            return vec![];
        }
        let blocked: Vec<Use> = self.latest("blocks").filter(|it| it.is_active()).flat_map(RecordState::uses).collect();
        let mine = new.uses();
        let sessions = self.sessions(new.date(), &blocked);
        let is_agents = ["create_booking", "reschedule_booking", "use_page", "approve"].contains(&text(&entry["tool"]));
        // Clean-up and processing may run into a block, and no service has either in its first half hour.
        let start = Use {
            who: text(&new.data["plan"]["first"]["staff_id"]).into(),
            span: (new.start(), new.start() + TimeDelta::minutes(30)),
            is_seat: false,
        };

        let seat = mine.iter().find(|it| it.is_seat);
        let class = |it: &RecordState| (it.data["plan"]["first"]["service_id"].clone(), it.start());
        // While pupils are being moved to a substitute, those who have not moved yet count too.
        let is_the_only = seat.is_some_and(|seat| sessions.iter().filter(|it| it.span == seat.span).eq([seat]));
        let pupils = self.latest("bookings").filter(|it| it.holds() && class(it) == class(new));
        let pupils = pupils.filter(|it| (is_agents && is_the_only) || it.uses() == mine).count();
        let mut ahead = sessions.iter().filter(|session| session.span.1 > moment(text(&entry["at"])));
        broken([
            ("in a block", is_agents && blocked.iter().any(|block| block.clashes(&start))),
            ("a seat in a session that is not on", is_agents && seat.is_some_and(|seat| !sessions.contains(seat))),
            ("more than the seats", seat.is_some() && pupils > if class(new).0 == "spin" { SPIN_SEATS } else { SEATS }),
            ("over a class", ahead.any(|session| mine.iter().any(|mine| mine.clashes(session)))),
        ])
    }

    /// The one item that every booking reads must have each block for everyone that is in force, and none that was lifted.
    pub fn broken_wide_blocks(&self, commit: &Commit) -> Vec<&'static str> {
        let mut puts = commit.actions.iter().filter(|action| action.kind == "Put");
        let Some(item) = puts.find(|action| action.item.shelf() == "wide_blocks").map(|action| action.item.data())
        else {
            return vec![];
        };
        let is_listed =
            |block: &RecordState| list_or_none(&item["blocks"]).iter().any(|it| it["id"] == block.data["id"]);
        let is_left_out = |block: &RecordState| block.is_active() && block.data["staff"].is_null() && !is_listed(block);
        broken([
            ("a lifted block is back", self.latest("blocks").any(|it| !it.is_active() && is_listed(it))),
            ("a block for everyone was lost", self.latest("blocks").any(is_left_out)),
        ])
    }
}
