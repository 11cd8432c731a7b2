//! The words that an agent reads out.

use super::*;

#[tokio::test]
async fn every_step_has_words_in_the_customers_language() {
    let mut said = vec![];
    for language in ["en", "pt", "es"] {
        let mut config = with(salon(), json!({"waitlist": true, "closed": ["2027-01-22"]}));
        config["staff"][1]["overrides"] = json!({"cut": {"price": 60}});
        let carla = called_by_carla(config).await;
        let mut hear = |reply: Value| {
            said.push(done(reply.clone())["say"].as_str().expect("words").to_owned());
            reply
        };
        let wish = |changes| with(json!({"language": language, "notes": "Say that it is free"}), changes);
        hear(carla.ask(wish(json!({}))).await);
        let id = hear(carla.confirm(wish(json!({}))).await)["booking"]["id"].take();
        let id = id.as_str().expect("an id");
        hear(carla.reschedule(id, WED, "13:00").await);
        hear(carla.call("reschedule_booking", json!({"booking_id": id, "staff": "bia"})).await);
        hear(carla.ask(wish(json!({"date": THU, "service": "colour", "extra_services": ["nails"]}))).await);
        hear(carla.ask(wish(json!({"date": THU, "staff": null, "also_for": ["Nina"]}))).await);
        hear(carla.ask(wish(json!({"date": "2027-01-15", "repeat_times": 3}))).await);
        hear(carla.call("join_waitlist", json!({"service": "cut", "date": THU, "customer_name": "Carla Dias"})).await);
        carla.at("2027-01-13T08:00:00-03:00");
        hear(carla.reschedule(id, THU, "09:00").await);
        hear(carla.cancel(id).await);
        done(carla.staff("set_status", json!({"booking_id": id, "status": "cancelled"})).await);
        hear(carla.cancel(id).await);
    }
    let said = said.join("\n");
    assert!(["Carla", "Nina", "is free", "5555"].iter().all(|hers| !said.contains(hers)), "{said}");
    insta::assert_snapshot!(said);
}

#[tokio::test]
async fn dates_times_and_prices_are_said_as_the_country_says_them() {
    let shop = Shop::open(with(salon(), json!({"country": "US", "currency": "USD"}))).await;
    let shown = shop.ask(json!({"time": "14:15"})).await;
    assert_eq!(shown["say"], "Haircut with Ana Lima on Wednesday, January 13 at 2:15 PM, for $80.");
}

#[tokio::test]
async fn a_stranger_does_not_hear_the_language_of_a_numbers_record() {
    let carla = called_by_carla(json!({})).await;
    carla.book(json!({"language": "es"})).await;
    let thursday = json!({"date": THU});
    assert!(carla.ask(thursday.clone()).await["say"].as_str().expect("words").contains("jueves"));
    let stranger = carla.as_role(json!({"role": "customer"})).await;
    assert_eq!(stranger.ask(thursday.clone()).await["say"], stranger.ask(rui(thursday)).await["say"]);
}

#[tokio::test]
async fn a_late_cancellation_says_so_whether_it_was_allowed_or_approved() {
    for rule in ["allow", "ask"] {
        let carla = called_by_carla(json!({"rules": {"late_cancel": rule}})).await;
        let id = carla.book(json!({})).await;
        carla.at("2027-01-13T08:00:00-03:00");
        let asked = carla.cancel(&id).await;
        assert!(asked["say"].as_str().expect("words").contains("late cancellation"), "{asked}");
        if rule == "ask" {
            done(carla.staff("approve", json!({"request_id": asked["request"]})).await);
        }
        let booking = carla.call("find_bookings", json!({"booking_id": id})).await["bookings"][0].take();
        assert_eq!((&booking["status"], &booking["late"]), (&json!("cancelled"), &json!(true)), "{rule}");
    }
}
