//! A business that works at several places.

mod booking;
mod file;
mod telling;

use serde_json::{Value, json};
use slotkeeper_tests::shop::*;

/// On Wednesdays Ana changes places at noon, and on Thursdays she is in the south. Bia is always in the north.
fn two_places() -> Value {
    let mut file = salon();
    file["places"] = json!([
        {"id": "north", "name": "Santana", "address": "Rua Alfa 1"},
        {"id": "south", "name": "Moema", "address": "Rua Beta 2", "phone": "11 5555-0199"},
    ]);
    file["rules"] = json!({"travel_minutes": 60, "reminder_hours": []});
    file["waitlist"] = true.into();
    file["staff"][0]["hours"] =
        json!({"wed": ["09:00-12:00 @north", "12:00-18:00 @south"], "thu": ["09:00-18:00 @south"]});
    file["staff"][1]["hours"] = json!({"wed": ["09:00-18:00 @north"], "thu": ["09:00-18:00 @north"]});
    file
}

async fn shown(shop: &Shop, id: &str) -> Value {
    done(shop.staff("booking", json!({"booking_id": id})).await)["booking"].take()
}

fn moving(id: &str, changes: Value) -> Value {
    with(json!({"booking_id": id, "customer_phone": CARLA}), changes)
}
