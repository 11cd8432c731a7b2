//! What staff are told of a business file that is applied all the same.

use serde_json::{Value, json};
use slotkeeper_tests::shop::*;

const SUN: &str = "2027-01-17";

async fn warnings(of_the_business: Value, of_ana: Value) -> Vec<String> {
    let mut file = with(salon(), of_the_business);
    file["staff"][0] = with(file["staff"][0].take(), of_ana);
    let shop = Shop::open(salon()).await;
    let applied = done(shop.staff("apply", json!({"config": file})).await);
    assert_eq!(shop.staff("config", json!({})).await["config"], file);
    each(&applied["warnings"], "message").into_iter().map(String::from).collect()
}

fn special(date: &str, hours: &str) -> Value {
    json!({"special_hours": {date: [hours]}})
}

#[tokio::test]
async fn special_hours_that_the_file_undoes_are_named_with_their_date_and_a_remedy() {
    let closed = json!({"closed": [WED]});
    for (of_the_business, of_ana, date, said) in [
        (with(special(WED, "10:00-14:00"), closed.clone()), json!({}), WED, "out of the closed dates"),
        (closed, special(WED, "10:00-14:00"), WED, "out of the closed dates"),
        (json!({}), with(special(WED, "10:00-14:00"), json!({"time_off": [WED]})), WED, "out of that time off"),
        (json!({}), special(SUN, "10:00-14:00"), SUN, "Give the business special hours"),
        (json!({}), special(WED, "12:00-20:00"), WED, "partly outside"),
        (json!({}), special(WED, "18:00-21:00"), WED, "cannot be booked at all that day"),
    ] {
        let warnings = warnings(of_the_business, of_ana).await;
        assert!(matches!(&warnings[..], [only] if only.contains(date) && only.contains(said)), "{said}: {warnings:?}");
    }
}

#[tokio::test]
async fn a_special_opening_at_which_no_one_works_is_named() {
    let only_ana =
        json!({"staff": [{"id": "ana", "name": "Ana", "services": ["cut"], "hours": {"mon": ["09:00-18:00"]}}]});
    let warnings = warnings(with(only_ana, special(SUN, "10:00-14:00")), json!({})).await;
    assert!(matches!(&warnings[..], [only] if only.contains("no one works then")), "{warnings:?}");
}

#[tokio::test]
async fn special_hours_that_work_or_are_past_are_no_warning() {
    let night = json!({"hours": {"wed": ["20:00-04:00"]}});
    for (of_the_business, of_ana) in [
        (special(SUN, "10:00-14:00"), special(SUN, "10:00-12:00")),
        (json!({}), special("2027-01-10", "10:00-14:00")),
        (json!({"closed": [WED]}), json!({"special_hours": {WED: []}})),
        (night.clone(), special(WED, "22:00-02:00")),
        (night, special(THU, "01:00-03:00")),
    ] {
        assert_eq!(warnings(of_the_business, of_ana).await, [""; 0]);
    }
}

fn colour_needs_a_cut() -> Value {
    let mut file = salon();
    file["services"][1]["requires"] = json!({"any_of": ["cut"]});
    file
}

async fn doubtful(shop: &Shop) -> Vec<Value> {
    list(&shop.all("pending", "doubtful", json!({})).await).iter().map(|it| it["booking"]["id"].clone()).collect()
}

#[tokio::test]
async fn a_prerequisite_that_was_lost_while_the_file_lacked_the_rule_is_found_when_it_returns() {
    let shop = Shop::open(colour_needs_a_cut()).await;
    let cut = shop.book(json!({})).await;
    let colour = shop.book(json!({"service": "colour", "date": THU})).await;
    done(shop.staff("apply", json!({"config": salon()})).await);
    done(shop.cancel(&cut).await);
    let applied = shop.staff("apply", json!({"config": colour_needs_a_cut()})).await;
    assert_eq!(each(&applied["warnings"], "code"), ["needs_first"]);
    assert_eq!(doubtful(&shop).await, [json!(colour)]);
}

#[tokio::test]
async fn a_prerequisite_that_is_never_confirmed_is_lost_once_its_time_has_passed() {
    let mut file = colour_needs_a_cut();
    file["services"][0]["needs_confirmation"] = true.into();
    let shop = Shop::open(file).await;
    shop.book(json!({})).await;
    let colour = shop.book(json!({"service": "colour", "date": THU})).await;
    assert_eq!(doubtful(&shop).await, [Value::Null; 0]);
    shop.at("2027-01-13T12:00:00-03:00");
    assert_eq!(doubtful(&shop).await, [json!(colour)]);
}

#[tokio::test]
async fn a_restored_booking_is_in_conflict_with_a_file_from_while_it_was_cancelled() {
    let shop = Shop::open(salon()).await;
    let booking = json!({"booking_id": shop.seat(json!({})).await});
    done(shop.staff("cancel", booking.clone()).await);
    let mut file = salon();
    file["staff"][0]["services"] = json!(["colour"]);
    assert_eq!(shop.staff("apply", json!({"config": file})).await["conflicts"], json!([]));
    done(shop.staff("set_status", with(booking, json!({"status": "confirmed"}))).await);
    let pending = shop.staff("pending", json!({})).await;
    assert_eq!(each(&pending["conflicts"], "why"), ["Its staff member no longer offers the service."]);
}
