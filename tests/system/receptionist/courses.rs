//! The same appointment on several dates, in two calls.

use slotkeeper_tests::twilio::Twilio;

use super::*;

fn roomy() -> Value {
    json!({"rules": {"max_upcoming_bookings": 100, "max_days_ahead": 700, "reminder_hours": []}})
}

fn course(times: u32) -> Value {
    json!({"repeat_times": times})
}

#[tokio::test]
async fn a_course_is_one_series_and_one_text_and_is_safe_to_repeat() {
    let carla = called_by_carla(roomy()).await;
    let twilio = Twilio::added_to(&carla).await;
    let wish = json!({"repeat_times": 3, "repeat_every_weeks": 2});
    let dates = [WED, "2027-01-27", "2027-02-10"];
    assert_eq!(each(&carla.ask(wish.clone()).await["dates"], "date"), dates);
    assert_eq!(diary(&carla).await, json!([]));

    let booked = carla.confirm(wish.clone()).await;
    assert_eq!(outcome(&booked), "confirmed");
    assert_eq!(carla.confirm(wish).await["dates"], booked["dates"]);
    assert_eq!(list(&diary(&carla).await).len(), 3);
    let texts = twilio.words(&carla).await;
    assert!(texts.len() == 1 && texts[0].contains("every 2 weeks"), "{texts:?}");
    let rest = json!({"booking_id": booked["dates"][1]["id"], "rest_of_series": true});
    assert_eq!(list(&carla.all("cancel", "cancelled", rest).await).len(), 1);
    done(carla.verify(json!({})).await);
}

#[tokio::test]
async fn a_clash_is_shown_and_one_that_arises_later_books_nothing() {
    let carla = called_by_carla(roomy()).await;
    carla.seat(rui(json!({"date": "2027-01-20"}))).await;
    let shown = carla.ask(course(4)).await;
    assert_eq!([&shown["clashes"][0]["date"], &shown["clashes"][0]["error"]], ["2027-01-20", "slot_taken"]);

    carla.seat(rui(json!({"date": "2027-02-03"}))).await;
    let again = carla.confirm(course(4)).await;
    assert_eq!((outcome(&again), list(&again["clashes"]).len(), diary(&carla).await), ("preview", 2, json!([])));
    assert_eq!(each(&carla.confirm(course(4)).await["dates"], "date"), [WED, "2027-01-27"]);
    assert_eq!(list(&diary(&carla).await).len(), 2);
}

#[tokio::test]
async fn a_confirmation_books_only_the_course_that_was_previewed() {
    let carla = called_by_carla(roomy()).await;
    done(carla.ask(course(2)).await);
    for other in [json!({}), course(3), json!({"repeat_times": 2, "repeat_every_weeks": 2})] {
        assert_eq!(outcome(&carla.confirm(other).await), "preview");
    }
}

#[tokio::test]
async fn if_anyone_will_do_it_goes_to_someone_who_can_do_every_date() {
    let carla = called_by_carla(roomy()).await;
    let anyone = json!({"staff": null, "repeat_times": 3});
    let first = carla.ask(anyone.clone()).await["preview"]["staff"].take();
    carla.seat(rui(json!({"date": "2027-01-20", "staff": first}))).await;
    let shown = carla.ask(anyone).await;
    assert!(shown["preview"]["staff"] != first && shown["clashes"].is_null(), "{shown}");
}

#[tokio::test]
async fn a_course_that_is_too_long_says_how_many_dates_would_fit() {
    let limits = [
        (json!({"rules": {"max_days_ahead": 20}}), "too_far", Some(3)),
        (json!({"rules": {"max_upcoming_bookings": 2}}), "limit_reached", Some(2)),
        (roomy(), "limit_reached", None),
    ];
    for (rules, error, dates) in limits {
        let carla = called_by_carla(rules).await;
        let refused = carla.ask(course(if dates == Some(2) { 4 } else { 90 })).await;
        assert_eq!([outcome(&refused), refused["field"].as_str().expect("a field")], [error, "repeat_times"]);
        let fit = refused["details"]["dates"].as_u64().expect("a count") as u32;
        assert!(dates.is_none_or(|dates| dates == fit), "{refused}");
        assert_eq!(carla.ask(course(fit + 1)).await["details"]["dates"], fit);
        carla.book(course(fit)).await;
        assert_eq!(list(&diary(&carla).await).len(), fit as usize);
    }
}

#[tokio::test]
async fn a_course_is_not_for_a_stranger_or_a_party() {
    let carla = called_by_carla(roomy()).await;
    let stranger = carla.as_role(json!({"role": "customer"})).await;
    assert_eq!(outcome(&stranger.ask(course(2)).await), "caller_unverified");
    assert_eq!(outcome(&stranger.ask(course(1)).await), "preview");
    for wrong in [json!({"repeat_times": 2, "also_for": ["Nina"]}), course(0), json!({"repeat_every_weeks": 2})] {
        assert_eq!(carla.ask(wrong).await["field"], "repeat_times");
    }
}

#[tokio::test]
async fn a_course_keeps_its_hour_across_a_clock_change_and_waits_whole_to_be_accepted() {
    let carla = called_by_carla(with(roomy(), json!({"time_zone": "America/New_York"}))).await;
    let twilio = Twilio::added_to(&carla).await;
    carla.book(json!({"service": "colour", "date": "2027-03-10", "repeat_times": 2})).await;
    let booked = carla.call("find_bookings", json!({})).await["bookings"].take();
    assert_eq!(each(&booked, "starts_at"), ["2027-03-10T10:00:00-05:00", "2027-03-17T10:00:00-04:00"]);
    assert_eq!(each(&booked, "status"), ["pending_confirmation"; 2]);
    assert_eq!(twilio.words(&carla).await.len(), 1);
}

#[tokio::test]
async fn a_course_of_classes_leaves_out_a_session_that_is_full() {
    let mut config = with(salon(), roomy());
    let sessions = json!([{"day": "wed", "time": "10:00", "staff": "ana"}]);
    config["services"][0] = with(config["services"][0].take(), json!({"seats": 2, "sessions": sessions}));
    let carla = called_by_carla(config).await;
    for name in ["Rui Melo", "Eva Melo"] {
        carla.seat(rui(json!({"customer_name": name, "date": "2027-01-20"}))).await;
    }
    done(carla.ask(course(3)).await);
    assert_eq!(each(&carla.confirm(course(3)).await["dates"], "date"), [WED, "2027-01-27"]);
}
