//! Twilio's refusals, outages and lost replies, and connecting and replacing the account.

use slotkeeper_tests::receiver::{Receiver, notify};
use slotkeeper_tests::twilio::{ACCOUNT, TOKEN};

use super::*;

#[tokio::test]
async fn an_opt_out_is_kept_and_shown_and_no_bad_number_delays_another() {
    let (shop, twilio) = open(json!({})).await;
    twilio.state().refuses.extend([(phone(0), (400, 21610)), (phone(1), (400, 21211)), (phone(2), (500, 20500))]);
    done(shop.staff("set_customer", json!({"customer_phone": phone(3), "texts": false})).await);
    let seat_all = async |date: &str| {
        for n in 0..5 {
            let who = json!({"customer_phone": phone(n), "customer_name": format!("Rui {n}")});
            shop.seat(with(who, json!({"date": date, "time": format!("{}:00", 10 + n)}))).await;
        }
    };
    seat_all(WED).await;
    assert_eq!(each(&twilio.hears(&shop).await, "To"), [phone(4)]);
    assert_eq!(
        errors(&shop, "failed").await,
        ["The number is not in use, or cannot take texts; see twilio.com/docs/api/errors/21211"]
    );
    let customers = shop.staff("customers", json!({"query": "Rui"})).await["customers"].take();
    let mut out: Vec<_> =
        list(&customers).iter().filter(|it| it["opted_out"] == true).map(|it| it["name"].to_string()).collect();
    out.sort();
    assert_eq!(out, ["\"Rui 0\"", "\"Rui 3\""]);

    twilio.state().refuses.clear();
    shop.advance(600);
    assert_eq!(each(&twilio.hears(&shop).await, "To"), [phone(2)]);
    seat_all(THU).await;
    assert_eq!(each(&twilio.hears(&shop).await, "To"), [1, 2, 4].map(phone));
    for n in [0, 3] {
        done(shop.staff("set_customer", json!({"customer_phone": phone(n), "texts": true})).await);
    }
    seat_all("2027-01-15").await;
    assert_eq!(list(&twilio.hears(&shop).await).len(), 5);
}

#[tokio::test]
async fn a_text_whose_reply_was_lost_is_found_at_twilio_and_not_sent_again() {
    let (shop, twilio, booking) = with_a_booking().await;
    twilio.state().loses_replies = true;
    move_to(&shop, &booking, WED, "11:00").await;
    assert_eq!(twilio.words(&shop).await.len(), 1);
    twilio.state().loses_replies = false;
    shop.advance(3600);
    assert_eq!((twilio.words(&shop).await, errors(&shop, "failed").await), (vec![], vec![]));
    shop.advance(3600);
    twilio.hears(&shop).await;
    assert_eq!(shop.staff("booking", json!({"booking_id": booking})).await["texts"]["last"]["outcome"], "delivered");
}

#[tokio::test]
async fn a_move_back_is_texted_when_the_move_had_gone_after_all() {
    let (shop, twilio, booking) = with_a_booking().await;
    twilio.state().loses_replies = true;
    move_to(&shop, &booking, WED, "11:00").await;
    notify(&shop).await;
    twilio.state().loses_replies = false;
    move_to(&shop, &booking, WED, "10:00").await;
    assert_eq!(twilio.words(&shop).await, [moved("Wed, 13 Jan at 11:00"), moved("Wed, 13 Jan at 10:00")]);
}

#[tokio::test]
async fn an_outage_pauses_the_texts_and_neither_loses_nor_counts_any() {
    let (shop, twilio) = open(json!({"rules": {"texts_per_day": 7}})).await;
    let row = |n| wish(json!({"time": format!("{}:00", 10 + n), "customer_phone": phone(n)}));
    shop.import((0..7).map(row).collect()).await;
    shop.at("2027-01-12T16:00:00-03:00");
    twilio.state().is_down = true;
    for _ in 0..20 {
        futures::join!(notify(&shop), notify(&shop));
        shop.advance(30);
    }
    assert!(twilio.state().requests <= 14, "{}", twilio.state().requests);
    twilio.state().is_down = false;
    shop.advance(60);
    futures::join!(notify(&shop), notify(&shop), notify(&shop));
    shop.advance(60);
    let mut heard: Vec<String> = each(&twilio.hears(&shop).await, "To").into_iter().map(String::from).collect();
    heard.sort();
    assert_eq!((heard, errors(&shop, "failed").await), ((0..7).map(phone).collect(), vec![]));
}

#[tokio::test]
async fn a_text_that_always_gets_a_502_holds_up_no_other_and_is_listed() {
    let (shop, twilio, booking) = with_a_booking().await;
    twilio.state().refuses.insert(CARLA.into(), (502, 0));
    cancel(&shop, &booking).await;
    for n in 0..6 {
        shop.seat(json!({"date": THU, "time": format!("{}:00", 10 + n), "customer_phone": phone(n)})).await;
        shop.advance(150);
        assert_eq!(each(&twilio.hears(&shop).await, "To"), [phone(n)]);
    }
    assert_eq!(untold(&shop).await, [booking]);
}

#[tokio::test]
async fn staff_are_told_once_that_texts_are_failing_and_a_new_token_loses_nothing() {
    let (shop, mut twilio, booking) = with_a_booking().await;
    let other = shop.seat(json!({"date": THU, "customer_phone": phone(1)})).await;
    twilio.hears(&shop).await;
    let news = Receiver::added_to(&shop).await;
    let polled = async || shop.staff("latest", json!({})).await["texts"].take();
    let before = polled().await;
    twilio.state().token = Some("rotated");
    cancel(&shop, &booking).await;
    twilio.hears(&shop).await;
    let pending = shop.staff("pending", json!({})).await;
    assert!(pending["texts_failing"]["why"].to_string().contains("refused the account's token"), "{pending}");
    assert_eq!(untold(&shop).await, [booking]);
    assert_ne!(polled().await, before);
    assert_eq!(each(&news.hears(&shop).await, "type"), ["booking.cancelled", "texts.failing"]);

    done(shop.staff("remove_webhook", json!({"webhook_id": twilio.webhook_id})).await);
    move_to(&shop, &other, THU, "11:00").await;
    twilio.hears(&shop).await;
    twilio.connect(&shop, json!({"auth_token": "rotated"})).await;
    assert_eq!(each(&twilio.hears(&shop).await, "To"), [CARLA.into(), phone(1)]);
    assert_eq!(
        (shop.staff("pending", json!({})).await["texts_failing"].take(), untold(&shop).await),
        (Value::Null, vec![])
    );
}

#[tokio::test]
async fn a_first_sender_says_nothing_of_earlier_changes_and_nor_does_one_after_a_week_with_none() {
    let shop = Shop::open(with(salon(), no_reminders())).await;
    Receiver::added_to(&shop).await;
    let booking = shop.seat(json!({"date": "2027-02-17"})).await;
    let mut twilio = Twilio::added_to(&shop).await;
    assert_eq!(twilio.words(&shop).await, NOTHING);
    done(shop.staff("remove_webhook", json!({"webhook_id": twilio.webhook_id})).await);
    move_to(&shop, &booking, "2027-02-17", "11:00").await;
    shop.advance(8 * 24 * 3600);
    twilio.connect(&shop, json!({})).await;
    assert_eq!((twilio.words(&shop).await, untold(&shop).await), (vec![], vec![]));
}

#[tokio::test]
async fn the_account_is_checked_tested_and_removed_and_its_token_is_never_shown() {
    let shop = Shop::open(salon()).await;
    let usual = json!({"account_sid": ACCOUNT, "auth_token": TOKEN, "from": "+551135550100"});
    for (changes, wanted) in [
        (json!({"account_sid": "my account"}), "account_sid"),
        (json!({"from": "somebody@example.com"}), "from"),
        (json!({"from": "whatsapp:+551135550100"}), "booked, awaiting"),
        (json!({"api_url": "ftp://example.com"}), "https"),
    ] {
        let refused = shop.staff("add_texts", with(usual.clone(), changes)).await;
        assert!(refused["message"].as_str().is_some_and(|it| it.contains(wanted)), "{refused}");
    }
    let wrong = Twilio::added_with(&shop, json!({"auth_token": "mistyped"})).await;
    assert_eq!(outcome(&shop.staff("add_texts", usual).await), "bad_input");
    done(shop.staff("test_webhook", json!({"webhook_id": wrong.webhook_id})).await);
    notify(&shop).await;
    assert!(errors(&shop, "failed").await.concat().ends_with("20003"));
    done(shop.staff("remove_webhook", json!({"webhook_id": wrong.webhook_id})).await);

    let twilio = Twilio::added_to(&shop).await;
    done(shop.staff("test_webhook", json!({"webhook_id": twilio.webhook_id})).await);
    assert_eq!(twilio.words(&shop).await, NOTHING);
    let listed = done(shop.staff("webhooks", json!({})).await);
    assert_eq!((each(&listed["webhooks"], "from"), list(&listed["failed"]).len()), (vec!["+551135550100"], 0));
    assert!(!listed.to_string().contains(TOKEN) && !shop.holds(TOKEN));
    shop.seat(json!({"date": THU})).await;
    assert_eq!(twilio.words(&shop).await.len(), 1);
    done(shop.staff("remove_webhook", json!({"webhook_id": twilio.webhook_id})).await);
    shop.seat(json!({})).await;
    assert_eq!((twilio.words(&shop).await.len(), shop.secrets.contents().len()), (0, 0));
    done(shop.verify(json!({})).await);
}
