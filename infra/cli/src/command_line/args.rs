//! The command line.

use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};
use slotkeeper_rules::access::role::Role;
use slotkeeper_rules::access::site::is_loopback;

use crate::backend::Options;
use crate::command_line::action::ActionCommand;
use crate::commands::business_file::Sample;
use crate::commands::import::ImportArgs;

/// Appointment booking for AI receptionists, over MCP.
///
/// Exit status: 0 done, 1 refused or failed, 2 wrong usage.
#[derive(Parser)]
#[command(name = "slotkeeper", version)]
pub struct Args {
    #[command(flatten)]
    pub options: Options,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Serve MCP at http://127.0.0.1:PORT/mcp, and the desk at /desk/. With no business yet, sets up a sample salon
    Serve {
        #[arg(long, default_value_t = crate::servers::port::MCP_PORT)]
        port: u16,
        /// The address of a tunnel to that port, for a phone or a hosted assistant
        #[arg(long, value_name = "URL", value_parser = tunnel)]
        public_url: Option<String>,
    },
    /// Serve MCP on standard input and output
    Stdio {
        /// customer, front_desk, owner or professional
        #[arg(long, default_value = "front_desk", value_parser = role)]
        role: Role,
        /// Whose assistant it is, for the role professional
        #[arg(long, value_name = "ID")]
        staff: Option<String>,
    },
    /// Serve the front-desk page on this machine, and print its address
    Desk {
        #[arg(long, default_value_t = 8788)]
        port: u16,
    },
    /// Serve a page that shows the guardrails at work, on throwaway data
    Demo {
        #[arg(long, default_value_t = 8789)]
        port: u16,
    },
    /// Make a key for a client, and print the settings to paste into it
    Connect {
        #[arg(value_parser = crate::commands::connect::client)]
        client: crate::commands::connect::Client,
        /// The endpoint's address [default: that of `serve`]
        #[arg(long)]
        url: Option<String>,
        /// [default: what suits the client]
        #[arg(long)]
        role: Option<String>,
    },
    /// Check an endpoint as a client would, and say what is wrong
    Doctor(crate::commands::doctor::Doctor),
    /// Write a commented business file to start from
    Init {
        #[arg(default_value = "business.toml")]
        file: PathBuf,
        #[arg(long, value_enum, default_value = "salon")]
        sample: Sample,
    },
    /// Set the services, staff, hours and rules from a business file
    Apply {
        file: PathBuf,
        /// Add a second or later business
        #[arg(long)]
        create: bool,
        /// Undo changes that were made at the desk, where the file does not have them
        #[arg(long)]
        overwrite: bool,
    },
    #[command(flatten)]
    Action(ActionCommand),
    /// Text customers through Twilio. The auth token comes from TWILIO_AUTH_TOKEN, or is asked for
    #[command(alias = "add_texts")]
    AddTexts(crate::commands::texts::AddTexts),
    /// Add bookings and clients from another diary's export: CSV, .xlsx, .xls or .ods
    Import(ImportArgs),
    /// Write bookings as CSV, to a file or standard output
    Export {
        file: Option<PathBuf>,
        /// First date [default: the first booking's]
        #[arg(long, value_name = "DATE")]
        from: Option<String>,
        /// Last date
        #[arg(long, value_name = "DATE")]
        to: Option<String>,
    },
    /// Check that the log is whole, and that the diary is what the log says
    Verify {
        /// A checkpoint, or the output of an earlier `verify --json`
        #[arg(long, value_name = "FILE")]
        checkpoint: Option<PathBuf>,
    },
    /// Verify what is new in the log, and keep a checkpoint. This also happens by itself, every hour
    Checkpoint {
        /// After restoring a backup: give up the last checkpoint, on the record. Needs --business and --by
        #[arg(long, value_name = "REASON")]
        restart: Option<String>,
    },
    /// Print a script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Send one staff-function payload from standard input, and print its reply
    Invoke,
    /// Serve empty tables in memory, for `cargo lambda watch`
    Table {
        #[arg(long, default_value_t = 8000)]
        port: u16,
    },
}

fn role(text: &str) -> Result<Role, serde_json::Error> {
    serde_json::from_value(text.replace('-', "_").into())
}

/// Its origin.
fn tunnel(text: &str) -> Result<String, &'static str> {
    let url = reqwest::Url::parse(text).ok().filter(|url| url.scheme() == "https" && !is_loopback(url));
    let origin = url
        .map(|url| (url.origin().ascii_serialization(), url))
        .filter(|(origin, url)| url.as_str() == format!("{origin}/"));
    Ok(origin.ok_or("give https:// and a public host, with nothing after it")?.0)
}

impl Args {
    /// Exits on options that do not go together. clap cannot tell when they stand on both sides of the command.
    pub fn checked(self) -> Self {
        let Options { data, stack, now, idempotency_key, business, by, .. } = &self.options;
        let is_one_change =
            matches!(self.command, Command::Action(_) | Command::Apply { .. } | Command::AddTexts(_) | Command::Invoke);
        let clash = match self.command {
            _ if stack.is_some() && data.is_some() => "--stack and --data cannot be used together",
            _ if stack.is_some() && now.is_some() => "--now cannot be used with --stack",
            Command::Serve { .. } if stack.is_some() => "a deployment serves MCP itself, at its McpUrl output",
            Command::Checkpoint { restart: Some(_) } if business.is_none() || by.is_none() => {
                "--restart needs --business and --by"
            }
            _ if idempotency_key.is_some() && !is_one_change => "--idempotency-key is for a single change",
            _ => return self,
        };
        Self::command().error(ErrorKind::ArgumentConflict, clash).exit()
    }
}

#[cfg(test)]
mod tests {
    use slotkeeper_actions::Action;

    use super::*;

    #[test]
    fn every_staff_action_is_a_command_but_the_desks_drawing_and_a_part_of_import() {
        let has_none = |name: &&str| Args::command().find_subcommand(name).is_none();
        assert_eq!(
            Action::ALL.iter().map(|action| action.name()).filter(has_none).collect::<Vec<_>>(),
            ["day", "import_clients"]
        );
    }
}
