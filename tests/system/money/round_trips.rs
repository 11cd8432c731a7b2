//! How long money waits for DynamoDB. Under tokio's paused clock each request takes one second.

use std::time::Duration;

use serde_json::json;
use slotkeeper_embedded::Database;
use slotkeeper_tests::line::Line;
use slotkeeper_tests::shop::*;

use super::{Till, id_in, salon_with_deposits};

#[tokio::test(start_paused = true)]
async fn deposits_and_credits_add_no_round_trip_to_a_booking() {
    let (shop, line) = Line::to(Database::in_memory().unwrap()).await;
    let till = Till::over(shop.furnished(salon_with_deposits()).await);
    done(till.staff("add_payments", json!({"secret_key": "pretend"})).await);
    done(till.call("list_services", json!({})).await);
    line.state().delay = Duration::from_secs(1);
    let (mut trips, mut last) = (vec![], tokio::time::Instant::now());
    let mut lap = |name: &str| {
        trips.push(format!("{name} {}", last.elapsed().as_secs()));
        last = tokio::time::Instant::now();
    };
    done(till.ask(json!({})).await);
    lap("preview");
    let held = done(till.confirm(json!({})).await);
    lap("hold");
    till.wait(60).await;
    lap("idle timer");
    till.pay_page("GET", &held, "").await;
    lap("page");
    till.pay_at_stripe(&held).await;
    lap("press");
    till.pay_page("GET", &held, "?back").await;
    lap("return");
    let paid = done(till.act("pay", &id_in(&held), json!({})).await);
    lap("pay");
    done(till.act("refund", &id_in(&held), json!({"amount": 5})).await);
    lap("refund");
    done(till.cancel(&id_in(&held)).await);
    lap("cancel");
    done(till.staff("sell_pack", json!({"customer_id": paid["booking"]["customer_id"], "pack": "cuts"})).await);
    lap("sell");
    till.book(json!({})).await;
    lap("preview and spend");
    let wanted = "preview 3, hold 4, idle timer 2, page 2, press 7, return 7, pay 5, refund 5, cancel 4, sell 5, preview and spend 7";
    assert_eq!(trips.join(", "), wanted);
}
