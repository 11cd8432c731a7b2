//! The language that she books in, and how her page writes prices.

use serde_json::json;
use slotkeeper_tests::shop::*;
use slotkeeper_tests::twilio::Twilio;

use super::{Link, assert_says, between};

async fn language_on_record(shop: &Shop, name: &str) -> serde_json::Value {
    let id = shop.customer_id(name).await;
    done(shop.staff("customer", json!({"customer_id": id})).await)["language"].take()
}

async fn language_of_page(shop: &Shop, path: &str) -> String {
    between(shop.page("GET", path, "").await.body(), "<html lang=\"", "\"").into()
}

#[tokio::test]
async fn a_language_is_read_from_its_code_or_its_name() {
    for (typed, code) in
        [("es", "es"), ("pt-BR", "pt"), ("Spanish", "es"), ("português do Brasil", "pt"), ("none", "en")]
    {
        let link = Link::to(salon(), "front_desk", json!({"language": typed})).await;
        assert_eq!(language_of_page(&link.shop, &link.path).await, code, "{typed}");
    }
}

#[tokio::test]
async fn another_language_is_refused_with_what_to_do() {
    let shop = Shop::open(salon()).await;
    for typed in ["fr", "ca-ES"] {
        let refused = shop.ask(json!({"language": typed})).await;
        assert_eq!(outcome(&refused), "bad_input");
        assert!(refused["message"].to_string().contains("leave it out"), "{refused}");
    }
}

#[tokio::test]
async fn a_verified_callers_language_is_kept_on_the_records_of_her_party() {
    let shop = Shop::open(salon()).await;
    shop.seat(json!({"date": THU})).await;
    shop.caller(CARLA).await.book(json!({"staff": null, "also_for": ["Nina"], "language": "es"})).await;
    shop.book(json!({"date": "2027-01-15"})).await;
    assert_eq!([language_on_record(&shop, "Carla").await, language_on_record(&shop, "Nina").await], ["es", "es"]);
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn an_unverified_callers_language_is_only_that_bookings() {
    let link = Link::to(salon(), "customer", json!({"language": "es"})).await;
    assert_says(&link.show("").await, &["Tu cita está confirmada", "mié, 13 ene"], &[]);
    assert!(language_on_record(&link.shop, "Carla").await.is_null());
    done(link.shop.set_customer("Carla", json!({"language": "pt"})).await);
    link.shop.as_role(json!({"role": "customer"})).await.book(json!({"date": THU, "language": "es"})).await;
    assert_eq!(language_on_record(&link.shop, "Carla").await, "pt");
    assert_eq!(language_of_page(&link.shop, &link.path).await, "pt");
}

#[tokio::test]
async fn a_carers_language_is_not_put_on_her_patients_record() {
    let shop = Shop::open(salon()).await;
    shop.seat(json!({"date": THU})).await;
    done(shop.set_customer("Carla", json!({"other_phones": [phone(1)]})).await);
    shop.caller(&phone(1)).await.book(json!({"customer_phone": null, "language": "es"})).await;
    assert!(language_on_record(&shop, "Carla").await.is_null());
}

#[tokio::test]
async fn a_confirmation_that_names_no_language_keeps_the_previews() {
    let shop = Shop::open(salon()).await;
    let twilio = Twilio::added_to(&shop).await;
    done(shop.ask(json!({"language": "es"})).await);
    assert_eq!(outcome(&shop.confirm(json!({})).await), "confirmed");
    assert_eq!(language_of_page(&shop, &twilio.path(&shop).await).await, "es");
}

#[tokio::test]
async fn a_confirmation_in_another_language_is_a_new_preview() {
    let shop = Shop::open(salon()).await;
    done(shop.ask(json!({"language": "es"})).await);
    assert_eq!(outcome(&shop.confirm(json!({"language": "pt"})).await), "preview");
    assert_eq!(outcome(&shop.confirm(json!({"language": "pt"})).await), "confirmed");
    assert_eq!(language_on_record(&shop, "Carla").await, "pt");
}

#[tokio::test]
async fn a_price_is_written_as_the_country_writes_it_in_any_language() {
    for (country, currency, price, wanted) in [
        ("BR", "BRL", "1250.50", "R$ 1.250,50"),
        ("US", "USD", "28", "$28"),
        ("PT", "EUR", "45.50", "45,50 €"),
        ("MX", "MXN", "1250", "$1,250"),
        ("AE", "AED", "120", "AED 120"),
    ] {
        let mut config = with(salon(), json!({"country": country, "currency": currency}));
        config["services"][0]["price"] = json!(price);
        let page = Link::to(config, "front_desk", json!({})).await.show("").await;
        assert_eq!(between(&page, "class=\"price\">", "<"), wanted);
    }
}
