//! Whether a call takes longer in a large table. Rounds alternate with an empty one, so noise falls on both alike.

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::json;
use slotkeeper_tests::shop::*;

use crate::{past, percentile, round};

async fn open() -> Shop {
    Shop::open(round::business()).await.as_role(json!({"role": "owner"})).await
}

/// Prints the tool whose median grew the most. `empty` must have played the same rounds before.
async fn compare(label: &str, large: &Shop, empty: &Shop, rounds: std::ops::Range<usize>) {
    let mut times = BTreeMap::<&str, [Vec<Duration>; 2]>::new();
    for n in rounds {
        for (side, shop) in [empty, large].into_iter().enumerate() {
            round::play(shop, n)
                .await
                .into_iter()
                .for_each(|(tool, time)| times.entry(tool).or_default()[side].push(time));
        }
    }
    let medians = times.into_iter().map(|(tool, sides)| (tool, sides.map(|times| percentile(times, 50))));
    let ratios = medians.map(|(tool, [empty, large])| (large.div_duration_f64(empty), tool, empty, large));
    let (ratio, tool, empty, large) = ratios.max_by(|a, b| a.0.total_cmp(&b.0)).expect("a tool");
    println!("{label}: at worst {ratio:.2} times an empty business ({tool}, {empty:.2?} to {large:.2?}).");
}

pub async fn history() {
    let (large, empty) = (open().await, open().await);
    past::add_entries(&large.database, 2020, 100_000);
    past::add_bookings(&large, 0..50_000).await;
    compare("100,000 entries and 50,000 bookings", &large, &empty, 0..200).await;
    past::add_entries(&large.database, 2021, 900_000);
    past::add_bookings(&large, 50_000..500_000).await;
    compare("1,000,000 entries and 500,000 bookings", &large, &empty, 200..400).await;
}

pub async fn businesses() {
    let shared = open().await;
    for id in (1..1000).map(|n| format!("{}{n}", if n % 2 == 0 { "a" } else { "b" })) {
        done(
            shared.staff("apply", json!({"config": with(round::business(), json!({"id": id})), "create": true})).await,
        );
        round::play(&shared.as_role(json!({"role": "owner", "business": id})).await, 0).await;
    }
    compare("1,000 businesses", &shared, &open().await, 0..200).await;
}
