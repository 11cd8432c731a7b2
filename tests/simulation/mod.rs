//! A seeded simulation: the real router, tools, staff function and store, over a DynamoDB that misbehaves.
//!
//! It runs on one thread under tokio's paused clock, with every random choice drawn from the seed, so a seed replays a
//! run exactly. Adding, removing or reordering a call or a random draw changes every run, including the seeds that are
//! recorded for [`GUARDS`].
//!
//! Several `Driver`s run errands at once: see `agents` and `staff`. `wire` and `transactions` play DynamoDB, and keep
//! every commit. Afterwards, `checker` replays the commits into a `History`, and judges each by its own statement of
//! the rules. Runs with deposits and packs have errands and checks of their own, in `money`.

mod accounts;
mod agents;
mod callers;
mod checker;
mod conflicts;
mod customers;
mod formats;
mod identities;
mod money;
mod news;
mod note_lines;
mod page;
mod places;
mod quotas;
mod record_changes;
mod records;
pub mod revision;
mod rota;
mod rules;
mod secrets;
mod senders;
mod series;
mod staff;
mod strangers;
mod texts;
mod timetable;
mod transactions;
mod upgrade;
mod wire;

use std::collections::BTreeMap;
use std::time::Duration;

use futures::future::{join_all, join3};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use slotkeeper_embedded::{Database, store_over};

use self::callers::{Driver, Town};
use self::money::{Cashier, MONEY_ERRANDS, MoneyErrand};
use self::senders::Senders;
use self::wire::Wire;
use crate::shop::{Shop, outcome, with};

pub use self::transactions::{GUARDS, MONEY_GUARDS};

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub seed: u64,
    /// No new errand is started after this many calls.
    pub calls: usize,
    pub callers: u64,
    /// Without faults, requests still take time and transactions still conflict.
    pub faults: bool,
    /// One of [`GUARDS`], whose write conditions are dropped on the way to the database.
    pub without: Option<&'static str>,
    /// The only kinds of errand to run, apart from booking, by their numbers in `agents` and `staff`. Empty for no such limit.
    pub errands: &'static [u32],
    /// Whether owners and their assistants sign in, and edit the settings, during the run.
    pub accounts: bool,
    /// Whether webhooks and texts are sent during the run.
    pub news: bool,
    /// If there are any, the business takes deposits and sells packs, and these are the errands.
    pub money: &'static [MoneyErrand],
    /// How many past bookings a run has if it starts in format 1 or 2. The upgrade takes a round for every 10 or so.
    pub old_bookings: usize,
}

impl Settings {
    pub fn new(seed: u64, calls: usize) -> Self {
        Self {
            seed,
            calls,
            callers: 12,
            faults: true,
            without: None,
            errands: &[],
            accounts: true,
            news: seed.is_multiple_of(2),
            money: &[],
            old_bookings: 45,
        }
    }

    /// A short run in which everyone is changing customers' records, or booking.
    pub fn of_customers(seed: u64) -> Self {
        Self { errands: CUSTOMER_ERRANDS, accounts: false, news: false, old_bookings: 15, ..Self::new(seed, 250) }
    }

    /// A short run in which everyone is booking at both places, or booking and rearranging a series.
    pub fn of_series(seed: u64) -> Self {
        Self { errands: &[35, 36, 62, 63], accounts: false, old_bookings: 15, ..Self::new(seed, 120) }
    }

    /// A run in which everyone is paying, refunding or spending credits, and now and then using a page or changing a class or a series.
    pub fn of_money(seed: u64, calls: usize) -> Self {
        Self { errands: &[29, 41, 63], accounts: false, news: false, money: MONEY_ERRANDS, ..Self::new(seed, calls) }
    }
}

pub type Tally = BTreeMap<String, usize>;

#[derive(Debug)]
pub struct Report {
    pub calls: usize,
    /// What the independent checker found.
    pub violations: Vec<String>,
    /// What `verify` reported at the end, if it found something wrong.
    pub alarm: Option<String>,
    pub faults: Tally,
    pub outcomes: Tally,
    /// A hash of every reply, in order, by which two runs can be compared.
    pub digest: String,
}

pub fn run(settings: Settings) -> Report {
    let work = move || {
        // The SDK draws its jitter and its tokens from here.
        fastrand::seed(settings.seed);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build();
        runtime.expect("a runtime").block_on(simulate(settings))
    };
    // Unoptimised, a run needs more than the 2 MiB of stack that a test's thread has.
    let thread = std::thread::Builder::new().stack_size(8 << 20).spawn(work).expect("a thread");
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// The kinds of errand that change customers' records.
const CUSTOMER_ERRANDS: &[u32] = &[31, 32, 33, 34, 50, 51, 52, 53, 54, 60, 61];

/// The errands whose races need a guard that a random few would seldom miss.
fn errands_that_need(guard: &str) -> &'static [u32] {
    match guard {
        "visits" | "callers" => &[0],
        "blocks" => &[9, 10],
        "business" | "file_revision check" => &[11, 12],
        "keys" => &[13],
        "bookings check" => &[14],
        "waiters" => &[15],
        "alerts" => &[21, 22],
        "phones check" => &[23, 24],
        "customer_records check" => &[31, 32],
        "customer_names" => &[33],
        "messages" => &[36, 37],
        "sessions" => &[41, 42, 43],
        "calendars" | "holidays" => &[45],
        "days check" => &[62],
        "series_dates" => &[63],
        "customers check" => &[51, 53, 56, 58],
        "customer_records" | "phone_records" | "phones" => CUSTOMER_ERRANDS,
        _ => &[],
    }
}

/// Whether the checker finds a violation in a short run without `guard`. Panics if it finds one with every guard in place too.
pub fn shows_absence(guard: &'static str, seed: u64) -> bool {
    let violations = |without| {
        run(Settings {
            without: Some(without),
            errands: errands_that_need(guard),
            accounts: ["accounts", "accounts check", "usage"].contains(&guard),
            news: ["endpoints", "feeds", "outbox", "post", "due", "texted check"].contains(&guard),
            old_bookings: 15,
            ..Settings::new(seed, 60)
        })
        .violations
    };
    let shows = !violations(guard).is_empty();
    if shows {
        assert_eq!(violations("nothing"), [""; 0], "seed {seed}");
    }
    shows
}

/// Whether the checks on money find a violation in a short run without `guard`. Panics if the run has one with every guard in place too.
pub fn money_shows_absence(guard: &'static str, seed: u64) -> bool {
    let money = if guard.starts_with("customer") { &[MoneyErrand::Pack] } else { &[MoneyErrand::Deposit] };
    let violations = |without| {
        run(Settings { without: Some(without), money, callers: 6, ..Settings::of_money(seed, 40) }).violations
    };
    let shows = violations(guard).iter().any(|violation| violation.starts_with(money::MARK));
    if shows {
        assert_eq!(violations("nothing"), [""; 0], "seed {seed}");
    }
    shows
}

/// A shop with no business yet.
async fn open(rng: StdRng, settings: Settings) -> (Shop, Wire) {
    let database = Database::in_memory().expect("a database");
    let wire = Wire::new(database.clone(), rng, settings.without);
    let store = store_over(wire.clone());
    store.create_tables().await.expect("tables");
    (Shop::over(database, store, settings.seed), wire)
}

/// A shop whose requests take 10 ms on average and whose transactions conflict, but with no other fault.
pub async fn with_latency(config: Value, seed: u64) -> Shop {
    open(StdRng::seed_from_u64(seed), Settings::new(seed, 0)).await.0.furnished(config).await
}

async fn simulate(settings: Settings) -> Report {
    let mut rng = StdRng::seed_from_u64(settings.seed);
    let (shop, wire) = open(StdRng::from_rng(&mut rng), settings).await;
    let has_money = !settings.money.is_empty();
    // Every third run is upgraded, and each earlier format has its turn with news and without.
    let format = if has_money { 3 } else { [3, 3, 1, 3, 3, 2, 3, 3, 2, 3, 3, 1][(settings.seed % 12) as usize] };
    let shop = shop.furnished(if has_money { money::file() } else { upgrade::file_of_format(format) }).await;
    let mut town = Town::new(&shop, wire.clone(), settings.faults).await;
    // A short run with only a few kinds of errand meets their races far more often.
    if !settings.errands.is_empty() {
        town.errands = settings.errands.iter().map(|kind| 1 << kind).sum();
    } else if settings.without.is_some() {
        town.errands = rng.random::<u64>() & rng.random::<u64>();
    }
    let senders = if settings.news { Some(Senders::new(&town).await) } else { None };
    let cashier = if has_money { Some(Cashier::new(&shop, wire.clone()).await) } else { None };
    let mut operator = Driver::new(&town, StdRng::from_rng(&mut rng));
    let old = if format < 3 { operator.book_in_format(format, settings.old_bookings).await } else { Value::Null };

    wire.misbehave(settings.faults);
    let staff_one_in = if settings.errands.is_empty() { 4 } else { 2 };
    let errands = (0..settings.callers).map(|n| {
        let (town, cashier, mut caller) = (&town, &cashier, Driver::new(&town, StdRng::from_rng(&mut rng)));
        async move {
            while town.calls.borrow().len() < settings.calls {
                match cashier {
                    Some(cashier) => Box::pin(caller.handle_money(settings.money, cashier)).await,
                    None if n % staff_one_in == 0 => caller.as_staff().await,
                    None => caller.as_agent().await,
                }
            }
        }
    });
    let clock = async {
        loop {
            tokio::time::sleep(Duration::from_millis(100)).await;
            shop.advance(40);
        }
    };
    let mut sign_in_violations = vec![];
    let accounts = async {
        let mut caller = Driver::new(&town, StdRng::seed_from_u64(!settings.seed));
        while settings.accounts && town.calls.borrow().len() < settings.calls {
            sign_in_violations.extend(caller.come_and_go().await);
            if caller.rng.random_bool(0.2) {
                caller.edit_the_settings().await;
            }
        }
    };
    let connecting = join_all(senders.iter().map(Senders::connect));
    let everyone = async {
        futures::join!(join_all(errands), operator.upgrade(format, old), accounts, connecting);
        // The senders are always behind.
        tokio::time::sleep(Duration::from_secs(if settings.news { settings.calls as u64 / 30 } else { 0 })).await;
    };
    let timers = join3(clock, join_all(senders.iter().map(Senders::work)), join_all(cashier.iter().map(Cashier::work)));
    tokio::select! { biased; () = everyone => {}, _ = timers => {} }
    wire.misbehave(false);
    // Lets the transactions of callers who died run to their end.
    tokio::time::sleep(Duration::from_secs(60)).await;
    town.finish_changes_to_customers().await;

    let received = join_all(senders.map(Senders::finish)).await.pop();
    let calls = town.calls.take();
    let mut outcomes = Tally::new();
    let imbalances = match &cashier {
        Some(cashier) => cashier.balance(&calls, &mut outcomes).await,
        None => vec![],
    };
    let doubtful = shop.all("pending", "doubtful", json!({})).await;
    let pending = with(shop.staff("pending", json!({})).await, json!({"doubtful": doubtful}));
    let now = shop.engine.world.now().fixed_offset();
    let mut violations = checker::check(&shop.database, &wire.commits(), &calls, received.as_ref(), &pending, now);
    violations.extend(sign_in_violations.into_iter().map(String::from));
    violations.extend(imbalances);
    violations.extend(secrets::broken(&shop));
    // Without a guard, the diary may be in no state to be probed.
    if settings.without.is_none() && !has_money {
        violations.extend(Driver::new(&town, rng).probe().await);
    }
    let verified = if settings.without.is_none() { shop.verify(json!({})).await } else { Value::Null };
    let mut digest = Sha256::new();
    for call in &calls {
        *outcomes.entry(outcome(&call.reply).into()).or_default() += 1;
        if call.tool == note_lines::TOOL && call.reply["ok"] == true {
            let fate = if call.reply["noChange"] == true { "line repeated" } else { "line added" };
            *outcomes.entry(fate.into()).or_default() += 1;
        }
        let fates = [
            ("course booked", call.reply["dates"][1]["id"].is_string()),
            ("renamed", call.arguments["customer_name"].is_string() && call.reply["status"] == "rescheduled"),
            ("booked at the other place", call.reply["booking"]["place_id"] == "south"),
            ("series moved", call.reply["moved"][1].is_object()),
        ];
        for (fate, _) in fates.iter().filter(|(_, is)| *is) {
            *outcomes.entry((*fate).into()).or_default() += 1;
        }
        digest.update(call.reply.to_string());
    }
    if let Some(received) = received {
        outcomes.extend([("events heard".into(), received.events.len()), ("texts heard".into(), received.texts.len())]);
        outcomes.retain(|_, count| *count > 0);
    }
    let alarm = verified["message"].as_str().map(String::from);
    Report {
        calls: calls.len(),
        violations,
        alarm,
        faults: wire.faults(),
        outcomes,
        digest: hex::encode(digest.finalize()),
    }
}
