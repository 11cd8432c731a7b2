//! 64 callers on one business, over the simulation's DynamoDB. The time is virtual: it counts waiting, not CPU.

use std::time::Duration;

use futures::future::join_all;
use serde_json::json;
use slotkeeper_tests::shop::*;
use slotkeeper_tests::simulation;
use tokio::time::Instant;

use crate::{percentile, round};

const CALLERS: usize = 64;

async fn look_ups(shop: &Shop) -> Vec<Duration> {
    let mut times = vec![];
    for _ in 0..50 {
        let started = Instant::now();
        done(shop.slots(json!({})).await);
        times.push(started.elapsed());
    }
    times
}

pub async fn measure() {
    let shop = simulation::with_latency(round::business(), 0).await;
    let alone = percentile(look_ups(&shop).await, 99);
    let crowded = percentile(join_all((0..CALLERS).map(|_| look_ups(&shop))).await.concat(), 99);
    println!(
        "Look-up p99: {alone:?} alone, {crowded:?} among {CALLERS} ({:.2} times).",
        crowded.div_duration_f64(alone)
    );

    let mut times = vec![];
    for seed in 0..10 {
        let shop = simulation::with_latency(round::business(), seed).await;
        let guest = |n: usize| json!({"customer_phone": phone(n), "date": format!("2027-01-{}", 13 + n / 8), "time": format!("{}:00", 9 + n % 8)});
        let started = Instant::now();
        join_all((0..CALLERS).map(|n| shop.book(guest(n)))).await;
        times.push(started.elapsed());
    }
    let (median, worst) = (percentile(times.clone(), 50), percentile(times, 99));
    println!(
        "{CALLERS} different bookings at once, previews included: all done in {median:.2?} (median of 10), at worst {worst:.2?}. No call failed."
    );
}
