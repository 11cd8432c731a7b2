//! What the customer is told of her deposit, by text and on her page.

use serde_json::json;
use slotkeeper_tests::shop::*;
use slotkeeper_tests::twilio::Twilio;

use super::{LATE, PAST_THE_HOLD, Till, assert_has, id_in};

#[tokio::test]
async fn she_is_texted_how_to_pay_and_then_that_it_is_confirmed_or_gone() {
    let till = Till::with_cards().await;
    let twilio = Twilio::added_to(&till).await;
    let (pays, forgets) = (till.hold(json!({})).await, till.hold(json!({"date": THU})).await);
    let asked = twilio.hears(&till).await;
    for (text, held) in each(&asked, "Body").iter().zip([&pays, &forgets]) {
        assert_has(text, &held["pay_url"].as_str().unwrap().replace(HERE, ""));
    }
    till.pay_at_stripe(&pays).await;
    till.wait(60).await;
    let mut told = twilio.words(&till).await;
    till.wait(PAST_THE_HOLD).await;
    told.extend(twilio.words(&till).await);
    done(till.cancel(&id_in(&pays)).await);
    told.extend(twilio.words(&till).await);
    let wanted = [
        "Wed, 13 Jan at 10:00 is confirmed.",
        "Thu, 14 Jan at 10:00 is cancelled. The deposit was not paid in time.",
        "Wed, 13 Jan at 10:00 is cancelled. You get R$ 20 back.",
    ];
    assert_eq!(
        (list(&asked).len(), told),
        (2, wanted.map(|end| format!("Studio Aurora: Haircut with Ana Lima on {end}")).into())
    );
}

#[tokio::test]
async fn a_hold_made_in_quiet_hours_is_texted_while_it_can_still_be_paid() {
    let till = Till::without_cards().await;
    let twilio = Twilio::added_to(&till).await;
    till.at("2027-01-11T23:30:00-03:00");
    till.hold(json!({})).await;
    till.seat(json!({"date": THU, "deposit": true, "customer_phone": phone(1)})).await;
    let heard = twilio.hears(&till).await;
    assert_eq!(list(&heard).len(), 2, "{heard}");
    assert_has(&heard[0]["Body"], "Pix to pay@aurora.example");
}

#[tokio::test]
async fn her_page_has_the_money_and_a_paid_booking_cannot_be_disowned() {
    let till = Till::without_cards().await;
    let twilio = Twilio::added_to(&till).await;
    let id = till.as_role(json!({"role": "customer"})).await.book(json!({})).await;
    let path = twilio.path(&till).await;
    let show = async |query: &str| till.page("GET", &format!("{path}{query}"), "").await.into_body();
    assert_has(show("").await, "Pix to pay@aurora.example");
    let paid = done(till.act("pay", &id, json!({"amount": 20})).await);
    assert_has(show("").await, "R$ 60");
    till.page("POST", &path, &format!("press=disown&revision={}", paid["booking"]["revision"])).await;
    assert_eq!(till.state(&id).await, "confirmed, paid 20.00");
    let form = format!("press=move&to={TODAY}T15:00&revision={}", paid["booking"]["revision"]);
    assert_has(till.page("POST", &path, &form).await.into_body(), "will not get your deposit");
    till.at(LATE);
    assert_has(show("?show=cancel").await, "deposit");
}
