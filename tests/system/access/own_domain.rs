//! A business that gets its own domain, after people have signed in at the API's address.

use serde_json::json;
use slotkeeper_tests::browser::Browser;
use slotkeeper_tests::shop::*;

const OWN: &str = "https://book.aurora.example";

async fn signed_in_earlier(shop: &Shop) -> Browser {
    Browser { own_site: Some(OWN.into()), ..Browser::of(shop, json!({"role": "owner"})).await }
}

#[tokio::test]
async fn an_invitation_made_at_the_earlier_address_leads_to_the_domain() {
    let desk = signed_in_earlier(&Shop::open(salon()).await).await;
    for (action, fields) in [("add_device", json!({})), ("invite", json!({"name": "Rui", "role": "front_desk"}))] {
        let invited = done(desk.staff(action, fields).await);
        assert!(invited["url"].as_str().unwrap().starts_with(&format!("{OWN}/desk/#")), "{invited}");
    }
    assert_eq!(desk.staff("latest", json!({})).await["site"], OWN);
}

#[tokio::test]
async fn an_assistant_still_signs_in_at_the_earlier_address() {
    let desk = signed_in_earlier(&Shop::open(salon()).await).await;
    let tokens = desk.token(&desk.allow().await).await;
    assert_eq!(desk.status(&tokens).await, 200);
}

#[tokio::test]
async fn a_new_feed_has_its_whole_address() {
    let feed = done(Shop::open(salon()).await.staff("create_feed", json!({})).await);
    assert_eq!(feed["url"], format!("{HERE}{}", feed["path"].as_str().unwrap()));
}
