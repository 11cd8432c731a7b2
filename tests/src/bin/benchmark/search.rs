//! The hardest search: three services, 50 staff, and 60 days with nothing free.

use std::time::Instant;

use chrono::{Days, NaiveDate};
use serde_json::{Value, json};
use slotkeeper_embedded::Database;
use slotkeeper_tests::line::Line;
use slotkeeper_tests::shop::*;

pub async fn measure() {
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

    let mut own_times = vec![];
    for _ in 0..11 {
        let (started, in_database) = (Instant::now(), line.state().database_time);
        let reply = shop.call("find_slots", json!({"service": "cut", "extra_services": ["colour", "nails"]})).await;
        assert_eq!(reply["reason"], "full");
        own_times.push(started.elapsed() - (line.state().database_time - in_database));
    }

    println!(
        "Three services, 50 staff, 61 full days: {:.0?} of the function's own time (median of 11).",
        crate::percentile(own_times, 50)
    );
}
