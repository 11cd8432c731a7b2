//! The page of a standing appointment.

use serde_json::json;
use slotkeeper_tests::shop::*;
use slotkeeper_tests::twilio::Twilio;

use super::{Link, assert_says};

/// The link to the first of `count` haircuts, two weeks apart.
async fn standing(count: u32) -> Link {
    let shop = Shop::open(salon()).await;
    let twilio = Twilio::added_to(&shop).await;
    let id = shop.seat(json!({"repeat": {"count": count, "every_weeks": 2}})).await;
    Link { path: twilio.path(&shop).await, shop, twilio, id }
}

#[tokio::test]
async fn it_says_how_often_and_until_when_and_lists_the_next_dates() {
    let page = standing(8).await.show("").await;
    assert_says(&page, &["every 2 weeks, until 21 Apr 2027", "Wed, 27 Jan, 10:00", "Wed, 24 Mar, 10:00"], &["7 Apr"]);
}

#[tokio::test]
async fn cancelling_one_date_leaves_the_rest_and_says_so_first() {
    let link = standing(3).await;
    assert_says(&link.show("show=cancel").await, &["leaves the others as they are"], &[]);
    assert_eq!(link.press("cancel").await.0, 303);
    assert_eq!(link.statuses().await, ["cancelled", "confirmed", "confirmed"]);
    assert_says(&link.show("").await, &["is cancelled", "until 10 Feb 2027"], &[]);
}

#[tokio::test]
async fn the_last_date_that_stands_is_not_said_to_repeat() {
    let link = standing(2).await;
    let all = link.shop.all("bookings", "bookings", json!({})).await;
    done(link.shop.staff("cancel", json!({"booking_id": all[1]["id"]})).await);
    assert_says(&link.show("").await, &["Haircut"], &["standing appointment", "27 Jan"]);
}
