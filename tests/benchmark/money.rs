//! Deposits and payments, in an empty diary and in one with a long past and many holds. Stripe is the stand-in, in this process.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use slotkeeper_payments::Payments;
use slotkeeper_pretend_stripe::PretendStripe;
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_tests::browser::Browser;
use slotkeeper_tests::shop::*;

const ROUNDS: usize = 41;

/// The `n`th customer's wish, at a time of her own.
fn nth(n: usize) -> Value {
    let date = format!("2027-02-{:02}", 1 + n / 16 + n / 96);
    let staff = ["ana", "bia"][n % 2];
    json!({"date": date, "time": format!("{}:00", 10 + n / 2 % 8), "staff": staff, "customer_phone": phone(n)})
}

async fn measure_with(past: u64, holds: usize) {
    let mut file = salon();
    file["services"][0]["deposit"] = json!(20);
    let shop = Shop::open(file).await;
    crate::past::add_bookings(&shop, 0..past).await;
    done(shop.staff("add_payments", json!({"secret_key": "pretend"})).await);
    let (world, clock) = (shop.engine.world.clone(), shop.engine.world.clone());
    let stripe = PretendStripe::new(HERE, "benchmark", move || clock.now());
    let payments = Payments::new(shop.engine.clone(), shop.secrets.clone(), world, UrlPolicy::Public, HERE.into());
    let payments = payments.expect("a function").with_pretend(stripe.transport());
    let desk = Browser::of(&shop, json!({"role": "front_desk"})).await;
    for n in 0..holds {
        shop.book(nth(ROUNDS + n)).await;
    }

    let mut times = BTreeMap::<&str, Vec<Duration>>::new();
    for n in 0..ROUNDS {
        done(shop.ask(nth(n)).await);
        let mut last = Instant::now();
        let mut lap = |name| {
            times.entry(name).or_default().push(last.elapsed());
            last = Instant::now();
        };
        let held = done(shop.confirm(nth(n)).await);
        lap("an agent's hold");
        let page = async |method: &str, query: &str| {
            let path = held["pay_url"].as_str().expect("a link").replace(HERE, "") + query;
            fetch(payments.clone().routes(), http::Request::builder().method(method).uri(path), String::new()).await
        };
        assert_eq!(page("POST", "").await.status(), 303);
        lap("her press");
        stripe.ledger().pay(&format!("cs_benchmark{n}")).expect("an open session");
        page("GET", "?back").await;
        lap("her return");
        let booking = json!({"booking_id": held["booking"]["id"]});
        assert_eq!(done(desk.staff("pay", booking.clone()).await)["booking"]["status"], "confirmed");
        lap("the desk's payment");
        done(shop.staff("refund", booking).await);
        lap("staff's refund");
        payments.run().await.expect("a run");
        lap("the timer");
        done(shop.staff("pending", json!({})).await);
        lap("the list of what waits");
    }
    assert_eq!(stripe.ledger().refunds.len(), ROUNDS);
    let medians = times.into_iter().map(|(name, times)| format!("{name} {:.1?}", crate::percentile(times, 50)));
    println!("With {past} past bookings and {holds} holds: {}.", medians.collect::<Vec<_>>().join(", "));
    shop.advance(3600);
    let started = Instant::now();
    payments.run().await.expect("a run");
    println!("Ending those holds: {:.1?}.", started.elapsed());
}

pub async fn measure() {
    measure_with(0, 0).await;
    measure_with(50_000, 200).await;
}
