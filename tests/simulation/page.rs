//! Errands of whoever holds a text's link.

use futures::future::{join, join_all};
use rand::RngExt;
use serde_json::{Value, json};
use slotkeeper_page::USE_PAGE;
use slotkeeper_rules::access::caller::Caller;
use slotkeeper_rules::access::role::Role;

use super::callers::Driver;

const BUTTONS: [&str; 10] =
    ["attend", "attend", "cancel", "cancel", "disown", "disown_one", "move", "move", "stop_texts", "start_texts"];

impl Driver<'_> {
    /// Presses two buttons at once, or one twice, on pages that may be stale.
    pub async fn use_the_page(&mut self, id: Value, phone: Value) {
        let town = self.town;
        let holder = Caller { number: phone.as_str().map(String::from), ..Caller::of(Role::Customer, None) };
        let first = self.press(&id, &phone);
        let second = if self.rng.random_bool(0.3) { first.clone() } else { self.press(&id, &phone) };
        let run = |press| town.run(&USE_PAGE, "page", holder.clone(), press);
        join(run(first), run(second)).await;
    }

    /// Staff erase everyone on a number, just as the page of one of its bookings is asked to stop the texts.
    pub async fn erase_as_she_stops_her_texts(&mut self) -> Value {
        let (town, phone) = (self.town, self.phone());
        let hers = town.bookings.borrow().iter().rfind(|(_, number)| *number == phone).map(|(id, _)| id.clone());
        let holder = Caller { number: Some(phone.clone()), ..Caller::of(Role::Customer, None) };
        let press = hers.map(|id| json!({"button": "stop_texts", "bookings": [{"booking_id": id, "revision": 1}]}));
        let stop = join_all(press.map(|press| town.run(&USE_PAGE, "page", holder, press)));
        join(town.staff("erase", json!({"customer_phone": phone, "everyone": true})), stop).await.0
    }

    /// A press on the page of the booking `id`. Some are also for other bookings of its number, as a party's are.
    fn press(&mut self, id: &Value, phone: &Value) -> Value {
        let button = self.pick(&BUTTONS);
        let mut ids = vec![id.clone()];
        if ["attend", "cancel"].contains(&button) && self.rng.random_bool(0.3) {
            let made = self.town.bookings.borrow();
            let others = made.iter().rev().filter(|(other, number)| other != id && number == phone);
            ids.extend(others.take(2).map(|(other, _)| other.clone()));
        }
        let seen = |id| json!({"booking_id": id, "revision": self.pick(&[1, 1, 1, 2, 3])});
        let bookings: Vec<Value> = ids.into_iter().map(seen).collect();
        let to = format!("{}T{}:00", self.date(), self.time());
        let staff = self.pick(&[None, None, Some("ana"), Some("bia")]);
        json!({"button": button, "bookings": bookings, "to": to, "staff": staff})
    }
}

/// The revision that a press named for the stored `booking`, if it named that booking.
pub fn revision_seen(arguments: &Value, booking: &Value) -> Option<u64> {
    let seen = arguments["bookings"].as_array()?.iter().find(|seen| seen["booking_id"] == booking["id"])?;
    seen["revision"].as_u64()
}

/// Whether a press could change the stored `record` without naming it. "This wasn't me" clears what is unverified under its
/// number, and the buttons for texts change only customers' and numbers' records.
pub fn may_change_unnamed(arguments: &Value, number: Option<&str>, record: &Value) -> bool {
    match arguments["button"].as_str() {
        Some("disown") => {
            let phone = record["customer"]["phone"].as_str().or(record["words"]["phone"].as_str());
            let is_unverified = record["pool"] == "unverified" || record["verification"] == "unverified";
            is_unverified && record["adopted"] != true && phone == number
        }
        Some("stop_texts" | "start_texts") => record["plan"].is_null(),
        _ => false,
    }
}
