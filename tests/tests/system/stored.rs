//! What an earlier version stored still opens. The file in `tests/stored/` is never regenerated.

use serde_json::{Value, json};
use slotkeeper_embedded::Database;
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::events::notice::Notice;
use slotkeeper_tests::shop::*;
use slotkeeper_tests::tables::{Item, put};

#[tokio::test]
async fn a_diary_of_format_one_is_whole_and_can_be_worked_on() {
    let database = Database::in_memory().unwrap();
    let mut shop = Shop::over(database.clone(), database.store().await.unwrap(), 0);
    let mut lines =
        include_str!("../../stored/format-1.jsonl").lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let kept = lines.next().unwrap();
    lines.for_each(|line| put(&database, line["table"].as_str().unwrap(), &Item(line["item"].clone())));
    shop.key = kept["key"].as_str().unwrap().into();
    let checkpoint = json!({"checkpoint": kept["checkpoint"]});
    done(shop.verify(checkpoint.clone()).await);

    let bookings = shop.all("bookings", "bookings", json!({"from": "2026-01-01"})).await;
    let customers = ["Carla Dias", "Júlia Araújo", "(erased)", "João Peçanha", "Carla Dias", "Rui Melo", "Carla Dias"];
    assert_eq!((each(&bookings, "customer"), &bookings[1]["price"]), (customers.into(), &json!("1250.50 BRL")));
    assert_eq!(outcome(&shop.ask(json!({"service": "haircut", "customer_phone": phone(1)})).await), "slot_taken");
    let carlas = bookings[6]["id"].as_str().unwrap();
    assert_eq!(outcome(&shop.reschedule(carlas, THU, "14:00").await), "staff_off");
    assert_eq!(outcome(&shop.reschedule(carlas, THU, "10:00").await), "rescheduled");
    let approved = shop.staff("approve", json!({"request_id": bookings[5]["pending_request"]["id"]})).await;
    assert_eq!(approved["booking"]["starts_at"], "2027-01-13T11:00:00-03:00");
    done(shop.verify(checkpoint).await);
}

#[test]
fn news_that_format_one_left_unsent_is_still_read_from_its_log() {
    let lines =
        include_str!("../../stored/format-1.jsonl").lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let entries = lines.filter(|line| line["table"] == "audit").map(|mut line| Item(line["item"].take()).data());
    let notices =
        entries.flat_map(|entry| Notice::of_entry(&serde_json::from_value(entry).unwrap(), &Digest::default()));
    assert_eq!(
        notices.map(|notice| notice.news.name()).collect::<Vec<_>>(),
        ["booking.created", "booking.created", "request.created"]
    );
}
