//! The command's own subcommands, and the parsing of a whole command line.

use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use slotkeeper_rules::access::role::Role;
use slotkeeper_rules::access::site::is_loopback;
use slotkeeper_rules::business::texts::Language;

use super::action::ActionCommand;
use super::help;
use crate::backend::{MCP_PORT, Options};
use crate::commands::business_file::Sample;
use crate::commands::connect;
use crate::commands::doctor::DoctorArgs;
use crate::commands::export::ExportArgs;
use crate::commands::import::ImportArgs;
use crate::commands::payments::AddPaymentsArgs;
use crate::commands::texts::{self, AddTextsArgs};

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
        #[arg(long, default_value_t = MCP_PORT)]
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
        #[arg(value_parser = connect::client)]
        client: connect::Client,
        /// The endpoint's address [default: the stack's, or that of `serve`]
        #[arg(long)]
        url: Option<String>,
        /// [default: what suits the client]
        #[arg(long)]
        role: Option<String>,
    },
    /// Check an endpoint as a client would, and say what is wrong
    Doctor(DoctorArgs),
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
    /// Text customers through Twilio. The secret comes from TWILIO_API_SECRET or TWILIO_AUTH_TOKEN, or is asked for
    #[command(alias = "add_texts")]
    AddTexts(AddTextsArgs),
    /// Take deposits by card, through Stripe. The key comes from STRIPE_SECRET_KEY, or is asked for
    #[command(alias = "add_payments")]
    AddPayments(AddPaymentsArgs),
    /// Print the wording of the WhatsApp templates, to submit at Twilio
    WhatsappTemplates {
        /// en, pt or es
        #[arg(value_parser = texts::language)]
        language: Language,
    },
    /// Add bookings and clients from another diary's export: CSV, .xlsx, .xls or .ods
    Import(ImportArgs),
    /// Write bookings or customers as CSV, or one customer as JSON, to a file or standard output
    Export(ExportArgs),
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

/// Reads a tunnel's address, and gives its origin.
fn tunnel(text: &str) -> Result<String, &'static str> {
    let url = reqwest::Url::parse(text).ok().filter(|url| url.scheme() == "https" && !is_loopback(url));
    let origin = url
        .map(|url| (url.origin().ascii_serialization(), url))
        .filter(|(origin, url)| url.as_str() == format!("{origin}/"));
    Ok(origin.ok_or("give https:// and a public host, with nothing after it")?.0)
}

impl Args {
    /// Reads this process's arguments. It exits on wrong usage, and after printing any help that was asked for.
    pub fn read() -> Self {
        // A request for help is an error to clap. Only then is the line read again, with the slow list of all commands.
        let matches =
            Self::command().try_get_matches().unwrap_or_else(|_| help::with_groups(Self::command()).get_matches());
        Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()).checked()
    }

    /// Exits if some options do not go together. clap cannot check that for options on both sides of the subcommand.
    fn checked(self) -> Self {
        let Options { data, stack, now, idempotency_key, business, by, .. } = &self.options;
        let is_one_change = matches!(
            self.command,
            Command::Action(_)
                | Command::Apply { .. }
                | Command::AddTexts(_)
                | Command::AddPayments(_)
                | Command::Invoke
        );
        let restarts = matches!(self.command, Command::Checkpoint { restart: Some(_) });
        let clash = if stack.is_some() && data.is_some() {
            "--stack and --data cannot be used together"
        } else if stack.is_some() && now.is_some() {
            "--now cannot be used with --stack"
        } else if stack.is_some() && matches!(self.command, Command::Serve { .. }) {
            "a deployment serves MCP itself, at its McpUrl output"
        } else if restarts && (business.is_none() || by.is_none()) {
            "--restart needs --business and --by"
        } else if idempotency_key.is_some() && !is_one_change {
            "--idempotency-key is for a single change"
        } else {
            return self;
        };
        Self::command().error(ErrorKind::ArgumentConflict, clash).exit()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_subcommand_has_arguments_that_clash() {
        Args::command().debug_assert();
    }

    #[test]
    fn the_help_lists_every_subcommand_once_and_no_other() {
        let command = Args::command();
        let mut all: Vec<&str> = command.get_subcommands().map(clap::Command::get_name).collect();
        let mut grouped: Vec<&str> = help::groups().into_iter().flat_map(|(_, names)| names).collect();
        all.sort();
        grouped.sort();
        assert_eq!(grouped, all);
    }
}
