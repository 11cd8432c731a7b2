//! `verify` catches any change to a record, a copy or a derived item that the log does not account for.

use serde_json::json;
use slotkeeper_tests::shop::*;
use slotkeeper_tests::tables::scan;

use super::{Scene, edited};

#[tokio::test]
async fn a_customers_record_a_search_term_or_a_bar() {
    let scene = Scene::new().await;
    done(scene.shop.staff("set_customer", json!({"customer_phone": CARLA, "barred": true, "note": "Rude"})).await);
    done(scene.shop.staff("set_customer", json!({"customer_phone": phone(9), "note": "Rude"})).await);
    let id = scene.shop.customer_id("carla").await;
    let key = scene.find("diary", "customer_names", "")[0].text("sk").to_owned();
    for (shelf, part, from, to) in [
        ("customers", "", "confirmed", "no_show"),
        ("customer_records", "", "Carla", "Clara"),
        ("customer_list", "", "Rude", "Kind"),
        ("customer_phones", "", "Rude", "Kind"),
        ("customer_names", "", id.as_str(), "CU-23456789"),
        ("customer_terms", "carla", id.as_str(), "CU-23456789"),
        ("phones", "", "true", "false"),
        ("phone_records", "", "is_barred\":", "is_barred\": "),
    ] {
        let item = scene.find("diary", shelf, part).remove(0);
        scene.put("diary", [edited(item.clone(), from, to)]);
        scene.is_caught(&[]).await;
        scene.delete("diary", [item.clone()]);
        scene.is_caught(&[shelf]).await;
        let said = scene.shop.verify(json!({})).await.to_string().to_lowercase();
        assert!(["carla", &key, &CARLA[3..]].iter().all(|personal| !said.contains(personal)), "{said}");
        scene.put("diary", [item]);
        done(scene.shop.verify(json!({})).await);
    }
    scene.put("diary", [edited(scene.find("diary", "customer_terms", "carla").remove(0), "carla", "mallory")]);
    scene.is_caught(&["terms"]).await;
}

#[tokio::test]
async fn a_request_deleted_or_led_to_another_booking() {
    let scene = Scene::new().await;
    let late = scene.shop.seat(json!({"date": TODAY, "time": "15:00"})).await;
    assert_eq!(outcome(&scene.shop.cancel(&late).await), "pending_approval");
    scene.catches_any_change_to("requests", &late, &scene.ids[0]).await;
    assert!(scene.hourly().await.unwrap_err().contains("requests"));
}

#[tokio::test]
async fn a_request_added_in_the_table() {
    let scene = Scene::new().await;
    done(scene.shop.cancel(&scene.shop.seat(json!({"date": TODAY, "time": "15:00"})).await).await);
    let mut forged = scene.find("diary", "requests", "").remove(0);
    forged.set("sk", "RQ-23456789");
    scene.put("diary", [forged]);
    scene.is_caught(&["requests", "added"]).await;
}

#[tokio::test]
async fn a_phones_count_toward_its_limits_edited_or_deleted() {
    Scene::new().await.catches_any_change_to("visits", "verified", "unverified").await;
}

#[tokio::test]
async fn a_phones_count_given_to_another_phone() {
    let scene = Scene::new().await;
    scene.put("diary", [edited(scene.find("diary", "visits", "").remove(0), CARLA, &phone(1))]);
    scene.is_caught(&["visits", "added"]).await;
}

/// A scene with an imported booking of last week, whose id is given.
async fn with_an_import() -> (Scene, serde_json::Value) {
    let scene = Scene::new().await;
    scene.shop.import(vec![wish(json!({"date": "2027-01-05", "customer_phone": phone(1)}))]).await;
    let id = scene.shop.staff("bookings", json!({"from": "2027-01-05", "to": "2027-01-05"})).await["bookings"][0]["id"]
        .take();
    (scene, id)
}

#[tokio::test]
async fn an_erased_imports_row_edited_or_deleted() {
    let (scene, id) = with_an_import().await;
    done(scene.shop.staff("move", json!({"booking_id": id, "new_date": "2027-01-06", "new_time": "10:00"})).await);
    done(scene.shop.staff("erase", json!({"customer_phone": phone(1)})).await);
    done(scene.shop.staff("set_status", json!({"booking_id": id, "status": "completed"})).await);
    scene.catches_any_change_to("erased", "ana", "bia").await;
}

#[tokio::test]
async fn an_import_that_is_first_moved_after_its_erasure_raises_no_alarm() {
    let (scene, id) = with_an_import().await;
    done(scene.shop.staff("erase", json!({"customer_phone": phone(1)})).await);
    done(scene.shop.staff("move", json!({"booking_id": id, "new_date": "2027-01-06", "new_time": "10:00"})).await);
    done(scene.shop.verify(json!({})).await);
}

#[tokio::test]
async fn a_booking_edited_in_the_table() {
    for (copy, place) in ["table, after entry 4", "agenda", "history"].into_iter().enumerate() {
        let scene = Scene::new().await;
        scene.put("diary", [edited(scene.booking(1).remove(copy), "8000", "1000")]);
        scene.is_caught(&[&scene.ids[1], "edited", place]).await;
    }
}

#[tokio::test]
async fn a_booking_added_in_the_table() {
    for copies in [0..3, 1..2] {
        let scene = Scene::new().await;
        scene.put("diary", scene.booking(1).drain(copies).map(|item| edited(item, &scene.ids[1], "BK-23456789")));
        scene.is_caught(&["BK-23456789", "added"]).await;
    }
}

#[tokio::test]
async fn a_booking_deleted_from_the_table() {
    let scene = Scene::new().await;
    scene.delete("diary", scene.booking(1));
    scene.is_caught(&[&scene.ids[1], "deleted"]).await;
}

#[tokio::test]
async fn a_booked_time_freed_in_the_table() {
    let scene = Scene::new().await;
    scene.delete("diary", scene.find("diary", "days", THU));
    scene.is_caught(&[&scene.ids[0], "days"]).await;
}

#[tokio::test]
async fn a_key_given_a_greater_role() {
    let scene = Scene::new().await;
    scene.put("diary", [edited(scene.find("diary", "keys", "").remove(0), "front_desk", "owner")]);
    scene.is_caught(&["keys#KEY-", "edited"]).await;
}

#[tokio::test]
async fn an_edit_that_an_honest_change_then_wrote_over() {
    let scene = Scene::new().await;
    scene.put("diary", scene.booking(1).into_iter().map(|item| edited(item, "8000", "1000")));
    done(scene.shop.cancel(&scene.ids[1]).await);
    scene.is_caught(&[&scene.ids[1], "before entry 8"]).await;
    assert!(scene.hourly().await.is_err());
}

#[tokio::test]
async fn an_old_revision_put_back_and_then_written_over() {
    let scene = Scene::new().await;
    scene.delete("diary", scan(&scene.shop.database, "diary"));
    scene.put("diary", scene.earlier.clone());
    done(scene.shop.cancel(&scene.ids[0]).await);
    scene.is_caught(&[&scene.ids[0], "before entry 8"]).await;
}
