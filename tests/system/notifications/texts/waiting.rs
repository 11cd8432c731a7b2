//! Texts that wait: what that costs, and those that wait across an upgrade or for `serve` to start.

use std::sync::Mutex;

use slotkeeper_embedded::Database;
use slotkeeper_notify::{Mail, Notifier};
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_tests::line::Line;
use slotkeeper_tests::receiver::{Receiver, SITE, notify};
use slotkeeper_tests::tables::{delete, put, scan};

use super::*;

#[tokio::test]
async fn a_change_reads_no_more_for_each_reminder_that_is_held() {
    let mut requests = vec![];
    for count in [1, 6] {
        let (shop, line) = Line::to(Database::in_memory().unwrap()).await;
        let shop = shop.furnished(salon()).await;
        let twilio = Twilio::added_to(&shop).await;
        Receiver::added_to(&shop).await;
        let unconfirmed =
            |n| json!({"time": format!("{}:00", 10 + n), "customer_phone": phone(n), "status": "pending_confirmation"});
        shop.import((0..count).map(unconfirmed).map(wish).collect()).await;
        shop.at("2027-01-12T16:00:00-03:00");
        assert_eq!(twilio.words(&shop).await, NOTHING);
        let listed = shop.staff("webhooks", json!({})).await;
        assert!(list(&listed["webhooks"]).iter().all(|it| it["held"] == count), "{listed}");

        done(shop.staff("set_customer", json!({"customer_name": "Walter"})).await);
        line.state().transcript = Some(vec![]);
        notify(&shop).await;
        requests.push(line.state().transcript.take().unwrap().len());
    }
    assert_eq!(requests[0], requests[1]);
}

#[tokio::test]
async fn a_change_that_format_2_held_is_texted_as_the_booking_stands() {
    let (shop, twilio, booking) = with_a_booking().await;
    let news = Receiver::added_to(&shop).await;
    news.status.store(500, std::sync::atomic::Ordering::Relaxed);
    shop.at(NIGHT);
    move_to(&shop, &booking, WED, "11:00").await;
    twilio.hears(&shop).await;
    // Format 2 held a text just as a webhook holds an event, and kept nothing else about it.
    for mut item in scan(&shop.database, "scratch") {
        if item.shelf() == "held" {
            let number = item.text("sk").split_once('#').unwrap().1.to_owned();
            item.set("sk", &format!("{}#{number}", twilio.webhook_id.as_str().unwrap()));
            put(&shop.database, "scratch", &item);
        } else if item.shelf().contains("texts") {
            delete(&shop.database, "scratch", &item);
        }
    }
    move_to(&shop, &booking, WED, "15:00").await;
    shop.at(MORNING);
    assert_eq!(twilio.words(&shop).await, [moved("Wed, 13 Jan at 15:00")]);
}

#[tokio::test]
async fn what_changed_while_nothing_ran_is_printed_once() {
    static PRINTED: Mutex<Vec<String>> = Mutex::new(vec![]);
    let shop = Shop::open(with(salon(), no_reminders())).await;
    let start_and_run = async || {
        let business = || "aurora".to_owned().try_into().unwrap();
        let mail = Mail::Printed(|_, _| {});
        let notifier = Notifier::new(
            shop.engine.clone(),
            shop.secrets.clone(),
            shop.engine.world.clone(),
            UrlPolicy::Public,
            mail,
            SITE.into(),
        );
        let printing =
            notifier.unwrap().printing(|text| PRINTED.lock().unwrap().push(text.into()), vec![business()]).await;
        printing.unwrap().run(&business()).await.unwrap();
        std::mem::take(&mut *PRINTED.lock().unwrap())
    };
    let booking = shop.seat(json!({})).await;
    shop.advance(3600);
    assert!(matches!(&start_and_run().await[..], [text] if text.contains("is booked for Wed, 13 Jan at 10:00")));
    move_to(&shop, &booking, WED, "11:00").await;
    shop.advance(3600);
    assert!(matches!(&start_and_run().await[..], [text] if text.contains(&moved("Wed, 13 Jan at 11:00"))));
    assert_eq!(start_and_run().await, NOTHING);

    // A number that was only printed to has not been told how to stop.
    let twilio = Twilio::added_to(&shop).await;
    cancel(&shop, &booking).await;
    assert!(each(&twilio.hears(&shop).await, "Body").concat().contains("STOP"));
}
