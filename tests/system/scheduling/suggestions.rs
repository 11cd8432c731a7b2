//! Which times are offered first, and searches over many days or for a move.

use serde_json::{Value, json};
use slotkeeper_tests::shop::*;

fn offers(found: &Value) -> Vec<String> {
    let offer = |it: &Value| {
        ["date", "time", "staff_id"].map(|field| it[field].as_str().unwrap_or_default()).join(" ")[8..].into()
    };
    list(&found["suggested"]).iter().map(offer).collect()
}

#[tokio::test]
async fn an_exact_gap_comes_first_with_the_person_who_has_it() {
    let shop = Shop::open(salon()).await;
    for (n, time) in ["13:00", "15:00"].into_iter().enumerate() {
        shop.seat(json!({"time": time, "staff": "bia", "customer_phone": phone(n)})).await;
    }
    let found = shop.slots(json!({"staff": null, "after": "13:30", "before": "15:30"})).await;
    assert_eq!(offers(&found)[0], "13 14:00 bia");
    assert_eq!(times(&found).len(), 9);
    // Anything later than nine and earlier than ten would leave Ana a stub that no service of hers fits.
    assert_eq!(offers(&shop.slots(json!({"before": "10:30"})).await), ["13 09:00 ana", "13 10:00 ana"]);
}

#[tokio::test]
async fn every_suggestion_can_be_booked_and_none_is_near_another_or_the_callers_own() {
    let shop = Shop::open(salon()).await;
    let carla = shop.as_role(json!({"role": "customer"})).await.called_from(CARLA);
    shop.book(json!({"time": "09:00", "staff": "bia"})).await;
    assert_eq!(offers(&shop.slots(json!({})).await)[0], "13 09:00 ana");
    let hers = carla.slots(json!({})).await;
    let earliest = each(&hers["suggested"], "time").into_iter().min().unwrap();
    assert!(times(&hers).contains(&"09:00") && earliest >= "10:00", "{hers}");
    for n in 0.. {
        let what = json!({"service": (["cut", "nails", "colour"][n % 3]), "staff": null});
        let found = shop.slots(with(what.clone(), json!({"before": "17:00"}))).await;
        let mut starts: Vec<u32> =
            each(&found["suggested"], "time").iter().map(|it| it.replace(':', "").parse().unwrap()).collect();
        starts.sort();
        assert!(starts.windows(2).all(|pair| pair[1] - pair[0] >= 100), "{starts:?}");
        if found["reason"].is_string() {
            let dates = each(&found["suggested"], "date");
            assert!(n > 8 && !dates.is_empty() && dates.iter().all(|date| *date == THU), "{n} {found}");
            break;
        }
        let last = list(&found["suggested"]).last().unwrap();
        shop.book(with(what, json!({"time": last["time"], "staff": last["staff_id"], "customer_phone": phone(n)})))
            .await;
    }
}

#[tokio::test]
async fn many_days_are_searched_in_one_call() {
    let shop = Shop::open(with(salon(), json!({"closed": ["2027-01-21"]}))).await;
    shop.seat(json!({"date": THU, "time": "16:00"})).await;
    let found =
        shop.slots(json!({"date": null, "until": "2027-02-04", "weekdays": ["Thursday"], "after": "16:00"})).await;
    assert_eq!(found["days"][0], json!({"date": THU, "weekday": "Thursday", "first": "17:00", "last": "17:00"}));
    assert_eq!(each(&found["days"], "date"), [THU, "2027-01-28", "2027-02-04"]);
    assert_eq!((each(&found["suggested"], "date"), &found["slots"]), (each(&found["days"], "date"), &Value::Null));
    assert_eq!(list(&shop.slots(json!({"until": "2030-01-01"})).await["days"]).len(), 14);
    let sundays = shop.slots(json!({"weekdays": "sun"})).await;
    assert_eq!((&sundays["days"], &sundays["reason"]), (&json!([]), &json!("closed")));
    for (wrong, code) in [
        (json!({"until": TODAY}), "bad_input"),
        (json!({"weekdays": ["t"]}), "bad_input"),
        (json!({"service": null}), "bad_input"),
        (json!({"until": "soon"}), "bad_date"),
        (json!({"date": "2027-01-01", "until": THU}), "in_past"),
    ] {
        assert_eq!(outcome(&shop.slots(wrong.clone()).await), code, "{wrong}");
    }
}

#[tokio::test]
async fn a_search_for_a_move_keeps_the_person_and_length_and_ignores_its_own_time() {
    let shop = Shop::open(salon()).await;
    let id = shop.book(json!({})).await;
    done(shop.staff("edit", json!({"booking_id": id, "minutes": 90})).await);
    let (chat, search) = (shop.as_role(json!({"role": "customer"})).await, json!({"booking_id": id, "date": WED}));
    for caller in [chat.clone(), chat.called_from(CARLA)] {
        let found = caller.call("find_slots", search.clone()).await;
        assert_eq!((times(&found).len(), &found["slots"][0]["staff"]), (31, &json!(["Ana Lima"])));
    }
    assert_eq!(
        times(&chat.call("find_slots", with(search.clone(), json!({"service": "colour"}))).await).last(),
        Some(&"16:00")
    );
    assert_eq!(outcome(&chat.called_from(&phone(1)).call("find_slots", search.clone()).await), "not_found");
    done(shop.cancel(&id).await);
    assert_eq!(outcome(&chat.call("find_slots", search).await), "not_found");
}

#[tokio::test]
async fn staff_search_without_notice() {
    let (shop, today) = (Shop::open(salon()).await, json!({"service": "cut", "date": TODAY}));
    assert_eq!(
        (times(&shop.staff("find_slots", today.clone()).await)[0], times(&shop.slots(today).await)[0]),
        ("09:00", "10:00")
    );
}
