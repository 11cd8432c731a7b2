//! What reaches the customer's phone.

use serde_json::{Value, json};
use slotkeeper_language::segments;
use slotkeeper_tests::receiver::{Receiver, SITE, notify};
use slotkeeper_tests::shop::*;
use slotkeeper_tests::tables::scan;
use slotkeeper_tests::twilio::{ACCOUNT, TOKEN, Twilio};

const NOTHING: [&str; 0] = [];

async fn open(changes: Value) -> (Shop, Twilio) {
    let shop = Shop::open(with(salon(), changes)).await;
    let twilio = Twilio::added_to(&shop).await;
    (shop, twilio)
}

async fn stranger(shop: &Shop) -> Shop {
    shop.as_role(json!({"role": "customer", "unverified_per_day": 1000})).await
}

async fn errors(shop: &Shop, fate: &str) -> Vec<String> {
    each(&done(shop.staff("webhooks", json!({})).await)[fate], "error").into_iter().map(String::from).collect()
}

#[tokio::test]
async fn each_change_is_one_text_with_nothing_of_a_callers_words_or_a_reason() {
    let (shop, twilio) = open(json!({"waitlist": true})).await;
    let said = async |wanted: &str| assert_eq!(twilio.words(&shop).await, [format!("Studio Aurora: {wanted}")]);
    let cut = shop.book(json!({"customer_name": "Pay at pix.example", "notes": "pix.example"})).await;
    said("Haircut with Ana Lima is booked for Wed, 13 Jan at 10:00.").await;
    done(shop.reschedule(&cut, WED, "11:00").await);
    said("your booking has changed. It is now Haircut with Ana Lima on Wed, 13 Jan at 11:00.").await;
    done(shop.staff("edit", json!({"booking_id": cut, "notes": "Short"})).await);
    done(shop.staff("set_status", json!({"booking_id": cut, "payment_status": "captured"})).await);
    assert_eq!(twilio.words(&shop).await, NOTHING);

    for (time, action, wanted) in [
        ("13:00", "confirmed", "Coloração with Ana Lima on Thu, 14 Jan at 13:00 is confirmed."),
        ("15:00", "rejected", "sorry, we cannot confirm Coloração with Ana Lima on Thu, 14 Jan at 15:00."),
    ] {
        let id = shop.book(json!({"service": "colour", "date": THU, "time": time, "customer_phone": phone(1)})).await;
        assert!(twilio.words(&shop).await.concat().ends_with("We will confirm it soon."));
        done(shop.staff("set_status", json!({"booking_id": id, "status": action})).await);
        // In English, accents go where they would cost a third segment.
        said(&wanted.replace("çã", "ca")).await;
    }

    shop.at("2027-01-12T11:00:00-03:00");
    said("a reminder of Haircut with Ana Lima on Wed, 13 Jan at 11:00.").await;
    shop.advance(3600);
    let waits = json!({"service": "cut", "staff": "ana", "date": WED, "after": "11:00", "before": "11:00"});
    done(shop.call("join_waitlist", with(waits, json!({"customer_name": "Rui", "customer_phone": phone(2)}))).await);
    let asks = json!({"booking_id": cut, "customer_phone": CARLA, "reason": "pix.example"});
    let request = shop.call("cancel_booking", asks).await["request"].take();
    assert_eq!(twilio.words(&shop).await, NOTHING);
    done(shop.staff("reject", json!({"request_id": request})).await);
    said("sorry, we cannot make that change. Haircut with Ana Lima stays on Wed, 13 Jan at 11:00.").await;
    done(shop.staff("approve", json!({"request_id": shop.cancel(&cut).await["request"]})).await);
    let wanted = [
        "Studio Aurora: Haircut with Ana Lima on Wed, 13 Jan at 11:00 is cancelled.",
        "Studio Aurora: a time has opened for Haircut on Wed, 13 Jan: 11:00. Contact us to book it.",
    ];
    assert_eq!(twilio.words(&shop).await, wanted);
}

#[tokio::test]
async fn a_series_or_party_is_one_text_and_an_import_or_what_has_started_none() {
    let (shop, twilio) = open(json!({})).await;
    shop.import(vec![wish(json!({"time": "16:00"}))]).await;
    shop.seat(json!({"date": TODAY, "time": "07:30"})).await;
    assert_eq!(twilio.words(&shop).await, NOTHING);

    let ending = async |wanted: &str| {
        let words = twilio.words(&shop).await;
        assert!(words.len() == 1 && words[0].ends_with(wanted), "{words:?}");
    };
    let series = done(shop.staff("book", wish(json!({"repeat": {"count": 20}}))).await);
    ending("Wed, 13 Jan at 10:00. It is the first of a standing appointment.").await;
    let rest = json!({"booking_id": series["booked"][1]["id"], "rest_of_series": true, "message": "Ana is\nleaving."});
    shop.all("cancel", "cancelled", with(rest, json!({"reason": "A bad payer"}))).await;
    ending("Wed, 20 Jan at 10:00 is cancelled. So are the later ones. Ana is leaving.").await;
    let one = shop.book(json!({"date": THU, "staff": null, "also_for": ["Nina"]})).await;
    ending("That includes those who come with you.").await;
    done(shop.staff("cancel", json!({"booking_id": one})).await);
    ending("is cancelled. That is for one person only.").await;
    let moved = json!({"booking_id": series["booked"][0]["id"], "new_date": WED, "new_time": "12:00"});
    done(shop.staff("move", with(moved, json!({"message": "Sorry!"}))).await);
    ending("at 12:00. Sorry!").await;

    // Nor is the message kept anywhere that erasure misses.
    let stored = || format!("{:?}", ["diary", "audit"].map(|table| scan(&shop.database, table)));
    assert!(stored().contains("Sorry!"));
    done(shop.staff("erase", json!({"customer_phone": CARLA, "everyone": true})).await);
    assert!(!stored().contains("Sorry!"));
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn a_party_that_is_cleared_with_a_flood_is_not_told_that_it_is_one_person() {
    let (shop, twilio) = open(json!({})).await;
    stranger(&shop).await.book(json!({"staff": null, "also_for": ["Nina"]})).await;
    twilio.hears(&shop).await;
    assert_eq!(done(shop.staff("cancel_unverified", json!({"since": TODAY})).await)["cancelled"], 2);
    let words = twilio.words(&shop).await;
    assert!(words.len() == 1 && words[0].ends_with("is cancelled."), "{words:?}");
}

#[tokio::test]
async fn each_pupil_hears_of_a_change_to_their_class() {
    let mut config = salon();
    let sessions = json!([{"day": "wed", "time": "10:00", "staff": "ana"}]);
    config["services"][2] =
        json!({"id": "nails", "name": "Yoga", "minutes": 60, "price": 20, "seats": 9, "sessions": sessions});
    config["staff"][0]["services"] = json!(["cut", "colour", "nails"]);
    let (shop, twilio) = open(config).await;
    for n in 0..3 {
        shop.seat(json!({"service": "nails", "customer_phone": phone(n)})).await;
    }
    shop.book(json!({"service": "nails", "customer_phone": phone(3), "also_for": ["Nina"]})).await;
    twilio.hears(&shop).await;
    let session = json!({"service": "nails", "date": WED, "time": "10:00", "reason": "Ana is ill"});
    done(shop.staff("session", with(session, json!({"cancel": true, "message": "See you next week."}))).await);
    assert_eq!(
        twilio.words(&shop).await,
        ["Studio Aurora: Yoga with Ana Lima on Wed, 13 Jan at 10:00 is cancelled. See you next week."; 4]
    );
}

#[tokio::test]
async fn dates_are_as_the_country_writes_them_and_the_file_can_reword_a_text() {
    let mut seen = vec![];
    let own = json!({"booked": "{link} {service}, {time}, {address}"});
    for changes in [
        json!({"language": "pt"}),
        json!({"language": "es", "country": "MX", "currency": "MXN"}),
        json!({"language": "es", "country": "ES", "currency": "EUR"}),
        json!({"country": "US", "currency": "USD"}),
        json!({"country": "GB", "currency": "GBP"}),
        json!({"texts": own, "address": "Rua Harmonia 120"}),
    ] {
        let (shop, twilio) = open(changes).await;
        shop.book(json!({"time": "14:30"})).await;
        let body = each(&twilio.hears(&shop).await, "Body").concat();
        let words = body.split(' ').map(|word| if word.starts_with(SITE) { "LINK" } else { word });
        seen.push(words.collect::<Vec<_>>().join(" "));
    }
    insta::assert_snapshot!(seen.join("\n"));

    let shop = Shop::open(salon()).await;
    for (texts, wanted) in [(json!({"booked": "Hello {name}"}), "{name}"), (json!({"hello": "Hello"}), "hello")] {
        let refused = shop.staff("apply", json!({"config": with(salon(), json!({"texts": texts}))})).await;
        assert!(refused["ok"] == false && refused.to_string().contains(wanted), "{refused}");
    }
}

#[tokio::test]
async fn the_samples_texts_fit_two_segments() {
    for sample in [
        include_str!("../../../infra/cli/samples/salon.toml"),
        include_str!("../../../infra/cli/samples/clinic.toml"),
        include_str!("../../../infra/cli/samples/studio.toml"),
    ] {
        let config: Value = toml::from_str(sample).unwrap();
        let business = slotkeeper_rules::config::read_new(&config).unwrap();
        let longest = |names: Vec<&String>| names.into_iter().max_by_key(|name| name.len()).unwrap().clone();
        let link = format!("{SITE}/b/{}-{}", business.id, "x".repeat(22));
        for service in &business.services {
            for kind in slotkeeper_rules::business::texts::TextKind::WHOLE {
                let text = slotkeeper_language::Text {
                    kind,
                    also: None,
                    service: service.name.clone(),
                    staff: longest(business.staff.iter().map(|it| &it.name).collect()),
                    date: "2027-09-29".parse().unwrap(),
                    times: vec!["12:30".parse().unwrap()],
                    message: None,
                };
                let sms = text.sms(&business, Some(&link));
                assert!(segments(&sms) <= 2 && sms.ends_with(&link), "{sms}");
            }
        }
    }
    let lengths = [("a", 160), ("a", 161), ("a", 306), ("a", 307), ("€", 81), ("ã", 70), ("ã", 135)];
    assert_eq!(lengths.map(|(letter, count)| segments(&letter.repeat(count))), [1, 2, 2, 3, 2, 1, 3]);
}

#[tokio::test]
async fn a_stranger_can_neither_pester_a_customer_nor_silence_her() {
    let (shop, twilio) = open(json!({"rules": {"texts_per_day": 25}})).await;
    let stranger = stranger(&shop).await;
    let abroad = stranger.book(json!({"time": "09:00", "customer_phone": "+447400123456"})).await;
    let hers = stranger.book(json!({"time": "16:00"})).await;
    for n in 0..5 {
        stranger
            .book(json!({"date": THU, "time": format!("{}:00", 10 + n), "customer_name": format!("Pest {n}")}))
            .await;
    }
    assert_eq!(each(&twilio.hears(&shop).await, "To"), [CARLA; 3]);
    assert_eq!(errors(&shop, "dropped").await.len(), 4);
    for id in [abroad, hers] {
        done(shop.staff("cancel", json!({"booking_id": id, "message": "Ana is ill"})).await);
    }
    assert_eq!(each(&twilio.hears(&shop).await, "To"), [CARLA]);

    // They have a fifth of the business's cap, whatever numbers they invent.
    let news = Receiver::added_to(&shop).await;
    for n in 0..4 {
        stranger.book(json!({"time": format!("{}:00", 10 + n), "customer_phone": phone(n)})).await;
    }
    assert_eq!(each(&twilio.hears(&shop).await, "To"), [phone(0), phone(1)]);
    shop.advance(1);
    assert_eq!(each(&news.hears(&shop).await, "type").iter().filter(|it| **it == "texts.capped").count(), 1);
    assert_eq!(shop.staff("pending", json!({})).await["texts_capped"], true);

    for n in 0..9 {
        shop.seat(json!({"staff": "bia", "date": "2027-01-15", "time": format!("{}:00", 9 + n)})).await;
    }
    assert_eq!(each(&twilio.hears(&shop).await, "To"), [CARLA; 6]);
    shop.advance(24 * 3600);
    shop.seat(json!({"staff": "bia", "time": "17:00"})).await;
    assert_eq!(each(&twilio.hears(&shop).await, "To"), [CARLA]);
    assert_eq!(shop.staff("pending", json!({})).await["texts_capped"], false);
}

#[tokio::test]
async fn quiet_hours_hold_all_but_an_answer_and_what_cannot_wait() {
    let (shop, twilio) = open(json!({"rules": {"reminder_hours": [], "quiet_hours": "21:00-09:30"}})).await;
    shop.at("2027-01-11T12:00:00-03:00");
    let early = shop.seat(json!({"date": "2027-01-12", "time": "09:00", "customer_phone": phone(1)})).await;
    twilio.hears(&shop).await;
    shop.at("2027-01-11T23:00:00-03:00");
    let carla = shop.as_role(json!({"role": "customer"})).await.called_from(CARLA);
    carla.book(json!({})).await;
    let later = shop.seat(json!({"date": THU, "customer_phone": phone(2)})).await;
    done(shop.staff("move", json!({"booking_id": later, "new_date": THU, "new_time": "15:00"})).await);
    done(shop.staff("edit", json!({"booking_id": later, "minutes": 90})).await);
    let series = shop.seat(json!({"date": "2027-01-15", "customer_phone": phone(3), "repeat": {"count": 3}})).await;
    done(shop.staff("cancel", json!({"booking_id": series})).await);
    done(shop.staff("cancel", json!({"booking_id": early})).await);
    assert_eq!(each(&twilio.hears(&shop).await, "To"), [CARLA.into(), phone(1)]);
    shop.at("2027-01-12T09:29:00-03:00");
    assert_eq!(twilio.words(&shop).await, NOTHING);
    shop.advance(60);
    let words = twilio.words(&shop).await;
    let endings = ["at 15:00.", "a standing appointment.", "is cancelled."];
    assert!(words.len() == 3 && words.iter().zip(endings).all(|(text, end)| text.ends_with(end)), "{words:?}");
}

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
    assert_eq!(errors(&shop, "failed").await, ["HTTP 400 Bad Request; see twilio.com/docs/api/errors/21211"]);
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
async fn no_text_goes_twice_by_a_lost_reply_or_two_senders_and_an_outage_loses_none() {
    let (shop, twilio) = open(json!({})).await;
    twilio.state().loses_replies = true;
    shop.seat(json!({})).await;
    assert_eq!(twilio.words(&shop).await.len(), 1);
    twilio.state().loses_replies = false;
    shop.advance(3600);
    assert_eq!(twilio.words(&shop).await, NOTHING);
    assert!(errors(&shop, "failed").await.concat().starts_with("No answer came, so it may or may not have gone"));
    done(shop.staff("resend_webhook", json!({"webhook_id": twilio.webhook_id})).await);
    assert_eq!(twilio.words(&shop).await.len(), 1);

    for n in 0..6 {
        twilio.state().refuses.insert(phone(n), (429, 20429));
        shop.seat(json!({"date": THU, "time": format!("{}:00", 10 + n), "customer_phone": phone(n)})).await;
    }
    assert_eq!(twilio.words(&shop).await, NOTHING);
    twilio.state().refuses.clear();
    let mut heard = vec![];
    for _ in 0..3 {
        shop.advance(120);
        futures::join!(notify(&shop), notify(&shop), notify(&shop));
        heard.extend(each(&twilio.hears(&shop).await, "To").into_iter().map(String::from));
    }
    heard.sort();
    assert_eq!(heard, [0, 1, 2, 3, 4, 5].map(phone));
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
    let holding = |table| scan(&shop.database, table).iter().filter(|item| item.0.to_string().contains(TOKEN)).count();
    assert_eq!((listed.to_string().contains(TOKEN), ["diary", "audit", "scratch"].map(holding)), (false, [1, 0, 0]));
    shop.seat(json!({"date": THU})).await;
    assert_eq!(twilio.words(&shop).await.len(), 1);
    done(shop.staff("remove_webhook", json!({"webhook_id": twilio.webhook_id})).await);
    shop.seat(json!({})).await;
    assert_eq!((twilio.words(&shop).await.len(), holding("diary")), (0, 0));
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn a_webhook_has_the_same_words_and_a_link_only_if_it_asked() {
    let (shop, twilio) = open(json!({})).await;
    let (plain, trusted) = (Receiver::added_to(&shop).await, Receiver::added_with(&shop, true).await);
    shop.seat(json!({})).await;
    let words = twilio.words(&shop).await.concat();
    let (plain, trusted) = (plain.take(), trusted.take()[0]["data"].take());
    assert_eq!((plain[0]["data"]["text"].as_str(), plain.to_string().contains("/b/")), (Some(&*words), false));
    let link = trusted["link"].as_str().unwrap();
    assert_eq!(trusted["text"], format!("{words} {link}"));
    assert_eq!(shop.page("GET", link.strip_prefix(SITE).unwrap(), "").await.status(), 200);
}
