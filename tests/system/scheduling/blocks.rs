//! Blocks for everyone, over several days, and by the owner's assistant.

use serde_json::{Value, json};
use slotkeeper_tests::shop::*;
use slotkeeper_tests::tables::{delete, put, scan};

/// The first and last times on offer.
async fn bounds(shop: &Shop, asked: Value) -> Vec<String> {
    let day = shop.slots(asked).await;
    let times = times(&day);
    times.first().into_iter().chain(times.last()).map(ToString::to_string).collect()
}

#[tokio::test]
async fn one_block_takes_the_same_hours_of_each_day_from_everyone_newcomers_too() {
    let shop = Shop::open(salon()).await;
    let inside = shop.book(json!({"date": THU, "time": "15:00", "staff": "bia"})).await;
    shop.book(json!({})).await;
    let afternoons = json!({"date": WED, "until": "2027-01-15", "start": "13:00", "reason": "Painters"});
    let made = done(shop.staff("block", afternoons.clone()).await);
    assert_eq!(
        (&made["conflicts"], &shop.staff("block", afternoons).await["block_id"]),
        (&json!([inside]), &made["block_id"])
    );
    let mut file = salon();
    file["staff"].as_array_mut().unwrap().push(json!({"id": "cleo", "name": "Cleo", "services": ["cut"]}));
    done(shop.staff("apply", json!({"config": file})).await);
    assert_eq!(bounds(&shop, json!({"date": "2027-01-15", "staff": "cleo"})).await, ["09:00", "12:00"]);
    assert_eq!(bounds(&shop, json!({"date": "2027-01-16"})).await, ["09:00", "17:00"]);
    let refused = shop.ask(json!({"time": "14:00"})).await;
    assert!(outcome(&refused) == "staff_off" && !refused.to_string().contains("Painters"), "{refused}");
    assert_eq!(each(&shop.staff("blocks", json!({"from": THU, "to": THU})).await["blocks"], "reason"), ["Painters"]);

    let owner = shop.as_role(json!({"role": "owner"})).await;
    let report = owner.call("get_report", json!({"from": WED, "to": "2027-01-16"})).await;
    assert_eq!(report["total"]["openMinutes"], 3 * (3 * 4 + 9) * 60);
    let kept = scan(&shop.database, "diary").into_iter().find(|item| item.shelf() == "wide_blocks").unwrap();
    delete(&shop.database, "diary", &kept);
    assert_eq!(outcome(&shop.verify(json!({})).await), "audit_broken");
    put(&shop.database, "diary", &kept);
    done(shop.staff("unblock", json!({"block_id": made["block_id"]})).await);
    assert_eq!(bounds(&shop, json!({"date": THU})).await, ["09:00", "17:00"]);
    assert_eq!(shop.staff("pending", json!({})).await["conflicts"], json!([]));
    done(shop.verify(json!({})).await);
    put(&shop.database, "diary", &kept);
    assert_eq!(outcome(&shop.verify(json!({})).await), "audit_broken");
}

#[tokio::test]
async fn a_professional_blocks_sees_and_lifts_only_her_own_time() {
    let shop = Shop::open(salon()).await;
    let (owner, bia) = (
        shop.as_role(json!({"role": "owner"})).await,
        shop.as_role(json!({"role": "professional", "staff": "bia"})).await,
    );
    shop.book(json!({})).await;
    let hers = done(bia.call("block_time", json!({"date": WED, "reason": "Dentist"})).await);
    assert_eq!((&hers["professionalId"], &hers["conflicts"]), (&json!("bia"), &json!([])));
    assert_eq!(bia.call("block_time", json!({"date": WED, "professionalId": "ana"})).await["ok"], false);
    for whose in [json!("ana"), Value::Null] {
        let other =
            done(owner.call("block_time", json!({"date": WED, "start": "16:00", "professionalId": whose})).await);
        assert_eq!(outcome(&bia.call("block_time", json!({"undo": other["blockId"]})).await), "not_found");
    }
    for (who, wanted) in [(&owner, vec!["bia", "", "ana"]), (&bia, vec!["bia", ""])] {
        assert_eq!(
            each_or_blank(&who.call("get_appointments_today", json!({"date": WED})).await["blocks"], "professionalId"),
            wanted
        );
    }
    assert_eq!(outcome(&bia.call("block_time", json!({"undo": hers["blockId"]})).await), "lifted");
    for wrong in [
        json!({}),
        json!({"date": THU, "until": WED}),
        json!({"date": WED, "until": "2029-01-01"}),
        json!({"date": WED, "start": "15:00", "end": "14:00"}),
    ] {
        assert_eq!(outcome(&owner.call("block_time", wrong).await), "bad_input");
    }
}

#[tokio::test]
async fn a_days_block_takes_its_night_and_keeps_to_the_clock_when_that_changes() {
    let hours = json!({"fri": ["18:00-02:00"], "sat": ["18:00-02:00"], "sun": ["09:00-18:00"], "mon": ["09:00-18:00"]});
    let shop = Shop::open(with(
        salon(),
        json!({"time_zone": "America/New_York", "hours": hours, "rules": {"max_days_ahead": 90}}),
    ))
    .await;
    done(shop.staff("block", json!({"staff": "ana", "date": "2027-01-16"})).await);
    assert_eq!(bounds(&shop, json!({"date": "2027-01-16"})).await, ["00:00", "01:00"]);
    assert_eq!(bounds(&shop, json!({"date": "2027-01-17"})).await, ["09:00", "17:00"]);
    done(
        shop.staff("block", json!({"date": "2027-03-07", "until": "2027-03-15", "start": "09:00", "end": "12:00"}))
            .await,
    );
    for date in ["2027-03-08", "2027-03-15"] {
        assert_eq!(bounds(&shop, json!({"date": date})).await, ["12:00", "17:00"]);
    }
}

#[tokio::test]
async fn an_assistant_cannot_block_a_day_that_is_over() {
    let shop = Shop::open(salon()).await;
    let owner = shop.as_role(json!({"role": "owner"})).await;
    assert_eq!(outcome(&owner.call("block_time", json!({"date": "2026-01-13"})).await), "in_past");
    assert_eq!(shop.staff("blocks", json!({"from": "2026-01-01"})).await["blocks"], json!([]));
    done(shop.staff("block", json!({"staff": "ana", "date": "2026-01-13", "start": "13:00", "end": "18:00"})).await);
    assert_eq!(list(&shop.staff("blocks", json!({"from": "2026-01-01"})).await["blocks"]).len(), 1);
}

#[tokio::test]
async fn a_block_that_lies_wholly_in_a_services_gap_is_a_conflict() {
    let mut file = salon();
    file["services"][1]["gap"] = json!({"after_minutes": 30, "minutes": 30});
    let shop = Shop::open(file).await;
    let id = shop.seat(json!({"service": "colour"})).await;
    let blocked = shop.staff("block", json!({"staff": "ana", "date": WED, "start": "10:30", "end": "11:00"})).await;
    assert_eq!(blocked["conflicts"], json!([id]));
    assert_eq!(shop.staff("pending", json!({})).await["conflicts"][0]["booking"]["id"], id);
}
