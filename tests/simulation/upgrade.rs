//! Runs that begin with a diary of format 1, which is upgraded while everyone is at work on it.

use futures::future::join_all;
use serde_json::{Value, json};
use slotkeeper_actions::Action;
use slotkeeper_engine::Call;
use slotkeeper_rules::access::caller;

use super::callers::{Driver, business};
use crate::shop::{Shop, done, list_or_none, with};

/// The business file without its prerequisite, which format 1 did not support.
fn file_of_format_1() -> Value {
    let mut file = business(&[]);
    file["services"][3] = with(file["services"][0].clone(), json!({"id": "other", "name": "Other"}));
    file["staff"][0]["services"] = json!(["cut", "colour", "yoga", "spin"]);
    file
}

/// Gives `shop` its business as format 1 stored one.
pub async fn in_format_1(shop: Shop) -> Shop {
    let file = file_of_format_1();
    let unstored = json!({"value": {"config": file, "applied": 0, "joined": {}, "secret": "0"}, "revision": {"seq": 0, "digest": ""}});
    let call = json!({"id": "first", "business": "aurora", "config": unstored, "actor": "staff", "caller": caller::Caller::staff(), "tool": "apply", "arguments": {"config": file}});
    let call: Call = serde_json::from_value(call).expect("a call");
    done(shop.engine.run(Action::Apply.handler(), &call).await.0);
    shop.as_role(json!({"role": "front_desk"})).await
}

impl Driver<'_> {
    /// Makes `count` past bookings and a few upcoming ones as format 1 stored them. Returns the past ones.
    pub async fn book_in_format_1(&mut self, count: usize) -> Value {
        self.town.wire.state().is_format_1 = true;
        let past = |n: usize| json!({"date": format!("2026-12-{:02}", 1 + n % 28), "time": "18:00", "service": "cut", "staff": "ana", "status": "completed", "customer_name": "Carla", "customer_phone": crate::shop::phone(n)});
        self.town.desk.import((0..count).map(past).collect()).await;
        for _ in 0..10 {
            self.town.staff("book", self.wish()).await;
        }
        self.town.wire.state().is_format_1 = false;
        self.town.desk.all("bookings", "bookings", json!({"from": "2026-12-01", "to": "2026-12-31"})).await
    }

    /// Runs `upgrade` until it is done, as the command does. Meanwhile the file is applied again, and the `old`
    /// bookings change.
    pub async fn upgrade(&mut self, old: Value) {
        let town = self.town;
        town.wire.delay(200).await;
        let is_done = |reply: Value| reply["ok"] == true && reply["cursor"].is_null();
        let rounds = async { while !is_done(town.staff("upgrade", json!({})).await) {} };
        let apply = async {
            town.wire.delay(150).await;
            if old.is_array() {
                town.staff("apply", json!({"config": with(file_of_format_1(), json!({"about": "Changed"}))})).await;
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
