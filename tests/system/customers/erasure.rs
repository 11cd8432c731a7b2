//! Erasing one customer, or everyone on a number, and exporting what is held on her.

use serde_json::{Value, json};
use slotkeeper_tests::shop::*;
use slotkeeper_tests::tables::scan;

/// Carla and her daughter Nina share a number. Each has a booking, a note, a waitlist entry and a message.
async fn family() -> Shop {
    let shop = Shop::open(with(salon(), json!({"waitlist": true, "take_messages": true}))).await;
    let caller = shop.caller(CARLA).await;
    for (name, time) in [("Carla Dias", "10:00"), ("Nina Dias", "15:00")] {
        caller.book(json!({"customer_name": name, "time": time})).await;
        done(caller.call("join_waitlist", json!({"service": "cut", "date": THU, "customer_name": name})).await);
        done(caller.call("leave_message", json!({"text": format!("{name} is late"), "customer_name": name})).await);
        done(shop.set_customer(name, json!({"note": format!("{name} likes tea")})).await);
    }
    shop
}

#[tokio::test]
async fn a_shared_number_is_refused_with_its_names_and_ids() {
    let shop = family().await;
    let refused = shop.staff("erase", json!({"customer_phone": CARLA})).await;
    assert_eq!((outcome(&refused), &refused["details"]["names"]), ("bad_input", &json!(["Carla Dias", "Nina Dias"])));
    let nina = format!("Nina Dias ({})", shop.customer_id("nina").await);
    assert!(refused["message"].as_str().unwrap().contains(&nina), "{refused}");
    assert_eq!(list(&shop.customers("dias").await).len(), 2);
}

#[tokio::test]
async fn erasing_a_mother_leaves_all_that_is_her_daughters() {
    let shop = family().await;
    done(shop.staff("set_customer", json!({"customer_phone": CARLA, "barred": true})).await);
    let export = async || shop.staff("export_customer", json!({"customer_id": shop.customer_id("nina").await})).await;
    let ninas = done(export().await);
    done(shop.staff("erase", json!({"customer_id": shop.customer_id("carla").await})).await);
    assert!(!shop.holds("carla"));
    assert_eq!(export().await, ninas);
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn an_export_has_all_that_is_hers_and_nothing_of_anyone_else() {
    let shop = family().await;
    shop.seat(json!({"repeat": {"count": 30}, "time": "12:00"})).await;
    let whose = json!({"customer_id": shop.customer_id("carla").await});
    let first = done(shop.staff("export_customer", whose.clone()).await);
    let all = shop.all("export_customer", "bookings", whose).await;
    assert_eq!((list(&all).len(), list(&first["waitlist"]).len()), (31, 1));
    assert_eq!(
        [&first["messages"][0]["text"], &first["customer"]["note"]],
        ["Carla Dias is late", "Carla Dias likes tea"]
    );
    assert!(!json!([first, all]).to_string().contains("Nina"));
}

#[tokio::test]
async fn a_dry_run_changes_nothing_and_counts_what_the_erasure_then_does() {
    for by_id in [true, false] {
        let shop = family().await;
        done(shop.staff("set_customer", json!({"customer_phone": CARLA, "barred": true})).await);
        let whom = if by_id {
            json!({"customer_id": shop.customer_id("carla").await})
        } else {
            json!({"customer_phone": CARLA, "everyone": true})
        };
        let before = scan(&shop.database, "diary");
        let mut foretold = done(shop.staff("erase", with(whom.clone(), json!({"dry_run": true}))).await);
        assert_eq!(list(&foretold["customers"]).len(), if by_id { 1 } else { 2 });
        assert_eq!(scan(&shop.database, "diary"), before);
        foretold.as_object_mut().unwrap().remove("customers");
        assert_eq!(shop.staff("erase", whom).await, foretold);
    }
}

#[tokio::test]
async fn erasure_reaches_what_an_interrupted_merge_left_under_another_number() {
    let shop = Shop::open(with(salon(), json!({"take_messages": true}))).await;
    shop.seat(json!({"time": "15:00"})).await;
    shop.seat(json!({"customer_name": "Tiz", "customer_phone": phone(1), "repeat": {"count": 30}})).await;
    done(shop.caller(&phone(1)).await.call("leave_message", json!({"text": "Tiz is late"})).await);
    let [keep, merge] = [shop.customer_id("carla").await, shop.customer_id("tiz").await];
    assert!(shop.one_round("merge_customers", json!({"keep": keep, "merge": merge})).await["cursor"].is_string());
    assert_eq!(done(shop.staff("erase", json!({"customer_id": merge})).await)["erased"], 31);
    assert_eq!(["carla", "tiz", &CARLA[3..], &phone(1)[3..]].map(|it| shop.holds(it)), [false; 4]);
    assert_eq!(done(shop.staff("erase", json!({"customer_id": keep})).await)["erased"], 0);
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn erasing_a_carers_number_takes_it_off_her_patients_record() {
    let shop = Shop::open(salon()).await;
    shop.book(json!({})).await;
    done(shop.set_customer("carla", json!({"other_phones": [phone(1), phone(2)]})).await);
    assert_eq!(shop.staff("erase", json!({"customer_phone": phone(1)})).await["erased"], 0);
    assert_eq!(shop.customers("carla").await[0]["other_phones"], json!([phone(2)]));
    assert!(!shop.holds(&phone(1)[3..]));
}

#[tokio::test]
async fn erasing_one_walk_ins_booking_leaves_her_namesakes_and_the_last_takes_the_record() {
    let shop = Shop::open(salon()).await;
    let walter = |date| json!({"customer_name": "Walter", "customer_phone": null, "date": date});
    let ids = [shop.seat(walter(WED)).await, shop.seat(walter(THU)).await];
    assert_eq!(shop.staff("erase", json!({"booking_id": ids[0]})).await["erased"], 1);
    assert_eq!(shop.customers("walter").await[0]["next_booking"]["id"], ids[1]);
    assert_eq!(shop.staff("erase", json!({"booking_id": ids[1]})).await["erased"], 1);
    assert!(!shop.holds("walter"));
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn a_customer_with_more_bookings_than_her_history_lists_is_erased_whole() {
    let shop = Shop::open(salon()).await;
    let visit = |n: u64| {
        let date = chrono::NaiveDate::from_ymd_opt(2020, 1, 1).unwrap() + chrono::Days::new(n);
        let services = "cut + cut + cut + cut + cut + cut + cut + cut";
        wish(json!({"date": date, "status": "completed", "service": services, "customer_phone": null}))
    };
    shop.import((0..240).map(visit).collect()).await;
    assert_eq!(shop.customers("carla").await[0]["truncated"], true);
    let mut erasure = json!({"customer_id": shop.customer_id("carla").await});
    let mut reply = done(shop.staff("erase", erasure.clone()).await);
    while reply["cursor"].is_string() {
        erasure["cursor"] = reply["cursor"].take();
        reply = done(shop.staff("erase", erasure.clone()).await);
    }
    assert_eq!((&reply["erased"], shop.holds("carla")), (&json!(240), false));
}

#[tokio::test]
async fn an_imported_title_loses_her_name_and_the_log_never_had_it() {
    let shop = Shop::open(salon()).await;
    let row = json!({"date": "2026-12-01", "service": "Bridal trial for Zuleika", "customer_name": "Zuleika Dias"});
    shop.import(vec![wish(row)]).await;
    let booking = async || shop.staff("bookings", json!({"from": "2026-12-01"})).await["bookings"][0].take();
    done(shop.staff("set_status", json!({"booking_id": booking().await["id"], "status": "completed"})).await);
    assert_eq!(booking().await["service"], "Bridal trial for Zuleika");
    done(shop.staff("erase", json!({"customer_phone": CARLA})).await);
    assert_eq!((booking().await["service"].take(), shop.holds("zuleika")), (Value::from("Bridal trial for"), false));
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn erasure_takes_every_record_and_note_on_a_number_and_leaves_namesakes() {
    let shop = Shop::open(salon()).await;
    shop.book(json!({"customer_phone": phone(1), "customer_name": "Rui Dias"})).await;
    shop.book(json!({"date": THU})).await;
    for n in 0..12 {
        let name: String = (0..14).map(|word| format!("zq{n}x{word} ")).collect::<String>().chars().take(100).collect();
        done(
            shop.staff("set_customer", json!({"customer_phone": CARLA, "customer_name": name, "note": "zq", "barred": true, "idempotency_key": n.to_string()}))
                .await,
        );
    }
    let traces = || {
        let stored = format!("{:?}", ["diary", "audit", "scratch"].map(|table| scan(&shop.database, table)));
        ["zq", "arla", "#0100", &CARLA[3..]].map(|it| stored.contains(it))
    };
    assert_eq!(traces(), [true; 4]);
    let erased =
        shop.staff("erase", json!({"customer_phone": CARLA, "everyone": true, "idempotency_key": "once"})).await;
    assert_eq!(erased, json!({"ok": true, "records": 13, "erased": 1, "cancelled": 1, "notes": 13, "messages": 0}));
    assert_eq!(traces(), [false; 4]);
    assert_eq!(each(&shop.customers("dias").await, "name"), ["Rui Dias"]);
    assert_eq!(outcome(&shop.ask(json!({"date": THU})).await), "preview");
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn an_erasure_that_is_repeated_with_its_key_gives_the_same_counts() {
    let shop = family().await;
    let erasure = json!({"customer_phone": CARLA, "everyone": true, "idempotency_key": "once"});
    let first = done(shop.staff("erase", erasure.clone()).await);
    assert_eq!([&first["records"], &first["erased"]], [2, 2]);
    assert_eq!(shop.staff("erase", erasure).await, first);
}
