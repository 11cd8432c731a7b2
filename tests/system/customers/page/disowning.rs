//! "This wasn't me".

use serde_json::json;
use slotkeeper_tests::shop::*;
use slotkeeper_tests::twilio::Twilio;

use super::{Link, assert_says, form_in};

#[tokio::test]
async fn this_was_not_me_is_no_way_round_the_late_window() {
    for (role, date, waited, is_cancelled) in [
        ("customer", WED, 9000, true),
        ("customer", TODAY, 7200, true),
        ("customer", TODAY, 7201, false),
        ("front_desk", TODAY, 0, false),
    ] {
        let link = Link::to(salon(), role, json!({"date": date, "time": "17:00"})).await;
        link.shop.advance(waited);
        assert_eq!(link.press("disown").await.0, 303);
        let booking = link.booking().await;
        assert_eq!(
            (booking["status"] == "cancelled", booking["pending_request"].is_object()),
            (is_cancelled, !is_cancelled),
            "{role} {waited}"
        );
    }
}

#[tokio::test]
async fn quiet_hours_do_not_count_toward_her_two_hours() {
    for (texted, last_moment) in [("2027-01-11T23:00", "2027-01-12T10:00"), ("2027-01-11T20:30", "2027-01-12T09:30")] {
        let shop = Shop::open(salon()).await;
        let twilio = Twilio::added_to(&shop).await;
        shop.at(&format!("{texted}:00-03:00"));
        shop.as_role(json!({"role": "customer"})).await.book(json!({"date": "2027-01-12", "time": "15:00"})).await;
        let path = twilio.path(&shop).await;
        shop.at(&format!("{last_moment}:00-03:00"));
        assert_says(shop.page("GET", &path, "").await.body(), &["show=disown"], &[]);
        shop.advance(1);
        assert_says(shop.page("GET", &path, "").await.body(), &[], &["show=disown"]);
    }
}

fn with_everything() -> serde_json::Value {
    with(salon(), json!({"waitlist": true, "take_messages": true}))
}

async fn wait_and_write(key: &Shop, number: &str, name: &str) {
    let who = json!({"customer_name": name, "customer_phone": number});
    done(key.call("join_waitlist", with(who.clone(), json!({"service": "cut", "date": THU}))).await);
    done(key.call("leave_message", with(who, json!({"text": format!("From {name}")}))).await);
}

#[tokio::test]
async fn it_clears_all_that_is_unconfirmed_under_her_number_and_nothing_else() {
    let link = Link::to(with_everything(), "customer", json!({"customer_name": "A stranger"})).await;
    let shop = &link.shop;
    let chat = shop.as_role(json!({"role": "customer"})).await;
    chat.book(json!({"customer_name": "B confirmed", "time": "12:00"})).await;
    shop.page("POST", &link.twilio.path(shop).await, "press=attend&revision=1").await;
    chat.book(json!({"customer_name": "C stranger", "date": THU})).await;
    chat.book(json!({"customer_name": "D elsewhere", "time": "14:00", "customer_phone": phone(1)})).await;
    shop.seat(json!({"customer_name": "E verified", "time": "16:00"})).await;
    wait_and_write(&chat, CARLA, "Stranger").await;
    wait_and_write(&chat, &phone(1), "Elsewhere").await;
    wait_and_write(shop, CARLA, "Verified").await;

    let asked = link.show("show=disown").await;
    let listed = ["Wed, 13 Jan, 10:00", "Thu, 14 Jan, 10:00", "waitlist: 1", "Messages left for us: 1"];
    assert_says(&asked, &listed, &["12:00", "14:00", "16:00", "tranger"]);
    assert_eq!(link.post(&form_in(&asked)).await, 303);
    assert_eq!(link.statuses().await, ["cancelled", "confirmed", "cancelled", "confirmed", "confirmed"]);
    for left in [shop.staff("waitlist", json!({})).await, shop.staff("pending", json!({})).await["messages"].take()] {
        let left = left.to_string();
        assert_eq!(
            ["Stranger", "Elsewhere", "Verified"].map(|name| left.contains(name)),
            [false, true, true],
            "{left}"
        );
    }
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn one_press_clears_more_than_a_transaction_holds() {
    let link = Link::to(with_everything(), "customer", json!({})).await;
    let chat = link.shop.as_role(json!({"role": "customer", "unverified_per_day": 1000})).await;
    for n in 0..30 {
        let name = format!("Guest {n}");
        let when = json!({"date": format!("2027-01-{}", 18 + n / 6), "time": format!("{}:00", 10 + n % 6)});
        chat.book(with(when, json!({"customer_name": name}))).await;
        wait_and_write(&chat, CARLA, &name).await;
    }
    assert_says(&link.show("show=disown").await, &["Further bookings: 11", "waitlist: 30"], &[]);
    assert_eq!(link.press("disown").await.0, 303);
    assert_eq!(link.statuses().await, ["cancelled"; 31]);
    assert!(!link.shop.staff("waitlist", json!({})).await.to_string().contains("Guest"));
    assert!(list_or_none(&done(link.shop.staff("pending", json!({})).await)["messages"]).is_empty());
    done(link.shop.verify(json!({})).await);
}

#[tokio::test]
async fn a_new_booking_is_no_way_to_disown_an_old_one_late() {
    let old = Link::to(salon(), "customer", json!({"date": TODAY, "time": "17:00"})).await;
    old.shop.advance(3 * 3600);
    old.shop.as_role(json!({"role": "customer"})).await.book(json!({})).await;
    let new = Link { path: old.twilio.path(&old.shop).await, ..old };
    let asked = new.show("show=disown").await;
    assert_says(&asked, &["we must agree to this first"], &[]);
    assert_eq!(new.post(&form_in(&asked)).await, 303);
    assert_eq!(new.statuses().await, ["confirmed", "cancelled"]);
    assert!(new.booking().await["pending_request"].is_object());
}

#[tokio::test]
async fn disowning_a_verified_booking_clears_nothing_else() {
    let link = Link::to(salon(), "front_desk", json!({})).await;
    link.shop.as_role(json!({"role": "customer"})).await.book(json!({"date": THU})).await;
    assert_eq!(link.press("disown").await.0, 303);
    assert_eq!(link.statuses().await, ["cancelled", "confirmed"]);
}
