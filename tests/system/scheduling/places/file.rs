//! Places in the business file, and what a change to them does to bookings.

use serde_json::{Value, json};
use slotkeeper_tests::shop::*;

use super::{shown, two_places};

async fn causes(shop: &Shop, file: Value) -> Vec<String> {
    done(shop.staff("apply", json!({"config": file})).await);
    let pending = done(shop.staff("pending", json!({})).await);
    each(&pending["conflicts"], "why").into_iter().map(String::from).collect()
}

#[tokio::test]
async fn a_file_that_leaves_a_place_open_or_names_a_wrong_one_is_refused() {
    let shop = Shop::open(salon()).await;
    for (pointer, value, wanted) in [
        ("/staff/0/hours/thu", json!(["09:00-18:00"]), "name one, as in \"09:00-18:00 @north\""),
        ("/staff/0/hours/thu", json!(["09:00-18:00 @east"]), "no place has the id \"east\""),
        ("/staff/0/hours/thu", json!(["09:00-12:00 @north", "11:00-18:00 @south"]), "overlap"),
        ("/staff/1/hours", Value::Null, "Bia Rocha needs hours that name one"),
        ("/hours/wed", json!(["09:00-18:00 @north"]), "only a staff member's hours name a place"),
        ("/places/1/address", json!(" "), "it is empty"),
        ("/rules/travel_minutes", json!(241), "240"),
    ] {
        let mut file = two_places();
        *file.pointer_mut(pointer).unwrap() = value;
        let refused = shop.staff("apply", json!({"config": file})).await;
        assert!(refused["message"].as_str().is_some_and(|it| it.contains(wanted)), "{pointer}: {refused}");
    }
}

#[tokio::test]
async fn a_rota_names_its_places_too() {
    let mut file = two_places();
    let weeks = ["north", "south"].map(|place| json!({"wed": [format!("09:00-18:00 @{place}")]}));
    file["staff"][0] = with(salon()["staff"][0].clone(), json!({"rota": {"starts": TODAY, "weeks": weeks}}));
    let shop = Shop::open(file).await;
    for (date, place) in [(WED, "north"), ("2027-01-20", "south")] {
        assert_eq!(shop.ask(json!({"date": date})).await["preview"]["place_id"], place);
    }
}

#[tokio::test]
async fn hours_that_move_to_another_place_make_conflicts_and_move_no_one() {
    let shop = Shop::open(two_places()).await;
    let id = shop.book(json!({"date": THU})).await;
    let mut file = two_places();
    file["staff"][0]["hours"]["thu"] = json!(["09:00-18:00 @north"]);
    assert_eq!(causes(&shop, file).await, ["Its staff member works at another place then."]);
    let found = shop.call("find_bookings", json!({"customer_phone": CARLA})).await;
    assert_eq!(
        (&found["bookings"][0]["needs_change"], &found["bookings"][0]["place"]),
        (&json!(true), &json!("Moema"))
    );

    let mut file = two_places();
    file["places"].as_array_mut().unwrap().pop();
    file["staff"][0]["hours"] = Value::Null;
    assert_eq!(causes(&shop, file).await, ["Its place is no longer in the business file."]);
    assert_eq!(shown(&shop, &id).await["place"], "Moema");
    assert_eq!(causes(&shop, two_places()).await, [""; 0]);
}

#[tokio::test]
async fn a_booking_from_before_there_were_places_gets_its_persons_and_keeps_it() {
    let shop = Shop::open(salon()).await;
    let [morning, thursday] = [shop.seat(json!({"time": "11:00"})).await, shop.seat(json!({"date": THU})).await];
    assert_eq!(causes(&shop, two_places()).await, [""; 0]);
    assert_eq!(
        [&shown(&shop, &morning).await["place_id"], &shown(&shop, &thursday).await["place_id"]],
        ["north", "south"]
    );
    assert_eq!(times(&shop.slots(json!({"place": "south"})).await)[0], "13:00");

    let mut file = two_places();
    file["staff"][0]["hours"]["thu"] = json!(["09:00-18:00 @north"]);
    assert_eq!(causes(&shop, file).await, ["Its staff member works at another place then."]);
    assert_eq!(shown(&shop, &thursday).await["place_id"], "south");
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn a_longer_journey_makes_conflicts_of_bookings_that_are_now_too_close() {
    let shop = Shop::open(two_places()).await;
    shop.seat(json!({"time": "11:00"})).await;
    shop.seat(json!({"time": "13:00"})).await;
    let mut file = two_places();
    file["rules"]["travel_minutes"] = 90.into();
    assert_eq!(causes(&shop, file).await, ["Its staff member has no time to travel between it and another place."; 2]);
}
