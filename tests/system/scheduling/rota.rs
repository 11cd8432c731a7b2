//! Weeks that take turns, and someone's own special hours.

use serde_json::{Value, json};
use slotkeeper_tests::shop::*;

fn with_ana(changes: Value) -> Value {
    let mut file = with(salon(), json!({"rules": {"max_days_ahead": 730}}));
    file["staff"][0] = with(file["staff"][0].take(), changes);
    file
}

async fn first_time(shop: &Shop, date: &str) -> String {
    times(&shop.slots(json!({"date": date})).await).first().unwrap_or(&"none").to_string()
}

#[tokio::test]
async fn weeks_take_turns_for_ever_and_special_hours_and_time_off_win_over_them() {
    let weeks = json!([{"wed": ["09:00-12:00"]}, {"wed": ["14:00-18:00"]}, {}]);
    let special = json!({"2027-01-27": ["16:00-17:00"], "2027-02-03": [], "2027-02-10": ["11:00-12:00"], "2027-01-17": ["09:00-12:00"]});
    let ana =
        json!({"rota": {"starts": "2027-02-01", "weeks": weeks}, "special_hours": special, "time_off": ["2027-02-10"]});
    let shop = Shop::open(with_ana(ana)).await;
    let wanted = [
        (WED, "09:00"),
        ("2027-01-17", "none"),
        ("2027-01-20", "14:00"),
        ("2027-01-27", "16:00"),
        ("2027-02-03", "none"),
        ("2027-02-10", "none"),
        ("2027-02-17", "none"),
        ("2028-12-06", "09:00"),
        ("2028-12-13", "14:00"),
    ];
    for (date, time) in wanted {
        assert_eq!(first_time(&shop, date).await, time, "{date}");
    }
}

#[tokio::test]
async fn a_rota_that_reads_two_ways_is_refused_and_a_new_one_lists_what_it_leaves_out() {
    let shop = Shop::open(salon()).await;
    let (id, rota) =
        (shop.book(json!({})).await, |weeks: Value| json!({"rota": {"starts": "2027-01-04", "weeks": weeks}}));
    for wrong in [
        rota(json!([])),
        rota(vec![json!({}); 9].into()),
        rota(json!([{"wed": ["9:00-5:00"]}])),
        with(rota(json!([{}])), json!({"hours": {}})),
        json!({"rota": {"starts": "soon", "weeks": [{}]}}),
        json!({"special_hours": {"24.12.2027": []}}),
    ] {
        assert_eq!(
            outcome(&shop.staff("apply", json!({"config": with_ana(wrong.clone())})).await),
            "bad_config",
            "{wrong}"
        );
    }
    let applied = shop.staff("apply", json!({"config": with_ana(rota(json!([{"wed": ["09:00-12:00"]}, {}])))})).await;
    assert_eq!(applied["conflicts"], json!([id]));
}

#[tokio::test]
async fn teachers_who_take_turns_can_share_a_class_and_its_room() {
    let (on, session) =
        (json!({"wed": ["09:00-12:00"]}), |staff| json!({"day": "wed", "time": "10:00", "staff": staff}));
    let teacher =
        |id, weeks| json!({"id": id, "name": id, "services": ["yoga"], "rota": {"starts": TODAY, "weeks": weeks}});
    let yoga = json!({"id": "yoga", "name": "Yoga", "minutes": 60, "price": 20, "seats": 3, "needs": ["hall"], "sessions": [session("ana"), session("bia")]});
    let file = |second: Value| {
        let staff = [teacher("ana", json!([on, {}])), teacher("bia", second)];
        with(salon(), json!({"resources": [{"id": "hall", "name": "Hall"}], "services": [yoga], "staff": staff}))
    };
    let shop = Shop::open(file(json!([{}, on]))).await;
    for (date, teacher) in [(WED, "ana"), ("2027-01-20", "bia")] {
        let day = shop.slots(json!({"service": "yoga", "staff": null, "date": date})).await;
        assert_eq!(day["slots"], json!([{"times": ["10:00"], "staff": [teacher], "seats_left": 3}]));
    }
    assert_eq!(outcome(&shop.staff("apply", json!({"config": file(json!([{}, on, {}]))})).await), "bad_config");
}
