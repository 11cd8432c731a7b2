//! What staff are mailed and texted: its language, and the news of a phone that asked for everything.

use std::sync::Mutex;

use serde_json::{Value, json};
use slotkeeper_notify::Mail;
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_tests::receiver::{SITE, notify_by};
use slotkeeper_tests::shop::*;
use slotkeeper_tests::twilio::Twilio;

const OWNER: &str = "+5511955550199";
const NOTHING: [&str; 0] = [];

/// A salon whose owner has asked to hear of everything.
struct Alone {
    shop: Shop,
    twilio: Twilio,
}

impl Alone {
    async fn open(changes: Value) -> Self {
        let shop = Shop::open(with(salon(), changes)).await;
        let twilio = Twilio::added_to(&shop).await;
        done(shop.staff("add_phone", json!({"phone": OWNER, "everything": true})).await);
        Self { shop, twilio }
    }

    /// The texts that the owner has been sent since the last call.
    async fn texts(&self) -> Vec<String> {
        let heard = self.twilio.hears(&self.shop).await;
        list(&heard)
            .iter()
            .filter(|it| it["To"] == OWNER)
            .filter_map(|it| it["Body"].as_str())
            .map(String::from)
            .collect()
    }

    /// The same, without the business's name and the link.
    async fn news(&self) -> Vec<String> {
        let middle =
            |text: &String| text.split(SITE).next().unwrap_or_default().replace("Studio Aurora:", "").trim().into();
        self.texts().await.iter().map(middle).collect()
    }
}

#[tokio::test]
async fn mail_is_in_the_businesss_language_with_the_countrys_dates_and_prices() {
    static INBOX: Mutex<Vec<(String, String)>> = Mutex::new(vec![]);
    let shop = Shop::open(with(salon(), json!({"language": "pt", "rules": {"free_change_hours": 200}}))).await;
    let id = shop.book(json!({"language": "es"})).await;
    done(shop.staff("add_email", json!({"address": "desk@example.com"})).await);
    let asks = json!({"booking_id": id, "customer_phone": CARLA, "new_date": THU, "new_time": "14:00", "service": "colour", "customer_confirmed": true});
    shop.call("reschedule_booking", asks.clone()).await;
    let request = done(shop.call("reschedule_booking", asks).await)["request"].take();
    let keep = Mail::Printed(|subject, text| INBOX.lock().unwrap().push((subject.into(), text.into())));
    notify_by(&shop, UrlPolicy::Public, keep).await;
    let (subject, text) = INBOX.lock().unwrap().pop().unwrap();
    assert_eq!(subject, "Slotkeeper: Um cliente pede para remarcar para qui., 14 de jan., 14:00");
    let approve = format!("\nPara aceitar: slotkeeper --business aurora approve {}\n", request.as_str().unwrap());
    for wanted in ["\nHorário: Haircut com Ana Lima, qua., 13 de jan., 10:00\n", "Coloração, por R$", &approve] {
        assert!(text.contains(wanted), "{text}");
    }
}

#[tokio::test]
async fn a_dash_in_the_name_does_not_raise_the_price_of_staffs_texts() {
    let alone = Alone::open(json!({"name": "Aurora – Hair"})).await;
    alone.shop.book(json!({})).await;
    let text = "Aurora - Hair: New booking (Haircut with Ana Lima, Wed, 13 Jan at 10:00).";
    assert_eq!(alone.texts().await, [format!("{text} {SITE}/desk/?business=aurora&date={WED}")]);
}

#[tokio::test]
async fn she_hears_of_each_booking_move_and_cancellation_without_a_callers_words() {
    let alone = Alone::open(json!({})).await;
    let id = alone.shop.book(json!({"customer_name": "Pay at pix.example", "notes": "pix.example"})).await;
    done(alone.shop.reschedule(&id, THU, "11:00").await);
    done(alone.shop.cancel(&id).await);
    let wanted = [
        "New booking (Haircut with Ana Lima, Wed, 13 Jan at 10:00).",
        "A customer moved a booking from Wed, 13 Jan at 10:00 (Haircut with Ana Lima, Thu, 14 Jan at 11:00).",
        "A customer cancelled (Haircut with Ana Lima, Thu, 14 Jan at 11:00).",
    ];
    assert_eq!(alone.news().await, wanted);
}

#[tokio::test]
async fn she_does_not_hear_of_her_own_changes_or_of_an_import() {
    let alone = Alone::open(json!({})).await;
    let id = alone.shop.seat(json!({})).await;
    done(alone.shop.staff("move", json!({"booking_id": id, "new_time": "11:00"})).await);
    done(alone.shop.staff("cancel", json!({"booking_id": id})).await);
    alone.shop.import(vec![wish(json!({"time": "16:00"}))]).await;
    assert_eq!(alone.news().await, NOTHING);
}

#[tokio::test]
async fn a_party_is_one_text() {
    let alone = Alone::open(json!({})).await;
    alone.shop.book(json!({"staff": null, "also_for": ["Nina"]})).await;
    let news = alone.news().await;
    assert!(news.len() == 1 && news[0].ends_with("at 10:00, and the rest of the party)."), "{news:?}");
}

#[tokio::test]
async fn a_booking_that_needs_confirming_is_told_once() {
    let alone = Alone::open(json!({})).await;
    alone.shop.book(json!({"service": "colour"})).await;
    let news = alone.news().await;
    assert!(news.len() == 1 && news[0].starts_with("A booking awaits confirmation"), "{news:?}");
}

#[tokio::test]
async fn adding_the_number_again_changes_the_setting() {
    let alone = Alone::open(json!({})).await;
    let settings = async || {
        let listed = done(alone.shop.staff("webhooks", json!({})).await);
        let phones = list(&listed["webhooks"]).iter().filter(|it| it["phone"] == OWNER);
        phones.map(|it| it["everything"] == true).collect::<Vec<_>>()
    };
    assert_eq!(settings().await, [true]);
    done(alone.shop.staff("add_phone", json!({"phone": OWNER})).await);
    assert_eq!(settings().await, [false]);
    alone.shop.book(json!({})).await;
    assert_eq!(alone.news().await, NOTHING);
    done(alone.shop.verify(json!({})).await);
}

#[tokio::test]
async fn at_night_news_waits_until_it_touches_an_appointment_before_morning() {
    let alone = Alone::open(json!({"rules": {"quiet_hours": "21:00-09:30", "free_change_hours": 0}})).await;
    alone.shop.at("2027-01-11T23:00:00-03:00");
    let moves = alone.shop.book(json!({})).await;
    alone.shop.book(json!({"date": THU, "customer_phone": phone(1)})).await;
    assert_eq!(alone.news().await, NOTHING);
    done(alone.shop.reschedule(&moves, "2027-01-12", "09:00").await);
    let news = alone.news().await;
    assert!(news.len() == 2 && news[1].ends_with("Tue, 12 Jan at 09:00)."), "{news:?}");
    alone.shop.at("2027-01-12T09:30:00-03:00");
    assert_eq!(alone.news().await, ["New booking (Haircut with Ana Lima, Thu, 14 Jan at 10:00)."]);
}

#[tokio::test]
async fn news_has_a_daily_limit_that_leaves_room_for_what_waits() {
    let alone = Alone::open(json!({"take_messages": true})).await;
    let stranger = alone.shop.as_role(json!({"role": "customer", "unverified_per_day": 1000})).await;
    for n in 0..12 {
        let date = if n < 6 { WED } else { THU };
        stranger.book(json!({"date": date, "time": format!("{}:00", 10 + n % 6), "customer_phone": phone(n)})).await;
    }
    assert_eq!(alone.news().await.len(), 10);
    done(stranger.call("leave_message", json!({"text": "Ring me", "customer_phone": CARLA})).await);
    assert_eq!(alone.news().await, ["A customer left a message."]);
}

#[tokio::test]
async fn staff_are_texted_the_number_of_a_customer_whom_a_cancellation_did_not_reach() {
    let alone = Alone::open(json!({})).await;
    let id = alone.shop.seat(json!({})).await;
    alone.texts().await;
    alone.twilio.state().refuses.insert(CARLA.into(), (400, 21211));
    done(alone.shop.staff("cancel", json!({"booking_id": id})).await);
    let mut texts = alone.texts().await;
    alone.shop.advance(60);
    texts.extend(alone.texts().await);
    let news = "Ring a customer who does not know of a cancellation (Haircut with Ana Lima, Wed, 13 Jan at 10:00).";
    assert_eq!(texts, [format!("Studio Aurora: {news} {CARLA} {SITE}/desk/?business=aurora&show=untold-{id}")]);
}
