//! The list of commands by task, and their completion in a shell.

use std::io::Write;

use clap::{Command, CommandFactory};
use clap_complete::Shell;

use crate::command_line::args::Args;

const GROUPS: [(&str, &str); 10] = [
    ("Trying and running it", "demo serve desk stdio"),
    ("Setting up", "init apply config import export"),
    ("Agents", "connect doctor create-key keys revoke-key"),
    ("People at the desk", "invite people sign-out remove-person"),
    ("What waits for you", "pending approve reject dismiss cancel-unverified"),
    ("The diary", "bookings booking find-slots book move cancel set-status edit block blocks unblock session waitlist"),
    ("Customers and figures", "customers customer set-customer erase report"),
    (
        "Texts, mail and calendars",
        "add-texts add-phone add-email add-webhook webhooks test-webhook resend-webhook remove-webhook \
         add-calendar calendars remove-calendar create-feed feeds revoke-feed",
    ),
    ("Upkeep", "audit verify upgrade completions"),
    ("Plumbing", "table invoke checkpoint"),
];

/// clap has only one heading for all commands.
pub fn command() -> Command {
    let command = Args::command();
    let line = |name| {
        let about = command.find_subcommand(name).and_then(Command::get_about).map(ToString::to_string);
        format!("  {name:<19}{}\n", about.unwrap_or_default())
    };
    let groups = GROUPS.map(|(title, names)| format!("{title}:\n{}\n", names.split(' ').map(line).collect::<String>()));
    let options = "Options for every command:\n{options}";
    command
        .help_template(format!("{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\n{}{options}", groups.concat()))
}

pub fn completions(shell: Shell) -> std::io::Result<()> {
    let mut script = vec![];
    clap_complete::generate(shell, &mut Args::command(), "slotkeeper", &mut script);
    std::io::stdout().write_all(&script)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_is_in_one_group() {
        let command = Args::command();
        let mut all: Vec<&str> = command.get_subcommands().map(Command::get_name).collect();
        let mut grouped: Vec<&str> = GROUPS.iter().flat_map(|(_, names)| names.split(' ')).collect();
        all.sort();
        grouped.sort();
        assert_eq!(grouped, all);
    }
}
