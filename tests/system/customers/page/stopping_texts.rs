//! "Stop texts", and starting them again.

use serde_json::json;
use slotkeeper_tests::shop::*;

use super::{Link, assert_says};

async fn has_opted_out(link: &Link, name: &str) -> bool {
    link.shop.customers(name).await[0]["opted_out"].as_bool().expect("a customer")
}

#[tokio::test]
async fn she_gets_no_texts_until_she_starts_them_again() {
    let link = Link::to(salon(), "front_desk", json!({})).await;
    assert_says(&link.show("").await, &["stop_texts"], &["start_texts"]);
    assert_eq!([link.post("press=stop_texts").await, link.post("press=stop_texts").await], [303; 2]);
    assert_says(&link.show("").await, &["We send no texts", "start_texts"], &["stop_texts"]);
    link.shop.seat(json!({"date": THU})).await;
    assert_eq!(link.twilio.words(&link.shop).await, [""; 0]);

    assert_eq!(link.post("press=start_texts").await, 303);
    link.shop.seat(json!({"date": "2027-01-15"})).await;
    assert!(link.twilio.words(&link.shop).await.concat().contains("15 Jan"));
}

#[tokio::test]
async fn stopping_is_logged_as_the_pages_doing() {
    let link = Link::to(salon(), "front_desk", json!({})).await;
    link.post("press=stop_texts").await;
    let entries = link.shop.all("audit", "entries", json!({})).await;
    let by_page: Vec<_> = list(&entries).iter().filter(|it| it["actor"] == "page").collect();
    assert!(matches!(by_page[..], [only] if only.to_string().contains("customer_set")), "{by_page:?}");
    done(link.shop.verify(json!({})).await);
}

#[tokio::test]
async fn stopping_covers_everyone_on_her_number_whatever_staff_chose_for_each() {
    let link = Link::to(salon(), "front_desk", json!({})).await;
    let names = ["Abel", "Bento", "Celso", "Dora", "Edu", "Flora", "Gil", "Hugo", "Iris", "Juca"];
    for name in names {
        done(link.shop.staff("set_customer", json!({"customer_name": name, "customer_phone": CARLA})).await);
        done(link.shop.set_customer(name, json!({"texts": true})).await);
    }
    link.shop.seat(json!({"date": THU, "customer_name": "Rui Melo", "customer_phone": phone(1)})).await;
    assert_eq!(link.post("press=stop_texts").await, 303);
    for name in names.into_iter().chain(["Carla", "Rui"]) {
        assert_eq!(has_opted_out(&link, name).await, name != "Rui", "{name}");
    }
    done(link.shop.verify(json!({})).await);
}

#[tokio::test]
async fn starting_again_forgets_that_she_replied_stop() {
    let link = Link::to(salon(), "front_desk", json!({})).await;
    link.twilio.state().refuses.insert(CARLA.into(), (400, 21610));
    link.shop.seat(json!({"date": THU})).await;
    link.twilio.hears(&link.shop).await;
    assert_says(&link.show("").await, &["reply START", "start_texts"], &[]);
    assert_eq!(link.post("press=start_texts").await, 303);
    assert!(!has_opted_out(&link, "Carla").await);
}
