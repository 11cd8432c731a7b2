//! The errands that race with a customer's record: barring, notes, corrections, and what a service needs first.

use futures::join;
use rand::RngExt;
use serde_json::{Value, json};

use super::callers::Driver;
use crate::shop::with;

impl Driver<'_> {
    pub async fn mind_the_customers(&mut self) -> Value {
        let town = self.town;
        let (id, phone) = self.booking();
        let set = |fields: Value| town.staff("set_customer", with(json!({"customer_phone": phone}), fields));
        match self.rng.random_range(0..7) {
            0 | 1 => {
                let note = |name: &str, note: &str| set(json!({"customer_name": name, "note": note}));
                join!(note("Carla", "Early"), note("Davi", "Late"));
                join!(note("Carla", ""), note("Davi", "")).0
            }
            2 => {
                let who = json!({"booking_id": id, "customer_name": self.pick(&["Carla", "Davi"]), "customer_phone": self.phone()});
                town.staff("edit", who).await
            }
            3 => {
                town.staff("edit", json!({"booking_id": id, "minutes": self.pick(&[30, 60, 120]), "notes": "Carla's"}))
                    .await
            }
            5 => {
                let mut client =
                    |name| json!({"customer_name": name, "customer_phone": self.phone(), "note": "From the list"});
                let list = json!({"clients": [client("Carla"), client("Davi"), client("Tina")]});
                join!(town.staff("import_clients", list.clone()), town.staff("import_clients", list)).0
            }
            4 => town.staff("set_status", json!({"booking_id": id, "paid": self.rng.random_range(1..100)})).await,
            _ => town.staff("customers", json!({"query": self.pick(&["car", "1001"])})).await,
        }
    }

    /// Confirms a booking just as its number is barred.
    pub async fn book_while_barring(&mut self) {
        let town = self.town;
        let wish = self.wish();
        let key = self.pick(&[&town.desk, &town.customer]);
        let bar =
            |barred| town.staff("set_customer", json!({"customer_phone": wish["customer_phone"], "barred": barred}));
        town.tool(key, "create_booking", wish.clone()).await;
        let confirm = async {
            town.wire.delay(60).await;
            town.tool(key, "create_booking", with(wish.clone(), json!({"customer_confirmed": true}))).await
        };
        join!(bar(true), confirm);
        bar(false).await;
    }

    /// Confirms a tint just as the cut that it needs becomes a no-show.
    pub async fn book_while_losing_the_prerequisite(&mut self) {
        let town = self.town;
        let who =
            json!({"customer_name": "Tina", "customer_phone": self.phone(), "staff": "ana", "extra_services": null});
        let earlier = json!({"service": "cut", "date": format!("2026-11-{}", self.rng.random_range(10..30)), "time": self.time()});
        let cut = town.staff("book", with(who.clone(), earlier)).await;
        let tint = with(with(self.wish(), who), json!({"service": "tint"}));
        town.tool(&town.desk, "create_booking", tint.clone()).await;
        join!(
            town.staff("set_status", json!({"booking_id": cut["booking"]["id"], "status": "no_show"})),
            town.tool(&town.desk, "create_booking", with(tint, json!({"customer_confirmed": true}))),
        );
    }
}
