//! What editing a booking's name or number does to customers' records.

use serde_json::{Value, json};
use slotkeeper_tests::shop::*;
use slotkeeper_tests::twilio::Twilio;

#[tokio::test]
async fn an_edit_moves_a_booking_to_another_customer_and_makes_no_overlap() {
    let shop = Shop::open(salon()).await;
    let id = shop.book(json!({"customer_name": "Karla Diaz"})).await;
    let edit = async |fields: Value| shop.staff("edit", with(json!({"booking_id": id}), fields)).await;
    shop.book(json!({"time": "11:30", "customer_name": "Rui Melo", "customer_phone": phone(2)})).await;
    shop.book(json!({"staff": "bia", "customer_name": "Lia Prado", "customer_phone": phone(3)})).await;
    for (fields, wanted) in [
        (json!({"minutes": 91}), "slot_taken"),
        (json!({"customer_name": "Lia Prado", "customer_phone": phone(3)}), "customer_busy"),
        (json!({"minutes": 0}), "bad_input"),
        (json!({"customer_phone": ""}), "bad_input"),
        (json!({"customer_phone": "12"}), "bad_phone"),
        (json!({"notes": "x", "if_revision": 2}), "stale_request"),
    ] {
        assert_eq!(outcome(&edit(fields.clone()).await), wanted, "{fields}");
    }
    let new = json!({"customer_name": "Carla Dias", "customer_phone": phone(1), "minutes": 90, "notes": "Fringe"});
    let edited = done(edit(new.clone()).await)["booking"].take();
    assert_eq!(json!([edited["end"], edited["notes"], edited["revision"]]), json!(["11:30", "Fringe", 2]));
    assert_eq!(edit(new).await["booking"], edited);
    assert_eq!((shop.customers("karla").await, outcome(&shop.cancel(&id).await)), (json!([]), "not_found"));
    assert_eq!(
        outcome(&shop.ask(json!({"staff": "bia", "time": "11:00", "customer_phone": phone(1)})).await),
        "customer_busy"
    );
    let cleared = done(edit(json!({"customer_name": "Cárla Dias", "notes": ""})).await);
    assert_eq!(
        (&cleared["booking"]["notes"], each(&shop.customers("carla").await, "name")),
        (&Value::Null, vec!["Cárla Dias"])
    );
    assert_eq!(edit(json!({"no_phone": true})).await["booking"]["phone"], Value::Null);
    done(shop.staff("erase", json!({"booking_id": id})).await);
    assert_eq!(outcome(&edit(json!({"customer_name": "Carla Dias"})).await), "bad_input");
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn a_note_follows_a_corrected_customer_and_a_stranger_does_not_divert_it() {
    let shop = Shop::open(salon()).await;
    let id = shop.book(json!({"customer_name": "Karla Dias"})).await;
    shop.as_role(json!({"role": "customer"})).await.book(json!({"customer_name": "Stranger", "date": THU})).await;
    done(shop.staff("set_customer", json!({"customer_phone": CARLA, "note": "Allergic", "barred": true})).await);
    done(shop.staff("edit", json!({"booking_id": id, "customer_name": "Carla Dias"})).await);
    assert_eq!(each(&shop.customers(CARLA).await, "note"), ["Allergic", ""]);
    let moved = shop.staff("edit", json!({"booking_id": id, "customer_phone": phone(1)})).await;
    assert_eq!(each(&moved["warnings"], "code"), ["ask_staff"]);
    let found = shop.customers("dias").await;
    assert_eq!((each(&found, "phone"), each(&found, "note")), (vec![phone(1).as_str()], vec!["Allergic"]));
    done(shop.staff("set_customer", json!({"customer_phone": phone(2), "barred": true})).await);
    let looked_up =
        shop.as_role(json!({"role": "owner"})).await.call("get_customer_by_phone", json!({"phone": phone(2)})).await;
    assert_eq!(looked_up["matches"][0]["client"]["barred"], true);
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn a_booking_for_the_wrong_client_leaves_her_record_as_it_was() {
    let shop = Shop::open(salon()).await;
    let carla = json!({"customer_name": "Carla Dias", "customer_phone": CARLA, "note": "Allergic to PPD"});
    done(shop.staff("import_clients", json!({"clients": [carla]})).await);
    let before = shop.customers("dias").await;
    let id = shop.seat(json!({})).await;
    let edit = json!({"booking_id": id, "customer_name": "Carla Diniz", "customer_phone": phone(1)});
    let edited = done(shop.staff("edit", edit).await);
    assert_eq!((&edited["booking"]["customer_note"], &edited["warnings"]), (&Value::Null, &json!([])));
    assert_eq!(shop.customers("dias").await, before);
    assert_eq!(each(&shop.customers("diniz").await, "note"), [""]);
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn a_record_that_is_corrected_into_a_known_customer_becomes_hers() {
    let shop = Shop::open(salon()).await;
    shop.seat(json!({"date": "2026-12-01"})).await;
    let id = shop.seat(json!({"customer_name": "Crala Dias"})).await;
    done(shop.set_customer("crala", json!({"note": "Allergic to PPD", "other_phones": [phone(2)]})).await);
    let edited = done(shop.staff("edit", json!({"booking_id": id, "customer_name": "Carla Dias"})).await);
    assert_eq!(each(&edited["warnings"], "code"), ["records_merged"]);
    let found = shop.customers("dias").await;
    assert_eq!(shop.customers(&phone(2)).await, json!([]));
    assert_eq!((each(&found, "name"), each(&found, "note")), (vec!["Carla Dias"], vec!["Allergic to PPD"]));
    assert_eq!((&found[0]["other_names"], &found[0]["next_booking"]["id"]), (&Value::Null, &json!(id)));
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn correcting_a_number_keeps_texts_off() {
    for has_been_before in [false, true] {
        let shop = Shop::open(salon()).await;
        if has_been_before {
            shop.seat(json!({"date": "2026-12-01"})).await;
        }
        let id = shop.seat(json!({})).await;
        done(shop.staff("set_customer", json!({"customer_phone": CARLA, "texts": false})).await);
        let twilio = Twilio::added_to(&shop).await;
        let edited = done(shop.staff("edit", json!({"booking_id": id, "customer_phone": phone(1)})).await);
        assert_eq!(each(&edited["warnings"], "code"), &["other_customer"][..usize::from(has_been_before)]);
        done(shop.staff("cancel", json!({"booking_id": id})).await);
        assert_eq!(twilio.hears(&shop).await, json!([]));
    }
}

#[tokio::test]
async fn a_date_that_is_handed_over_leaves_its_series() {
    let shop = Shop::open(salon()).await;
    let series = done(shop.staff("book", wish(json!({"repeat": {"count": 3}}))).await)["booked"].take();
    let edit = json!({"booking_id": series[2]["id"], "customer_name": "Dora Reis", "customer_phone": phone(1)});
    assert_eq!(done(shop.staff("edit", edit).await)["booking"]["series_id"], Value::Null);
    done(shop.staff("cancel", json!({"booking_id": series[0]["id"], "rest_of_series": true})).await);
    done(shop.staff("erase", json!({"customer_phone": CARLA})).await);
    let doras = shop.staff("booking", json!({"booking_id": series[2]["id"]})).await["booking"].take();
    assert_eq!([&doras["customer"], &doras["status"]], ["Dora Reis", "confirmed"]);
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn a_booking_that_is_handed_over_is_no_longer_attended_and_a_respelt_one_still_is() {
    let shop = Shop::open(salon()).await;
    let twilio = Twilio::added_to(&shop).await;
    let id = shop.book(json!({})).await;
    shop.page("POST", &twilio.path(&shop).await, "revision=1&press=attend").await;
    let edit = async |fields| shop.staff("edit", with(json!({"booking_id": id}), fields)).await["booking"].take();
    assert_eq!(edit(json!({"customer_name": "Karla Dias"})).await["attending"], true);
    assert_eq!(edit(json!({"customer_phone": phone(1)})).await["attending"], Value::Null);
}

#[tokio::test]
async fn a_first_booking_that_goes_to_another_person_leaves_its_record_as_it_was() {
    for other in ["Berta Lima", "Alice Lima"] {
        let shop = Shop::open(salon()).await;
        let other = json!({"customer_name": other, "customer_phone": phone(1)});
        shop.seat(with(other.clone(), json!({"date": "2026-12-01"}))).await;
        let id = shop.seat(json!({"customer_name": "Alice Reis"})).await;
        let hers = json!({"note": "Allergic", "email": "a@example.com", "other_phones": [phone(2)], "texts": false});
        done(shop.set_customer("reis", hers).await);
        let edited = done(shop.staff("edit", with(other, json!({"booking_id": id}))).await);
        assert_eq!(edited["booking"]["customer_id"], shop.customer_id("lima").await);
        assert_eq!((&edited["booking"]["customer_note"], &edited["warnings"]), (&Value::Null, &json!([])));
        assert_eq!(shop.customers("lima").await[0]["opted_out"], false);
        let acted_for = shop.customers(&phone(2)).await;
        assert_eq!((each(&acted_for, "name"), each(&acted_for, "note")), (vec!["Alice Reis"], vec!["Allergic"]));
        done(shop.verify(json!({})).await);
    }
}

#[tokio::test]
async fn a_record_that_holds_only_a_mistaken_name_goes() {
    let shop = Shop::open(salon()).await;
    shop.seat(json!({"date": "2026-12-01"})).await;
    let id = shop.seat(json!({"customer_name": "Alice Reis"})).await;
    done(shop.staff("edit", json!({"booking_id": id, "customer_name": "Carla Dias"})).await);
    assert_eq!(each(&shop.customers(CARLA).await, "name"), ["Carla Dias"]);
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn an_edit_to_a_near_name_lists_the_pair_and_still_shows_her_note() {
    let shop = Shop::open(salon()).await;
    shop.seat(json!({"date": "2026-12-01"})).await;
    done(shop.set_customer("carla", json!({"note": "Allergic to PPD"})).await);
    let id = shop.seat(json!({})).await;
    done(shop.staff("edit", json!({"booking_id": id, "customer_name": "Carla Dias Lima"})).await);
    let booking = shop.staff("booking", json!({"booking_id": id})).await["booking"].take();
    assert_eq!(each(&booking["possible_duplicates"], "note"), ["Allergic to PPD"]);
    assert_eq!(list(&shop.staff("pending", json!({})).await["possible_duplicates"]).len(), 1);
}
