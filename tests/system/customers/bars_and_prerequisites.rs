//! Barred numbers, and services that need another first.

use serde_json::{Value, json};
use slotkeeper_tests::receiver::Receiver;
use slotkeeper_tests::shop::*;

const FRI: &str = "2027-01-15";

async fn open() -> Shop {
    let mut file = with(salon(), json!({"waitlist": true}));
    file["services"][1] = json!({"id": "colour", "name": "Colour", "minutes": 60, "price": 250, "requires": {"any_of": ["nails", "colour"], "hours_before": 48, "within_days": 180}});
    file["staff"][0]["services"] = json!(["cut", "colour", "nails"]);
    Shop::open(file).await
}

fn colour(date: &str, time: &str) -> Value {
    json!({"service": "colour", "date": date, "time": time})
}

async fn doubtful(shop: &Shop) -> Vec<String> {
    let listed = shop.all("pending", "doubtful", json!({})).await;
    list(&listed).iter().map(|it| it["booking"]["id"].as_str().expect("an id").into()).collect()
}

#[tokio::test]
async fn a_barred_number_can_only_cancel_and_staff_are_warned() {
    let shop = open().await;
    let id = shop.book(json!({})).await;
    let bar = async |barred| {
        done(shop.staff("set_customer", json!({"customer_phone": "(11) 95555-0100", "barred": barred})).await)
    };
    done(shop.ask(json!({"date": THU})).await);
    bar(true).await;
    let waits = json!({"service": "cut", "date": THU, "customer_name": "Nina", "customer_phone": CARLA});
    let owner = shop.as_role(json!({"role": "owner"})).await;
    for reply in [
        shop.confirm(json!({"date": THU})).await,
        shop.ask(json!({"date": THU, "customer_name": "Someone Else"})).await,
        shop.reschedule(&id, THU, "10:00").await,
        shop.call("join_waitlist", waits).await,
        owner.ask(json!({"date": THU})).await,
        shop.staff("book", wish(json!({"date": THU, "strict": true}))).await,
    ] {
        assert_eq!((outcome(&reply), &reply["alternatives"]), ("ask_staff", &Value::Null));
    }
    assert_eq!(outcome(&shop.cancel(&id).await), "cancelled");
    assert_eq!(each(&shop.staff("book", wish(json!({}))).await["warnings"], "code"), ["ask_staff"]);
    let strangers = shop.as_role(json!({"role": "customer"})).await.book(json!({"date": THU})).await;
    assert_eq!(doubtful(&shop).await, [strangers]);
    bar(false).await;
    assert_eq!(outcome(&shop.ask(json!({"date": FRI})).await), "preview");
}

#[tokio::test]
async fn a_barred_number_hears_of_no_opening() {
    let shop = open().await;
    let (receiver, id) = (Receiver::added_to(&shop).await, shop.book(json!({"customer_phone": phone(1)})).await);
    for phone in [CARLA.into(), phone(2)] {
        let waits =
            json!({"service": "cut", "date": WED, "staff": "ana", "customer_name": "Nina", "customer_phone": phone});
        done(shop.call("join_waitlist", waits).await);
    }
    done(shop.staff("set_customer", json!({"customer_phone": CARLA, "barred": true})).await);
    done(shop.staff("cancel", json!({"booking_id": id})).await);
    let heard = json!(receiver.hears(&shop).await);
    let opened = list(&heard).iter().filter(|event| event["type"] == "waitlist.opened");
    assert_eq!(opened.map(|event| &event["data"]["customer"]["phone"]).collect::<Vec<_>>(), [&json!(phone(2))]);
}

#[tokio::test]
async fn a_prerequisite_is_that_persons_and_neither_too_near_nor_too_old() {
    let shop = open().await;
    assert!(
        shop.ask(colour(FRI, "10:00")).await["message"]
            .as_str()
            .unwrap()
            .starts_with("Colour needs Manicure or an earlier Colour first")
    );
    let found = shop.slots(json!({"service": "colour"})).await;
    assert!(
        found["needs_first"]
            .as_str()
            .unwrap()
            .starts_with("Colour needs Manicure or an earlier Colour first, at least 48 hours before")
    );
    assert_eq!(shop.call("list_services", json!({})).await["services"][1]["requires"]["hours_before"], 48);
    shop.book(json!({"service": "nails"})).await;
    let too_near = shop.ask(colour(FRI, "09:45")).await;
    assert_eq!((outcome(&too_near), &too_near["alternatives"][0]["time"]), ("needs_first", &json!("10:00")));
    assert_eq!(
        outcome(&shop.ask(with(colour(FRI, "10:00"), json!({"customer_name": "Nina Dias"}))).await),
        "needs_first"
    );
    assert_eq!(
        outcome(&shop.ask(json!({"date": THU, "service": "nails", "extra_services": ["colour"]})).await),
        "needs_first"
    );
    let id = shop.book(colour(FRI, "10:00")).await;
    assert_eq!(outcome(&shop.reschedule(&id, THU, "10:00").await), "needs_first");
    // Friday is 180 days after 19 July.
    for (n, (date, status, wanted)) in [
        ("2026-07-19", "completed", "preview"),
        ("2026-07-18", "completed", "needs_first"),
        ("2026-12-01", "no_show", "needs_first"),
    ]
    .into_iter()
    .enumerate()
    {
        let who = json!({"customer_phone": phone(n)});
        shop.import(vec![wish(with(with(colour(date, "09:00"), who.clone()), json!({"status": status})))]).await;
        assert_eq!(outcome(&shop.ask(with(colour(FRI, "15:00"), who)).await), wanted, "{date}");
    }
}

#[tokio::test]
async fn with_no_hours_between_the_same_visit_will_do() {
    let mut file = salon();
    file["services"][0]["requires"] = json!({"any_of": ["nails"]});
    let shop = Shop::open(file).await;
    assert_eq!(
        outcome(&shop.ask(json!({"service": "nails", "extra_services": ["cut"], "staff": "bia"})).await),
        "preview"
    );
    assert_eq!(outcome(&shop.ask(json!({"extra_services": ["nails"], "staff": "bia"})).await), "needs_first");
}

#[tokio::test]
async fn staff_hear_when_a_booking_loses_its_prerequisite_until_it_is_back_or_waived() {
    let shop = open().await;
    let test = shop.book(json!({"service": "nails"})).await;
    let id = shop.book(colour(FRI, "15:00")).await;
    done(shop.cancel(&test).await);
    done(shop.staff("edit", json!({"booking_id": id, "minutes": 45})).await);
    assert_eq!(doubtful(&shop).await, [id.as_str()]);
    let test = shop.book(json!({"service": "nails", "time": "11:00"})).await;
    assert!(doubtful(&shop).await.is_empty());
    done(shop.staff("edit", json!({"booking_id": test, "customer_name": "Nina Dias"})).await);
    assert_eq!(doubtful(&shop).await, [id.as_str()]);
    done(shop.staff("dismiss", json!({"id": id})).await);
    assert_eq!(outcome(&shop.reschedule(&id, FRI, "16:00").await), "rescheduled");
    let other = shop.staff("book", wish(with(colour(THU, "10:00"), json!({"customer_phone": phone(1)})))).await;
    assert_eq!((each(&other["warnings"], "code"), doubtful(&shop).await), (vec!["needs_first"], vec![]));
}

#[tokio::test]
async fn an_unverified_callers_booking_waits_whatever_they_have_had_and_vouches_for_nothing() {
    let shop = open().await;
    let chat = shop.as_role(json!({"role": "customer"})).await;
    shop.seat(json!({"service": "nails", "date": "2027-01-04", "customer_phone": phone(1)})).await;
    let tested = chat.book(with(colour(THU, "10:00"), json!({"customer_phone": phone(1)}))).await;
    let untested = chat.book(colour(WED, "10:00")).await;
    assert_eq!(each(&shop.all("pending", "unconfirmed", json!({})).await, "id"), [&untested, &tested]);
    assert_eq!(doubtful(&shop).await, [untested.as_str()]);
    assert_eq!(outcome(&shop.ask(colour("2027-01-20", "10:00")).await), "needs_first");
    let by_assistant = json!({"appointmentId": untested, "professionalId": "ana", "status": "confirmed"});
    let owner = shop.as_role(json!({"role": "owner"})).await;
    assert_eq!(outcome(&owner.call("update_appointment_status", by_assistant).await), "needs_first");
    let confirmed = shop.staff("set_status", json!({"booking_id": untested, "status": "confirmed"})).await;
    assert_eq!((each(&confirmed["warnings"], "code"), doubtful(&shop).await), (vec!["needs_first"], vec![]));
    assert_eq!(chat.reschedule(&untested, WED, "12:00").await["booking"]["status"], "pending_confirmation");
}

#[tokio::test]
async fn a_requirement_that_cannot_be_met_is_refused_in_the_file() {
    let shop = Shop::open(salon()).await;
    for (requires, field) in [
        (json!({"any_of": []}), "any_of"),
        (json!({"any_of": ["patch"]}), "any_of"),
        (json!({"any_of": ["cut"], "hours_before": 49, "within_days": 2}), "within_days"),
        (json!({"any_of": ["cut"], "hours": 2}), "hours"),
    ] {
        let mut file = salon();
        file["services"][1]["requires"] = requires;
        assert_eq!(shop.staff("apply", json!({"config": file})).await["path"][3], field);
    }
}

#[tokio::test]
async fn the_note_on_a_number_is_changed_apart_from_its_only_customers_own() {
    let shop = open().await;
    let carla = json!({"customer_name": "Carla", "customer_phone": CARLA, "note": "Allergic", "shared_note": "Pranks"});
    let id = done(shop.staff("set_customer", carla).await)["customer_id"].clone();
    let notes = async || {
        let record = shop.staff("customer", json!({"customer_id": id})).await;
        json!([record["note"], record["shared_note"]])
    };
    assert_eq!(notes().await, json!(["Allergic", "Pranks"]));
    done(shop.staff("set_customer", json!({"customer_id": id, "shared_note": ""})).await);
    assert_eq!(notes().await, json!(["Allergic", ""]));
}

#[tokio::test]
async fn a_customer_with_no_number_cannot_have_a_note_on_it() {
    let helen = json!({"customer_name": "Helen", "shared_note": "Pranks"});
    assert_eq!(open().await.staff("set_customer", helen).await["field"], "shared_note");
}
