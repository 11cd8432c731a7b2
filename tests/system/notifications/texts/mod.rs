//! What reaches the customer's phone.

mod caps;
mod sender;
mod truth;
mod untold;
mod waiting;
mod wording;

use serde_json::{Value, json};
use slotkeeper_tests::shop::*;
use slotkeeper_tests::twilio::Twilio;

const NOTHING: [&str; 0] = [];
const NIGHT: &str = "2027-01-11T23:00:00-03:00";
const MORNING: &str = "2027-01-12T08:00:00-03:00";

async fn open(changes: Value) -> (Shop, Twilio) {
    let shop = Shop::open(with(salon(), changes)).await;
    let twilio = Twilio::added_to(&shop).await;
    (shop, twilio)
}

fn no_reminders() -> Value {
    json!({"rules": {"reminder_hours": []}})
}

/// A shop with no reminders, and a booking on Wednesday at 10:00 that Carla has been texted about.
async fn with_a_booking() -> (Shop, Twilio, String) {
    let (shop, twilio) = open(no_reminders()).await;
    let booking = shop.seat(json!({})).await;
    twilio.hears(&shop).await;
    (shop, twilio, booking)
}

async fn stranger(shop: &Shop) -> Shop {
    shop.as_role(json!({"role": "customer", "unverified_per_day": 1000})).await
}

async fn move_to(shop: &Shop, booking: &str, date: &str, time: &str) {
    done(shop.staff("move", json!({"booking_id": booking, "new_date": date, "new_time": time})).await);
}

async fn cancel(shop: &Shop, booking: &str) {
    done(shop.staff("cancel", json!({"booking_id": booking})).await);
}

fn moved(when: &str) -> String {
    format!("Studio Aurora: your booking has changed. It is now Haircut with Ana Lima on {when}.")
}

async fn errors(shop: &Shop, fate: &str) -> Vec<String> {
    each(&done(shop.staff("webhooks", json!({})).await)[fate], "error").into_iter().map(String::from).collect()
}

/// The id of each booking whose customer staff should ring.
async fn untold(shop: &Shop) -> Vec<String> {
    let pending = done(shop.staff("pending", json!({})).await);
    list(&pending["untold"]).iter().map(|it| it["booking"]["id"].as_str().expect("an id").into()).collect()
}
