//! What a search offers, and why it offers nothing.

use slotkeeper_tests::twilio::Twilio;

use super::*;

#[tokio::test]
async fn a_named_person_does_every_service_that_she_offers() {
    let mut config = salon();
    config["staff"][0]["services"] = json!(["cut", "nails"]);
    let shop = Shop::open(config).await;
    shop.seat(rui(json!({"time": "11:00"}))).await;
    let visit = json!({"extra_services": ["nails"]});
    let found = shop.slots(visit.clone()).await;
    assert!(times(&found).contains(&"09:00") && !times(&found).contains(&"10:00"), "{found}");
    for time in times(&found) {
        assert_eq!(shop.ask(with(visit.clone(), json!({"time": time}))).await["preview"]["staff"], "Ana Lima");
    }
    assert_eq!(outcome(&shop.ask(visit).await), "slot_taken");
}

#[tokio::test]
async fn a_suggestion_names_everyone_in_it_and_can_be_booked_as_it_is() {
    let shop = Shop::open(salon()).await;
    let best = shop.slots(json!({"extra_services": ["nails"]})).await["suggested"][0].take();
    assert_eq!([&best["staff"], &best["price"]], ["Ana Lima + Bia Rocha", "125.50 BRL"]);
    let wish = json!({"extra_services": ["nails"], "staff": best["staff_id"], "time": best["time"]});
    assert_eq!(shop.ask(wish).await["preview"]["staff"], best["staff"]);
}

#[tokio::test]
async fn a_full_window_is_not_a_full_day() {
    let shop = Shop::open(salon()).await;
    shop.seat(rui(json!({"time": "13:00", "service": "colour"}))).await;
    let window = json!({"after": "13:00", "before": "14:00"});
    let found = shop.slots(window.clone()).await;
    assert_eq!((&found["reason"], &found["next"]["date"]), (&json!("window_full"), &json!(THU)));
    assert!(each(&found["nearest"], "date").iter().all(|date| *date == WED));
    assert!(["12:00", "15:00"].iter().all(|time| each(&found["nearest"], "time").contains(time)), "{found}");

    for (time, minutes) in [("09:00", 240), ("15:00", 180)] {
        let id = shop.seat(rui(json!({"time": time}))).await;
        done(shop.staff("edit", json!({"booking_id": id, "minutes": minutes})).await);
    }
    let found = shop.slots(window).await;
    assert_eq!((&found["reason"], &found["nearest"]), (&json!("full"), &Value::Null));
}

#[tokio::test]
async fn an_empty_search_of_many_days_gives_the_next_day() {
    let shop = Shop::open(with(salon(), json!({"closed": [WED, THU]}))).await;
    let found = shop.slots(json!({"until": THU})).await;
    assert_eq!((list(&found["days"]).len(), &found["next"]["date"]), (0, &json!("2027-01-15")));
    let found = shop.slots(json!({"until": THU, "weekdays": ["thu"]})).await;
    assert_eq!(found["next"]["date"], "2027-01-21");
}

#[tokio::test]
async fn a_search_leaves_out_a_person_and_what_would_end_too_late() {
    let mut config = salon();
    config["staff"][1]["overrides"] = json!({"cut": {"price": 60, "minutes": 90}});
    let shop = Shop::open(config).await;
    let wish = json!({"staff": null, "not_staff": ["Ana"], "ends_by": "12:00"});
    let found = shop.slots(wish.clone()).await;
    assert_eq!(times(&found).last(), Some(&"10:30"));
    assert_eq!([&found["earliest"]["date"], &found["earliest"]["time"]], [WED, "09:00"]);
    assert!(list(&found["suggested"]).iter().all(|it| it["staff_id"] == "bia" && it["price"] == "60.00 BRL"));
    // Ana is quicker, so she can start later.
    let found = shop.slots(with(wish.clone(), json!({"not_staff": []}))).await;
    assert_eq!(list(&found["slots"]).last().expect("a run")["staff"], json!(["Ana Lima"]));
    assert_eq!(times(&found).last(), Some(&"11:00"));

    assert_eq!(shop.slots(with(wish.clone(), json!({"not_staff": ["ana", "bia"]}))).await["field"], "not_staff");
    assert_eq!(shop.slots(with(wish, json!({"after": "11:30"}))).await["field"], "ends_by");
}

#[tokio::test]
async fn a_known_caller_is_offered_only_what_her_prerequisite_allows() {
    let carla = called_by_carla(with_a_prerequisite()).await;
    let colour = json!({"service": "colour", "date": THU});
    assert!(carla.slots(colour.clone()).await["needs_first"].is_string());

    carla.seat(json!({"service": "nails", "staff": "bia", "date": TUE, "time": "14:00"})).await;
    let found = carla.slots(colour.clone()).await;
    assert_eq!((times(&found)[0], &found["needs_first"]), ("14:00", &Value::Null));
    done(carla.ask(with(colour.clone(), json!({"time": "14:00"}))).await);
    let too_soon = carla.slots(json!({"service": "colour"})).await;
    assert_eq!([&too_soon["reason"], &too_soon["next"]["date"]], ["needs_first", THU]);
    let joined = carla.call("join_waitlist", with(colour.clone(), json!({"customer_name": "Carla Dias"}))).await;
    assert_eq!((&joined["free_now"][0], &joined["needs_first"]), (&json!("14:00"), &Value::Null));

    // A stranger learns nothing of her manicure.
    let found = carla.as_role(json!({"role": "customer"})).await.slots(colour.clone()).await;
    assert!(times(&found)[0] == "09:00" && found["needs_first"].is_string());
    // On a shared number, the call may be for someone who has not had one.
    carla.seat(json!({"customer_name": "Nina Dias"})).await;
    let found = carla.slots(colour.clone()).await;
    assert!(times(&found)[0] == "14:00" && found["needs_first"].is_string());
    let joined = carla.call("join_waitlist", with(colour, json!({"customer_name": "Nina Dias"}))).await;
    assert!(joined["free_now"].is_null() && joined["needs_first"].is_string(), "{joined}");
}

#[tokio::test]
async fn the_sentence_says_when_an_earlier_visit_of_the_same_service_counts() {
    let mut config = salon();
    config["services"][1]["requires"] = json!({"any_of": ["nails", "colour"]});
    let found = Shop::open(config).await.slots(json!({"service": "colour"})).await;
    let sentence = found["needs_first"].as_str().expect("a sentence");
    assert!(sentence.starts_with("Coloração needs Manicure or an earlier Coloração first"), "{sentence}");
}

#[tokio::test]
async fn the_waitlist_promises_a_message_only_while_something_could_send_one() {
    let carla = called_by_carla(json!({"waitlist": true})).await;
    let join = async |date: &str| {
        let wish = json!({"service": "cut", "date": date, "customer_name": "Carla Dias"});
        let joined = done(carla.call("join_waitlist", wish).await);
        let is_promised = joined["say"].as_str().expect("words").contains("we will send you a message");
        assert_eq!(joined["will_be_told"], is_promised);
        is_promised
    };
    assert!(!join(WED).await);
    let _twilio = Twilio::added_to(&carla).await;
    assert!(join(THU).await);
    let id = carla.staff("webhooks", json!({})).await["webhooks"][0]["webhook_id"].take();
    done(carla.staff("remove_webhook", json!({"webhook_id": id})).await);
    assert!(!join(TUE).await);
}

#[tokio::test]
async fn the_waitlist_promises_no_text_to_a_customer_who_has_stopped_them() {
    let carla = called_by_carla(json!({"waitlist": true})).await;
    let _twilio = Twilio::added_to(&carla).await;
    carla.seat(json!({})).await;
    done(carla.set_customer("carla", json!({"texts": false})).await);
    let wish = json!({"service": "cut", "date": THU, "customer_name": "Carla Dias"});
    assert_eq!(carla.call("join_waitlist", wish).await["will_be_told"], false);
}
