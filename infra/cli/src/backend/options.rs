//! The options that every command takes.

use std::path::PathBuf;

use chrono::DateTime;
use slotkeeper_rules::base::time::Instant;

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Options for every command")]
pub struct Options {
    /// The folder of the embedded database [default: in your data folder]
    #[arg(long, global = true, value_name = "DIR")]
    pub data: Option<PathBuf>,
    /// A deployment, reached with your own AWS credentials. NAME:BUSINESS goes through that business's alias
    #[arg(long, global = true, value_name = "NAME")]
    pub stack: Option<String>,
    /// Freeze the clock (not with --stack)
    #[arg(long, global = true, value_name = "RFC3339", value_parser = instant)]
    pub now: Option<Instant>,
    /// Which business, where there are several
    #[arg(long, global = true, value_name = "ID", env = "SLOTKEEPER_BUSINESS")]
    pub business: Option<String>,
    /// Your name, for the log
    #[arg(long, global = true, value_name = "NAME", env = "SLOTKEEPER_BY")]
    pub by: Option<String>,
    /// Repeating a change with the same key, within a week, makes it only once
    #[arg(long, global = true, value_name = "KEY")]
    pub idempotency_key: Option<String>,
    /// Print JSON instead of tables
    #[arg(long, global = true)]
    pub json: bool,
}

fn instant(text: &str) -> Result<Instant, String> {
    let instant = DateTime::parse_from_rfc3339(text).map_err(|_| "write it like 2027-01-11T08:00:00-03:00")?.to_utc();
    slotkeeper_rules::base::parse::diary_date(&instant.date_naive().to_string())
        .map(|_| instant)
        .map_err(|it| it.to_string())
}
