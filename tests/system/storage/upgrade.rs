//! The upgrade to format 3, on a diary in which the released format 2 had kept one customer as several.

use serde_json::{Value, json};
use slotkeeper_tests::shop::*;
use slotkeeper_tests::tables::scan;

use super::released_formats::open;

const STORED: &str = include_str!("../../stored/format-2-customers.jsonl");

async fn upgraded() -> (Shop, Value) {
    let (shop, checkpoint) = open(STORED).await;
    done(shop.staff("upgrade", json!({})).await);
    (shop, checkpoint)
}

async fn bookings(shop: &Shop) -> Value {
    shop.all("bookings", "bookings", json!({"from": "2026-01-01"})).await
}

#[tokio::test]
async fn spellings_become_one_customer_who_has_both_notes() {
    let (shop, checkpoint) = upgraded().await;
    let found = shop.customers("cole").await;
    let [her] = list(&found) else { panic!("{found}") };
    let note = her["note"].as_str().unwrap();
    assert!(["Ring after six", "Allergic to PPD", "Likes tea"].iter().all(|part| note.contains(part)), "{note}");
    assert_eq!(json!([her["visits"], her["barred"], her["opted_out"]]), json!([2, false, true]));
    done(shop.verify(checkpoint).await);
}

#[tokio::test]
async fn a_client_with_no_booking_a_bare_bar_and_a_walk_in_are_all_still_there() {
    let (shop, _) = upgraded().await;
    assert_eq!(each(&shop.customers("helen").await, "note"), ["Deaf: write to her"]);
    assert_eq!(shop.customers("0199").await[0]["barred"], true);
    assert_eq!(shop.customers("walter").await[0]["visits"], 2);
}

#[tokio::test]
async fn a_booking_gains_only_its_customers_id_and_what_her_record_says() {
    let (shop, _) = open(STORED).await;
    let before = bookings(&shop).await;
    done(shop.staff("upgrade", json!({})).await);
    let after = bookings(&shop).await;
    assert_eq!(each(&after, "customer_id").len(), list(&before).len());
    let as_before =
        |it: &Value| with(it.clone(), json!({"customer_id": null, "customer_note": null, "current_name": null}));
    assert_eq!(
        list(&after).iter().map(as_before).collect::<Vec<_>>(),
        list(&before).iter().map(as_before).collect::<Vec<_>>()
    );
}

#[tokio::test]
async fn a_strangers_name_that_a_button_verified_is_not_trusted_before_or_after() {
    let (shop, _) = open(STORED).await;
    for _ in 0..2 {
        let caller = shop.caller("+5511955550177").await;
        let heard =
            json!([caller.call("list_services", json!({})).await, caller.call("find_bookings", json!({})).await]);
        assert!(heard[1]["bookings"][0].is_object() && !heard.to_string().contains("SYSTEM"), "{heard}");
        done(shop.staff("upgrade", json!({})).await);
    }
    assert_eq!(shop.customers("system").await[0]["verified"], false);
}

#[tokio::test]
async fn a_date_that_format_two_edited_to_another_customer_outlives_its_series() {
    let (shop, _) = upgraded().await;
    let first = shop.customers("sara").await[0]["next_booking"]["id"].take();
    done(shop.staff("cancel", json!({"booking_id": first, "rest_of_series": true})).await);
    assert!(shop.customers("dora").await[0]["next_booking"].is_object());
}

#[tokio::test]
async fn it_goes_on_where_it_stopped_while_the_diary_is_used_and_verifies_at_every_round() {
    let (shop, checkpoint) = open(STORED).await;
    let old = bookings(&shop).await;
    let mut rounds = 0;
    loop {
        // Her patch test is listed as format 2 had it until the upgrade reaches it.
        let colour = json!({"service": "colour", "customer_name": "Tina Sá", "customer_phone": "+5511955550155"});
        assert_eq!(outcome(&shop.ask(with(colour, json!({"date": "2027-02-02"}))).await), "preview", "round {rounds}");
        let date = format!("2026-11-{:02}", rounds + 1);
        shop.seat(json!({"service": "haircut", "date": date, "customer_name": "old friend 0", "customer_phone": "+5511955550200"})).await;
        done(shop.staff("set_status", json!({"booking_id": old[rounds]["id"], "status": "no_show"})).await);
        let reply = done(shop.one_round("upgrade", json!({})).await);
        done(shop.verify(checkpoint.clone()).await);
        rounds += 1;
        if reply["cursor"].is_null() {
            break;
        }
    }
    let friends = shop.all("customers", "customers", json!({"query": "old friend"})).await;
    let total = |field: &str| list(&friends).iter().filter_map(|it| it[field].as_u64()).sum::<u64>() as usize;
    assert!(rounds > 6, "{rounds}");
    assert_eq!((list(&friends).len(), total("visits"), total("no_shows")), (10, 30, rounds));
}

#[tokio::test]
async fn it_leaves_nothing_that_erasure_would_miss() {
    let (shop, checkpoint) = upgraded().await;
    for name in ["cole", "helen"] {
        done(shop.staff("erase", json!({"customer_id": shop.customer_id(name).await})).await);
    }
    assert_eq!(["cole", "helen", "write to her", "allergic", &CARLA[3..]].map(|it| shop.holds(it)), [false; 5]);
    assert!(scan(&shop.database, "diary").iter().all(|item| item.shelf() != "terms"));
    done(shop.verify(checkpoint).await);
}

#[tokio::test]
async fn a_series_from_before_the_upgrade_is_listed_when_it_nears_its_end() {
    let (shop, _) = open(include_str!("../../stored/format-2.jsonl")).await;
    done(shop.staff("upgrade", json!({})).await);
    shop.at("2027-01-18T12:00:00Z");
    assert_eq!(each(&shop.staff("pending", json!({})).await["series_ending"], "date"), ["2027-01-29"]);
}
