//! Finding customers and reporting, with 10,000 customers and 50,000 bookings, all in one year.

use std::time::{Duration, Instant};

use chrono::{Days, NaiveDate};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};
use slotkeeper_embedded::Database;
use slotkeeper_tests::line::Line;
use slotkeeper_tests::shop::*;

const CUSTOMERS: usize = 10_000;
const STAFF: usize = 20;

/// One of `count` made-up words, the nth about n times rarer than the first, which about one person in nine has.
fn word(rng: &mut StdRng, count: f64, endings: [&str; 4]) -> String {
    let n = (count.powf(rng.random()) - 1.0) as usize;
    let syllable = |n: usize| format!("{}{}", &"mrslcjpfdbtvgn"[n % 14..][..1], &"aieou"[n / 14 % 5..][..1]);
    format!("{}{}{}", syllable(n), syllable(n / 70 + n * 3), endings[n % 4])
}

/// The items that a call read, counting each key that it asked for, and the size of its reply.
async fn cost(shop: &Shop, line: &Line, query: String) -> (usize, usize) {
    line.state().transcript = Some(vec![]);
    let reply = done(shop.call("find_customers", json!({"query": query})).await);
    assert!(reply["total"].as_u64() > Some(0), "{query}");
    let items = |(_, request, reply): &(String, String, String)| {
        let [request, reply] = [request, reply].map(|text| serde_json::from_str::<Value>(text).expect("JSON"));
        list_or_none(&reply["Items"]).len() + list_or_none(&request["RequestItems"]["diary"]["Keys"]).len()
    };
    (line.state().transcript.take().unwrap_or_default().iter().map(items).sum(), reply.to_string().len())
}

async fn timed(shop: &Shop, tool: &str, arguments: Value) -> (Duration, Value) {
    let (mut times, mut reply) = (vec![], Value::Null);
    for _ in 0..5 {
        let started = Instant::now();
        reply = done(shop.call(tool, arguments.clone()).await);
        times.push(started.elapsed());
    }
    (crate::percentile(times, 50), reply)
}

pub async fn measure() {
    let staff: Value = (0..STAFF)
        .map(|n| json!({"id": format!("p{n}"), "name": format!("Person {n}"), "services": ["cut"]}))
        .collect();
    let (shop, line) = Line::to(Database::in_memory().expect("a database")).await;
    let shop = shop
        .furnished(with(crate::round::business(), json!({"staff": staff})))
        .await
        .as_role(json!({"role": "owner"}))
        .await;
    let rng = &mut StdRng::seed_from_u64(0);
    let names: Vec<[String; 2]> = (0..CUSTOMERS)
        .map(|_| [word(rng, 600.0, ["na", "l", "ra", "s"]), word(rng, 2000.0, ["ves", "ro", "lho", "des"])])
        .collect();
    let row = |n: usize| {
        let date = NaiveDate::from_ymd_opt(2026, 1, 1).expect("a date") + Days::new((n * 365 / 50_000) as u64);
        let who = if n.is_multiple_of(5) { n / 5 } else { rng.random_range(0..CUSTOMERS) };
        let paid = json!({"status": "completed", "payment_status": "captured", "customer_name": names[who].join(" "), "customer_phone": phone(who)});
        wish(with(
            paid,
            json!({"date": date, "time": format!("{}:00", 9 + n / STAFF % 9), "staff": format!("p{}", n % STAFF)}),
        ))
    };
    shop.import((0..50_000).map(row).collect()).await;

    let mut costs = vec![];
    for [first, last] in &names[..200] {
        for query in
            [first.clone(), format!("{last} {first}"), format!("{} {}", &first[..3], &last[..3]), first[..2].into()]
        {
            costs.push(cost(&shop, &line, query).await);
        }
    }
    let (items, bytes) = (costs.iter().map(|it| it.0).max(), costs.iter().map(|it| it.1).max());
    println!(
        "{} searches by name: at most {} items read, and {} bytes.",
        costs.len(),
        items.unwrap_or(0),
        bytes.unwrap_or(0)
    );
    let (time, report) =
        timed(&shop, "get_report", json!({"from": "2026-01-01", "to": "2026-12-31", "by": "staff"})).await;
    assert_eq!(report["total"]["bookings"], 50_000);
    println!("A year's report by staff: {time:.2?} (median of 5), and {} bytes.", report.to_string().len());
    let (time, lapsed) = timed(&shop, "find_customers", json!({"notSeenSince": "2026-07-01"})).await;
    println!(
        "Who has lapsed: {time:.2?}, and {} bytes for {} of {}.",
        lapsed.to_string().len(),
        list(&lapsed["customers"]).len(),
        lapsed["total"]
    );
}
