//! The list of commands by task, and their completion in a shell.

use std::io::Write;

use clap::Command;
use clap_complete::Shell;
use slotkeeper_actions::Action;
use slotkeeper_actions::description::{CommandLine, HelpGroup};

use super::action::with_dashes;

/// Each group's heading, and the commands in it that are not staff actions: those before its actions, and those after them.
const GROUPS: [(HelpGroup, &str, &[&str], &[&str]); 11] = [
    (HelpGroup::Running, "Trying and running it", &["demo", "serve", "desk", "stdio"], &[]),
    (HelpGroup::Setup, "Setting up", &["init"], &["export"]),
    (HelpGroup::Agents, "Agents", &["connect", "doctor"], &[]),
    (HelpGroup::People, "People at the desk", &[], &[]),
    (HelpGroup::Pending, "What waits for you", &[], &[]),
    (HelpGroup::Diary, "The diary", &[], &[]),
    (HelpGroup::Money, "Payments and packs", &[], &[]),
    (HelpGroup::Customers, "Customers and figures", &[], &[]),
    (HelpGroup::Connections, "Texts, mail, cards and calendars", &[], &["whatsapp-templates"]),
    (HelpGroup::Upkeep, "Upkeep", &[], &["completions"]),
    (HelpGroup::Plumbing, "Plumbing", &["table", "invoke", "checkpoint"], &[]),
];

/// Each heading, with the names of the commands under it.
pub fn groups() -> [(&'static str, Vec<&'static str>); GROUPS.len()] {
    GROUPS.map(|(group, heading, before, after)| {
        let actions = Action::ALL.iter().filter(|action| {
            matches!(action.command_line(), CommandLine::Derived(own, _) | CommandLine::Custom(own) if own == group)
        });
        let actions: Vec<&str> = actions.map(|action| with_dashes(action.name())).collect();
        (heading, [before, &actions, after].concat())
    })
}

/// Makes the help of `command` list its subcommands in groups, where clap has only one heading for them all.
///
/// This describes every subcommand, and so is too slow for a command line that asks for no help.
pub fn with_groups(command: Command) -> Command {
    let mut described = command.clone();
    described.build();
    let line = |name: &&str| {
        let about = described.find_subcommand(name).and_then(Command::get_about).map(ToString::to_string);
        format!("  {name:<19}{}\n", about.unwrap_or_default())
    };
    let groups =
        groups().map(|(heading, names)| format!("{heading}:\n{}\n", names.iter().map(line).collect::<String>()));
    let options = "Options for every command:\n{options}";
    command
        .help_template(format!("{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\n{}{options}", groups.concat()))
}

pub fn completions(mut command: Command, shell: Shell) -> std::io::Result<()> {
    let mut script = vec![];
    clap_complete::generate(shell, &mut command, "slotkeeper", &mut script);
    std::io::stdout().write_all(&script)
}
