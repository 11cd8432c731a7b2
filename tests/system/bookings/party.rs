//! Several people booked together, and a customer's own notes.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};
use slotkeeper_tests::shop::*;

fn two() -> Value {
    json!({"staff": null, "also_for": ["Nina Dias"]})
}

async fn book(shop: &Shop, fields: Value) -> Value {
    let preview = shop.ask(fields.clone()).await;
    if preview["ok"] == true { shop.confirm(fields).await } else { preview }
}

#[tokio::test]
async fn a_party_is_booked_whole_once_and_counts_once_wherever_it_goes_together() {
    let shop = Shop::open(with(salon(), json!({"rules": {"max_bookings_per_day": 1}}))).await;
    let asked = with(two(), json!({"staff": "bia"}));
    let made = book(&shop, asked.clone()).await;
    assert_eq!(
        (each(&made["party"], "staff_id"), each(&made["party"], "customer")),
        (vec!["bia", "ana"], vec!["Carla Dias", "Nina Dias"])
    );
    assert_eq!((&shop.confirm(asked).await, &made["booking"]), (&made, &made["party"][0]));
    for id in each(&made["party"], "id") {
        assert_eq!(outcome(&shop.reschedule(id, THU, "15:00").await), "rescheduled");
    }
    done(shop.cancel(each(&made["party"], "id")[0]).await);
    assert_eq!(outcome(&shop.ask(json!({"date": THU})).await), "limit_reached");
    assert_eq!(
        each(&shop.call("find_bookings", json!({"customer_phone": CARLA})).await["bookings"], "customer"),
        ["Nina Dias"]
    );
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn if_one_of_them_cannot_be_booked_none_is() {
    let shop = Shop::open(salon()).await;
    done(shop.ask(two()).await);
    let other = shop.seat(json!({"staff": "bia", "customer_phone": phone(1)})).await;
    let refused = shop.confirm(two()).await;
    assert_eq!(
        (outcome(&refused), each(&refused["alternatives"], "time")),
        ("slot_taken", vec!["09:00", "11:00", "10:00"])
    );
    done(shop.staff("edit", json!({"booking_id": other, "customer_name": "Nina Dias", "customer_phone": CARLA})).await);
    assert!(shop.ask(two()).await["message"].as_str().unwrap().starts_with("For \"Nina Dias\""));
    assert_eq!(each(&shop.all("bookings", "bookings", json!({})).await, "id"), [other]);
    for wrong in [
        json!({"also_for": ["carla dias"]}),
        json!({"also_for": ["A", "B", "C", "D"]}),
        json!({"extra_services": ["cut"]}),
    ] {
        assert_eq!(outcome(&shop.ask(with(two(), wrong)).await), "bad_input");
    }
}

#[tokio::test]
async fn each_of_a_party_takes_from_the_allowance_and_a_seat() {
    let mut file = salon();
    file["services"][2] = json!({"id": "nails", "name": "Yoga", "minutes": 60, "price": 20, "seats": 3, "sessions": [{"day": "wed", "time": "10:00", "staff": "bia"}]});
    let shop = Shop::open(file).await;
    let (chat, yoga) = (
        shop.as_role(json!({"role": "customer", "unverified_per_day": 3})).await,
        with(two(), json!({"service": "nails"})),
    );
    assert_eq!(each(&book(&chat, yoga.clone()).await["party"], "staff_id"), ["bia", "bia"]);
    assert_eq!(each_or_blank(&chat.confirm(yoga.clone()).await["party"], "id"), ["", ""]);
    let full = shop.ask(with(yoga, json!({"customer_phone": phone(1)}))).await;
    assert_eq!((outcome(&full), &full["alternatives"][0]["date"]), ("slot_taken", &json!("2027-01-20")));
    assert!(full["message"].as_str().unwrap().contains("only 1 of them"));
    assert_eq!(outcome(&book(&chat, with(two(), json!({"date": THU}))).await), "limit_reached");
    assert_eq!(outcome(&book(&chat, json!({"date": THU})).await), "confirmed");
    assert_eq!(shop.staff("pending", json!({})).await["doubtful"], json!([]));
    shop.as_role(json!({"role": "customer"})).await.book(json!({"date": THU, "staff": "bia"})).await;
    assert!(!list(&shop.staff("pending", json!({})).await["doubtful"]).is_empty(), "she is in two places at once");
}

#[tokio::test]
async fn the_nearest_alternative_for_a_party_is_the_nearest_time_at_which_it_can_be_booked() {
    let mut refusals = 0;
    for seed in 0..8 {
        let rng = &mut StdRng::seed_from_u64(seed);
        let staff = (0..4).map(|n| json!({"id": format!("p{n}"), "name": format!("P{n}"), "services": ["cut"], "overrides": {"cut": {"minutes": 30 * rng.random_range(1..4)}}}));
        let lists = json!({"staff": staff.collect::<Value>(), "resources": [{"id": "basin", "name": "Basin", "count": 3}], "services": [{"id": "cut", "name": "Cut", "minutes": 60, "price": 1, "needs": ["basin"]}]});
        let shop = Shop::open(with(
            with(salon(), lists),
            json!({"hours": {"wed": ["09:00-15:00"]}, "rules": {"slot_minutes": 30, "max_days_ahead": 5}}),
        ))
        .await;
        let time = |n: i32| format!("{:02}:{:02}", 9 + n / 2, n % 2 * 30);
        for _ in 0..4 {
            let walk_in = json!({"time": time(rng.random_range(0..11)), "staff": format!("p{}", rng.random_range(0..4)), "customer_phone": null});
            shop.staff("book", wish(walk_in)).await;
        }
        let party = json!({"also_for": (["A", "B"][..1 + seed as usize % 2]), "staff": (seed % 4 < 2).then_some("p0")});
        let mut replies = vec![];
        for n in 0..12 {
            replies.push((n, shop.ask(with(party.clone(), json!({"time": time(n)}))).await));
        }
        for (n, refused) in replies.iter().filter(|(_, reply)| reply["ok"] == false) {
            let nearest = replies.iter().filter(|(_, it)| it["ok"] == true).min_by_key(|(other, _)| (other - n).abs());
            assert_eq!(
                refused["alternatives"][0]["time"],
                json!(nearest.map(|(n, _)| time(*n))),
                "seed {seed} at {}",
                time(*n)
            );
            refusals += 1;
        }
    }
    assert!((20..80).contains(&refusals), "{refusals}");
}

#[tokio::test]
async fn notes_are_the_customers_words_and_are_never_dropped_in_silence() {
    let shop = Shop::open(salon()).await;
    let noted = json!({"notes": "Allergic to PPD"});
    done(shop.ask(noted.clone()).await);
    assert_eq!(outcome(&shop.confirm(json!({})).await), "bad_input");
    assert_eq!(outcome(&shop.confirm(noted.clone()).await), "confirmed");
    assert!(
        shop.confirm(noted).await["message"].is_null()
            && shop.confirm(json!({"notes": "Other"})).await["message"].is_string()
    );
    let agenda =
        shop.as_role(json!({"role": "owner"})).await.call("get_appointments_today", json!({"date": WED})).await;
    let appointment = &agenda["appointments"][0];
    assert_eq!(
        json!([appointment["notes"], appointment["customerWords"]]),
        json!(["Allergic to PPD", ["customerName", "notes"]])
    );
}
