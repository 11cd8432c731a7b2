//! Whose booking the page says it is.

use serde_json::json;
use slotkeeper_tests::shop::*;

use super::{Link, assert_says};

#[tokio::test]
async fn the_page_has_only_her_first_name_as_her_record_now_has_it() {
    let link = Link::to(salon(), "front_desk", json!({"customer_name": "Dias, Dra. Carla"})).await;
    assert_says(&link.show("").await, &["For Carla<"], &["Dias"]);
    done(link.shop.set_customer("Carla", json!({"customer_name": "<b>Karla</b> Dias"})).await);
    assert_says(&link.show("").await, &["For &lt;b&gt;Karla"], &["Carla"]);
}

#[tokio::test]
async fn a_name_that_a_stranger_wrote_is_not_shown_even_once_she_confirms() {
    let link = Link::to(salon(), "customer", json!({"customer_name": "pix.example"})).await;
    assert_eq!(link.press("attend").await.0, 303);
    assert_says(&link.show("").await, &["Thank you"], &["pix", "For "]);
}

#[tokio::test]
async fn members_of_a_party_are_numbered_where_names_cannot_tell_them_apart() {
    let party = json!({"staff": null, "also_for": ["Carla Reis"]});
    let by_a_stranger = Link::to(salon(), "customer", party.clone()).await;
    assert_says(&by_a_stranger.show("").await, &["Person 1", "Person 2"], &["Carla"]);
    let namesakes = Link::to(salon(), "front_desk", party).await;
    assert_says(&namesakes.show("").await, &["Carla (1)", "Carla (2)"], &["Reis"]);
}
