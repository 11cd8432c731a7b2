use std::process::ExitCode;

use clap::Parser;
use slotkeeper_tests::simulation::{self, Settings, Tally};

const CALLS_PER_SEED: usize = 1000;

/// Runs the fault simulation, a thousand calls to a seed.
#[derive(Parser)]
struct Args {
    #[arg(long, default_value_t = 100)]
    seeds: u64,
    /// The first seed. To replay a failure, give its seed and `--seeds 1`
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Instead, find for each write condition the first seed whose short run shows its absence
    #[arg(long)]
    guards: bool,
    /// With --guards, only this one
    #[arg(long)]
    only: Option<String>,
    /// Make shorter runs, of only the errands that change customers' records
    #[arg(long, conflicts_with = "guards")]
    customers: bool,
    /// Make shorter runs, of only the errands that rearrange a series or book at two places
    #[arg(long, conflicts_with_all = ["guards", "customers"])]
    series: bool,
    /// Make shorter runs, of deposits, payments, refunds and packs. With --guards, try the conditions that keep those right
    #[arg(long, conflicts_with_all = ["customers", "series"])]
    money: bool,
}

fn main() -> ExitCode {
    let args = Args::parse();
    if args.guards {
        let guards = if args.money { &simulation::MONEY_GUARDS[..] } else { &simulation::GUARDS };
        let shows = if args.money { simulation::money_shows_absence } else { simulation::shows_absence };
        let first = |guard| (args.seed..args.seed + args.seeds).find(|seed| shows(guard, *seed));
        let wanted = guards.iter().copied().filter(|guard| args.only.as_ref().is_none_or(|only| only == guard));
        wanted.for_each(|guard| println!("{guard}: {:?}", first(guard)));
        return ExitCode::SUCCESS;
    }
    let mut calls = 0;
    let mut failed = 0;
    let mut faults = Tally::new();
    let mut outcomes = Tally::new();
    for seed in args.seed..args.seed + args.seeds {
        let settings = match (args.customers, args.series) {
            (true, _) => Settings::of_customers(seed),
            (_, true) => Settings::of_series(seed),
            _ if args.money => Settings::of_money(seed, 300),
            _ => Settings::new(seed, CALLS_PER_SEED),
        };
        let report = simulation::run(settings);
        let problems: Vec<&String> = report.violations.iter().chain(&report.alarm).collect();
        println!("seed {seed}: {} calls, {} violations", report.calls, problems.len());
        problems.iter().take(5).for_each(|problem| println!("  {problem}"));
        calls += report.calls;
        failed += u64::from(!problems.is_empty());
        for (total, part) in [(&mut faults, report.faults), (&mut outcomes, report.outcomes)] {
            for (name, count) in part {
                *total.entry(name).or_default() += count;
            }
        }
    }
    println!("Faults, {} in all: {faults:#?}\nOutcomes: {outcomes:#?}", faults.values().sum::<usize>());
    println!("{calls} calls; {failed} of {} seeds failed", args.seeds);
    if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
