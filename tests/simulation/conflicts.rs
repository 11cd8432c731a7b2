//! Errands that race a booking against a new block or file, and the check that staff are told of every booking that lost.

use futures::join;
use rand::RngExt;
use serde_json::{Value, json};

use super::callers::Driver;
use super::checker::History;
use super::revision::{Moment, RecordState, Use, overlap, span, text};
use crate::shop::{list_or_none, with};

impl Driver<'_> {
    /// Restores, lengthens or imports a booking just as its time is blocked for everyone. The block stays in force, so it is on a
    /// date that no other errand uses.
    pub async fn take_time_while_it_is_blocked(&mut self) -> Value {
        let town = self.town;
        let date = format!("2028-{:02}-{:02}", self.rng.random_range(1..=12), self.rng.random_range(1..=28));
        let wish = json!({"service": "cut", "staff": "ana", "date": date, "time": "19:00", "customer_name": "Lena"});
        let (action, fields) = match self.rng.random_range(0..3) {
            0 => ("import", json!({"rows": [wish]})),
            1 => {
                let booked = town.staff("book", with(wish, json!({"time": "18:30"}))).await;
                ("edit", json!({"booking_id": booked["booking"]["id"], "minutes": 60}))
            }
            _ => {
                let booking = json!({"booking_id": town.staff("book", wish).await["booking"]["id"]});
                town.staff("cancel", booking.clone()).await;
                ("set_status", with(booking, json!({"status": "confirmed"})))
            }
        };
        join!(town.staff("block", json!({"date": date, "start": "19:00", "end": "20:00"})), town.staff(action, fields))
            .0
    }
}

impl History {
    fn lies_in_a_block(&self, booking: &RecordState) -> bool {
        let is_accepted = |block: &RecordState| {
            list_or_none(&booking.data["accepted"]).contains(&json!({"blocked": block.data["id"]}))
        };
        let covers = |blocked: Use| {
            booking.segments().any(|it| it["staff_id"] == blocked.who && overlap(span(&it["during"]), blocked.span))
        };
        self.latest("blocks")
            .filter(|block| block.is_active() && !is_accepted(block))
            .flat_map(RecordState::uses)
            .any(covers)
    }

    /// Staff can put a class on although the business is closed, so seats are left out.
    fn lies_on_a_closed_day(&self, booking: &RecordState) -> bool {
        let closed = self.current("business#file").map_or(&[][..], |file| list_or_none(&file.data["config"]["closed"]));
        closed.iter().any(|date| date == booking.date())
            && booking.data["plan"]["first"]["seat"] != true
            && !list_or_none(&booking.data["accepted"]).contains(&json!("closed"))
    }

    /// The upcoming bookings in a block or on a closed day that staff neither chose, nor have among their `conflicts`.
    pub fn unlisted_conflicts(&self, conflicts: &Value, now: Moment) -> Vec<String> {
        let is_listed =
            |it: &RecordState| list_or_none(conflicts).iter().any(|listed| listed["booking"]["id"] == it.data["id"]);
        let upcoming = self.latest("bookings").filter(|it| it.is_active() && it.start() > now);
        let unlisted =
            upcoming.filter(|it| (self.lies_in_a_block(it) || self.lies_on_a_closed_day(it)) && !is_listed(it));
        unlisted
            .map(|it| format!("staff were not told of the conflict of {} on {}", text(&it.data["id"]), it.date()))
            .collect()
    }
}
