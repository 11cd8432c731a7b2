//! Moving, extending and ending a standing appointment.

use serde_json::{Value, json};
use slotkeeper_tests::shop::*;
use slotkeeper_tests::twilio::Twilio;

/// Books Carla on `count` Wednesdays, and gives the bookings' ids.
async fn series(shop: &Shop, count: u32, changes: Value) -> Vec<String> {
    let booked = to_the_end(shop, "book", wish(with(json!({"repeat": {"count": count}}), changes))).await;
    each(&booked["booked"], "id").into_iter().map(String::from).collect()
}

/// The last reply of a job.
async fn to_the_end(shop: &Shop, action: &str, mut fields: Value) -> Value {
    loop {
        let mut reply = done(shop.staff(action, fields.clone()).await);
        if reply["cursor"].is_null() {
            return reply;
        }
        fields["cursor"] = reply["cursor"].take();
    }
}

fn the_rest(id: &str, changes: Value) -> Value {
    with(json!({"booking_id": id, "rest_of_series": true}), changes)
}

/// Carla's bookings from today on, as in "01-13 10:00 ana".
async fn diary(shop: &Shop) -> Vec<String> {
    let all = shop.all("bookings", "bookings", json!({"from": TODAY, "to": "2027-12-31"})).await;
    let hers = list(&all).iter().filter(|it| it["phone"] == CARLA && it["status"] == "confirmed");
    let line = |it: &Value| format!("{} {} {}", it["date"], it["start"], it["staff_id"]).replace('"', "");
    hers.map(|it| line(it)[5..].into()).collect()
}

async fn ending(shop: &Shop) -> Vec<String> {
    each(&done(shop.staff("pending", json!({})).await)["series_ending"], "date").into_iter().map(String::from).collect()
}

#[tokio::test]
async fn the_later_dates_move_together_but_for_those_that_clash_and_she_gets_one_text() {
    let shop = Shop::open(with(salon(), json!({"rules": {"reminder_hours": []}, "closed": ["2027-02-11"]}))).await;
    let twilio = Twilio::added_to(&shop).await;
    let ids = series(&shop, 6, json!({})).await;
    shop.seat(
        json!({"date": "2027-01-28", "time": "11:00", "staff": "bia", "customer_name": "Davi", "customer_phone": null}),
    )
    .await;
    twilio.hears(&shop).await;

    let to = json!({"new_date": "2027-01-21", "new_time": "11:00", "staff": "bia"});
    let moved = to_the_end(&shop, "move", the_rest(&ids[1], to)).await;
    assert_eq!(each(&moved["clashes"], "error"), ["slot_taken", "closed"]);
    assert_eq!(each(&moved["clashes"], "stays_on"), ["2027-01-27", "2027-02-10"]);
    let [stays, goes] = ["10:00 ana", "11:00 bia"];
    let wanted =
        [("01-13", stays), ("01-21", goes), ("01-27", stays), ("02-04", goes), ("02-10", stays), ("02-18", goes)];
    assert_eq!(diary(&shop).await, wanted.map(|(date, rest)| format!("{date} {rest}")));
    let [words] = &twilio.words(&shop).await[..] else { panic!("not one text") };
    assert!(words.contains("2 more move with it") && words.contains("Your other dates stay as they were."), "{words}");
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn a_long_series_can_move_onto_its_own_dates_and_across_a_clock_change() {
    let shop = Shop::open(with(salon(), json!({"time_zone": "Europe/London"}))).await;
    let ids = series(&shop, 40, json!({})).await;
    let before = diary(&shop).await;
    for (date, first) in [("2027-01-20", 1), (WED, 0)] {
        let moved = to_the_end(&shop, "move", the_rest(&ids[0], json!({"new_date": date}))).await;
        assert_eq!((list(&moved["moved"]).len(), list(&moved["clashes"]).len()), (40, 0));
        assert_eq!(diary(&shop).await[..39], before[first..first + 39]);
    }
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn a_move_that_is_sent_again_shifts_nothing_twice() {
    let shop = Shop::open(salon()).await;
    let ids = series(&shop, 3, json!({})).await;
    for _ in 0..2 {
        to_the_end(&shop, "move", the_rest(&ids[0], json!({"new_date": THU}))).await;
        assert_eq!(diary(&shop).await, ["01-14 10:00 ana", "01-21 10:00 ana", "01-28 10:00 ana"]);
    }
}

#[tokio::test]
async fn a_long_move_that_was_cut_short_is_finished_by_asking_again() {
    let shop = Shop::open(salon()).await;
    let ids = series(&shop, 40, json!({})).await;
    for (date, weekday) in [(THU, "thu"), ("2027-01-12", "tue")] {
        let to = the_rest(&ids[0], json!({"new_date": date}));
        assert!(shop.one_round("move", to.clone()).await["cursor"].is_string());
        to_the_end(&shop, "move", to).await;
        let all = shop.all("bookings", "bookings", json!({"from": TODAY, "to": "2027-12-31"})).await;
        assert!(
            each(&all, "weekday").iter().all(|it| it.to_lowercase().starts_with(weekday)),
            "{:?}",
            diary(&shop).await
        );
    }
}

#[tokio::test]
async fn nothing_moves_if_the_named_date_cannot() {
    let shop = Shop::open(salon()).await;
    let ids = series(&shop, 3, json!({})).await;
    let single = shop.seat(json!({"date": THU, "customer_name": "Davi", "customer_phone": null})).await;
    let before = diary(&shop).await;
    assert_eq!(outcome(&shop.staff("move", the_rest(&ids[0], json!({"new_date": THU}))).await), "slot_taken");
    let stale = the_rest(&ids[0], json!({"new_time": "15:00", "if_revision": 7}));
    assert_eq!(shop.staff("move", stale).await["ok"], false);
    assert_eq!(outcome(&shop.staff("move", the_rest(&single, json!({"new_time": "15:00"}))).await), "bad_input");
    assert_eq!(diary(&shop).await, before);
}

#[tokio::test]
async fn a_series_shows_how_it_repeats_and_goes_on_as_it_usually_is() {
    let shop = Shop::open(salon()).await;
    let ids = series(&shop, 0, json!({"repeat": {"count": 4, "every_weeks": 2}})).await;
    let summary = async || done(shop.staff("booking", json!({"booking_id": ids[0]})).await)["series"].take();
    assert_eq!(summary().await, json!({"every_weeks": 2, "count": 4, "upcoming": 4, "last_date": "2027-02-24"}));
    // The last date is moved by itself, which sets no pattern.
    done(shop.staff("move", json!({"booking_id": ids[3], "new_date": "2027-02-25", "new_time": "15:00"})).await);
    done(shop.staff("block", json!({"staff": "ana", "date": "2027-03-24"})).await);
    let extended = to_the_end(&shop, "extend", json!({"booking_id": ids[0], "count": 3})).await;
    assert_eq!(each(&extended["clashes"], "date"), ["2027-03-24"]);
    assert_eq!(diary(&shop).await[4..], ["03-10 10:00 ana", "04-07 10:00 ana"]);
    assert_eq!(summary().await, json!({"every_weeks": 2, "count": 6, "upcoming": 6, "last_date": "2027-04-07"}));
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn a_series_is_listed_for_its_last_two_weeks_until_it_is_extended_or_dismissed() {
    let shop = Shop::open(salon()).await;
    let ids = series(&shop, 3, json!({})).await;
    assert_eq!(ending(&shop).await, [""; 0]);
    shop.at("2027-01-13T12:00:00-03:00");
    assert_eq!(ending(&shop).await, ["2027-01-27"]);
    let owner = shop.as_role(json!({"role": "owner"})).await;
    assert!(owner.call("get_waiting", json!({})).await.to_string().contains("series_ending"));

    to_the_end(&shop, "extend", json!({"booking_id": ids[0], "count": 1})).await;
    assert_eq!(ending(&shop).await, [""; 0]);
    shop.at("2027-01-21T12:00:00-03:00");
    assert_eq!(ending(&shop).await, ["2027-02-03"]);
    let series_id = shop.staff("pending", json!({})).await["series_ending"][0]["series_id"].take();
    done(shop.staff("dismiss", json!({"id": series_id})).await);
    assert_eq!(ending(&shop).await, [""; 0]);
}

#[tokio::test]
async fn a_series_whose_customer_is_erased_is_no_longer_listed() {
    let shop = Shop::open(salon()).await;
    series(&shop, 2, json!({})).await;
    assert_eq!(ending(&shop).await, ["2027-01-20"]);
    to_the_end(&shop, "erase", json!({"customer_phone": CARLA})).await;
    assert_eq!(ending(&shop).await, [""; 0]);
}

#[tokio::test]
async fn what_staff_booked_as_a_series_does_not_use_up_her_limit_but_her_own_course_does() {
    let shop = Shop::open(with(salon(), json!({"rules": {"max_upcoming_bookings": 2}}))).await;
    let ids = series(&shop, 8, json!({})).await;
    let carla = shop.caller(CARLA).await;
    carla.book(json!({"date": THU, "repeat_times": 2})).await;
    assert_eq!(outcome(&carla.ask(json!({"date": "2027-01-15"})).await), "limit_reached");
    assert_eq!(outcome(&carla.reschedule(&ids[1], "2027-01-22", "10:00").await), "rescheduled");
}
