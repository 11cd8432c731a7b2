//! A report goes by the working time that was in force at the time.

use serde_json::{Value, json};
use slotkeeper_tests::shop::*;

const A_DAY: i64 = 9 * 60;

async fn open_minutes(shop: &Shop, from: &str, to: &str) -> Vec<(String, Option<i64>)> {
    let report = done(shop.staff("report", json!({"from": from, "to": to, "per": "staff"})).await);
    list(&report["rows"])
        .iter()
        .map(|row| (row["name"].as_str().expect("a name").into(), row["openMinutes"].as_i64()))
        .collect()
}

fn days(worked: &[(&str, i64)]) -> Vec<(String, Option<i64>)> {
    worked.iter().map(|(name, days)| (name.to_string(), Some(days * A_DAY))).collect()
}

/// Ana works Mondays only, Bia has left and Cleo has come.
fn reshuffled() -> Value {
    let mut file = salon();
    file["staff"][0]["hours"] = json!({"mon": ["09:00-18:00"]});
    file["staff"][1] = json!({"id": "cleo", "name": "Cleo Paz", "services": ["cut", "nails"]});
    file
}

async fn reshuffled_on_wednesday() -> Shop {
    let shop = Shop::open(salon()).await;
    shop.seat(json!({"date": "2026-12-01", "staff": "bia"})).await;
    shop.at("2027-01-13T08:00:00-03:00");
    done(shop.staff("apply", json!({"config": reshuffled()})).await);
    shop
}

#[tokio::test]
async fn hiring_leaving_and_going_part_time_count_from_their_own_day() {
    let shop = reshuffled_on_wednesday().await;
    assert_eq!(open_minutes(&shop, "2026-12-01", "2026-12-31").await, days(&[("Ana Lima", 27), ("Bia Rocha", 27)]));
    let week = days(&[("Ana Lima", 2), ("Bia Rocha", 2), ("Cleo Paz", 4)]);
    assert_eq!(open_minutes(&shop, TODAY, "2027-01-17").await, week);
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn a_change_after_closing_leaves_the_day_that_was_worked() {
    let shop = reshuffled_on_wednesday().await;
    shop.at("2027-01-14T19:00:00-03:00");
    done(shop.staff("apply", json!({"config": salon()})).await);
    assert_eq!(open_minutes(&shop, WED, THU).await, days(&[("Ana Lima", 0), ("Bia Rocha", 0), ("Cleo Paz", 2)]));
    let week = days(&[("Ana Lima", 4), ("Bia Rocha", 4), ("Cleo Paz", 2)]);
    assert_eq!(open_minutes(&shop, TODAY, "2027-01-17").await, week);
}

#[tokio::test]
async fn a_change_during_the_day_counts_from_its_own_minute() {
    let shop = reshuffled_on_wednesday().await;
    shop.at("2027-01-13T12:00:30-03:00");
    done(shop.staff("apply", json!({"config": with(salon(), json!({"closed": [WED]}))})).await);
    done(shop.staff("apply", json!({"config": salon()})).await);
    let minutes: Vec<_> = open_minutes(&shop, WED, WED).await.into_iter().filter_map(|(_, minutes)| minutes).collect();
    assert_eq!(minutes, [6 * 60, 6 * 60, 3 * 60]);
}

#[tokio::test]
async fn the_diary_shows_a_past_day_with_the_hours_that_it_had() {
    let shop = reshuffled_on_wednesday().await;
    let week = shop.staff("day", json!({"date": WED, "week": true, "staff": "ana"})).await;
    let working: Vec<&Value> = list(&week["pages"])[1..3].iter().map(|page| &page["columns"][0]["working"]).collect();
    assert_eq!(working, [&json!([[540, 1080]]), &json!([])]);
}

#[tokio::test]
async fn hours_that_are_corrected_before_the_first_booking_were_never_in_force() {
    let shop = Shop::open(salon()).await;
    done(shop.staff("apply", json!({"config": reshuffled()})).await);
    assert_eq!(open_minutes(&shop, "2026-12-01", "2026-12-31").await, days(&[("Ana Lima", 4), ("Cleo Paz", 27)]));
}

#[tokio::test]
async fn someone_who_has_left_can_be_reported_on() {
    let shop = reshuffled_on_wednesday().await;
    let imported = wish(json!({"date": "2026-12-02", "staff": "Old Hand", "status": "completed"}));
    shop.import(vec![imported]).await;
    let december =
        |staff: &str| shop.staff("report", json!({"from": "2026-12-01", "to": "2026-12-31", "staff": staff}));
    for (typed, open) in [("bia", Some(27 * A_DAY)), ("Rocha", Some(27 * A_DAY)), ("Old Hand", None)] {
        let total = done(december(typed).await)["total"].take();
        assert_eq!((total["bookings"].as_i64(), total["openMinutes"].as_i64()), (Some(1), open), "{typed}");
    }
    assert_eq!(outcome(&december("nobody").await), "unknown_staff");
}
