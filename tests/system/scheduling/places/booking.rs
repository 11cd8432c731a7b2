//! Searching, booking and moving at a place.

use serde_json::{Value, json};
use slotkeeper_tests::receiver::Receiver;
use slotkeeper_tests::shop::*;

use super::{moving, shown, two_places};

fn with_a_class() -> Value {
    let mut file = two_places();
    let sessions = json!([{"day": "thu", "time": "10:00", "staff": "ana", "place": "south"}]);
    file["services"][1] =
        json!({"id": "yoga", "name": "Yoga", "minutes": 60, "price": 20, "seats": 3, "sessions": sessions});
    file["staff"][0]["services"] = json!(["cut", "yoga"]);
    file["staff"][1]["services"] = json!(["cut", "nails", "yoga"]);
    file
}

#[tokio::test]
async fn a_business_with_no_places_hears_nothing_of_them() {
    let shop = Shop::open(salon()).await;
    let replies = [
        shop.call("list_services", json!({})).await,
        shop.slots(json!({})).await,
        shop.ask(json!({})).await,
        shop.confirm(json!({})).await,
        shop.staff("day", json!({"date": WED})).await,
    ];
    for reply in replies.map(done) {
        assert!(!reply.to_string().contains("place"), "{reply}");
    }
    assert_eq!(outcome(&shop.slots(json!({"place": "north"})).await), "bad_input");
}

#[tokio::test]
async fn the_search_says_where_each_time_is_and_can_keep_to_one_place() {
    let shop = Shop::open(two_places()).await;
    let anywhere = shop.slots(json!({})).await;
    assert_eq!(each(&anywhere["slots"], "place_id"), ["north", "south"]);
    assert!(each(&anywhere["suggested"], "place").iter().all(|name| ["Santana", "Moema"].contains(name)));
    // A visit is at one place, so none runs across noon.
    assert!(!times(&anywhere).contains(&"11:30"));
    for typed in ["south", "moema", "the Moema clinic"] {
        assert_eq!(times(&shop.slots(json!({"place": typed})).await)[0], "12:00", "{typed}");
    }
    let unknown = shop.slots(json!({"place": "Centro"})).await;
    assert_eq!((outcome(&unknown), &unknown["field"]), ("unknown_place", &json!("place")));
}

#[tokio::test]
async fn a_place_keeps_its_own_hours_and_closed_dates() {
    let mut file = two_places();
    file["places"][1] = with(
        file["places"][1].clone(),
        json!({"hours": {"wed": ["15:00-20:00"], "thu": ["09:00-18:00"]}, "closed": [THU]}),
    );
    let shop = Shop::open(file).await;
    assert_eq!(times(&shop.slots(json!({"place": "south"})).await)[0], "15:00");
    assert_eq!(outcome(&shop.ask(json!({"date": THU, "place": "south"})).await), "closed");
    assert_eq!(shop.ask(json!({"date": THU, "staff": null})).await["preview"]["place_id"], "north");
}

#[tokio::test]
async fn no_one_is_booked_without_time_to_travel_even_by_staff() {
    let shop = Shop::open(two_places()).await;
    let first = shop.book(json!({"time": "11:00"})).await;
    assert_eq!(times(&shop.slots(json!({"place": "south"})).await)[0], "13:00");
    let other = json!({"time": "12:30", "customer_name": "Davi", "customer_phone": phone(1)});
    assert_eq!(outcome(&shop.ask(other.clone()).await), "slot_taken");
    let refused = shop.staff("book", wish(other.clone())).await;
    assert_eq!(refused["details"]["obstacles"][0]["kind"], "travel", "{refused}");
    // At the same place, she needs no time.
    shop.seat(with(other.clone(), json!({"time": "10:00"}))).await;
    done(shop.cancel(&first).await);
    shop.seat(other).await;
}

#[tokio::test]
async fn a_move_stays_at_its_place_unless_another_is_asked_for_and_agreed() {
    let shop = Shop::open(two_places()).await;
    let id = shop.book(json!({})).await;
    let refused = shop.reschedule(&id, THU, "10:00").await;
    assert!(refused["ok"] == false && refused["message"].to_string().contains("Moema"), "{refused}");
    let offered = shop.call("find_slots", json!({"booking_id": id, "date": WED})).await;
    assert_eq!(each(&done(offered)["slots"], "place_id"), ["north"]);

    let to = moving(&id, json!({"new_date": THU, "new_time": "10:00", "place": "south"}));
    let preview = shop.call("reschedule_booking", to.clone()).await;
    assert!(preview["say"].to_string().contains("That is at Moema, and not at Santana"), "{preview}");
    assert_eq!(shown(&shop, &id).await["place_id"], "north");
    done(shop.call("reschedule_booking", with(to, json!({"customer_confirmed": true}))).await);
    assert_eq!(shown(&shop, &id).await["place_id"], "south");
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn staff_who_move_a_booking_to_when_its_person_is_elsewhere_are_warned() {
    let shop = Shop::open(two_places()).await;
    let id = shop.seat(json!({})).await;
    let to = json!({"booking_id": id, "new_date": THU, "new_time": "10:00"});
    assert_eq!(shop.staff("move", with(to.clone(), json!({"strict": true}))).await["overridable"], true);
    let kept = done(shop.staff("move", to).await);
    assert_eq!((&kept["booking"]["place_id"], list(&kept["warnings"]).len()), (&json!("north"), 1));
    let moved = done(shop.staff("move", json!({"booking_id": id, "place": "south"})).await);
    assert_eq!((&moved["booking"]["place_id"], list(&moved["warnings"]).len()), (&json!("south"), 0));
    // On her day off, nothing says where she would be.
    assert_eq!(shop.staff("book", wish(json!({"date": "2027-01-15"}))).await["reason"], "place_needed");
}

#[tokio::test]
async fn a_late_move_to_another_place_shows_staff_where_to() {
    let shop = Shop::open(two_places()).await;
    let id = shop.seat(json!({})).await;
    shop.at("2027-01-13T08:00:00-03:00");
    let caller = shop.caller(CARLA).await;
    let to = moving(&id, json!({"new_date": THU, "new_time": "10:00", "place": "south"}));
    done(caller.call("reschedule_booking", to.clone()).await);
    let asked = caller.call("reschedule_booking", with(to, json!({"customer_confirmed": true}))).await;
    assert_eq!(shop.staff("pending", json!({})).await["requests"][0]["new_place"], "Moema");
    let approved = done(shop.staff("approve", json!({"request_id": asked["request"]})).await);
    assert_eq!(approved["booking"]["place_id"], "south");
}

#[tokio::test]
async fn a_party_and_a_visit_are_each_at_one_place() {
    let shop = Shop::open(two_places()).await;
    // Ana and Bia are both free on Thursday, but at different places.
    for together in [json!({"also_for": ["Nina"]}), json!({"extra_services": ["nails"], "staff": "ana + bia"})] {
        assert_eq!(shop.ask(with(together.clone(), json!({"date": THU}))).await["ok"], false, "{together}");
        assert_eq!(shop.ask(together).await["preview"]["place_id"], "north");
    }
}

#[tokio::test]
async fn a_resource_ties_its_service_to_its_place() {
    let mut file = two_places();
    file["resources"] = json!([{"id": "basin", "name": "Basin", "place": "south"}]);
    file["services"][1]["needs"] = json!(["basin"]);
    let shop = Shop::open(file).await;
    assert_eq!(each(&shop.slots(json!({"service": "colour"})).await["slots"], "place_id"), ["south"]);
    assert_eq!(shop.ask(json!({"service": "colour", "place": "north"})).await["reason"], "only_at");
}

#[tokio::test]
async fn a_class_stays_where_it_is_when_its_teacher_changes() {
    let shop = Shop::open(with_a_class()).await;
    let seat = json!({"service": "yoga", "date": THU, "staff": null});
    assert_eq!(shop.ask(with(seat.clone(), json!({"place": "north"}))).await["ok"], false);
    let id = shop.book(seat).await;
    done(shop.staff("session", json!({"service": "yoga", "date": THU, "time": "10:00", "staff": "bia"})).await);
    let booking = shown(&shop, &id).await;
    assert_eq!([&booking["staff_id"], &booking["place_id"]], ["bia", "south"]);
    // Bia needs an hour to get back.
    assert_eq!(times(&shop.slots(json!({"date": THU, "staff": "bia"})).await)[0], "12:00");
}

#[tokio::test]
async fn someone_who_waits_for_one_place_is_told_only_of_times_there() {
    let shop = Shop::open(two_places()).await;
    let in_the_north = shop.seat(json!({"date": THU, "staff": "bia"})).await;
    let in_the_south = shop.seat(json!({"date": THU, "customer_name": "Davi", "customer_phone": phone(1)})).await;
    let wish = json!({"service": "cut", "date": THU, "after": "10:00", "before": "10:00", "place": "Moema", "customer_name": "Nina", "customer_phone": phone(2)});
    assert_eq!(done(shop.call("join_waitlist", wish).await)["wish"]["place_id"], "south");
    let receiver = Receiver::added_to(&shop).await;
    for (id, opens) in [(in_the_north, false), (in_the_south, true)] {
        done(shop.staff("cancel", json!({"booking_id": id})).await);
        assert_eq!(each(&receiver.hears(&shop).await, "type").contains(&"waitlist.opened"), opens);
    }
}

#[tokio::test]
async fn a_report_can_go_by_place() {
    let shop = Shop::open(two_places()).await;
    shop.seat(json!({})).await;
    shop.seat(json!({"date": THU})).await;
    shop.seat(json!({"date": THU, "time": "14:00"})).await;
    let report = done(shop.staff("report", json!({"from": WED, "to": THU, "per": "place"})).await);
    let row = |it: &Value| json!([it["name"], it["bookings"], it["openMinutes"]]);
    let mut rows: Vec<Value> = list(&report["rows"]).iter().map(row).collect();
    rows.sort_by_key(Value::to_string);
    assert_eq!(rows, [json!(["Moema", 2, 15 * 60]), json!(["Santana", 1, 21 * 60])]);
}
