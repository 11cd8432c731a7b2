//! Large diaries, and diaries that keep changing: nothing stalls, and nothing passes one of AWS's limits.

use std::cell::Cell;
use std::time::Duration;

use serde_json::{Value, json};
use slotkeeper_embedded::Database;
use slotkeeper_tests::line::Line;
use slotkeeper_tests::shop::*;
use slotkeeper_tests::simulation::with_latency;

/// Eight hours of five-minute appointments, which make 96 in a day for each of Ana and Bia.
fn quick_salon() -> Value {
    let mut file = with(salon(), json!({"rules": {"slot_minutes": 5}, "waitlist": true}));
    file["services"][0]["minutes"] = 5.into();
    file
}

fn rows(count: usize, more: Value) -> Vec<Value> {
    let row = |n: usize| {
        let (day, staff, slot) = (12 + n / 192, ["ana", "bia"][n % 2], n / 2 % 96);
        let time = format!("{:02}:{:02}", 9 + slot / 12, slot % 12 * 5);
        let row = json!({"service": "cut", "staff": staff, "date": format!("2027-01-{day}"), "time": time, "customer_name": "Walk-in"});
        with(row, more.clone())
    };
    (0..count).map(row).collect()
}

async fn on_a_line(file: Value) -> (Shop, Line) {
    let (shop, line) = Line::to(Database::in_memory().expect("a database")).await;
    (shop.furnished(file).await, line)
}

/// How many of the requests that `work` makes are of `operation`, and name `shelf`.
async fn count(line: &Line, operation: &str, shelf: &str, work: impl Future) -> usize {
    line.state().transcript = Some(vec![]);
    work.await;
    let requests = line.state().transcript.take().unwrap_or_default();
    requests.iter().filter(|(name, request, _)| name == operation && request.contains(&format!("#{shelf}\""))).count()
}

#[tokio::test]
async fn a_cause_that_has_ended_leaves_no_bookings_to_judge() {
    let (shop, line) = on_a_line(quick_salon()).await;
    shop.import(rows(20, json!({}))).await;
    let look = || count(&line, "BatchGetItem", "bookings", shop.staff("day", json!({"date": THU})));

    let block = done(shop.staff("block", json!({"date": "2027-01-12"})).await);
    done(shop.staff("apply", json!({"config": with(quick_salon(), json!({"about": "Parking"}))})).await);
    assert_eq!(look().await, 1);
    done(shop.staff("unblock", json!({"block_id": block["block_id"]})).await);
    assert_eq!(look().await, 0);

    done(shop.staff("apply", json!({"config": with(quick_salon(), json!({"closed": ["2027-01-12"]}))})).await);
    assert_eq!(look().await, 1);
    done(shop.staff("apply", json!({"config": quick_salon()})).await);
    assert_eq!(look().await, 0);
}

#[tokio::test]
async fn only_as_many_conflicts_are_read_as_are_shown_and_the_rest_follow() {
    let (shop, line) = on_a_line(quick_salon()).await;
    shop.import(rows(700, json!({}))).await;
    let closure = done(shop.staff("block", json!({"date": "2027-01-12", "until": "2027-01-20"})).await);
    assert_eq!(list(&closure["conflicts"]).len(), 700);
    assert_eq!(count(&line, "BatchGetItem", "bookings", shop.staff("pending", json!({}))).await, 5);

    shop.at("2027-01-14T08:00:00-03:00");
    let pending = shop.staff("pending", json!({})).await;
    assert_eq!(
        (list(&pending["conflicts"]).len(), &pending["conflicts"][0]["booking"]["date"]),
        (700 - 2 * 192, &json!(THU))
    );
}

#[tokio::test]
async fn a_move_that_only_drops_a_service_is_conditional_on_the_blocks() {
    let (shop, line) = on_a_line(salon()).await;
    let id = shop.seat(json!({"extra_services": ["nails"], "staff": "bia"})).await;
    let shorten = async { done(shop.staff("move", json!({"booking_id": id, "service": "cut"})).await) };
    assert_eq!(count(&line, "TransactWriteItems", "wide_blocks", shorten).await, 1);
}

/// Books on Saturday, one booking after another, until `change` is done. Gives its reply, and the bookings made before that.
async fn while_bookings_come_in(shop: &Shop, change: impl Future<Output = Value>) -> (Value, Vec<String>) {
    let is_done = Cell::new(false);
    let change = async {
        let reply = change.await;
        is_done.set(true);
        reply
    };
    let book = async {
        let mut booked = vec![];
        for row in rows(192, json!({"date": "2027-01-16"})).into_iter().take_while(|_| !is_done.get()) {
            let reply = done(shop.staff("book", row).await);
            booked.extend(
                list(&reply["warnings"]).is_empty().then(|| reply["booking"]["id"].as_str().expect("an id").to_owned()),
            );
            tokio::time::sleep(Duration::from_millis(15)).await;
        }
        assert!(is_done.get(), "the change was still waiting when the bookings stopped");
        booked
    };
    futures::join!(change, book)
}

#[tokio::test(start_paused = true)]
async fn a_file_or_a_block_goes_through_while_bookings_keep_coming_and_misses_none_of_them() {
    let closed = json!({"config": with(quick_salon(), json!({"closed": ["2027-01-16"]}))});
    for (action, fields) in [("apply", closed), ("block", json!({"date": "2027-01-16"}))] {
        let shop = with_latency(quick_salon(), 1).await;
        shop.import(rows(1, json!({"date": "2027-01-16", "time": "17:30"}))).await;
        let (reply, booked) = while_bookings_come_in(&shop, shop.staff(action, fields)).await;
        let told = list(&done(reply)["conflicts"]).len();
        let pending = shop.staff("pending", json!({})).await;
        let listed: Vec<&str> =
            list(&pending["conflicts"]).iter().filter_map(|it| it["booking"]["id"].as_str()).collect();
        assert!(booked.iter().all(|id| listed.contains(&id.as_str())), "{action}");
        // A block of one day is quick enough to get in between two bookings.
        assert!(action == "block" || told < listed.len(), "the file was never overtaken");
    }
}

/// A note of 10,000 characters and 40 KB.
fn longest_notes() -> Value {
    json!({"notes": "😀".repeat(10_000)})
}

#[tokio::test]
async fn long_notes_neither_pass_a_transactions_size_nor_a_replys() {
    let (shop, line) = on_a_line(quick_salon()).await;
    line.state().transcript = Some(vec![]);
    shop.import(rows(170, with(longest_notes(), json!({"customer_phone": CARLA, "status": "cancelled"})))).await;
    let requests = line.state().transcript.take().unwrap_or_default();
    assert!(requests.iter().all(|(_, request, _)| request.len() < 4_000_000));

    let day = done(shop.staff("day", json!({"date": "2027-01-12"})).await);
    let cut = day["bookings"].as_object().unwrap().values().find(|it| it["notes_truncated"] == true).unwrap();
    let whole = shop.staff("booking", json!({"booking_id": cut["id"]})).await;
    assert_eq!(whole["booking"]["notes"], longest_notes()["notes"]);
    let owner = shop.as_role(json!({"role": "owner"})).await;
    let agenda = done(owner.call("get_appointments_today", json!({"date": "2027-01-12"})).await);
    assert_eq!(
        (list(&agenda["appointments"]).len(), &agenda["appointments"][169]["notesTruncated"]),
        (170, &json!(true))
    );
    let page = shop.staff("bookings", json!({})).await;
    assert!([day, agenda, page].iter().all(|reply| reply.to_string().len() < 1_000_000));

    let exported = shop.all("bookings", "bookings", json!({})).await;
    assert_eq!(list(&exported).iter().filter(|it| it["notes"] == longest_notes()["notes"]).count(), 170);
}

#[tokio::test]
async fn clearing_a_flood_reads_the_diary_once_and_once_more_to_see_that_it_is_done() {
    let (shop, line) = on_a_line(quick_salon()).await;
    let chat = shop.as_role(json!({"role": "customer", "unverified_per_day": 1000})).await;
    for (n, row) in rows(45, json!({"date": WED})).into_iter().enumerate() {
        let who = json!({"customer_name": "Someone", "customer_phone": phone(n)});
        chat.book(with(row, who.clone())).await;
        done(chat.call("join_waitlist", with(who, json!({"service": "cut", "date": THU}))).await);
    }
    let clear = async {
        let cleared = shop.staff("cancel_unverified", json!({"since": TODAY})).await;
        assert_eq!((&cleared["cancelled"], &cleared["waitlist_removed"]), (&json!(45), &json!(45)));
    };
    assert_eq!(count(&line, "Query", "agenda", clear).await, 2);
    assert_eq!(shop.staff("waitlist", json!({})).await["waitlist"], json!([]));
}
