//! Runs that begin with a diary of format 1, which is upgraded while everyone is at work on it.

use serde_json::json;
use slotkeeper_actions::Action;
use slotkeeper_engine::Call;
use slotkeeper_rules::access::caller;

use super::callers::{Caller, business};
use crate::shop::{Shop, done, with};

/// Gives `shop` its business as format 1 stored one, which knew no prerequisites.
pub async fn in_format_1(shop: Shop) -> Shop {
    let mut file = business(&[]);
    file["services"][3] = with(file["services"][0].clone(), json!({"id": "other", "name": "Other"}));
    file["staff"][0]["services"] = json!(["cut", "colour", "yoga", "spin"]);
    let unstored = json!({"value": {"config": file, "applied": 0, "joined": {}, "secret": "0"}, "revision": {"seq": 0, "digest": ""}});
    let call = json!({"id": "first", "business": "aurora", "config": unstored, "actor": "staff", "caller": caller::Caller::staff(), "tool": "apply", "arguments": {"config": file}});
    let call: Call = serde_json::from_value(call).expect("a call");
    done(shop.engine.run(Action::Apply.handler(), &call).await.0);
    shop.as_role(json!({"role": "front_desk"})).await
}

impl Caller<'_> {
    /// More than one round of an upgrade takes.
    pub async fn book_in_format_1(&mut self) {
        self.town.wire.state().is_format_1 = true;
        let past = |n: usize| json!({"date": format!("2026-12-{:02}", 1 + n % 28), "time": "18:00", "service": "cut", "staff": "ana", "status": "completed", "customer_name": "Carla", "customer_phone": crate::shop::phone(n)});
        self.town.desk.import((0..30).map(past).collect()).await;
        for _ in 0..10 {
            self.town.staff("book", self.wish()).await;
        }
        self.town.wire.state().is_format_1 = false;
    }

    /// Runs it until it says that it is done, as the command does.
    pub async fn upgrade(&mut self) {
        self.town.wire.delay(200).await;
        while self.town.staff("upgrade", json!({})).await["ok"] != true {}
    }
}
