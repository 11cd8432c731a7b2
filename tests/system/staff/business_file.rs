//! Mistakes in the business file, and what a new file does to bookings.

use serde_json::json;
use slotkeeper_tests::shop::*;
use slotkeeper_tests::tables::{put, scan};

#[tokio::test]
async fn a_mistake_is_named_and_changes_nothing() {
    let shop = Shop::open(salon()).await;
    let mistakes = [
        ("/time_zone", json!("Brazil/Paulo"), "Brazil/Paulo"),
        ("/country", json!("UK"), "UK"),
        ("/currency", json!("R$"), "R$"),
        ("/hours", json!({"monday": []}), "monday"),
        ("/hours/mon", json!(["9-18"]), "9-18"),
        ("/hours/mon", json!(["09:00-13:00", "12:00-18:00"]), "12:00-18:00"),
        ("/services/0/minutes", json!(0), "services[0].minutes"),
        ("/services/0/minutes", json!(-5), "-5"),
        ("/services/0/price", json!("80.005"), "80.005"),
        ("/services/1/id", json!("CUT"), "CUT"),
        ("/services/1", json!({"id": "x", "name": "X", "minutes": 5, "price": 1, "colour": 1}), "colour"),
        ("/staff/1/name", json!("ANA LIMA"), "ANA LIMA"),
        ("/staff/1/name", json!("Ana"), "Ana"),
        ("/staff/1/id", json!("b#1"), "b#1"),
        ("/staff/0/services/1", json!("perm"), "perm"),
        ("/staff", json!([]), "staff"),
        ("", with(salon(), json!({"closed": ["2027-02-30"]})), "2027-02-30"),
        ("", with(salon(), json!({"closed": ["2027-02-09..2027-02-01"]})), "2027-02-09"),
        ("", with(salon(), json!({"special_hours": {"24/12": []}})), "24/12"),
        ("", with(salon(), json!({"rules": {"slot_minutes": 0}})), "slot_minutes"),
        ("", with(salon(), json!({"rules": {"notice": 1}})), "notice"),
        ("", with(salon(), json!({"closed": vec!["2027-02-09"; 30_000]})), "KiB"),
        ("", json!("text"), "text"),
    ];
    for (place, value, named) in mistakes {
        let mut config = salon();
        *config.pointer_mut(place).unwrap() = value;
        let reply = shop.staff("apply", json!({"config": config})).await;
        assert_eq!(outcome(&reply), "bad_config", "{named}");
        assert!(reply["message"].as_str().unwrap().contains(named), "{reply}");
    }
    assert_eq!(shop.staff("config", json!({})).await["config"], salon());
}

#[tokio::test]
async fn the_currency_is_fixed_by_the_first_booking() {
    let shop = Shop::open(with(salon(), json!({"currency": "USD"}))).await;
    done(shop.staff("apply", json!({"config": salon()})).await);
    done(shop.cancel(&shop.book(json!({})).await).await);
    assert_eq!(
        outcome(&shop.staff("apply", json!({"config": with(salon(), json!({"currency": "USD"}))})).await),
        "bad_config"
    );
}

#[tokio::test]
async fn a_new_file_names_the_upcoming_bookings_that_it_breaks() {
    let shop = Shop::open(salon()).await;
    shop.seat(json!({"date": "2027-01-06"})).await;
    shop.seat(json!({"date": THU, "staff": "bia"})).await;
    let id = shop.book(json!({})).await;
    let changes = [
        ("/hours/wed", json!(["10:30-18:00"])),
        ("/staff/0/services", json!(["colour"])),
        ("/staff/0", json!({"id": "cleo", "name": "Cleo", "services": ["cut"]})),
        ("/staff/0", with(salon()["staff"][0].take(), json!({"time_off": ["2027-01-01..2027-01-31"]}))),
    ];
    for (place, value) in changes {
        let mut config = salon();
        *config.pointer_mut(place).unwrap() = value;
        assert_eq!(shop.staff("apply", json!({"config": config})).await["conflicts"], json!([id]), "{place}");
    }
    assert_eq!(shop.staff("apply", json!({"config": salon()})).await["conflicts"], json!([]));
}

#[tokio::test]
async fn a_stored_service_id_is_never_taken_for_another_services_name() {
    let shop = Shop::open(salon()).await;
    let id = shop.book(json!({})).await;
    let mut config = salon();
    config["services"][0] = json!({"id": "trim", "name": "Cut", "minutes": 15, "price": 10});
    config["staff"] = json!([{"id": "ana", "name": "Ana Lima", "services": ["trim"]}]);
    assert_eq!(shop.staff("apply", json!({"config": config})).await["conflicts"], json!([id]));
    assert_eq!(outcome(&shop.reschedule(&id, THU, "10:00").await), "unknown_service");
}

#[tokio::test]
async fn a_file_that_another_version_stored_never_locks_out_apply_or_config() {
    // An earlier version may have allowed what `apply` now refuses. Such a file stays in force.
    let mut past_todays_checks = with(salon(), json!({"rules": {"max_days_ahead": 900}}));
    past_todays_checks["staff"][1]["name"] = "Ana Lima".into();
    let unknown_setting = with(salon(), json!({"rules": {"quiet": 1}}));
    let unknown_zone = with(salon(), json!({"time_zone": "Mars/Olympus"}));
    for (file, to_agents) in
        [(past_todays_checks, "preview"), (unknown_setting, "unavailable"), (unknown_zone, "unavailable")]
    {
        let shop = Shop::open(salon()).await;
        let mut item = scan(&shop.database, "diary").into_iter().find(|item| item.shelf() == "business").unwrap();
        item.set("data", &with(item.data(), json!({"config": file})).to_string());
        put(&shop.database, "diary", &item);

        assert_eq!(outcome(&shop.ask(json!({})).await), to_agents);
        assert_eq!(shop.staff("config", json!({})).await["config"], file);
        assert_eq!(outcome(&shop.staff("apply", json!({"config": file})).await), "bad_config");
        done(shop.staff("apply", json!({"config": salon()})).await);
        shop.book(json!({})).await;
    }
}
