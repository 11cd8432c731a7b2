//! The secrets of outside services are kept apart from the tables, and in step with their records.

use std::sync::{Arc, Mutex};

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use futures::future::BoxFuture;
use serde_json::{Value, json};
use slotkeeper_actions::Invocation;
use slotkeeper_embedded::Database;
use slotkeeper_engine::{SecretKind, Secrets};
use slotkeeper_notify::{Mail, Notifier};
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_rules::base::id::BusinessId;
use slotkeeper_store::Fault;
use slotkeeper_tests::line::Line;
use slotkeeper_tests::receiver::{Receiver, SITE};
use slotkeeper_tests::shop::*;
use slotkeeper_tests::simulation::with_latency;
use slotkeeper_tests::tables::{put, scan};
use slotkeeper_tests::twilio::{ACCOUNT, API_KEY, API_SECRET, Twilio};

use super::released_formats::open;

const FORMAT_2: &str = include_str!("../../stored/format-2.jsonl");
/// The secrets in that diary.
const OLD_ADDRESS: &str = "http://127.0.0.1:42893/own.ics";
const OLD_SIGNING_SECRET: &str = "whsec_SnYMbto0u7Am2kJl/YYzOMvgVit4YKsW4NBYmUnqtmM=";
const OLD_WEBHOOK: &str = "WH-MSBDKNAW";
const OLD_TEXTS: &str = "WH-GSGECRRV";

fn webhook() -> Value {
    json!({"url": "https://hooks.example.com/"})
}

fn texts() -> Value {
    json!({"account_sid": ACCOUNT, "api_key": API_KEY, "api_secret": API_SECRET, "from": "+551135550100"})
}

/// Serves an empty calendar, and gives its address.
async fn serve_a_calendar() -> String {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.expect("a port");
    let url = format!("http://{}/private.ics", listener.local_addr().expect("an address"));
    let routes = axum::Router::new().fallback(async || "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nEND:VCALENDAR\r\n");
    tokio::spawn(axum::serve(listener, routes).into_future());
    url
}

/// Reads the calendars again, and gives the first as `calendars` lists it.
async fn sync(shop: &Shop) -> Value {
    shop.advance(300);
    slotkeeper_sync::run(&shop.engine, &(shop.secrets.clone() as _), UrlPolicy::PublicOrLoopback).await;
    shop.staff("calendars", json!({})).await["calendars"][0].clone()
}

fn stored(shop: &Shop) -> Vec<String> {
    shop.secrets.contents().values().cloned().collect()
}

async fn last_error(shop: &Shop) -> String {
    shop.staff("webhooks", json!({})).await["webhooks"][0]["last_error"].to_string()
}

/// Secrets that cannot be reached.
struct Unreachable;

impl Secrets for Unreachable {
    fn put<'a>(&'a self, _: SecretKind, _: &'a BusinessId, _: &'a str, _: &'a str) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async { Err(Fault::permanent("down")) })
    }

    fn get<'a>(&'a self, _: SecretKind, _: &'a BusinessId, _: &'a str) -> BoxFuture<'a, Result<Option<String>, Fault>> {
        Box::pin(async { Err(Fault::permanent("down")) })
    }

    fn delete<'a>(&'a self, _: SecretKind, _: &'a BusinessId, _: &'a str) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async { Err(Fault::permanent("down")) })
    }
}

async fn while_secrets_are_unreachable(shop: &Shop, action: &str, fields: Value) -> Value {
    let staff = shop.staff_function().with_secrets(Arc::new(Unreachable));
    staff
        .answer(with(fields, json!({"action": action})), &Invocation { request_id: action.into(), alias: None })
        .await
        .0
}

#[tokio::test]
async fn no_table_holds_a_secret_that_was_added_and_removal_deletes_each() {
    let shop = Shop::open(salon()).await;
    let url = serve_a_calendar().await;
    let webhook = done(shop.staff("add_webhook", webhook()).await);
    let texts = done(shop.staff("add_texts", texts()).await);
    let calendar = done(shop.staff("add_calendar", json!({"staff": "ana", "url": url})).await);
    for secret in [webhook["secret"].as_str().unwrap(), API_SECRET, &url] {
        assert!(!shop.holds(secret) && stored(&shop).contains(&secret.into()), "{secret}");
    }
    done(shop.staff("remove_calendar", json!({"calendar_id": calendar["calendar_id"]})).await);
    for endpoint in [webhook, texts] {
        done(shop.staff("remove_webhook", json!({"webhook_id": endpoint["webhook_id"]})).await);
    }
    assert_eq!(stored(&shop), [""; 0]);
}

#[tokio::test]
async fn the_upgrade_moves_every_secret_out_of_the_tables() {
    let (shop, checkpoint) = open(FORMAT_2).await;
    let held = || [OLD_ADDRESS, "whsec_", "auth_token"].map(|secret| shop.holds(secret));
    assert_eq!(held(), [true; 3]);
    while done(shop.one_round("upgrade", json!({})).await)["cursor"].is_string() {
        done(shop.verify(checkpoint.clone()).await);
    }
    assert_eq!(held(), [false; 3]);
    let moved = json!({
        "calendar/aurora/CAL-CEXWD5FP": OLD_ADDRESS,
        "endpoint/aurora/WH-GSGECRRV": "token",
        "endpoint/aurora/WH-MSBDKNAW": OLD_SIGNING_SECRET,
    });
    assert_eq!(json!(*shop.secrets.contents()), moved);
    done(shop.verify(checkpoint).await);
}

#[tokio::test]
async fn the_upgrade_wipes_the_secret_that_format_two_left_in_a_removed_webhook() {
    let (shop, _) = open(FORMAT_2).await;
    let mut item = scan(&shop.database, "diary").into_iter().find(|item| item.text("sk") == OLD_WEBHOOK).unwrap();
    item.set("data", &with(item.data(), json!({"removed": true})).to_string());
    put(&shop.database, "diary", &item);
    done(shop.staff("upgrade", json!({})).await);
    assert!(!shop.holds("whsec_") && !stored(&shop).contains(&OLD_SIGNING_SECRET.into()));
}

#[tokio::test]
async fn a_webhook_that_is_removed_before_the_upgrade_loses_its_secret() {
    let (shop, checkpoint) = open(FORMAT_2).await;
    done(shop.staff("remove_webhook", json!({"webhook_id": OLD_WEBHOOK})).await);
    assert!(!shop.holds("whsec_"));
    done(shop.verify(checkpoint).await);
}

/// Tests the webhook and the Twilio account of format 2's diary, and gives the headers of each request, which is sent nowhere.
async fn test_the_old_endpoints(shop: &Shop) -> String {
    for id in [OLD_WEBHOOK, OLD_TEXTS] {
        done(shop.staff("test_webhook", json!({"webhook_id": id})).await);
    }
    let seen = Arc::<Mutex<String>>::default();
    let kept = seen.clone();
    let transport = Arc::new(move |request: reqwest::Request| {
        for (name, value) in request.headers() {
            *kept.lock().expect("no panic") += &format!("{name}: {}\n", value.to_str().unwrap_or_default());
        }
        Box::pin(async { Ok(http::Response::new("{}").into()) }) as _
    });
    let mail = Mail::Printed(|_, _| {});
    let world = shop.engine.world.clone();
    let notifier =
        Notifier::new(shop.engine.clone(), shop.secrets.clone(), world, UrlPolicy::PublicOrLoopback, mail, SITE.into());
    let business = "aurora".to_owned().try_into().expect("an id");
    notifier.expect("a client").over(transport).run(&business).await.expect("no fault");
    seen.lock().expect("no panic").clone()
}

#[tokio::test]
async fn format_twos_endpoints_are_sent_to_before_and_after_the_upgrade() {
    let (shop, _) = open(FORMAT_2).await;
    shop.at("2027-01-11T08:10:00-03:00");
    let login = BASE64_STANDARD.encode(format!("{ACCOUNT}:token"));
    for _ in 0..2 {
        let headers = test_the_old_endpoints(&shop).await;
        assert!(headers.contains("webhook-signature") && headers.contains(&login), "{headers}");
        done(shop.staff("upgrade", json!({})).await);
    }
}

#[tokio::test]
async fn format_twos_calendar_is_read_and_recognised_before_and_after_the_upgrade() {
    let (shop, _) = open(FORMAT_2).await;
    let url = serve_a_calendar().await;
    let mut item = scan(&shop.database, "diary").into_iter().find(|item| item.shelf() == "calendars").unwrap();
    item.set("data", &item.text("data").replace(OLD_ADDRESS, &url));
    put(&shop.database, "diary", &item);
    for _ in 0..2 {
        let calendar = sync(&shop).await;
        assert_eq!(json!([calendar["age_minutes"], calendar["last_error"]]), json!([0, null]));
        let again = shop.staff("add_calendar", json!({"staff": "ana", "url": url})).await;
        assert_eq!(again["calendar_id"], "CAL-CEXWD5FP");
        shop.secrets.contents().clear();
        done(shop.staff("upgrade", json!({})).await);
    }
}

#[tokio::test]
async fn an_upgrade_that_cannot_store_a_secret_leaves_it_in_its_record() {
    let (shop, _) = open(FORMAT_2).await;
    assert_eq!(outcome(&while_secrets_are_unreachable(&shop, "upgrade", json!({})).await), "unavailable");
    assert!(shop.holds(OLD_SIGNING_SECRET));
}

#[tokio::test]
async fn nothing_is_added_if_its_secret_cannot_be_stored() {
    let shop = Shop::open(salon()).await;
    assert_eq!(outcome(&while_secrets_are_unreachable(&shop, "add_webhook", webhook()).await), "unavailable");
    assert_eq!(shop.staff("webhooks", json!({})).await["webhooks"], json!([]));
}

#[tokio::test]
async fn a_removal_stands_although_its_secret_cannot_be_deleted() {
    let shop = Shop::open(salon()).await;
    let added = json!({"webhook_id": shop.staff("add_webhook", webhook()).await["webhook_id"]});
    done(while_secrets_are_unreachable(&shop, "remove_webhook", added).await);
    assert_eq!(shop.staff("webhooks", json!({})).await["webhooks"], json!([]));
}

#[tokio::test]
async fn a_commit_that_fails_neither_leaves_a_new_secret_nor_deletes_an_old_one() {
    let (shop, line) = Line::to(Database::in_memory().unwrap()).await;
    let shop = shop.furnished(salon()).await;
    let first = done(shop.staff("add_webhook", webhook()).await);
    line.state().cut = Some("#messengers");
    let added = shop.staff("add_webhook", webhook()).await;
    let removed = shop.staff("remove_webhook", json!({"webhook_id": first["webhook_id"]})).await;
    assert_eq!([outcome(&added), outcome(&removed)], ["unavailable"; 2]);
    assert_eq!(json!(stored(&shop)), json!([first["secret"]]));
}

#[tokio::test(start_paused = true)]
async fn calls_that_race_leave_only_the_winners_secret() {
    for seed in 0..5 {
        let shop = with_latency(salon(), seed).await;
        let replies = futures::future::join_all([(); 4].map(|()| shop.staff("add_texts", texts()))).await;
        let added = replies.iter().filter_map(|reply| reply["webhook_id"].as_str());
        let paths: Vec<String> = added.map(|id| format!("endpoint/aurora/{id}")).collect();
        assert_eq!(paths.len(), 1);
        assert!(shop.secrets.contents().keys().eq(&paths));
    }
}

#[tokio::test]
async fn a_call_that_is_delivered_twice_keeps_its_first_secret() {
    let shop = Shop::open(salon()).await;
    let payload = with(webhook(), json!({"action": "add_webhook"}));
    let invocation = Invocation { request_id: "twice".into(), alias: None };
    let first = done(shop.invoke(payload.clone(), &invocation).await);
    assert_eq!(shop.invoke(payload, &invocation).await["webhook_id"], first["webhook_id"]);
    assert_eq!(json!(stored(&shop)), json!([first["secret"]]));
}

#[tokio::test]
async fn a_webhook_whose_secret_is_missing_says_so_and_holds_its_events() {
    let shop = Shop::open(salon()).await;
    let receiver = Receiver::added_to(&shop).await;
    let secrets = std::mem::take(&mut *shop.secrets.contents());
    shop.book(json!({})).await;
    assert_eq!(receiver.hears(&shop).await, json!([]));
    assert!(last_error(&shop).await.contains("signing secret is missing"));
    *shop.secrets.contents() = secrets;
    shop.advance(600);
    assert_eq!(each(&receiver.hears(&shop).await, "type"), ["booking.created"]);
}

#[tokio::test]
async fn texts_whose_secret_is_missing_say_so_and_go_once_twilio_is_connected_again() {
    let shop = Shop::open(salon()).await;
    let mut twilio = Twilio::added_to(&shop).await;
    shop.secrets.contents().clear();
    shop.book(json!({})).await;
    assert_eq!(twilio.hears(&shop).await, json!([]));
    assert!(last_error(&shop).await.contains("token or key is missing"));
    assert!(shop.staff("pending", json!({})).await.to_string().contains("token or key is missing"));
    done(shop.staff("remove_webhook", json!({"webhook_id": twilio.webhook_id})).await);
    twilio.connect(&shop, json!({})).await;
    shop.advance(600);
    assert_eq!(each(&twilio.hears(&shop).await, "To"), [CARLA]);
}

#[tokio::test]
async fn a_calendar_whose_address_is_missing_says_so_until_it_is_added_again() {
    let shop = Shop::open(salon()).await;
    let calendar = json!({"staff": "ana", "url": serve_a_calendar().await});
    let added = done(shop.staff("add_calendar", calendar.clone()).await);
    shop.secrets.contents().clear();
    assert!(sync(&shop).await["last_error"].to_string().contains("its address is missing"));
    assert_eq!(shop.staff("add_calendar", calendar).await["calendar_id"], added["calendar_id"]);
    assert_eq!(sync(&shop).await["last_error"], Value::Null);
}

#[tokio::test]
async fn a_calendars_address_is_deleted_when_its_owner_leaves() {
    let shop = Shop::open(salon()).await;
    done(shop.staff("add_calendar", json!({"staff": "ana", "url": serve_a_calendar().await})).await);
    let mut file = salon();
    file["staff"].as_array_mut().unwrap().remove(0);
    done(shop.staff("apply", json!({"config": file})).await);
    sync(&shop).await;
    assert_eq!(stored(&shop), [""; 0]);
}

#[tokio::test]
async fn an_address_that_is_too_long_to_keep_is_refused() {
    let shop = Shop::open(salon()).await;
    // Each of these characters takes nine bytes once it is encoded.
    let url = format!("{}?{}", serve_a_calendar().await, "語".repeat(500));
    let refusal = shop.staff("add_calendar", json!({"staff": "ana", "url": url})).await;
    assert_eq!(refusal["reason"], "secret_too_long");
}
