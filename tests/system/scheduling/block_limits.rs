//! How many blocks there may be, and that they stay in the diary.

use chrono::{Days, NaiveDate};
use serde_json::{Value, json};
use slotkeeper_tests::shop::*;

fn in_days(days: u64) -> String {
    (TODAY.parse::<NaiveDate>().expect("a date") + Days::new(days)).to_string()
}

fn reasons_on(day: &Value) -> Vec<&str> {
    list(&day["pages"][0]["columns"]).iter().flat_map(|column| each(&column["blocks"], "reason")).collect()
}

#[tokio::test]
async fn one_persons_lunches_have_no_limit_and_do_not_stop_a_closure() {
    let shop = Shop::open(salon()).await;
    for day in 0..310 {
        let lunch = json!({"staff": "bia", "date": in_days(day), "start": "12:00", "end": "13:00", "reason": "Lunch"});
        done(shop.staff("block", lunch).await);
    }
    done(shop.staff("block", json!({"date": THU, "reason": "Burst pipe"})).await);
    assert_eq!(reasons_on(&shop.staff("day", json!({"date": WED})).await), ["Lunch"]);
    assert_eq!(outcome(&shop.ask(json!({"staff": "bia", "time": "12:00"})).await), "staff_off");
}

#[tokio::test]
async fn one_persons_longer_blocks_use_up_only_her_own_allowance() {
    let shop = Shop::open(salon()).await;
    let course =
        |staff: Option<&str>, n: u64| json!({"staff": staff, "date": in_days(2 * n + 1), "until": in_days(2 * n + 2)});
    for n in 0..100 {
        done(shop.staff("block", course(Some("bia"), n)).await);
    }
    assert_eq!(outcome(&shop.staff("block", course(Some("bia"), 100)).await), "limit_reached");
    done(shop.staff("block", course(Some("ana"), 100)).await);
    done(shop.staff("block", course(None, 100)).await);
    shop.at("2027-01-14T08:00:00-03:00");
    done(shop.staff("block", course(Some("bia"), 100)).await);
}

#[tokio::test]
async fn a_day_long_past_still_shows_its_blocks_and_their_reasons() {
    let shop = Shop::open(salon()).await;
    done(
        shop.staff("block", json!({"staff": "ana", "date": WED, "start": "12:00", "end": "13:00", "reason": "Lunch"}))
            .await,
    );
    done(
        shop.staff("block", json!({"staff": "bia", "date": WED, "until": THU, "end": "11:00", "reason": "Course"}))
            .await,
    );
    done(shop.staff("block", json!({"date": WED, "start": "16:00", "reason": "Training"})).await);
    shop.at("2027-03-01T08:00:00-03:00");
    done(shop.staff("block", json!({"date": "2027-03-02"})).await);

    assert_eq!(reasons_on(&shop.staff("day", json!({"date": WED})).await), ["Lunch", "Training", "Course", "Training"]);
    let agenda =
        shop.as_role(json!({"role": "owner"})).await.call("get_appointments_today", json!({"date": WED})).await;
    assert_eq!(each(&agenda["blocks"], "reason"), ["Course", "Lunch", "Training"]);
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn the_same_block_with_the_same_reason_is_the_first_one() {
    let shop = Shop::open(salon()).await;
    let lunch = json!({"staff": "ana", "date": WED, "start": "12:00", "end": "13:00", "reason": "Lunch"});
    let first = done(shop.staff("block", lunch.clone()).await);
    assert_eq!(shop.staff("block", lunch).await, first);
}
