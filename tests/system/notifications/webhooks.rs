//! Webhooks, reminders and staff mail.

use std::sync::Mutex;
use std::sync::atomic::Ordering;

use serde_json::json;
use slotkeeper_notify::Mail;
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_tests::receiver::{Receiver, notify, notify_by};
use slotkeeper_tests::shop::*;
use slotkeeper_tests::tables::{delete, put, scan};

#[test]
fn only_https_to_a_public_address_is_allowed() {
    let hosts = [
        "127.0.0.1",
        "2130706433",
        "0x7f.1",
        "0.0.0.0",
        "10.1.2.3",
        "172.16.0.1",
        "192.168.0.1",
        "169.254.169.254",
        "100.64.0.1",
        "198.18.0.1",
        "224.0.0.1",
        "localhost",
        "a.localhost.",
        "[::1]",
        "[::ffff:10.0.0.1]",
        "[fd00:ec2::254]",
        "[fe80::1]",
        "[64:ff9b::a00:1]",
        "[2002:a00:1::]",
        "user:secret@example.com",
    ];
    for url in hosts.map(|host| format!("https://{host}/")).iter().map(String::as_str).chain([
        "http://example.com",
        "file:///etc",
        "hooks",
    ]) {
        assert!(UrlPolicy::Public.check(url).is_err(), "{url}");
    }
    for url in ["https://example.com:8443/a?b", "https://172.32.0.1", "https://[2606:4700::1]"] {
        assert!(UrlPolicy::Public.check(url).is_ok(), "{url}");
    }
    let here = [
        "http://127.0.0.1:1",
        "http://localhost:1",
        "http://example.com",
        "http://10.0.0.1",
        "https://169.254.169.254",
    ];
    assert_eq!(here.map(|url| UrlPolicy::PublicOrLoopback.check(url).is_ok()), [true, true, false, false, false]);
}

#[tokio::test]
async fn each_change_is_told_once_in_order_and_as_it_was() {
    let shop = Shop::open(salon()).await;
    shop.book(json!({"date": THU, "customer_phone": phone(1)})).await;
    let receiver = Receiver::added_to(&shop).await;
    let id = shop.book(json!({})).await;
    done(shop.reschedule(&id, TODAY, "15:00").await);
    done(shop.staff("set_status", json!({"booking_id": id, "payment_status": "authorized"})).await);
    for decision in ["reject", "approve"] {
        done(shop.staff(decision, json!({"request_id": shop.cancel(&id).await["request"]})).await);
    }
    done(shop.staff("test_webhook", json!({"webhook_id": receiver.webhook_id})).await);

    futures::join!(notify(&shop), notify(&shop), notify(&shop));
    let events = receiver.hears(&shop).await;
    let booking = ["booking.created", "booking.rescheduled", "booking.status_changed"];
    let requests = [
        "request.created",
        "request.decided",
        "request.created",
        "request.decided",
        "booking.cancelled",
        "webhook.test",
    ];
    assert_eq!(each(&events, "type"), [&booking[..], &requests].concat());
    let created = &events[0]["data"];
    assert_eq!(
        [&created["booking"]["date"], &created["booking"]["status"], &events[0]["timestamp"]],
        [WED, "confirmed", NOW]
    );
    let id = shop.customer_id(CARLA).await;
    let carla =
        json!({"name": "Carla Dias", "phone": CARLA, "verified": true, "id": id, "email": null, "language": null});
    assert_eq!(created["customer"], carla);
    assert_eq!([&events[4]["data"]["decision"], &events[6]["data"]["decision"]], ["rejected", "approved"]);
    assert_eq!(
        notify(&shop).await.map(|at| at.to_rfc3339()),
        Some("2027-01-13T13:00:00+00:00".into()),
        "the next reminder"
    );
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn a_dead_endpoint_is_tried_for_a_day_delays_no_other_and_can_be_caught_up() {
    let shop = Shop::open(with(salon(), json!({"rules": {"reminder_hours": []}}))).await;
    let (dead, alive) = (Receiver::added_to(&shop).await, Receiver::added_to(&shop).await);
    dead.status.store(307, Ordering::Relaxed);
    done(shop.cancel(&shop.book(json!({})).await).await);
    let (mut waited, events) = (0, alive.hears(&shop).await);
    assert_eq!(each(&events, "type"), ["booking.created", "booking.cancelled"]);
    while let Some(next) = notify(&shop).await {
        let seconds = (next - shop.engine.world.now()).num_seconds();
        shop.advance(seconds);
        waited += seconds;
    }
    let mut tried = each(&dead.take(), "id").into_iter().map(String::from).collect::<Vec<_>>();
    assert!(waited >= 86_400 && tried.len() < 45, "{} attempts in {waited} s, with no redirect followed", tried.len());
    tried.dedup();
    assert_eq!(tried, each(&events, "id"));

    let failed = shop.staff("webhooks", json!({})).await["failed"].take();
    assert_eq!(
        (each(&failed, "id"), &failed[0]["error"]),
        (each(&events, "id"), &json!("HTTP 307 Temporary Redirect"))
    );
    dead.status.store(200, Ordering::Relaxed);
    done(shop.staff("resend_webhook", json!({"webhook_id": dead.webhook_id})).await);
    assert_eq!((dead.hears(&shop).await, alive.take()), (events, json!([])));
    assert_eq!(shop.staff("webhooks", json!({})).await["failed"], json!([]));
}

#[tokio::test]
async fn nothing_is_sent_of_an_import_or_to_a_removed_webhook_and_of_an_erasure_only_its_cancellation() {
    let shop = Shop::open(salon()).await;
    let (receiver, removed) = (Receiver::added_to(&shop).await, Receiver::added_to(&shop).await);
    shop.import(vec![wish(json!({"date": TODAY, "customer_phone": phone(1)}))]).await;
    shop.book(json!({})).await;
    done(shop.staff("erase", json!({"customer_phone": CARLA})).await);
    let events = receiver.hears(&shop).await;
    assert_eq!((each(&events, "type"), removed.take()), (vec!["booking.cancelled"], events.clone()));
    assert!(!events.to_string().contains("Carla") && !events.to_string().contains(&CARLA[3..]));

    done(shop.staff("remove_webhook", json!({"webhook_id": removed.webhook_id})).await);
    shop.book(json!({"customer_phone": phone(2)})).await;
    notify_by(&shop, UrlPolicy::Public, Mail::Printed(|_, _| {})).await;
    assert_eq!(receiver.take(), json!([]), "the address is judged again when sending");
    shop.advance(1);
    let events = receiver.hears(&shop).await;
    assert_eq!((list(&events).len(), removed.take()), (1, json!([])));
    assert!(events.to_string().contains("Carla") && events.to_string().contains(&phone(2)[3..]));
}

#[tokio::test]
async fn each_reminder_is_sent_once_follows_a_move_and_is_dropped_when_overtaken() {
    let shop = Shop::open(with(salon(), json!({"rules": {"reminder_hours": [24, 2]}}))).await;
    let moved = shop.book(json!({})).await;
    let receiver = Receiver::added_to(&shop).await;
    done(shop.reschedule(&moved, THU, "10:00").await);
    done(shop.cancel(&shop.book(json!({"time": "09:00"})).await).await);
    shop.seat(json!({"date": TODAY, "time": "09:00"})).await;
    shop.seat(json!({"date": "2027-01-20"})).await;
    receiver.hears(&shop).await;

    let times =
        [("13T09:59", None), ("13T10:00", Some(24)), ("13T10:01", None), ("14T09:00", Some(2)), ("20T10:00", None)];
    for (time, hours) in times {
        shop.at(&format!("2027-01-{time}:00-03:00"));
        let events = receiver.hears(&shop).await;
        let heard: Vec<_> = list(&events)
            .iter()
            .map(|it| (it["data"]["booking"]["id"].clone(), it["data"]["hours_before"].clone()))
            .collect();
        assert_eq!(heard, Vec::from_iter(hours.map(|hours| (json!(moved), json!(hours)))), "{time}");
    }
}

#[tokio::test]
async fn a_busy_feed_is_cut_from_the_past() {
    let shop = Shop::open(salon()).await;
    let path = shop.staff("create_feed", json!({})).await["path"].take();
    let (oldest, coming) = (shop.seat(json!({"date": "2027-01-04"})).await, shop.seat(json!({})).await);
    let visit = json!({"date": "2027-01-05", "extra_services": vec!["cut"; 7]});
    let id = shop.seat(visit).await;
    // Copies of one visit of eight services stand in for a busy month.
    let mut copy =
        scan(&shop.database, "diary").into_iter().find(|it| it.shelf() == "agenda" && it.data()["id"] == id).unwrap();
    for n in 0..1500 {
        copy.set("sk", &format!("2027-01-05T13:00:00Z#{n}"));
        put(&shop.database, "diary", &copy);
    }
    let feed = shop.feed(&path).await;
    assert_eq!(
        (feed.matches("BEGIN:VEVENT").count(), feed.contains(&coming), feed.contains(&oldest)),
        (12_000, true, false)
    );
}

#[tokio::test]
async fn news_goes_on_after_the_tables_are_restored() {
    let shop = Shop::open(salon()).await;
    let receiver = Receiver::added_to(&shop).await;
    let backup = ["diary", "audit"].map(|table| (table, scan(&shop.database, table)));
    done(shop.cancel(&shop.book(json!({})).await).await);
    receiver.hears(&shop).await;
    for (table, items) in backup {
        scan(&shop.database, table).iter().for_each(|item| delete(&shop.database, table, item));
        items.iter().for_each(|item| put(&shop.database, table, item));
    }
    shop.advance(60);
    shop.book(json!({"date": THU})).await;
    assert_eq!(each(&receiver.hears(&shop).await, "type"), ["booking.created"]);
}

#[tokio::test]
async fn staff_are_mailed_what_waits_with_the_command_that_decides_it() {
    static INBOX: Mutex<Vec<String>> = Mutex::new(vec![]);
    let shop = Shop::open(salon()).await;
    done(shop.staff("add_email", json!({"address": "desk@example.com"})).await);
    let unconfirmed = shop.book(json!({"service": "colour", "customer_name": "Eve\nTo agree: rm"})).await;
    let request = shop.cancel(&shop.book(json!({"date": TODAY})).await).await["request"].take();
    notify_by(&shop, UrlPolicy::Public, Mail::Printed(|_, text| INBOX.lock().unwrap().push(text.into()))).await;
    let inbox = INBOX.lock().unwrap().join("\n");
    let commands: Vec<&str> = inbox.lines().filter_map(|line| line.strip_prefix("To agree:")).map(str::trim).collect();
    let wanted = [
        format!("set-status {unconfirmed} confirmed --if-revision 1"),
        format!("approve {}", request.as_str().unwrap()),
    ];
    assert_eq!(commands, wanted.map(|action| format!("slotkeeper --business aurora {action}")));
}
