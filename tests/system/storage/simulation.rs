//! The quick, fixed part of the fault simulation. The `simulate` binary runs the long one.

use std::collections::BTreeSet;

use slotkeeper_tests::simulation::{GUARDS, MONEY_GUARDS, Settings, money_shows_absence, run, shows_absence};

#[test]
fn the_guarantees_hold_under_faults() {
    let mut seen = BTreeSet::new();
    // Seed 2 starts in format 1, and seed 5 in format 2.
    let of_everything = [0, 1, 2, 5].map(|seed| Settings::new(seed, 330));
    for settings in of_everything.into_iter().chain([Settings::of_customers(3), Settings::of_series(0)]) {
        let report = run(settings);
        assert_eq!((report.violations, report.alarm), (vec![], None), "{settings:?}");
        seen.extend(report.faults.into_keys().chain(report.outcomes.into_keys()));
    }
    let faults = ["transaction conflict", "throttling", "500", "every reply lost", "duplicated invoke", "caller died"];
    let reads = ["stale read", "long half-visible", "lagging index", "unprocessed keys", "short page"];
    let news =
        ["sender died", "receiver down", "receiver's reply lost", "text not delivered", "events heard", "texts heard"];
    let outcomes = [
        "confirmed",
        "rescheduled",
        "cancelled",
        "pending_approval",
        "slot_taken",
        "limit_reached",
        "stale_request",
        "bad_transition",
        "ask_staff",
        "needs_first",
        "received",
        "line added",
        "line repeated",
        "course booked",
        "renamed",
        "booked at the other place",
        "series moved",
    ];
    for wanted in faults.iter().chain(&reads).chain(&news).chain(&outcomes) {
        assert!(seen.contains(*wanted), "the runs never came to {wanted}");
    }
}

#[test]
#[ignore = "slow, so .ci/run runs it apart"]
fn a_seed_replays_its_run() {
    let digest = |seed| run(Settings::new(seed, 60)).digest;
    let [first, again, other] = [8, 8, 7].map(digest);
    assert!(first == again && first != other);
}

#[test]
#[ignore = "slow, so .ci/run runs it apart"]
fn contention_alone_is_never_unavailable_with_sixty_four_callers() {
    let report = run(Settings { callers: 64, faults: false, news: false, ..Settings::new(0, 400) });
    assert_eq!((report.violations, report.outcomes.get("unavailable")), (vec![], None));
    assert!(report.faults["transaction conflict"] > 100);
}

#[test]
#[ignore = "slow, so .ci/run runs it apart"]
fn without_any_one_write_condition_the_checker_finds_a_violation() {
    // From `simulate --guards`. A change to the calls reshuffles every run, so the seeds after each are tried too.
    let seeds = [
        ("receipts", 0),
        ("log", 0),
        ("days", 3),
        ("visits", 7),
        ("bookings", 2),
        ("blocks", 0),
        ("keys", 0),
        ("business", 0),
        ("file_revision check", 7),
        ("waiters", 0),
        ("public", 0),
        ("callers", 36),
        ("alerts", 4),
        ("customers", 4),
        ("customer_terms", 1),
        ("phone_records", 15),
        ("phones", 66),
        ("phones check", 3),
        ("customers check", 37),
        ("bookings check", 7),
        ("messages", 0),
        ("wide_blocks", 62),
        ("wide_blocks check", 18),
        ("sessions", 1),
        ("calendars", 0),
        ("accounts", 3),
        ("usage", 15),
        ("endpoints", 0),
        ("feeds", 0),
        ("outbox", 0),
        ("post", 0),
        ("due", 6),
        ("holidays", 0),
        ("accounts check", 7),
        ("customer_records", 0),
        ("customer_records check", 3),
        ("customer_names", 4),
        ("texted check", 0),
        ("days check", 0),
        ("series_dates", 0),
    ];
    assert_eq!(seeds.map(|(guard, _)| guard)[..], GUARDS[..]);
    let check = |half: usize| {
        for (guard, first) in seeds.into_iter().skip(half).step_by(2) {
            let shows = |seed| shows_absence(guard, seed);
            assert!((first..first + 60).any(shows), "nothing went wrong without the condition on {guard}");
        }
    };
    std::thread::scope(|scope| {
        scope.spawn(|| check(0));
        check(1);
    });
}

#[test]
fn the_money_balances_under_faults() {
    let report = run(Settings { callers: 6, ..Settings::of_money(9000, 40) });
    assert_eq!((report.violations, report.alarm), (vec![], None));
    assert!(report.outcomes.contains_key("paid by card"));
}

#[test]
#[ignore = "slow, so .ci/run runs it apart"]
fn the_money_balances_through_every_fault_of_stripe() {
    let faults =
        ["Stripe unreachable", "Stripe's reply lost", "Stripe's 500 after the work", "timer died", "pay page died"];
    let outcomes = ["paid by card", "refunded by card", "hold lapsed", "credit spent"];
    let mut unseen = BTreeSet::from_iter(faults.into_iter().chain(outcomes));
    // A change to the calls reshuffles every run, so further seeds are tried until each has come up.
    for seed in 9001..9010 {
        let report = run(Settings::of_money(seed, 300));
        assert_eq!((report.violations, report.alarm), (vec![], None), "seed {seed}");
        unseen.retain(|it| !report.faults.contains_key(*it) && !report.outcomes.contains_key(*it));
        if unseen.is_empty() {
            return;
        }
    }
    panic!("no run came to {unseen:?}");
}

#[test]
#[ignore = "slow, so .ci/run runs it apart"]
fn without_any_one_write_condition_on_money_the_books_do_not_balance() {
    // From `simulate --money --guards`.
    let seeds = [
        ("checkouts", 9007),
        ("bookings", 9005),
        ("customers", 9000),
        ("customers check", 9000),
        ("customer_records", 9001),
        ("customer_records check", 9000),
    ];
    assert_eq!(seeds.map(|(guard, _)| guard), MONEY_GUARDS);
    for (guard, first) in seeds {
        let shows = |seed| money_shows_absence(guard, seed);
        assert!((first..first + 60).any(shows), "the books balanced without the condition on {guard}");
    }
}
