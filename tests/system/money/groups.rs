//! The deposits of a party and of a series.

use serde_json::{Value, json};
use slotkeeper_tests::shop::*;

use super::{PAST_THE_HOLD, Till, id_in};

fn party() -> Value {
    json!({"also_for": ["Nina Dias"]})
}

fn course() -> Value {
    json!({"repeat_times": 3})
}

#[tokio::test]
async fn a_party_pays_once_and_each_is_refunded_by_herself() {
    let till = Till::with_cards().await;
    assert_eq!(till.ask(party()).await["preview"]["deposit"], "40.00 BRL");
    let first = till.paid_by_card(party()).await;
    assert_eq!(till.states().await, ["confirmed, paid 20.00"; 2]);
    done(till.cancel(&first).await);
    till.wait(60).await;
    let charged: Vec<_> = till.stripe.ledger().sessions.iter().map(|it| it.amount).collect();
    assert_eq!((charged, till.refunds_at_stripe(), till.revenue().await), (vec![4000], vec![2000], json!(2000)));
}

#[tokio::test]
async fn staff_record_a_partys_one_transfer_on_any_of_its_bookings() {
    let till = Till::without_cards().await;
    let held = till.hold(party()).await;
    done(till.act("pay", each(&held["party"], "id")[1], json!({"amount": 40, "method": "pix"})).await);
    assert_eq!(till.states().await, ["confirmed, paid 20.00"; 2]);
}

#[tokio::test]
async fn when_one_of_a_party_cancels_the_open_checkout_gives_way_to_a_smaller_one() {
    let till = Till::with_cards().await;
    let held = till.hold(party()).await;
    let old = till.press(&held).await.unwrap();
    done(till.cancel(&id_in(&held)).await);
    let new = till.press(&held).await.unwrap();
    assert!(till.stripe.ledger().pay(&old).is_none());
    assert_eq!(till.stripe.ledger().pay(&new).unwrap().amount, 2000);
}

#[tokio::test]
async fn a_course_pays_for_its_first_date_and_the_deposit_passes_down_it() {
    let till = Till::with_cards().await;
    assert_eq!(till.caller(CARLA).await.ask(course()).await["preview"]["deposit"], "20.00 BRL");
    till.paid_by_card(course()).await;
    assert_eq!(till.states().await, ["confirmed, paid 20.00", "confirmed", "confirmed"]);
    let dates = till.all("bookings", "bookings", json!({})).await;
    let dates = each(&dates, "id");
    done(till.cancel(dates[0]).await);
    till.wait(60).await;
    assert_eq!(till.states().await, ["cancelled", "confirmed, paid 20.00", "confirmed"]);
    assert_eq!(till.refunds_at_stripe(), [0; 0]);
    done(till.act("cancel", dates[1], json!({"rest_of_series": true})).await);
    till.wait(60).await;
    assert_eq!((till.states().await, till.refunds_at_stripe()), (vec!["cancelled".into(); 3], vec![2000]));
    done(till.verify(json!({})).await);
}

#[tokio::test]
async fn if_a_long_series_is_not_paid_for_every_date_goes_and_if_it_is_every_date_stands() {
    let till = Till::without_cards().await;
    let series = async |time: &str| {
        let mut fields = wish(json!({"time": time, "deposit": true, "repeat": {"count": 30}}));
        let first = done(till.staff("book", fields.clone()).await);
        fields["cursor"] = first["cursor"].clone();
        while !fields["cursor"].is_null() {
            fields["cursor"] = done(till.staff("book", fields.clone()).await)["cursor"].take();
        }
        id_in(&first)
    };
    series("10:00").await;
    done(till.act("pay", &series("14:00").await, json!({"amount": 20})).await);
    till.wait(PAST_THE_HOLD).await;
    let states = till.states().await;
    let count = |status: &str| states.iter().filter(|it| it.starts_with(status)).count();
    assert_eq!((count("cancelled"), count("confirmed")), (30, 30));
    done(till.verify(json!({})).await);
}

#[tokio::test]
async fn cancelling_the_unpaid_first_date_does_not_free_the_rest_from_paying() {
    let till = Till::without_cards().await;
    let first = id_in(&till.hold(course()).await);
    let dates = till.all("bookings", "bookings", json!({})).await;
    assert_eq!(outcome(&till.act("pay", each(&dates, "id")[1], json!({"amount": 20})).await), "bad_input");
    done(till.cancel(&first).await);
    till.wait(60).await;
    assert_eq!(till.states().await, ["cancelled", "pending_confirmation, due 20.00", "pending_confirmation"]);
    till.wait(PAST_THE_HOLD).await;
    assert_eq!(till.states().await, ["cancelled"; 3]);
}

#[tokio::test]
async fn changing_the_first_date_to_a_service_with_no_deposit_does_not_free_the_rest_from_paying() {
    let till = Till::without_cards().await;
    let carla = till.caller(CARLA).await;
    let nails = json!({"booking_id": id_in(&till.hold(course()).await), "service": "nails", "staff": "bia"});
    carla.call("reschedule_booking", nails.clone()).await;
    done(carla.call("reschedule_booking", with(nails, json!({"customer_confirmed": true}))).await);
    till.wait(60).await;
    till.wait(PAST_THE_HOLD).await;
    assert_eq!(till.states().await[1..], ["cancelled"; 2]);
}
