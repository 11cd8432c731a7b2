//! Paying at Stripe, whatever goes wrong on the way.

use serde_json::json;
use slotkeeper_pretend_stripe::SessionStatus;
use slotkeeper_tests::shop::*;

use super::{PAST_THE_HOLD, Till, Weather, assert_has, id_in};

#[tokio::test]
async fn the_page_shows_the_amount_names_no_one_and_leads_to_one_session() {
    let till = Till::with_cards().await;
    let held = till.hold(json!({})).await;
    let page = till.pay_page("GET", &held, "").await.into_body();
    assert_has(&page, "R$ 20");
    assert!(!page.contains("Carla") && !page.contains(&id_in(&held)) && till.stripe.ledger().sessions.is_empty());
    let (one, two) = tokio::join!(till.press(&held), till.press(&held));
    assert_eq!((&one, till.press(&held).await, till.stripe.ledger().sessions.len()), (&two, two.clone(), 1));
    till.stripe.ledger().pay(&one.unwrap());
    assert_eq!(till.pay_page("GET", &held, "?back").await.status(), 200);
    assert_eq!((till.states().await, till.press(&held).await), (vec!["confirmed, paid 20.00".into()], None));
    let wrong = json!({"pay_url": "/pay/aurora-IN-23456789"});
    assert_eq!(till.pay_page("POST", &wrong, "").await.status(), 404);
    done(till.verify(json!({})).await);
}

#[tokio::test]
async fn a_time_is_freed_only_once_stripe_says_that_it_cannot_be_paid() {
    let till = Till::with_cards().await;
    let (pays, leaves) = (till.hold(json!({})).await, till.hold(json!({"date": THU})).await);
    let session = till.press(&pays).await.unwrap();
    till.press(&leaves).await;
    till.set_weather(Weather::Down);
    till.wait(PAST_THE_HOLD + 20 * 60).await;
    assert_eq!(till.states().await, ["pending_confirmation, due 20.00"; 2]);
    assert_eq!(till.waiting().await.len(), 2);
    till.stripe.ledger().pay(&session).unwrap();
    till.set_weather(Weather::Fine);
    till.wait(60).await;
    assert_eq!(till.states().await, ["confirmed, paid 20.00", "cancelled"]);
    assert_eq!(till.press(&leaves).await, None);
    assert_eq!(till.stripe.ledger().sessions[1].status, SessionStatus::Expired);
}

#[tokio::test]
async fn money_that_is_no_longer_due_is_refunded() {
    for (action, fields, state) in [
        ("cancel", json!({}), "cancelled"),
        ("set_status", json!({"status": "confirmed"}), "confirmed"),
        ("pay", json!({"amount": 20, "method": "cash"}), "confirmed, paid 20.00"),
    ] {
        let till = Till::with_cards().await;
        let held = till.hold(json!({})).await;
        let session = till.press(&held).await.unwrap();
        done(till.act(action, &id_in(&held), fields).await);
        till.stripe.ledger().pay(&session).unwrap();
        till.wait(60).await;
        till.wait(60).await;
        assert_eq!((till.states().await, till.refunds_at_stripe()), (vec![state.into()], vec![2000]), "{action}");
    }
}

#[tokio::test]
async fn a_refund_is_made_once_though_its_reply_is_lost_for_longer_than_its_key_lasts() {
    for weather in [Weather::LosesReplies, Weather::BreaksAfterwards, Weather::Down] {
        let till = Till::with_cards().await;
        let id = till.paid_by_card(json!({"date": "2027-01-20"})).await;
        done(till.act("refund", &id, json!({"amount": 5})).await);
        till.set_weather(weather);
        till.wait(60).await;
        till.set_weather(Weather::Fine);
        till.wait(25 * 3600).await;
        till.wait(60).await;
        assert_eq!((till.refunds_at_stripe(), till.waiting().await), (vec![500], vec![]));
        assert_eq!(till.state(&id).await, "confirmed, paid 15.00");
    }
}

#[tokio::test]
async fn a_session_whose_reply_was_lost_is_found_again() {
    let till = Till::with_cards().await;
    let held = till.hold(json!({})).await;
    till.set_weather(Weather::LosesReplies);
    assert_eq!(till.pay_page("POST", &held, "").await.status(), 503);
    till.set_weather(Weather::Fine);
    till.pay_at_stripe(&held).await;
    assert_eq!(till.stripe.ledger().sessions.len(), 1);
}

#[tokio::test]
async fn a_refund_that_fails_later_waits_for_staff_who_can_try_again_or_pay_her_themselves() {
    for (fields, at_stripe) in [(json!({}), vec![2000, 2000]), (json!({"method": "cash"}), vec![2000])] {
        let till = Till::with_cards().await;
        let id = till.paid_by_card(json!({})).await;
        done(till.cancel(&id).await);
        till.wait(60).await;
        till.stripe.ledger().refunds[0].status = "failed";
        till.wait(3 * 24 * 3600).await;
        assert_has(&till.waiting().await[0], "expired or canceled card");
        done(till.act("refund", &id, fields).await);
        till.wait(60).await;
        assert_eq!((till.refunds_at_stripe(), till.waiting().await), (at_stripe, vec![]));
        assert_eq!(till.state(&id).await, "cancelled");
    }
}

#[tokio::test]
async fn the_key_is_in_no_table_and_is_kept_while_anything_needs_it() {
    let till = Till::with_cards().await;
    let held = till.hold(json!({})).await;
    till.press(&held).await;
    assert_eq!(till.staff("remove_payments", json!({})).await["ok"], false);
    till.wait(PAST_THE_HOLD).await;
    done(till.staff("remove_payments", json!({})).await);
    assert_eq!(till.hold(json!({})).await["how_to_pay"], "Pix to pay@aurora.example");

    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let api_url = format!("http://{}", listener.local_addr().unwrap());
    let answer = async |headers: http::HeaderMap| match headers["authorization"] == "Bearer rk_test_hush" {
        true => (http::StatusCode::OK, r#"{"object": "list", "data": []}"#),
        false => (http::StatusCode::UNAUTHORIZED, r#"{"error": {"message": "Invalid API Key provided"}}"#),
    };
    tokio::spawn(axum::serve(listener, axum::Router::new().fallback(answer)).into_future());
    for (key, wanted) in [("pk_test_hush", "bad_input"), ("rk_test_hushed", "bad_input"), ("rk_test_hush", "ok")] {
        assert_eq!(outcome(&till.staff("add_payments", json!({"secret_key": key, "api_url": api_url})).await), wanted);
    }
    assert!(!till.holds("hush"));
}
