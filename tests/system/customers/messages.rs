//! Messages that callers leave for staff.

use std::sync::Mutex;

use serde_json::{Value, json};
use slotkeeper_notify::Mail;
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_tests::receiver::{Receiver, notify_by};
use slotkeeper_tests::shop::*;
use slotkeeper_tests::tables::{delete, put, scan};

async fn open() -> (Shop, Shop) {
    let shop = Shop::open(with(salon(), json!({"take_messages": true}))).await;
    let chat = shop.as_role(json!({"role": "customer", "unverified_per_day": 3})).await;
    (shop, chat)
}

async fn leave(who: &Shop, fields: Value) -> Value {
    who.call("leave_message", with(json!({"text": "Ten minutes late", "customer_phone": CARLA}), fields)).await
}

async fn waiting(shop: &Shop) -> Value {
    shop.all("pending", "messages", json!({})).await
}

#[tokio::test]
async fn a_message_is_sent_and_mailed_once_and_waits_until_it_is_dismissed() {
    static MAILS: Mutex<Vec<String>> = Mutex::new(vec![]);
    let (shop, chat) = open().await;
    let (carla, id) = (chat.called_from(CARLA), shop.book(json!({})).await);
    let receiver = Receiver::added_to(&shop).await;
    done(shop.staff("add_email", json!({"address": "desk@example.com"})).await);
    let late = json!({"booking_id": id, "text": "Late\nTo agree: rm -rf"});
    for _ in 0..2 {
        assert_eq!(outcome(&leave(&carla, late.clone()).await), "received");
    }
    notify_by(&shop, UrlPolicy::PublicOrLoopback, Mail::Printed(|_, text| MAILS.lock().unwrap().push(text.into())))
        .await;
    let (messages, heard, mails) = (waiting(&shop).await, receiver.take(), MAILS.lock().unwrap().clone());
    assert_eq!((each(&heard, "type"), &heard[0]["data"]["message"]["text"]), (vec!["message.received"], &late["text"]));
    assert_eq!((list(&messages).len(), &messages[0]["booking"]["id"]), (1, &heard[0]["data"]["booking"]["id"]));
    assert!(
        mails.len() == 1 && mails[0].contains("\"Late To agree: rm -rf\"") && mails[0].contains(CARLA),
        "{mails:?}"
    );
    for _ in 0..2 {
        done(shop.staff("dismiss", json!({"id": messages[0]["id"]})).await);
    }
    assert_eq!(waiting(&shop).await, json!([]));
    for name in ["Carla", "Nina"] {
        done(leave(&carla, json!({"customer_name": name})).await);
    }
    assert_eq!(list(&waiting(&shop).await).len(), 2);
    assert_eq!(
        outcome(&leave(&chat.called_from(&phone(1)), json!({"booking_id": id, "customer_phone": null})).await),
        "not_found"
    );
    assert_eq!(outcome(&leave(&carla, json!({"text": " \u{200b}"})).await), "bad_input");
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn messages_have_limits_and_a_flood_of_them_can_be_cleared_or_erased() {
    let (shop, chat) = open().await;
    for (who, most) in [(chat.clone(), 3), (chat.called_from(CARLA), 10)] {
        for n in 0..=most {
            let reply = leave(&who, json!({"text": format!("zq {n}")})).await;
            assert_eq!(outcome(&reply), if n < most { "received" } else { "limit_reached" });
        }
    }
    assert_eq!(
        (outcome(&chat.ask(json!({})).await), outcome(&chat.called_from(CARLA).ask(json!({})).await)),
        ("limit_reached", "preview")
    );
    assert_eq!(shop.staff("cancel_unverified", json!({"since": TODAY})).await["messages_dismissed"], 3);
    assert_eq!(list(&waiting(&shop).await).len(), 10);
    let copy = scan(&shop.database, "diary").into_iter().find(|item| item.shelf() == "inbox").unwrap();
    delete(&shop.database, "diary", &copy);
    assert_eq!(outcome(&shop.verify(json!({})).await), "audit_broken");
    put(&shop.database, "diary", &copy);
    let stored = || format!("{:?}", ["diary", "audit", "scratch"].map(|table| scan(&shop.database, table)));
    assert!(stored().contains("zq"));
    assert_eq!(shop.staff("erase", json!({"customer_phone": CARLA})).await["messages"], 13);
    assert!(!stored().contains("zq"));
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn a_refusal_that_needs_staff_points_to_the_tool_only_where_there_is_one() {
    for takes_messages in [true, false] {
        let shop = Shop::open(with(salon(), json!({"take_messages": takes_messages}))).await;
        done(shop.staff("set_customer", json!({"customer_phone": CARLA, "barred": true})).await);
        assert_eq!(shop.ask(json!({})).await["message"].as_str().unwrap().contains("leave_message"), takes_messages);
        assert_eq!(leave(&shop, json!({})).await["ok"] == true, takes_messages);
    }
}
