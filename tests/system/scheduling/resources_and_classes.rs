//! Rooms, processing time, several services in a visit, staff's own terms, classes and standing appointments.

use serde_json::{Value, json};
use slotkeeper_tests::shop::*;

fn spa() -> Value {
    let sessions =
        json!([{"day": "wed", "time": "16:10", "staff": "bia"}, {"day": "thu", "time": "09:00", "staff": "cid"}]);
    let lists = json!({
        "resources": [{"id": "laser", "name": "Laser"}, {"id": "basin", "name": "Basin", "count": 2}],
        "services": [
            {"id": "cut", "name": "Haircut", "minutes": 60, "price": 80, "cleanup_minutes": 15},
            {"id": "colour", "name": "Colour", "minutes": 120, "price": 250, "needs": ["basin"], "gap": {"after_minutes": 30, "minutes": 75}},
            {"id": "nails", "name": "Nails", "minutes": 45, "price": 45},
            {"id": "laser", "name": "Laser", "minutes": 30, "price": 200, "needs": ["laser"]},
            {"id": "yoga", "name": "Yoga", "minutes": 50, "price": 20, "seats": 3, "sessions": sessions, "needs": ["laser"]},
        ],
        "staff": [
            {"id": "ana", "name": "Ana", "services": ["cut", "colour", "laser"]},
            {"id": "bia", "name": "Bia", "services": ["cut", "colour", "nails", "laser", "yoga"], "overrides": {"cut": {"minutes": 45, "price": 100}}},
            {"id": "cid", "name": "Cid", "services": ["colour", "nails", "yoga"]},
        ],
    });
    with(salon(), lists)
}

/// Someone other than Carla.
fn guest(n: usize, changes: Value) -> Value {
    with(json!({"customer_phone": phone(n)}), changes)
}

#[tokio::test]
async fn a_time_needs_its_room_as_well_as_its_person() {
    let shop = Shop::open(spa()).await;
    let id = shop.book(json!({"service": "laser"})).await;
    let bias = guest(1, json!({"service": "laser", "staff": "bia", "time": "10:15"}));
    assert_eq!(outcome(&shop.ask(bias.clone()).await), "slot_taken");
    assert_eq!(outcome(&shop.staff("book", wish(bias.clone())).await), "slot_taken");
    assert_eq!(
        times(&shop.slots(json!({"service": "laser", "staff": "bia"})).await)[..4],
        ["09:00", "09:15", "09:30", "10:30"]
    );
    assert_eq!(outcome(&shop.reschedule(&id, WED, "09:45").await), "rescheduled");
    shop.book(bias).await;
}

#[tokio::test]
async fn two_alike_serve_two_at_once_however_they_are_staggered() {
    let shop = Shop::open(spa()).await;
    let colour = |n, staff: &str, time: &str| guest(n, json!({"service": "colour", "staff": staff, "time": time}));
    shop.book(colour(1, "ana", "09:00")).await;
    shop.book(colour(2, "ana", "11:00")).await;
    shop.book(colour(3, "bia", "10:00")).await;
    assert_eq!(outcome(&shop.ask(colour(4, "cid", "11:45")).await), "slot_taken");
    shop.book(colour(4, "cid", "12:00")).await;
}

#[tokio::test]
async fn in_a_gap_the_stylist_is_free_and_the_customer_is_not() {
    let shop = Shop::open(spa()).await;
    shop.book(json!({"service": "colour"})).await;
    assert_eq!(times(&shop.slots(json!({})).await)[..2], ["10:30", "12:00"]);
    assert_eq!(outcome(&shop.ask(json!({"time": "10:30"})).await), "customer_busy");
    shop.book(guest(1, json!({"time": "10:30"}))).await;
}

#[tokio::test]
async fn each_person_has_their_own_length_and_price() {
    let shop = Shop::open(spa()).await;
    let last = shop.ask(json!({"staff": null, "time": "17:15"})).await["preview"].take();
    assert_eq!([&last["staff"], &last["end"], &last["price"]], ["Bia", "18:00", "100.00 BRL"]);
    assert_eq!(outcome(&shop.ask(json!({"time": "17:15"})).await), "outside_hours");
}

#[tokio::test]
async fn a_visit_is_by_one_person_where_possible_and_otherwise_by_several() {
    let shop = Shop::open(with(spa(), json!({"rules": {"max_bookings_per_day": 1}}))).await;
    let visit = json!({"extra_services": ["nails"], "staff": null});
    let alone = shop.ask(visit.clone()).await["preview"].take();
    assert_eq!([&alone["staff"], &alone["end"], &alone["price"]], ["Bia", "11:30", "145.00 BRL"]);
    // Her clean-up after the haircut comes once the nails are done.
    shop.book(guest(1, json!({"staff": "bia", "time": "11:30"}))).await;
    let shared = shop.confirm(visit.clone()).await["preview"].take();
    assert_eq!(
        (each(&shared["segments"], "staff"), each(&shared["segments"], "start")),
        (vec!["Ana", "Cid"], vec!["10:00", "11:00"])
    );
    let id = shop.book(visit).await;

    shop.book(guest(2, json!({"service": "nails", "staff": "cid", "time": "15:00"}))).await;
    assert_eq!(outcome(&shop.reschedule(&id, WED, "14:00").await), "slot_taken");
    assert_eq!(outcome(&shop.ask(guest(3, json!({}))).await), "slot_taken", "no part of it moved");
    assert_eq!(each(&shop.reschedule(&id, WED, "13:00").await["booking"]["segments"], "start"), ["13:00", "14:00"]);
    done(shop.cancel(&id).await);
    assert_eq!(outcome(&shop.ask(json!({"service": "nails", "staff": "cid", "time": "14:00"})).await), "preview");
}

#[tokio::test]
async fn each_professional_sees_and_earns_their_own_part() {
    let shop = Shop::open(spa()).await;
    let id = shop.seat(json!({"date": "2027-01-08", "extra_services": "nails"})).await;
    done(shop.staff("set_status", json!({"booking_id": id, "payment_status": "captured", "price": "100.01"})).await);
    for (key, cents, starts) in [
        (json!({"role": "owner"}), 10001, "10:00"),
        (json!({"staff": "ana"}), 6401, "10:00"),
        (json!({"staff": "cid"}), 3600, "11:00"),
    ] {
        let assistant = shop.as_role(with(json!({"role": "professional"}), key)).await;
        let part =
            assistant.call("get_appointments_today", json!({"date": "2027-01-08"})).await["appointments"][0].take();
        assert_eq!(
            (&part["priceCents"], &part["startsAt"]),
            (&json!(cents), &json!(format!("2027-01-08T{starts}:00-03:00")))
        );
        assert_eq!(assistant.call("get_revenue_summary", json!({"period": "week"})).await["totalRevenueCents"], cents);
    }
}

#[tokio::test]
async fn a_class_meets_only_at_its_sessions_and_holds_its_teacher_and_room_while_empty() {
    let shop = Shop::open(spa()).await;
    let yoga = json!({"service": "yoga", "staff": null});
    assert_eq!(
        shop.slots(yoga.clone()).await["slots"],
        json!([{"times": ["16:10"], "staff": ["Bia"], "seats_left": 3}])
    );
    assert_eq!(each(&shop.ask(yoga.clone()).await["alternatives"], "time"), ["16:10", "09:00", "16:10"]);
    assert_eq!(outcome(&shop.staff("book", wish(json!({"staff": "bia", "time": "16:30"}))).await), "slot_taken");
    assert_eq!(outcome(&shop.ask(json!({"service": "laser", "time": "16:00"})).await), "slot_taken");
    assert_eq!(outcome(&shop.ask(with(yoga, json!({"time": "16:10", "extra_services": ["cut"]}))).await), "bad_input");
    shop.seat(json!({"staff": "bia", "date": "2027-01-06", "time": "16:30"})).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_last_seat_goes_to_exactly_one_racer() {
    let shop = Shop::open(spa()).await;
    let seat = |n| guest(n, json!({"service": "yoga", "staff": null, "time": "16:10"}));
    let first = shop.book(with(seat(0), json!({"customer_phone": CARLA}))).await;
    shop.book(seat(1)).await;
    for n in 2..14 {
        done(shop.ask(seat(n)).await);
    }
    let replies = futures::future::join_all((2..14).map(|n| shop.confirm(seat(n)))).await;
    let count = |wanted| replies.iter().filter(|reply| outcome(reply) == wanted).count();
    assert_eq!((count("confirmed"), count("slot_taken")), (1, 11));
    assert_eq!(outcome(&shop.staff("book", wish(seat(14))).await), "slot_taken");
    assert_eq!(outcome(&shop.reschedule(&first, THU, "09:00").await), "rescheduled", "to another teacher's session");
    assert_eq!(shop.slots(json!({"service": "yoga", "staff": null})).await["slots"][0]["seats_left"], 1);
}

#[tokio::test]
async fn a_standing_appointment_keeps_its_wall_time_and_reports_each_clash() {
    let shop = Shop::open(with(spa(), json!({"time_zone": "Europe/London"}))).await;
    shop.seat(json!({"date": "2027-02-10", "customer_phone": null})).await;
    let standing = wish(json!({"repeat": {"every_weeks": 2, "count": 40}, "idempotency_key": "once"}));
    let series = done(shop.staff("book", standing.clone()).await);
    assert_eq!((each(&series["clashes"], "date"), list(&series["booked"]).len()), (vec!["2027-02-10"], 39));
    assert_eq!(shop.staff("book", standing).await, series);

    let id = |n: usize| series["booked"][n]["id"].clone();
    done(shop.staff("cancel", json!({"booking_id": id(1)})).await);
    assert_eq!(
        list(&shop.staff("cancel", json!({"booking_id": id(6), "rest_of_series": true})).await["cancelled"]).len(),
        32
    );
    let bookings = shop.all("bookings", "bookings", json!({"customer_phone": CARLA})).await;
    let kept = list(&bookings)
        .iter()
        .filter(|it| it["status"] == "confirmed")
        .map(|it| &it["starts_at"].as_str().unwrap()[5..]);
    let winter = ["01-13T10:00:00+00:00", "02-24T10:00:00+00:00", "03-10T10:00:00+00:00", "03-24T10:00:00+00:00"];
    assert_eq!(kept.collect::<Vec<_>>(), [&winter[..], &["04-07T10:00:00+01:00"]].concat());
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn a_file_that_asks_for_the_impossible_is_refused() {
    let shop = Shop::open(spa()).await;
    let session = |time: &str, staff: &str| json!({"day": "wed", "time": time, "staff": staff});
    let mistakes = [
        ("/services/1/gap/minutes", json!(91), "gap of 91"),
        ("/services/1/needs/0", json!("sink"), "sink"),
        ("/resources/1/count", json!(0), "count"),
        ("/staff/1/overrides", json!({"colour": {"minutes": 60}}), "inside 60"),
        ("/staff/2", json!({"id": "cid", "name": "Cid", "services": ["yoga"], "overrides": {"cut": {}}}), "cut"),
        ("/services/4/sessions/1", session("16:59", "bia"), "another session"),
        ("/services/4/sessions/1", session("15:30", "cid"), "laser"),
        ("/services/4/sessions/1", session("17:30", "cid"), "outside the hours"),
        ("/services/4/sessions/1", session("10:00", "ana"), "ana"),
        ("/services/4/sessions", json!([]), "sessions"),
    ];
    for (place, value, named) in mistakes {
        let mut config = spa();
        *config.pointer_mut(place).unwrap() = value;
        let reply = shop.staff("apply", json!({"config": config})).await;
        assert!(
            outcome(&reply) == "bad_config" && reply["message"].as_str().unwrap().contains(named),
            "{named}: {reply}"
        );
    }
}

#[tokio::test]
async fn a_new_class_or_need_names_the_bookings_in_its_way() {
    let shop = Shop::open(spa()).await;
    let id = shop.book(json!({"service": "nails", "staff": "cid"})).await;
    let changes = [
        ("/services/4/sessions/1/day", json!("wed"), "09:30"),
        ("/services/2", with(spa()["services"][2].take(), json!({"needs": ["basin"]})), "09:00"),
    ];
    for (place, value, time) in changes {
        let mut config = spa();
        *config.pointer_mut(place).unwrap() = value;
        config["services"][4]["sessions"][1]["time"] = time.into();
        assert_eq!(shop.staff("apply", json!({"config": config})).await["conflicts"], json!([id]), "{place}");
    }
}

#[tokio::test]
async fn a_one_off_session_keeps_its_teacher_and_gathers_its_seats() {
    let mut config = spa();
    config["services"][4]["needs"] = json!([]);
    let shop = Shop::open(config).await;
    let id = shop.seat(json!({"service": "yoga", "staff": null, "time": "16:10"})).await;
    let moved = shop.staff("move", json!({"booking_id": id, "new_date": WED, "new_time": "12:00"})).await;
    let joined = shop.staff("book", wish(guest(1, json!({"service": "yoga", "staff": null, "time": "12:00"})))).await;
    assert_eq!([&moved["booking"]["staff"], &joined["booking"]["staff"]], ["Bia", "Bia"]);
}

#[tokio::test]
async fn a_price_put_on_a_free_visit_is_shared_by_length() {
    let shop = Shop::open(spa()).await;
    let id = shop.seat(json!({"extra_services": ["nails"]})).await;
    done(shop.staff("set_status", json!({"booking_id": id, "price": 0})).await);
    let booking = shop.staff("set_status", json!({"booking_id": id, "price": 105})).await["booking"].take();
    assert_eq!(each(&booking["segments"], "price"), ["60.00 BRL", "45.00 BRL"]);
}
