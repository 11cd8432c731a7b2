//! Runs that begin with a diary of format 1 or 2, which is upgraded while everyone is at work on it.

use futures::future::join_all;
use serde_json::{Value, json};

use super::callers::{Driver, business};
use crate::shop::{done, list_or_none, phone, with};

/// The business file that a diary of `format` starts with. Format 2 had no places, and format 1 no prerequisites either.
pub fn file_of_format(format: u8) -> Value {
    let mut file = business(&[]);
    if format < 3 {
        let without_hours = |n: usize| with(file["staff"][n].clone(), json!({"hours": null}));
        file["staff"] = json!([without_hours(0), without_hours(1)]);
        file["services"].as_array_mut().and_then(Vec::pop);
        file["rules"].as_object_mut().and_then(|rules| rules.remove("travel_minutes"));
        file.as_object_mut().and_then(|file| file.remove("places"));
    }
    if format == 1 {
        file["services"][3] = with(file["services"][0].clone(), json!({"id": "other", "name": "Other"}));
        file["staff"][0]["services"] = json!(["cut", "colour", "yoga", "spin"]);
    }
    file
}

impl Driver<'_> {
    /// Makes `count` past bookings and a few upcoming ones, as `format` stored them. Returns the past ones.
    pub async fn book_in_format(&mut self, format: u8, count: usize) -> Value {
        let desk = &self.town.desk;
        // These records get a note on each of several names when the diary is rewritten.
        for n in (0..4).filter(|_| format == 2) {
            let number = json!({"customer_phone": phone(n), "note": "Landline", "barred": n == 3});
            done(desk.staff("set_customer", number).await);
        }
        let past = |n: usize| {
            let name = ["Carla", "Carla Dias", "Dias, Carla"][n % 3];
            json!({"date": format!("2026-12-{:02}", 1 + n % 28), "time": "18:00", "service": "cut", "staff": "ana", "status": "completed", "customer_name": name, "customer_phone": phone(n / 3)})
        };
        desk.import((0..count).map(past).collect()).await;
        for _ in 0..10 {
            self.town.staff("book", self.wish()).await;
        }
        self.town.wire.rewrite_in_format(format);
        desk.all("bookings", "bookings", json!({"from": "2026-12-01", "to": "2026-12-31"})).await
    }

    /// Runs `upgrade` until it is done, as the command does. Meanwhile the file is applied again, and the `old`
    /// bookings change.
    pub async fn upgrade(&mut self, format: u8, old: Value) {
        let town = self.town;
        town.wire.delay(200).await;
        let is_done = |reply: Value| reply["ok"] == true && reply["cursor"].is_null();
        let rounds = async { while !is_done(town.staff("upgrade", json!({})).await) {} };
        let apply = async {
            town.wire.delay(150).await;
            if old.is_array() {
                town.staff("apply", json!({"config": with(file_of_format(format), json!({"about": "Changed"}))})).await;
            }
        };
        let mark = async |bookings: &[Value]| {
            for booking in bookings {
                town.wire.delay(400).await;
                town.staff("set_status", json!({"booking_id": booking["id"], "status": "no_show"})).await;
            }
        };
        futures::join!(rounds, apply, join_all(list_or_none(&old).chunks(10).map(mark)));
    }
}
