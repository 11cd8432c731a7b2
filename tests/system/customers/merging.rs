//! Merging two records.

use serde_json::{Value, json};
use slotkeeper_tests::shop::*;
use slotkeeper_tests::tables::scan;

/// Beatriz is on Carla's usual number, and "Tiz", who is the same person, is on another.
async fn open() -> Shop {
    let mut file = salon();
    file["services"][0]["requires"] = json!({"any_of": ["nails"]});
    let shop = Shop::open(file).await;
    let nails = |name, phone, date| json!({"service": "nails", "staff": "bia", "customer_name": name, "customer_phone": phone, "date": date});
    shop.seat(with(
        nails("Beatriz Fonseca", CARLA.to_owned(), "2026-12-01"),
        json!({"service": "colour", "staff": "ana"}),
    ))
    .await;
    shop.seat(nails("Tiz", phone(1), "2026-12-08")).await;
    shop.seat(nails("Tiz", phone(1), WED)).await;
    done(shop.set_customer("beatriz", json!({"note": "Likes tea"})).await);
    done(shop.set_customer("tiz", json!({"note": "Allergic to PPD", "email": "tiz@example.com"})).await);
    shop
}

async fn merge(shop: &Shop, fields: Value) -> Value {
    let ids = json!({"keep": shop.customer_id("beatriz").await, "merge": shop.customer_id("tiz").await});
    shop.staff("merge_customers", with(ids, fields)).await
}

#[tokio::test]
async fn a_merge_joins_history_notes_and_prerequisites_and_both_names_lead_to_her() {
    let shop = open().await;
    let caller = shop.caller(CARLA).await;
    let cut = |name| json!({"customer_name": name, "date": THU});
    assert_eq!(outcome(&caller.ask(cut("Beatriz Fonseca")).await), "needs_first");
    let merged = done(merge(&shop, json!({})).await);
    assert_eq!([&merged["bookings"], &merged["upcoming"]], [2, 1]);
    caller.book(cut("Tiz")).await;
    assert_eq!(outcome(&caller.ask(with(cut("Beatriz Fonseca"), json!({"staff": "bia"}))).await), "customer_busy");
    let her = shop.customers("tiz").await;
    let fields = ["name", "note", "email", "visits", "spare_phones"].map(|field| her[0][field].clone());
    assert_eq!(
        json!(fields),
        json!(["Beatriz Fonseca", "Likes tea / Allergic to PPD", "tiz@example.com", 2, [phone(1)]])
    );
    assert_eq!(list(&caller.call("find_bookings", json!({})).await["bookings"]).len(), 2);
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn the_second_number_is_only_for_staff_until_they_let_it_act() {
    let shop = open().await;
    done(merge(&shop, json!({})).await);
    let second = shop.caller(&phone(1)).await;
    let reached = async || list(&second.call("find_bookings", json!({})).await["bookings"]).len();
    assert_eq!(each(&shop.customers(&phone(1)).await, "name"), ["Beatriz Fonseca"]);
    let asked = second.ask(json!({"service": "nails", "staff": "bia", "date": THU, "customer_phone": null})).await;
    assert_eq!((reached().await, &done(asked)["names_on_file"]), (0, &Value::Null));
    let set = done(shop.set_customer("tiz", json!({"other_phones": [phone(1)]})).await);
    assert_eq!((reached().await, &set["customers"][0]["spare_phones"]), (1, &Value::Null));
}

#[tokio::test]
async fn a_merge_takes_the_stricter_bar_and_choice_about_texts() {
    for strict in [CARLA.to_owned(), phone(1)] {
        let shop = open().await;
        done(shop.staff("set_customer", json!({"customer_phone": strict, "barred": true, "texts": false})).await);
        done(merge(&shop, json!({})).await);
        let her = shop.customers("beatriz").await[0].take();
        assert_eq!([&her["barred"], &her["opted_out"]], [true, true], "{strict}");
    }
}

#[tokio::test]
async fn a_dry_run_changes_nothing_and_shows_what_the_merge_then_does() {
    let shop = open().await;
    let clashing = shop.seat(json!({"customer_name": "Beatriz Fonseca"})).await;
    done(shop.set_customer("tiz", json!({"barred": true})).await);
    let before = scan(&shop.database, "diary");
    let foretold = done(merge(&shop, json!({"dry_run": true})).await);
    assert_eq!(scan(&shop.database, "diary"), before);
    assert!(list(&foretold["overlaps"]).len() == 2 && list(&foretold["overlaps"]).contains(&clashing.into()));
    assert_eq!(merge(&shop, json!({})).await, with(foretold.clone(), json!({"dry_run": false})));
    assert_eq!(shop.customers("tiz").await[0], foretold["customer"]);
}

#[tokio::test]
async fn an_interrupted_merge_is_finished_by_running_it_again_and_the_old_id_leads_to_her() {
    let shop = open().await;
    let weekly = json!({"customer_name": "Tiz", "customer_phone": phone(1), "time": "15:00", "repeat": {"count": 30}});
    shop.seat(weekly).await;
    let ids = json!({"keep": shop.customer_id("beatriz").await, "merge": shop.customer_id("tiz").await});
    assert!(shop.one_round("merge_customers", ids.clone()).await["cursor"].is_string());
    done(shop.verify(json!({})).await);
    let midway = shop.all("bookings", "bookings", json!({})).await;
    assert_eq!(each(&midway, "customer_note"), ["Likes tea / Allergic to PPD"; 31]);
    done(shop.staff("merge_customers", ids.clone()).await);
    let her = done(shop.staff("customer", json!({"customer_id": ids["merge"]})).await);
    assert_eq!((&her["customer_id"], &her["unfinished"]), (&ids["keep"], &json!(false)));
    assert_eq!(each(&her["upcoming"], "phone"), [CARLA; 31]);
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn a_customer_with_no_number_takes_that_of_the_one_merged_into_her() {
    let shop = Shop::open(salon()).await;
    shop.seat(json!({"customer_name": "Beatriz Fonseca", "customer_phone": null})).await;
    shop.seat(json!({"customer_name": "Tiz", "date": THU})).await;
    assert_eq!(done(merge(&shop, json!({})).await)["customer"]["phone"], CARLA);
    assert_eq!(list(&shop.caller(CARLA).await.call("find_bookings", json!({})).await["bookings"]).len(), 2);
    assert_eq!(merge(&shop, json!({})).await["reason"], "merge_with_itself");
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn a_merge_keeps_a_second_email_address_in_the_note() {
    let shop = open().await;
    done(shop.set_customer("beatriz", json!({"email": "bea@example.com"})).await);
    let her = done(merge(&shop, json!({})).await)["customer"].take();
    assert_eq!(
        [&her["email"], &her["note"]],
        ["bea@example.com", "Likes tea / Allergic to PPD / Email: tiz@example.com"]
    );
}

#[tokio::test]
async fn a_record_that_takes_in_a_verified_one_is_verified() {
    let shop = Shop::open(salon()).await;
    shop.as_role(json!({"role": "customer"})).await.book(json!({"customer_name": "Beatriz Fonseca"})).await;
    shop.seat(json!({"customer_name": "Tiz", "date": "2026-12-01"})).await;
    done(merge(&shop, json!({})).await);
    let asked = done(shop.caller(CARLA).await.ask(json!({"date": THU})).await);
    assert_eq!(asked["names_on_file"], json!(["Beatriz Fonseca"]));
}

#[tokio::test]
async fn a_merge_and_its_dry_run_name_those_whom_the_bar_then_stops() {
    let shop = open().await;
    shop.seat(json!({"customer_name": "Nina Fonseca", "date": THU})).await;
    done(shop.set_customer("tiz", json!({"barred": true})).await);
    for dry_run in [true, false] {
        let merged = done(merge(&shop, json!({"dry_run": dry_run})).await);
        let warning = "A bar stops everyone on a number, so it now also stops Nina Fonseca.";
        assert_eq!(each(&merged["warnings"], "message"), [warning]);
    }
    done(shop.staff("erase", json!({"customer_id": shop.customer_id("nina").await})).await);
    assert!(!shop.holds("nina"));
}
