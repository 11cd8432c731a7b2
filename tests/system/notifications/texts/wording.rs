//! Which changes are texted, and in what words.

use slotkeeper_language::segments;
use slotkeeper_tests::receiver::{Receiver, SITE};
use slotkeeper_tests::tables::scan;

use super::*;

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
    ending("Wed, 13 Jan at 10:00. It repeats every week until 26 May 2027. Cancelling one leaves the rest.").await;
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
    assert!(
        words.len() == 1 && words[0].ends_with("is cancelled. That includes those who come with you."),
        "{words:?}"
    );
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
    let cancelled = "Studio Aurora: Yoga with Ana Lima on Wed, 13 Jan at 10:00 is cancelled.";
    let mut wanted = vec![format!("{cancelled} See you next week."); 3];
    wanted.push(format!("{cancelled} That includes those who come with you. See you next week."));
    let mut words = twilio.words(&shop).await;
    words.sort();
    assert_eq!(words, wanted);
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
        include_str!("../../../../infra/cli/samples/salon.toml"),
        include_str!("../../../../infra/cli/samples/clinic.toml"),
        include_str!("../../../../infra/cli/samples/studio.toml"),
    ] {
        let config: Value = toml::from_str(sample).unwrap();
        let business = slotkeeper_rules::config::read_new(&config).unwrap();
        let longest = |names: Vec<&String>| names.into_iter().max_by_key(|name| name.len()).unwrap().clone();
        let link = format!("{SITE}/b/{}-{}", business.id, "x".repeat(22));
        for service in &business.services {
            for kind in slotkeeper_rules::business::texts::TextKind::WHOLE {
                let text = slotkeeper_language::Text {
                    money: vec![],
                    site: String::new(),
                    place: business.places.iter().max_by_key(|it| it.with_address().len()).map(|it| it.id.clone()),
                    kind,
                    language: business.language,
                    also: None,
                    service: service.name.clone(),
                    staff: longest(business.staff.iter().map(|it| &it.name).collect()),
                    date: "2027-09-29".parse().unwrap(),
                    times: vec!["12:30".parse().unwrap()],
                    message: None,
                    stop: Some(slotkeeper_language::HowToStop::Link),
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

#[tokio::test]
async fn only_a_numbers_first_text_says_how_to_stop() {
    for (from, how) in [("+551135550100", "Reply STOP to stop texts."), ("Aurora", "To stop texts, open the link.")] {
        let shop = Shop::open(with(salon(), no_reminders())).await;
        let twilio = Twilio::added_with(&shop, json!({"from": from})).await;
        let mut says_how = vec![];
        for (date, number) in [(WED, CARLA), ("2027-02-17", CARLA), ("2027-03-24", &phone(1))] {
            shop.seat(json!({"date": date, "customer_phone": number})).await;
            says_how.push(each(&twilio.hears(&shop).await, "Body").concat().contains(how));
            shop.advance(30 * 24 * 3600);
        }
        assert_eq!(says_how, [true, false, true]);
    }
}

#[tokio::test]
async fn a_text_is_in_her_language_and_the_businesss_own_wording_is_not_used_for_another() {
    let (shop, twilio) = open(json!({"texts": {"moved": "Now at {time}."}})).await;
    let hers = shop.seat(json!({})).await;
    let his = shop.seat(json!({"time": "15:00", "customer_name": "Rui", "customer_phone": phone(1)})).await;
    done(shop.set_customer("carla", json!({"language": "es"})).await);
    twilio.hears(&shop).await;
    move_to(&shop, &hers, WED, "11:00").await;
    move_to(&shop, &his, WED, "16:00").await;
    let spanish = "Studio Aurora: tu cita ha cambiado. Ahora es Haircut con Ana Lima, mié, 13 ene, 11:00.";
    assert_eq!(twilio.words(&shop).await, [spanish, "Now at 16:00."]);
}

#[tokio::test]
async fn a_text_about_a_series_says_which_of_its_dates_stand() {
    let (shop, twilio) = open(json!({})).await;
    let news = Receiver::added_to(&shop).await;
    let series = done(shop.staff("book", wish(json!({"repeat": {"count": 6, "every_weeks": 2}}))).await);
    let dates = each(&series["booked"], "id");
    let ending = async |wanted: &str| {
        let words = twilio.words(&shop).await;
        assert!(words.len() == 1 && words[0].ends_with(wanted), "{words:?}");
    };
    ending("It repeats every 2 weeks until 24 Mar 2027. Cancelling one leaves the rest.").await;
    cancel(&shop, dates[0]).await;
    ending("Wed, 13 Jan at 10:00 is cancelled. That is for this date only.").await;
    news.take();
    done(shop.staff("cancel", json!({"booking_id": dates[1], "rest_of_series": true, "only": dates[2..4]})).await);
    ending("Wed, 27 Jan at 10:00 is cancelled. So are 2 more, up to 24 Feb 2027. Your other dates stand.").await;
    let events = news.take();
    assert!(
        list(&events).len() == 3
            && list(&events).iter().all(|it| it["data"]["text"].to_string().ends_with("cancelled.\""))
    );
}

#[tokio::test]
async fn a_series_that_is_longer_than_a_transaction_is_still_one_text() {
    let (shop, twilio) = open(json!({})).await;
    let series = shop.all("book", "booked", wish(json!({"repeat": {"count": 104}}))).await;
    assert_eq!(twilio.words(&shop).await.len(), 1);
    shop.all("cancel", "cancelled", json!({"booking_id": series[0]["id"], "rest_of_series": true})).await;
    assert_eq!(twilio.words(&shop).await.len(), 1);
    assert_eq!(shop.staff("webhooks", json!({})).await["webhooks"][0]["held"], 0);
}

#[tokio::test]
async fn a_party_gets_one_reminder() {
    let (shop, twilio) = open(json!({})).await;
    shop.book(json!({"staff": null, "also_for": ["Nina"]})).await;
    twilio.hears(&shop).await;
    shop.at("2027-01-12T10:00:00-03:00");
    assert_eq!(twilio.words(&shop).await.len(), 1);
}
