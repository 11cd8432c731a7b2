//! Opening hours, time off, midnight and clock changes.

use serde_json::json;
use slotkeeper_tests::shop::*;

async fn open_daily(zone: &str, hours: &str, now: &str) -> Shop {
    let week: serde_json::Value =
        ["mon", "tue", "wed", "thu", "fri", "sat", "sun"].map(|day| (day, [hours])).into_iter().collect();
    let shop =
        Shop::open(with(salon(), json!({"time_zone": zone, "hours": week, "rules": {"slot_minutes": 30}}))).await;
    shop.at(now);
    shop
}

#[tokio::test]
async fn each_stretch_has_its_own_grid() {
    let hours = json!({"hours": {"wed": ["09:00-10:15", "10:15-11:15", "13:05-14:30"]}, "special_hours": {THU: ["20:00-21:00"]}});
    let shop = Shop::open(with(salon(), hours)).await;
    assert_eq!(times(&shop.slots(json!({})).await), ["09:00", "09:15", "10:15", "13:05", "13:20"]);
    assert_eq!(times(&shop.slots(json!({"date": THU})).await), ["20:00"]);
    assert_eq!(outcome(&shop.ask(json!({"time": "08:45"})).await), "outside_hours");
    assert_eq!(outcome(&shop.ask(json!({"time": "09:30"})).await), "outside_hours");
    assert_eq!(outcome(&shop.ask(json!({"time": "13:15"})).await), "bad_time");
}

#[tokio::test]
async fn a_night_belongs_to_the_day_on_which_it_opens() {
    let mut config = with(salon(), json!({"hours": {"wed": ["23:00-01:30"]}, "closed": [THU, "2027-01-20"]}));
    config["staff"][0]["time_off"] = json!([THU, "2027-01-27"]);
    let shop = Shop::open(config).await;
    assert_eq!(times(&shop.slots(json!({"date": THU})).await), ["00:00", "00:15", "00:30"]);
    assert_eq!(outcome(&shop.ask(json!({"date": THU, "time": "01:00"})).await), "outside_hours");
    assert_eq!(outcome(&shop.ask(json!({"date": THU})).await), "closed");
    assert_eq!(outcome(&shop.ask(json!({"date": "2027-01-21", "time": "00:00"})).await), "closed");
    assert_eq!(outcome(&shop.ask(json!({"date": "2027-01-28", "time": "00:00"})).await), "staff_off");
}

#[tokio::test]
async fn a_booking_over_midnight_takes_its_time_from_the_next_date_too() {
    let shop = Shop::open(with(salon(), json!({"hours": {"wed": ["23:00-02:00"]}}))).await;
    shop.book(json!({"time": "23:45", "customer_phone": phone(1)})).await;
    assert_eq!(times(&shop.slots(json!({"date": THU})).await), ["00:45", "01:00"]);
    assert_eq!(outcome(&shop.ask(json!({"date": THU, "time": "00:30"})).await), "slot_taken");
}

#[tokio::test]
async fn staff_work_only_where_the_business_is_open_too() {
    let mut config = salon();
    config["staff"][0]["hours"] = json!({"wed": ["07:00-10:10", "16:20-22:00"]});
    let shop = Shop::open(config).await;
    assert_eq!(times(&shop.slots(json!({})).await), ["09:00", "16:30", "16:45", "17:00"]);
    assert_eq!(outcome(&shop.ask(json!({"time": "12:00"})).await), "staff_off");
    assert_eq!(outcome(&shop.ask(json!({"date": THU})).await), "staff_off");
}

#[tokio::test]
async fn clean_up_blocks_both_neighbours_but_may_pass_closing() {
    let shop = Shop::open(salon()).await;
    let nails = json!({"service": "nails", "staff": "bia"});
    shop.book(with(nails.clone(), json!({"time": "10:15"}))).await;
    let day = shop.slots(nails).await;
    assert_eq!((&times(&day)[..3], times(&day).last()), (&["09:00", "09:15", "11:15"][..], Some(&"17:15")));
}

#[tokio::test]
async fn neither_midnight_in_utc_nor_a_new_zone_hides_a_booking() {
    let shop = open_daily("America/Sao_Paulo", "00:00-24:00", NOW).await;
    let id = shop.book(json!({"time": "20:30"})).await;
    assert_eq!(outcome(&shop.ask(json!({"time": "21:00", "customer_phone": phone(1)})).await), "slot_taken");
    let config = with(shop.staff("config", json!({})).await["config"].take(), json!({"time_zone": "Asia/Tokyo"}));
    assert_eq!(shop.staff("apply", json!({"config": config})).await["conflicts"], json!([id]));
    assert_eq!(
        outcome(&shop.ask(json!({"date": THU, "time": "09:00", "customer_phone": phone(1)})).await),
        "slot_taken"
    );
}

#[tokio::test]
async fn the_evening_can_be_booked_when_utc_has_reached_the_next_date() {
    let shop = open_daily("America/Denver", "15:00-23:00", "2027-01-12T02:30:00Z").await;
    assert_eq!(shop.call("list_services", json!({})).await["today"], TODAY);
    assert_eq!(times(&shop.slots(json!({"date": TODAY})).await), ["21:30", "22:00"]);
}

#[tokio::test]
async fn a_skipped_time_is_not_offered_and_lengths_stay_real() {
    let shop = open_daily("Europe/London", "00:00-04:00", "2027-03-20T12:00:00Z").await;
    let night = json!({"date": "2027-03-28"});
    assert_eq!(times(&shop.slots(night.clone()).await), ["00:00", "00:30", "02:00", "02:30", "03:00"]);
    assert_eq!(outcome(&shop.ask(with(night.clone(), json!({"time": "01:30"}))).await), "bad_time");
    assert_eq!(shop.ask(with(night, json!({"time": "00:30"}))).await["preview"]["end"], "02:30");
}

#[tokio::test]
async fn hours_follow_the_clock_after_it_changes_and_the_late_window_does_not() {
    let shop = open_daily("Europe/Berlin", "10:00-12:00", "2027-03-20T12:00:00Z").await;
    let sunday = json!({"date": "2027-03-28"});
    assert_eq!(times(&shop.slots(sunday.clone()).await), ["10:00", "10:30", "11:00"]);
    assert_eq!(shop.ask(sunday.clone()).await["preview"]["starts_at"], "2027-03-28T10:00:00+02:00");
    let first = shop.book(sunday.clone()).await;
    let second = shop.book(with(sunday, json!({"staff": "bia", "customer_name": "Davi"}))).await;
    // The night is an hour short, so 24 hours before ten is nine.
    shop.at("2027-03-27T09:00:00+01:00");
    assert_eq!(outcome(&shop.cancel(&first).await), "cancelled");
    shop.advance(1);
    assert_eq!(outcome(&shop.cancel(&second).await), "pending_approval");
}

#[tokio::test]
async fn a_repeated_time_is_offered_once_and_means_the_first() {
    let shop = open_daily("Europe/London", "00:30-03:00", "2027-10-20T12:00:00Z").await;
    assert_eq!(times(&shop.slots(json!({"date": "2027-10-31"})).await), ["00:30", "01:00", "01:30", "02:00"]);
    let preview = shop.ask(json!({"date": "2027-10-31", "time": "01:30"})).await["preview"].take();
    assert_eq!([&preview["starts_at"], &preview["end"]], ["2027-10-31T01:30:00+01:00", "01:30"]);
}

#[tokio::test]
async fn a_day_may_have_no_midnight() {
    let shop = open_daily("America/Santiago", "00:00-02:30", "2027-09-01T12:00:00Z").await;
    assert_eq!(times(&shop.slots(json!({"date": "2027-09-05"})).await), ["01:00", "01:30"]);
}

#[tokio::test]
async fn zone_rules_are_newer_than_those_of_chrono_tz() {
    for (zone, offset) in
        [("America/Vancouver", "-07:00"), ("America/Edmonton", "-06:00"), ("Asia/Kathmandu", "+05:45")]
    {
        let preview = open_daily(zone, "09:00-18:00", NOW).await.ask(json!({})).await;
        assert_eq!(preview["preview"]["starts_at"], format!("{WED}T10:00:00{offset}"));
    }
}
