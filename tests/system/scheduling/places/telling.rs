//! Everything that tells a customer of her booking says where it is.

use serde_json::json;
use slotkeeper_tests::receiver::Receiver;
use slotkeeper_tests::shop::*;
use slotkeeper_tests::twilio::Twilio;

use super::two_places;

#[tokio::test]
async fn the_agent_the_text_the_page_the_feed_and_the_webhook_all_give_the_place() {
    let shop = Shop::open(two_places()).await;
    let (twilio, receiver) = (Twilio::added_to(&shop).await, Receiver::added_to(&shop).await);
    done(shop.ask(json!({"date": THU})).await);
    let made = done(shop.confirm(json!({"date": THU})).await);
    assert!(made["say"].to_string().contains("Haircut with Ana Lima at Moema on"), "{made}");

    let text = twilio.hears(&shop).await[0].to_string();
    assert!(text.contains("It is at Moema, Rua Beta 2."), "{text}");
    let path = format!("/b/{}", text.split("/b/").nth(1).unwrap().split('"').next().unwrap());
    let page = shop.page("GET", &path, "").await.into_body();
    assert!(
        ["Moema", "Rua Beta 2", "5555-0199"].iter().all(|it| page.contains(it)) && !page.contains("Alfa"),
        "{page}"
    );

    let booking = receiver.take()[0]["data"]["booking"].take();
    assert_eq!([&booking["place"], &booking["place_id"], &booking["address"]], ["Moema", "south", "Rua Beta 2"]);
    let feed = shop.feed(&done(shop.staff("create_feed", json!({})).await)["path"]).await;
    assert!(feed.contains("LOCATION:Moema\\, Rua Beta 2"), "{feed}");
}

#[tokio::test]
async fn a_customer_is_texted_when_only_the_place_changes() {
    let shop = Shop::open(two_places()).await;
    let twilio = Twilio::added_to(&shop).await;
    let id = shop.seat(json!({"date": THU})).await;
    twilio.hears(&shop).await;
    done(shop.staff("move", json!({"booking_id": id, "place": "north"})).await);
    let [words] = &twilio.words(&shop).await[..] else { panic!("not one text") };
    assert!(words.contains("your booking has changed") && words.contains("It is at Santana, Rua Alfa 1."), "{words}");
}
