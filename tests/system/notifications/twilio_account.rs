//! Connecting Twilio with an API key, and what WhatsApp's templates are filled with.

use serde_json::{Value, json};
use slotkeeper_rules::business::texts::TextKind;
use slotkeeper_tests::shop::*;
use slotkeeper_tests::twilio::{ACCOUNT, API_KEY, API_SECRET, TOKEN, Twilio};

fn api_key() -> Value {
    json!({"auth_token": null, "api_key": API_KEY, "api_secret": API_SECRET})
}

fn template_id(digit: char) -> String {
    format!("HX{}", String::from(digit).repeat(32))
}

/// A WhatsApp sender with the template `HX11…` for every kind, and any `more`.
fn whatsapp(more: Value) -> Value {
    let templates: Value = TextKind::WHOLE.iter().map(|kind| (kind.to_string(), template_id('1'))).collect();
    json!({"from": "whatsapp:+551135550100", "templates": with(templates, more)})
}

/// The template and the variables of the last message.
async fn last(twilio: &Twilio, shop: &Shop) -> (String, Value) {
    let heard = twilio.hears(shop).await;
    let variables = serde_json::from_str(each(&heard, "ContentVariables").last().expect("a message")).expect("JSON");
    (each(&heard, "ContentSid").pop().expect("a message").into(), variables)
}

#[tokio::test]
async fn texts_go_with_an_api_key() {
    let shop = Shop::open(salon()).await;
    let twilio = Twilio::added_with(&shop, api_key()).await;
    shop.seat(json!({})).await;
    assert_eq!(each(&twilio.hears(&shop).await, "To"), [CARLA]);
}

#[tokio::test]
async fn an_api_secret_is_never_shown_and_is_wiped_on_removal() {
    let shop = Shop::open(salon()).await;
    let twilio = Twilio::added_with(&shop, api_key()).await;
    assert!(!done(shop.staff("webhooks", json!({})).await).to_string().contains(API_SECRET));
    assert!(!shop.holds(API_SECRET));
    assert_eq!(Vec::from_iter(shop.secrets.contents().values()), [API_SECRET]);
    done(shop.staff("remove_webhook", json!({"webhook_id": twilio.webhook_id})).await);
    assert!(shop.secrets.contents().is_empty());
}

#[tokio::test]
async fn credentials_or_templates_that_cannot_work_are_refused() {
    let shop = Shop::open(salon()).await;
    let usual = with(json!({"account_sid": ACCOUNT, "from": "+551135550100"}), api_key());
    for (changes, reason) in [
        (json!({"api_key": null, "api_secret": null}), "empty_auth_token"),
        (json!({"auth_token": TOKEN}), "auth_token_with_api_key"),
        (json!({"api_key": ACCOUNT}), "bad_api_key"),
        (json!({"api_key": null}), "bad_api_key"),
        (json!({"api_secret": null}), "no_api_secret"),
        (whatsapp(json!({"booked.fr": template_id('2')})), "bad_template"),
        (whatsapp(json!({"booked.es": "mine"})), "bad_template"),
        (json!({"from": "whatsapp:+551135550100", "templates": {"booked.es": template_id('2')}}), "missing_templates"),
    ] {
        let refused = shop.staff("add_texts", with(usual.clone(), changes)).await;
        assert_eq!(refused["reason"], reason, "{refused}");
    }
}

#[tokio::test]
async fn a_template_in_her_language_is_used_and_otherwise_all_is_in_the_businesss() {
    let shop = Shop::open(salon()).await;
    let twilio = Twilio::added_with(&shop, whatsapp(json!({"booked.es": template_id('2')}))).await;
    let id = shop.book(json!({"language": "es"})).await;
    let (template, variables) = last(&twilio, &shop).await;
    assert_eq!(template, template_id('2'));
    assert!(variables["4"].as_str().unwrap().starts_with("mié"), "{variables}");

    done(shop.staff("cancel", json!({"booking_id": id})).await);
    let (template, variables) = last(&twilio, &shop).await;
    assert_eq!(template, template_id('1'));
    assert_eq!([&variables["4"], &variables["7"]], ["Wed, 13 Jan", "We are here if you need us."]);
}

#[tokio::test]
async fn an_opening_has_words_for_the_staff_and_link_that_it_lacks() {
    let shop = Shop::open(with(salon(), json!({"waitlist": true, "phone": "11 3555-0100"}))).await;
    let twilio = Twilio::added_with(&shop, whatsapp(json!({}))).await;
    let ana = shop.seat(json!({"date": THU})).await;
    shop.seat(json!({"date": THU, "staff": "bia", "customer_phone": phone(1)})).await;
    let wish = json!({"service": "cut", "date": THU, "after": "10:00", "before": "10:00"});
    done(shop.call("join_waitlist", with(wish, json!({"customer_name": "Rui", "customer_phone": phone(2)}))).await);
    twilio.hears(&shop).await;
    done(shop.staff("cancel", json!({"booking_id": ana})).await);
    let (_, variables) = last(&twilio, &shop).await;
    assert_eq!([&variables["3"], &variables["6"]], ["our team", "call 11 3555-0100"]);
}
