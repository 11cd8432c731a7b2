//! The quick, fixed part of the fault simulation. The `simulate` binary runs the long one.

use std::collections::BTreeSet;

use slotkeeper_tests::simulation::{GUARDS, Settings, run, shows_absence};

#[test]
fn the_guarantees_hold_under_faults() {
    let mut seen = BTreeSet::new();
    for seed in 0..3 {
        let report = run(Settings::new(seed, 350));
        assert_eq!((report.violations, report.alarm), (vec![], None), "seed {seed}");
        seen.extend(report.faults.into_keys().chain(report.outcomes.into_keys()));
    }
    let faults = ["transaction conflict", "throttling", "500", "every reply lost", "duplicated invoke", "caller died"];
    let reads = ["stale read", "long half-visible", "lagging index", "unprocessed keys", "short page"];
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
    ];
    for wanted in faults.iter().chain(&reads).chain(&outcomes) {
        assert!(seen.contains(*wanted), "the runs never came to {wanted}");
    }
}

#[test]
fn a_seed_replays_its_run() {
    let digest = |seed| run(Settings::new(seed, 60)).digest;
    let [first, again, other] = [7, 7, 8].map(digest);
    assert!(first == again && first != other);
}

#[test]
fn contention_alone_is_never_unavailable_with_sixty_four_callers() {
    let report = run(Settings { callers: 64, faults: false, ..Settings::new(0, 400) });
    assert_eq!((report.violations, report.outcomes.get("unavailable")), (vec![], None));
    assert!(report.faults["transaction conflict"] > 100);
}

#[test]
#[ignore = "slow, so .ci/run runs it apart"]
fn without_any_one_write_condition_the_checker_finds_a_violation() {
    // From `simulate --guards`. A change to the calls reshuffles every run, so the seeds after each are tried too.
    let seeds: [u64; GUARDS.len()] =
        [0, 0, 0, 52, 4, 4, 2, 11, 94, 4, 0, 11, 13, 3, 0, 12, 12, 15, 0, 5, 11, 90, 1, 57, 5, 0, 0];
    // No seed is known for this one, which takes a whole round of an upgrade between a change's reading and its commit.
    for (guard, first) in GUARDS.into_iter().zip(seeds).filter(|(guard, _)| *guard != "customers check") {
        let shows = |seed| shows_absence(guard, seed);
        assert!((first..first + 60).any(shows), "nothing went wrong without the condition on {guard}");
    }
}
