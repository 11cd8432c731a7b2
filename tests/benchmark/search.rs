//! The hardest searches: 50 staff, and 60 days with nothing free.

use std::time::{Duration, Instant};

use chrono::{Days, NaiveDate};
use serde_json::{Value, json};
use slotkeeper_embedded::Database;
use slotkeeper_tests::line::Line;
use slotkeeper_tests::shop::*;

pub async fn measure() {
    full_diary().await;
    for places in [0, 2, 20] {
        worst_visit(places).await;
    }
}

/// The function's own time for a search that finds nothing.
async fn median(shop: &Shop, line: &Line, services: &[&str]) -> Duration {
    let mut own_times = vec![];
    for _ in 0..11 {
        let (started, in_database) = (Instant::now(), line.state().database_time);
        let reply = shop.call("find_slots", json!({"service": services[0], "extra_services": services[1..]})).await;
        assert!(reply["reason"].is_string(), "{reply}");
        own_times.push(started.elapsed() - (line.state().database_time - in_database));
    }
    crate::percentile(own_times, 50)
}

/// Every minute of every day is a start. All but one offer the first seven services, each at a length of their own and with
/// a gap, a clean-up and a room. Every way through fails only at the eighth, whose one person has gone home by then.
/// If there are `places`, that person works at them all, and everyone else goes from one to the next at noon.
async fn worst_visit(places: usize) {
    let names = ["a", "b", "c", "d", "e", "f", "g", "h"];
    let week = |hours: Vec<String>| -> Value {
        ["mon", "tue", "wed", "thu", "fri", "sat", "sun"].map(|day| (day, hours.clone())).into_iter().collect()
    };
    let gap = json!({"after_minutes": 3, "minutes": 2});
    let services: Value = names.map(|id| json!({"id": id, "name": id, "minutes": 30, "price": 1, "cleanup_minutes": 240, "gap": gap, "needs": ["room"]})).into();
    let person = |n: usize| {
        let offered = if n == 0 { &names[7..] } else { &names[..7] };
        let overrides: Value =
            offered.iter().zip(1..).map(|(id, leg)| (*id, json!({"minutes": 10 + n * leg * 37 % 170}))).collect();
        let hours = week(match (n, places) {
            (0, 0) => vec!["00:00-01:00".into()],
            (_, 0) => vec!["00:00-24:00".into()],
            (0, _) => (0..places).map(|at| format!("00:{:02}-00:{:02} @at{at}", at * 2, at * 2 + 2)).collect(),
            _ => vec![format!("00:00-12:00 @at{}", n % places), format!("12:00-24:00 @at{}", (n + 1) % places)],
        });
        json!({"id": format!("p{n}"), "name": format!("Person {n}"), "services": offered, "overrides": overrides, "hours": hours})
    };
    let lists = json!({"services": services, "staff": (0..50).map(person).collect::<Value>(), "resources": [{"id": "room", "name": "Room", "count": 100}]});
    let place = |at| json!({"id": format!("at{at}"), "name": format!("Place {at}"), "address": "Rua Alfa 1"});
    let (hours, rules) = (week(vec!["00:00-24:00".into()]), json!({"slot_minutes": 1, "travel_minutes": 30}));
    let file = with(
        with(salon(), lists),
        json!({"hours": hours, "rules": rules, "places": (0..places).map(place).collect::<Value>()}),
    );
    let (shop, line) = Line::to(Database::in_memory().expect("a database")).await;
    let shop = shop.furnished(file).await;

    let today: NaiveDate = TODAY.parse().expect("a date");
    let row = |n: u64| {
        let (date, staff, hour) =
            ((today + Days::new(n / 147)).to_string(), format!("p{}", 1 + n / 3 % 49), n % 3 * 8 + n % 5);
        wish(
            json!({"service": "a", "minutes": "20", "cleanup_minutes": "0", "date": date, "time": format!("{hour}:00"), "staff": staff, "customer_phone": null}),
        )
    };
    shop.import((0..61 * 147).map(row).collect()).await;
    let (started, in_database) = (Instant::now(), line.state().database_time);
    let found =
        done(shop.call("find_slots", json!({"service": "a", "extra_services": ["b"], "until": "2027-03-01"})).await);
    let time = started.elapsed() - (line.state().database_time - in_database);
    println!(
        "Two of those services, with suggestions from {} days: {time:.0?} of the function's own time.",
        list(&found["days"]).len()
    );
    let time = median(&shop, &line, &names).await;
    println!(
        "Eight services, 50 staff, {places} places, 61 days of one-minute slots: {time:.0?} of the function's own time (median of 11)."
    );
}

async fn full_diary() {
    let names = ["cut", "colour", "nails"];
    let services: Value = names.map(|id| json!({"id": id, "name": id, "minutes": 60, "price": 80})).into();
    let staff: Value =
        (0..50).map(|n| json!({"id": format!("p{n}"), "name": format!("Person {n}"), "services": names})).collect();
    let (shop, line) = Line::to(Database::in_memory().expect("a database")).await;
    let shop = shop.furnished(with(crate::round::business(), json!({"services": services, "staff": staff}))).await;

    let today: NaiveDate = TODAY.parse().expect("a date");
    let row = |n: u64| {
        let (date, staff, hour) = ((today + Days::new(n / 450)).to_string(), format!("p{}", n / 9 % 50), 9 + n % 9);
        wish(json!({"date": date, "time": format!("{hour}:00"), "staff": staff, "customer_phone": null}))
    };
    shop.import((0..61 * 450).map(row).collect()).await;

    let time = median(&shop, &line, &names).await;
    println!("Three services, 50 staff, 61 full days: {time:.0?} of the function's own time (median of 11).");
}
