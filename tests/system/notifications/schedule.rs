//! How the notify function hands itself work on AWS, and what it does when SNS will not go along.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use aws_sdk_sns::config::{Credentials, Region};
use axum::http::StatusCode;
use serde_json::json;
use slotkeeper_embedded::Database;
use slotkeeper_notify::{Mail, Notifier};
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_tests::line::Line;
use slotkeeper_tests::receiver::{Receiver, notify_by};
use slotkeeper_tests::shop::*;
use slotkeeper_tests::tables::scan;

#[tokio::test]
async fn a_business_that_keeps_failing_is_run_ever_less_often_and_loses_nothing() {
    let (shop, line) = Line::to(Database::in_memory().unwrap()).await;
    let shop = shop.furnished(with(salon(), json!({"rules": {"reminder_hours": []}}))).await;
    let receiver = Receiver::added_to(&shop).await;
    let (engine, mail) = (shop.engine.clone(), Mail::Printed(|_, _| {}));
    let notifier = Notifier::new(
        engine.clone(),
        shop.secrets.clone(),
        engine.world.clone(),
        UrlPolicy::PublicOrLoopback,
        mail,
        String::new(),
    )
    .unwrap();
    let timers = || scan(&shop.database, "scratch").iter().filter(|item| item.text("pk") == "#due").count();

    // Each run is lost, as if its function had died.
    let aurora = BTreeSet::from(["aurora".to_owned().try_into().unwrap()]);
    let mut runs = vec![];
    for minute in 0..300 {
        if minute < 9 {
            shop.seat(json!({"time": format!("{}:00", 9 + minute)})).await;
            notifier.runs_after_changes(aurora.clone(), &format!("change {minute}")).await.unwrap();
        }
        shop.advance(60);
        runs.push(notifier.runs_due(&format!("minute {minute}")).await.unwrap().len());
    }
    assert!(runs.iter().all(|count| *count <= 1) && runs[180..].iter().sum::<usize>() <= 2, "{runs:?}");
    assert_eq!(timers(), 1);

    shop.advance(3900);
    let due = notifier.runs_due("at last").await.unwrap().remove(0);
    line.state().cut = Some("#endpoints");
    notifier.run_timer(&due, "a run").await;
    assert_eq!(timers(), 1);
    line.state().cut = None;
    notifier.run_timer(&due, "a run").await;
    assert_eq!((list(&receiver.take()).len(), timers()), (9, 0));
}

/// What a stand-in for SNS says of the one subscription, or `None` to reject the address, and the actions that it saw.
type Sns = Arc<Mutex<(Option<&'static str>, Vec<String>)>>;

async fn stand_in() -> (Sns, Mail) {
    let sns = Sns::default();
    let state = sns.clone();
    let answer = move |body: String| async move {
        let action = body.split('&').find_map(|field| field.strip_prefix("Action=")).unwrap_or_default();
        let (subscription, seen) = &mut *state.lock().expect("no panic");
        seen.push(action.into());
        let Some(arn) = subscription.or((action != "Subscribe").then_some("")) else {
            return (
                StatusCode::BAD_REQUEST,
                "<ErrorResponse><Error><Code>InvalidParameter</Code></Error></ErrorResponse>".into(),
            );
        };
        let listed =
            format!("<Subscriptions><member><SubscriptionArn>{arn}</SubscriptionArn></member></Subscriptions>");
        (StatusCode::OK, format!("<{action}Response><{action}Result>{listed}</{action}Result></{action}Response>"))
    };
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.expect("a port");
    let config = aws_sdk_sns::Config::builder()
        .behavior_version(slotkeeper_store::sdk_behaviour())
        .region(Region::new("local"))
        .credentials_provider(Credentials::new("local", "local", None, None, "test"))
        .endpoint_url(format!("http://{}", listener.local_addr().expect("an address")));
    tokio::spawn(axum::serve(listener, axum::Router::new().fallback(answer)).into_future());
    (
        sns,
        Mail::Sns {
            client: aws_sdk_sns::Client::from_conf(config.build()),
            topics: "arn:mail-".into(),
            stack: "test".into(),
        },
    )
}

#[tokio::test]
async fn an_address_is_shown_as_rejected_then_unconfirmed_and_gets_its_mail_once_it_confirms() {
    let (shop, (sns, mail)) =
        (Shop::open(with(salon(), json!({"rules": {"reminder_hours": []}}))).await, stand_in().await);
    let id = shop.staff("add_email", json!({"address": "desk@example.com"})).await["webhook_id"].take();
    // Runs the notifier a minute later, and gives how often it then did `action`, and how the address is listed.
    let run = async |action: &str| {
        shop.advance(60);
        notify_by(&shop, UrlPolicy::Public, mail.clone()).await;
        let count = std::mem::take(&mut sns.lock().unwrap().1).iter().filter(|it| *it == action).count();
        (count, shop.staff("webhooks", json!({})).await["webhooks"][0].take())
    };
    let mut tries = 0;
    for _ in 0..30 {
        tries += run("Subscribe").await.0;
    }
    assert_eq!((tries, &run("").await.1["last_error"]), (7, &json!("SNS: InvalidParameter")));

    sns.lock().unwrap().0 = Some("PendingConfirmation");
    shop.advance(3600);
    shop.book(json!({"service": "colour"})).await;
    let (mails, listed) = run("Publish").await;
    assert_eq!((mails, &listed["confirmed"], &listed["held"]), (0, &json!(false), &json!(1)));
    done(shop.staff("test_webhook", json!({"webhook_id": id})).await);
    assert_eq!((run("Subscribe").await.0, run("Subscribe").await.0), (1, 0));

    sns.lock().unwrap().0 = Some("arn:confirmed");
    let (mails, listed) = run("Publish").await;
    assert_eq!((mails, &listed["confirmed"], &listed["last_error"]), (2, &json!(true), &json!(null)));
}
