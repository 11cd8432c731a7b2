//! Times, phone numbers and loose words, as callers and staff really type them.

use serde_json::{Value, json};
use slotkeeper_tests::shop::*;

fn open_until(closes: &str) -> Value {
    with(salon(), json!({"hours": {"wed": [format!("09:00-{closes}")]}}))
}

#[tokio::test]
async fn a_bound_with_no_am_or_pm_is_the_afternoon_where_only_that_makes_sense() {
    let shop = Shop::open(open_until("18:00")).await;
    for (bounds, first, last) in [
        (json!({"after": "3:00"}), "15:00", "17:00"),
        (json!({"after": "03:00"}), "09:00", "17:00"),
        (json!({"after": "3:00 am"}), "09:00", "17:00"),
        (json!({"after": "8:00"}), "09:00", "17:00"),
        (json!({"after": "10:00", "before": "2:00"}), "10:00", "14:00"),
        (json!({"after": "3:00", "before": "11:00"}), "09:00", "11:00"),
        (json!({"after": "7:00", "before": "11:00"}), "09:00", "11:00"),
        (json!({"after": "2:00", "before": "8:00"}), "14:00", "17:00"),
        (json!({"before": "7:00"}), "09:00", "17:00"),
    ] {
        let found = shop.slots(bounds.clone()).await;
        assert_eq!((times(&found).first(), times(&found).last()), (Some(&first), Some(&last)), "{bounds}");
    }
}

#[tokio::test]
async fn an_earliest_start_that_could_be_either_is_asked_about() {
    let reply = Shop::open(open_until("21:00")).await.slots(json!({"after": "8:00"})).await;
    assert_eq!(reply["message"], "\"8:00\" could be before noon or after it. Add am or pm.");
}

#[tokio::test]
async fn a_business_that_opens_at_night_keeps_the_night() {
    let shop = Shop::open(with(salon(), json!({"hours": {"wed": ["00:00-24:00"]}}))).await;
    assert_eq!(times(&shop.slots(json!({"after": "3:00"})).await)[0], "03:00");
}

#[tokio::test]
async fn a_special_opening_at_night_keeps_the_night_on_its_own_date_only() {
    let shop = Shop::open(with(salon(), json!({"special_hours": {WED: ["02:00-06:00"]}}))).await;
    assert_eq!(times(&shop.slots(json!({"after": "3:00"})).await)[0], "03:00");
    assert_eq!(times(&shop.slots(json!({"after": "3:00", "date": "2027-01-15"})).await)[0], "15:00");
}

#[tokio::test]
async fn starts_and_blocks_read_the_afternoon_in_the_same_way() {
    let shop = Shop::open(open_until("21:00")).await;
    assert_eq!(shop.ask(json!({"time": "3:00"})).await["preview"]["start"], "15:00");
    assert_eq!(shop.ask(json!({"time": "7:00"})).await["preview"]["start"], "19:00");
    let id = shop.book(json!({})).await;
    assert_eq!(shop.reschedule(&id, WED, "4:30").await["booking"]["start"], "16:30");
    let early = shop.staff("book", wish(json!({"time": "8:00"}))).await;
    assert_eq!(early["booking"]["start"], "08:00");
    for (start, end, read) in [
        ("1:00", "2:00", "13:00-14:00"),
        ("1:00", "7:30", "13:00-19:30"),
        ("7:00", "8:30", "07:00-08:30"),
        ("5:00", "9:00", "17:00-21:00"),
        ("6:00", "12:00", "06:00-12:00"),
    ] {
        let block = done(shop.staff("block", json!({"staff": "bia", "date": WED, "start": start, "end": end})).await);
        assert_eq!(format!("{}-{}", block["start"], block["end"]).replace('"', ""), read);
    }
}

async fn in_the_us() -> Shop {
    Shop::open(with(salon(), json!({"country": "US", "time_zone": "America/New_York", "waitlist": true}))).await
}

#[tokio::test]
async fn an_agent_cannot_book_a_number_with_a_digit_missing_or_doubled() {
    let shop = in_the_us().await;
    for mistyped in [
        "(202) 555-01433",
        "20255501433",
        "202-555-014",
        "352-555-014",
        "954555014",
        "(202) 055-0143",
        "+44 7400 12345",
    ] {
        assert_eq!(outcome(&shop.ask(json!({"customer_phone": mistyped})).await), "bad_phone", "{mistyped}");
        let waiting = json!({"service": "cut", "date": WED, "customer_name": "Sam", "customer_phone": mistyped});
        assert_eq!(outcome(&shop.call("join_waitlist", waiting).await), "bad_phone", "{mistyped}");
    }
}

#[tokio::test]
async fn a_brazilian_mobile_without_its_last_digit_is_not_given_a_ninth() {
    let shop = Shop::open(salon()).await;
    for (typed, wanted) in [
        ("(11) 98765-432", "bad_phone"),
        ("+55 11 98765-432", "bad_phone"),
        ("(11) 9876-5432", "preview"),
        ("11 998 765 432", "preview"),
    ] {
        assert_eq!(outcome(&shop.ask(json!({"customer_phone": typed})).await), wanted, "{typed}");
    }
}

#[tokio::test]
async fn a_preview_says_back_the_number_that_was_typed() {
    let shop = in_the_us().await;
    for (typed, read) in
        [("(202) 555-0143", "+12025550143"), ("+20 255501433", "+20255501433"), ("447400123456", "+447400123456")]
    {
        assert_eq!(shop.ask(json!({"customer_phone": typed})).await["preview"]["phone"], read);
    }
    let caller = shop.as_role(json!({"role": "customer"})).await.called_from("+12025550143");
    assert_eq!(done(caller.ask(json!({"customer_phone": null})).await)["preview"].get("phone"), None);
}

#[tokio::test]
async fn a_number_that_the_platform_vouches_for_need_not_be_in_a_known_range() {
    let caller = in_the_us().await.as_role(json!({"role": "customer"})).await.called_from("+12020550143");
    assert_eq!(outcome(&caller.ask(json!({"customer_phone": null})).await), "preview");
}

#[tokio::test]
async fn staff_are_warned_of_a_doubtful_number_and_its_booking_stays_reachable() {
    let (shop, mistyped) = (in_the_us().await, json!({"customer_phone": "(202) 555-01433"}));
    let refused = shop.staff("book", wish(with(mistyped.clone(), json!({"strict": true})))).await;
    assert_eq!((outcome(&refused), &refused["overridable"]), ("bad_phone", &json!(true)));
    let booked = shop.staff("book", wish(mistyped.clone())).await;
    assert_eq!(each(&booked["warnings"], "code"), ["bad_phone"]);

    let own = with(mistyped, json!({"booking_id": booked["booking"]["id"]}));
    assert_eq!(
        outcome(&shop.call("reschedule_booking", with(own.clone(), json!({"new_time": "12:00"}))).await),
        "rescheduled"
    );
    let edited = shop.staff("edit", with(own, json!({"customer_phone": "(202) 055-0143"}))).await;
    assert_eq!(each(&edited["warnings"], "code"), ["bad_phone"]);
}

#[tokio::test]
async fn a_word_for_left_out_never_widens_what_staff_do() {
    let shop = Shop::open(salon()).await;
    for word in ["any", "anyone", "none", "null", "undefined"] {
        assert_eq!(outcome(&shop.staff("create_feed", json!({"staff": word})).await), "unknown_staff");
        assert_eq!(outcome(&shop.staff("block", json!({"staff": word, "date": WED})).await), "unknown_staff");
        assert_eq!(outcome(&shop.staff("block", json!({"staff": "ana", "date": WED, "end": word})).await), "bad_time");
        assert_eq!(
            outcome(&shop.staff("cancel_unverified", json!({"since": TODAY, "key_id": word})).await),
            "not_found"
        );
    }
}

#[tokio::test]
async fn a_blank_never_means_everyone() {
    let shop = Shop::open(salon()).await;
    for blank in ["", " "] {
        assert_eq!(outcome(&shop.staff("create_feed", json!({"staff": blank})).await), "unknown_staff");
        assert_eq!(outcome(&shop.staff("block", json!({"staff": blank, "date": WED})).await), "unknown_staff");
        assert_eq!(
            outcome(&shop.staff("cancel_unverified", json!({"since": TODAY, "key_id": blank})).await),
            "not_found"
        );
    }
}

#[tokio::test]
async fn staff_can_call_someone_null() {
    let shop = Shop::open(salon()).await;
    let renamed = json!({"booking_id": shop.seat(json!({})).await, "customer_name": "Null"});
    assert_eq!(shop.staff("edit", renamed).await["booking"]["customer"], "Null");
}
