//! Measures speed, scale and cost on this machine, and prints Markdown. It reads `/proc`, so it needs Linux.
//!
//! Build every binary first: `cargo build --release && target/release/benchmark`.

mod command;
mod cost;
mod crowd;
mod customers;
mod filling;
mod money;
mod past;
mod round;
mod scale;
mod search;
mod start;

use std::path::PathBuf;
use std::time::Duration;

use clap::{Parser, ValueEnum};

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Part {
    Start,
    Stdio,
    Cost,
    Crowd,
    Search,
    Filling,
    Customers,
    Records,
    Money,
    Texts,
    Desk,
    Businesses,
    Import,
    Verify,
    History,
}

#[derive(Parser)]
struct Args {
    /// [default: all]
    parts: Vec<Part>,
}

fn main() {
    let Args { parts } = Args::parse();
    for part in if parts.is_empty() { Part::value_variants() } else { &parts } {
        println!("\n### {part:?}\n");
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        let runtime = runtime.enable_all().start_paused(matches!(part, Part::Crowd)).build().expect("a runtime");
        match part {
            Part::Start => runtime.block_on(start::measure()),
            Part::Stdio => command::stdio(),
            Part::Cost => runtime.block_on(cost::measure()),
            Part::Crowd => runtime.block_on(crowd::measure()),
            Part::Search => runtime.block_on(search::measure()),
            Part::Filling => filling::measure(),
            Part::Customers => runtime.block_on(customers::measure()),
            Part::Records => command::records(),
            Part::Money => runtime.block_on(money::measure()),
            Part::Texts => command::texts(),
            Part::Desk => command::desk(),
            Part::Businesses => runtime.block_on(scale::businesses()),
            Part::Import => command::import(),
            Part::Verify => command::verify(),
            Part::History => runtime.block_on(scale::history()),
        }
    }
}

/// A binary that was built beside this one.
fn binary(name: &str) -> PathBuf {
    std::env::current_exe().expect("its own path").with_file_name(name)
}

fn percentile(mut times: Vec<Duration>, percent: usize) -> Duration {
    times.sort();
    times[times.len() * percent / 100]
}

/// The most memory that a running process has had, in MiB.
fn peak_mib(pid: u32) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?;
    Some(kib.parse::<f64>().ok()? / 1024.0)
}
