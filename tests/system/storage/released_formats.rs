//! What an earlier version stored still opens. The files in `tests/stored/` are never regenerated.

use serde_json::{Value, json};
use slotkeeper_embedded::Database;
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::events::notice::Notice;
use slotkeeper_tests::browser::Browser;
use slotkeeper_tests::shop::*;
use slotkeeper_tests::tables::{Item, put};

/// The shop in a file whose first line has a key and a checkpoint, and each of the others an item.
pub(super) async fn open(file: &str) -> (Shop, Value) {
    let database = Database::in_memory().expect("a database");
    let mut shop = Shop::over(database.clone(), database.store().await.expect("tables"), 0);
    let mut lines = file.lines().map(|line| serde_json::from_str::<Value>(line).expect("JSON"));
    let kept = lines.next().expect("a first line");
    lines.for_each(|line| put(&database, line["table"].as_str().expect("a table"), &Item(line["item"].clone())));
    shop.key = kept["key"].as_str().expect("a key").into();
    let checkpoint = json!({"checkpoint": kept["checkpoint"]});
    done(shop.verify(checkpoint.clone()).await);
    (shop, checkpoint)
}

#[tokio::test]
async fn a_number_that_format_one_gave_a_second_country_code_is_still_reached() {
    let (shop, checkpoint) = open(include_str!("../../stored/format-1-phones.jsonl")).await;
    done(shop.staff("upgrade", json!({})).await);
    let abroad = shop.called_from("12025550143");
    let found = abroad.call("find_bookings", json!({})).await;
    assert_eq!(each(&found["bookings"], "customer"), ["Sam Carter"]);
    let moved = json!({"booking_id": found["bookings"][0]["id"], "new_date": THU, "new_time": "15:00"});
    assert_eq!(outcome(&abroad.call("reschedule_booking", moved).await), "rescheduled");
    assert_eq!(shop.staff("erase", json!({"customer_phone": "12025550143"})).await["erased"], 1);
    done(shop.verify(checkpoint).await);
}

#[tokio::test]
async fn a_diary_of_format_one_is_whole_and_can_be_worked_on() {
    let (shop, checkpoint) = open(include_str!("../../stored/format-1.jsonl")).await;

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

#[tokio::test]
async fn until_the_upgrade_booking_works_and_what_needs_it_says_so() {
    let (shop, checkpoint) = open(include_str!("../../stored/format-1.jsonl")).await;
    let new = shop.book(json!({"service": "haircut", "date": "2027-01-20"})).await;
    let mut file = shop.staff("config", json!({})).await["config"].take();
    file["services"][0]["requires"] = json!({"any_of": ["haircut"]});
    let owner = shop.as_role(json!({"role": "owner"})).await;
    let needing = async || {
        [
            shop.staff("customers", json!({"query": "carla"})).await,
            owner.call("find_customers", json!({})).await,
            shop.staff("set_customer", json!({"customer_phone": phone(1), "barred": true})).await,
            shop.staff("apply", json!({"config": file})).await,
        ]
    };
    assert_eq!(needing().await.each_ref().map(outcome), ["needs_upgrade"; 4]);
    done(shop.verify(checkpoint.clone()).await);
    assert_eq!(shop.staff("upgrade", json!({})).await, json!({"ok": true, "bookings": 8}));
    let [carla, everyone, ..] = needing().await.map(done);
    let mut names = each(&everyone["customers"], "name");
    names.sort();
    assert_eq!(names, ["Carla Dias", "João Peçanha", "Júlia Araújo", "Rui Melo"]);
    assert_eq!(shop.staff("customers", json!({"query": new})).await, carla);
    let changes = async || shop.all("audit", "entries", json!({"changes_only": true})).await;
    let logged = changes().await;
    assert!(list(&logged).iter().any(|entry| entry["change"]["event"] == "upgraded"));
    done(shop.staff("upgrade", json!({})).await);
    assert_eq!(changes().await, logged);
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

const FORMAT_2: &str = include_str!("../../stored/format-2.jsonl");
/// A few minutes after the last change in that diary.
const SOON_AFTER: &str = "2027-01-11T08:10:00-03:00";

/// One of the secrets that were given out when the diary of format 2 was made.
fn given_out(name: &str) -> Value {
    let first_line = FORMAT_2.lines().next().expect("a first line");
    serde_json::from_str::<Value>(first_line).expect("JSON")[name].take()
}

#[tokio::test]
async fn a_diary_of_format_two_still_has_its_bookings_customers_and_figures() {
    let (shop, _) = open(FORMAT_2).await;
    shop.at(SOON_AFTER);
    done(shop.staff("upgrade", json!({})).await);
    assert_eq!(list(&shop.all("bookings", "bookings", json!({"from": "2026-01-01"})).await).len(), 19);
    let carla = shop.staff("customers", json!({"query": "carla"})).await;
    assert_eq!(each(&carla["customers"], "note"), ["Allergic to PPD"]);
    let blocks = shop.staff("blocks", json!({"from": "2026-01-01"})).await;
    assert_eq!(each_or_blank(&blocks["blocks"], "reason"), ["Dentist", "Lunch", "", "Staff meeting", "Bank", "Course"]);
    let december = shop.staff("report", json!({"from": "2026-12-01", "to": "2026-12-31"})).await;
    assert_eq!((&december["total"]["openMinutes"], &december["total"]["revenueCents"]), (&json!(32460), &json!(7500)));
    let waitlist = shop.staff("waitlist", json!({})).await;
    assert_eq!(each(&waitlist["waitlist"], "customer"), ["Ivo Paz", "Bel Souza"]);
}

#[tokio::test]
async fn an_amount_of_format_two_is_its_bookings_first_payment_and_can_be_refunded() {
    let (shop, checkpoint) = open(FORMAT_2).await;
    shop.at(SOON_AFTER);
    done(shop.staff("upgrade", json!({})).await);
    let december = shop.all("bookings", "bookings", json!({"from": "2026-12-01", "to": "2026-12-01"})).await;
    let refunded = done(shop.staff("refund", json!({"booking_id": december[0]["id"], "amount": 5})).await);
    assert_eq!(each(&refunded["booking"]["payments"], "amount")[0], "75.00 BRL");
    assert_eq!(refunded["booking"]["paid"], "70.00 BRL");
    done(shop.verify(checkpoint).await);
}

#[tokio::test]
async fn what_waited_for_staff_in_format_two_still_waits_and_can_be_decided() {
    let (shop, checkpoint) = open(FORMAT_2).await;
    shop.at(SOON_AFTER);
    let pending = done(shop.staff("pending", json!({})).await);
    let customers = |name: &str| -> Vec<&str> {
        list(&pending[name]).iter().filter_map(|it| it["booking"]["customer"].as_str()).collect()
    };
    assert_eq!(customers("requests"), ["Rui Melo", "João Peçanha"]);
    assert_eq!(customers("doubtful"), ["Tina Sá", "Zé Ninguém"]);
    assert_eq!(customers("conflicts"), ["Carla Dias", "Lia Prado"]);
    assert_eq!(each(&pending["unconfirmed"], "customer"), ["Téo Braga"]);
    assert_eq!(list(&pending["messages"]).len(), 2);
    for request in list(&pending["requests"]) {
        done(shop.staff("approve", json!({"request_id": request["id"]})).await);
    }
    done(shop.verify(checkpoint).await);
}

#[tokio::test]
async fn the_blocks_and_calendars_of_format_two_still_hold_and_its_blocks_can_be_lifted() {
    let (shop, checkpoint) = open(FORMAT_2).await;
    shop.at(SOON_AFTER);
    let ask = async |staff: &str, date: &str, time: &str| {
        let wanted =
            json!({"service": "haircut", "staff": staff, "date": date, "time": time, "customer_phone": phone(50)});
        outcome(&shop.ask(wanted).await).to_owned()
    };
    let blocked = [("bia", "2027-01-12", "12:00"), ("ana", "2027-01-12", "13:00"), ("cleo", "2027-01-26", "10:00")];
    for (staff, date, time) in blocked.into_iter().chain([("ana", "2027-01-21", "10:00")]) {
        assert_eq!(ask(staff, date, time).await, "staff_off", "{staff} on {date}");
    }
    for block in list(&shop.staff("blocks", json!({"from": "2026-01-01"})).await["blocks"]) {
        done(shop.staff("unblock", json!({"block_id": block["block_id"]})).await);
        done(shop.verify(checkpoint.clone()).await);
    }
    for (staff, date, time) in blocked {
        assert_eq!(ask(staff, date, time).await, "preview", "{staff} on {date}");
    }
}

#[tokio::test]
async fn the_secrets_that_format_two_gave_out_still_work() {
    let (shop, _) = open(FORMAT_2).await;
    shop.at(SOON_AFTER);
    let phone = Browser { cookie: given_out("cookie").as_str().unwrap().into(), ..Browser::new(&shop) };
    done(phone.staff("day", json!({})).await);
    let tokens = given_out("tokens");
    let refresh = json!({"grant_type": "refresh_token", "refresh_token": tokens["refresh_token"], "client_id": tokens["client_id"]});
    assert!(phone.token(&refresh).await["access_token"].is_string());
    done(Browser::new(&shop).join(&given_out("invitation"), 1).await.json());
    assert_eq!(shop.page("GET", given_out("link").as_str().unwrap(), "").await.status(), 200);
    assert_eq!(outcome(&shop.confirm(given_out("preview")).await), "confirmed");
}

#[tokio::test]
async fn a_diary_that_was_upgraded_to_format_two_is_upgraded_again() {
    let (shop, checkpoint) = open(include_str!("../../stored/format-2-upgraded.jsonl")).await;
    done(shop.staff("upgrade", json!({})).await);
    done(shop.verify(checkpoint).await);
    let carla = shop.staff("customers", json!({"query": "carla"})).await;
    assert_eq!(each(&carla["customers"], "name"), ["Carla Dias"]);
}
