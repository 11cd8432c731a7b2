//! Correcting a name that was misheard.

use slotkeeper_tests::twilio::Twilio;

use super::*;

async fn rename(who: &Shop, id: &str, name: &str) -> Value {
    who.call("reschedule_booking", json!({"booking_id": id, "customer_phone": CARLA, "customer_name": name})).await
}

fn shawn() -> Value {
    json!({"customer_name": "Shawn Meyer"})
}

async fn on_her_number(shop: &Shop) -> Vec<String> {
    let mut names: Vec<String> = each(&shop.customers("0100").await, "name").into_iter().map(String::from).collect();
    names.sort();
    names
}

#[tokio::test]
async fn a_record_that_holds_only_that_booking_is_renamed_and_it_is_never_late() {
    let carla = called_by_carla(json!({})).await;
    let twilio = Twilio::added_to(&carla).await;
    let id = carla.book(shawn()).await;
    let record = carla.customer_id("shawn").await;
    twilio.hears(&carla).await;
    carla.at("2027-01-13T09:30:00-03:00");
    twilio.hears(&carla).await;
    for _ in 0..2 {
        let renamed = rename(&carla, &id, "Sian Maier").await;
        assert_eq!([&renamed["status"], &renamed["booking"]["customer"]], ["rescheduled", "Sian Maier"]);
    }
    assert_eq!((on_her_number(&carla).await, carla.customer_id("sian").await), (vec!["Sian Maier".into()], record));
    assert!(twilio.words(&carla).await.is_empty());
    done(carla.verify(json!({})).await);
    done(carla.staff("erase", json!({"customer_phone": CARLA})).await);
    assert!(!carla.holds("Shawn") && !carla.holds("Maier"));
}

#[tokio::test]
async fn a_record_that_holds_anything_more_keeps_its_name() {
    for more in ["a visit", "a note"] {
        let carla = called_by_carla(json!({})).await;
        let id = carla.book(shawn()).await;
        match more {
            "a visit" => _ = carla.seat(with(shawn(), json!({"date": "2026-12-02"}))).await,
            _ => _ = done(carla.set_customer("shawn", json!({"note": "Allergic to PPD"})).await),
        }
        done(rename(&carla, &id, "Nina Dias").await);
        assert_eq!(on_her_number(&carla).await, ["Nina Dias", "Shawn Meyer"], "{more}");
        assert!(!carla.customers("nina").await.to_string().contains("PPD"));
        done(carla.verify(json!({})).await);
    }
}

#[tokio::test]
async fn a_name_on_file_takes_the_booking_and_the_mistaken_record_goes() {
    let carla = called_by_carla(json!({})).await;
    carla.seat(json!({"date": "2026-12-02"})).await;
    let id = carla.book(shawn()).await;
    done(rename(&carla, &id, "Carla Dias").await);
    assert_eq!(on_her_number(&carla).await, ["Carla Dias"]);
    assert_eq!(carla.call("list_services", json!({})).await["caller"]["next_booking"]["id"], id);
    done(carla.verify(json!({})).await);
}

#[tokio::test]
async fn it_is_judged_as_a_booking_for_that_person_would_be() {
    let carla = called_by_carla(with_a_prerequisite()).await;
    carla.seat(json!({"service": "nails", "staff": "bia", "date": "2026-12-02"})).await;
    let colour = carla.book(json!({"service": "colour"})).await;
    assert_eq!(outcome(&rename(&carla, &colour, "Nina Dias").await), "needs_first");
    let cut = carla.book(json!({"customer_name": "Nina Dias", "staff": "bia"})).await;
    assert_eq!(outcome(&rename(&carla, &cut, "Carla Dias").await), "customer_busy");
    assert_eq!(outcome(&rename(&carla, &cut, "\u{7}").await), "missing_name");
    done(carla.staff("set_customer", json!({"customer_phone": CARLA, "barred": true})).await);
    assert_eq!(outcome(&rename(&carla, &cut, "Lia Dias").await), "ask_staff");
    assert_eq!(on_her_number(&carla).await, ["Carla Dias", "Nina Dias"]);
}

#[tokio::test]
async fn what_staff_accepted_for_one_person_waits_again_for_another() {
    let carla = called_by_carla(json!({})).await;
    carla.seat(json!({"date": "2026-12-02"})).await;
    let id = carla.seat(json!({"service": "colour"})).await;
    let renamed = rename(&carla, &id, "Nina Dias").await;
    assert_eq!(renamed["booking"]["status"], "pending_confirmation");
    assert!(renamed["say"].as_str().expect("words").contains("until we accept it"));
}

#[tokio::test]
async fn a_late_move_in_the_same_call_still_waits() {
    let carla = called_by_carla(json!({})).await;
    let id = carla.book(shawn()).await;
    carla.at("2027-01-13T08:00:00-03:00");
    let both = json!({"booking_id": id, "customer_name": "Sian Maier", "new_date": THU});
    let asked = carla.call("reschedule_booking", both).await;
    assert_eq!([&asked["status"], &asked["booking"]["date"]], ["pending_approval", WED]);
    assert_eq!(asked["booking"]["customer"], "Sian Maier");
    // A change of name alone leaves the request waiting.
    done(rename(&carla, &id, "Sian Mayer").await);
    done(carla.staff("approve", json!({"request_id": asked["request"]})).await);
    assert_eq!(each(&diary(&carla).await, "customer"), ["Sian Mayer"]);
}

#[tokio::test]
async fn a_stranger_renames_only_a_strangers_booking_and_never_a_record() {
    let carla = called_by_carla(json!({})).await;
    let stranger = carla.as_role(json!({"role": "customer"})).await;
    let hers = carla.book(json!({})).await;
    assert_eq!(outcome(&rename(&stranger, &hers, "Eve Silva").await), "caller_unverified");
    let theirs = stranger.book(with(shawn(), json!({"date": THU}))).await;
    assert_eq!(rename(&stranger, &theirs, "Sian Maier").await["booking"]["customer"], "Sian Maier");
    assert!(!carla.call("find_bookings", json!({})).await.to_string().contains("Sian"));
    assert_eq!(carla.call("list_services", json!({})).await["caller"]["name"], "Carla Dias");
    done(carla.verify(json!({})).await);
}

#[tokio::test]
async fn a_carer_cannot_rename_her_patients_booking() {
    let carla = called_by_carla(json!({})).await;
    let id = carla.book(json!({})).await;
    done(carla.set_customer("carla", json!({"other_phones": [CARER]})).await);
    let asked = json!({"booking_id": id, "customer_name": "Cida Lopes"});
    assert_eq!(outcome(&carla.caller(CARER).await.call("reschedule_booking", asked).await), "caller_unverified");
}
