//! Nothing that the booking tools say leads an agent to say something untrue.

mod courses;
mod menu;
mod needs_change;
mod renaming;
mod say;
mod searching;

use serde_json::{Value, json};
use slotkeeper_tests::shop::*;

const TUE: &str = "2027-01-12";
const CARER: &str = "+5511955550189";

/// The salon with `changes`, as Carla's own call reaches it.
async fn called_by_carla(changes: Value) -> Shop {
    Shop::open(with(salon(), changes)).await.caller(CARLA).await
}

/// The salon, where a colour needs a manicure 48 hours before.
fn with_a_prerequisite() -> Value {
    let mut config = salon();
    config["services"][1]["requires"] = json!({"any_of": ["nails"], "hours_before": 48});
    with(config, json!({"waitlist": true}))
}

/// Rui, on a number of his own, with `changes` applied.
fn rui(changes: Value) -> Value {
    with(json!({"customer_name": "Rui Melo", "customer_phone": phone(1)}), changes)
}

async fn diary(shop: &Shop) -> Value {
    shop.all("bookings", "bookings", json!({"customer_phone": CARLA})).await
}
