//! What a staff action says about itself, so that its command and its console event can be derived from it.
//!
//! The `slotkeeper` command makes a subcommand of each action. The first paragraph of the action's doc comment is the
//! subcommand's help. Each field is a flag, whose help is the first paragraph of the field's doc comment:
//!
//! | Field | On the command line |
//! |---|---|
//! | `reason: Option<String>` | `--reason REASON`, which is required if the field is not an `Option` |
//! | `calls_per_minute: Option<u32>` | `--calls-per-minute N` |
//! | `dry_run: bool` | `--dry-run` |
//! | `barred: Option<bool>` | `--barred`, `--barred yes` or `--barred no` |
//! | `keep: Vec<String>` | `--keep KEEP`, which may be repeated |
//! | `repeat: Option<Repeat>` | A flag for each field of `Repeat` |
//! | `cursor` | None, as the command follows cursors by itself |
//!
//! An action states only where its command differs from that, as a list of [`Usage`].

use slotkeeper_engine::Operation;

pub trait StaffAction: Operation {
    const COMMAND: CommandLine;
    /// The fields of an example call, as a JSON object. The action's console event in `infra/events/` is written from it.
    const EXAMPLE: &'static str = "{}";
}

/// How an action is taken with the `slotkeeper` command.
#[derive(Clone, Copy)]
pub enum CommandLine {
    /// The subcommand is derived from the action's fields.
    Derived(HelpGroup, &'static [Usage]),
    /// The subcommand is written in `infra/cli`, because it reads a file or asks for a secret.
    Custom(HelpGroup),
    /// Only other programs take the action.
    None,
}

/// The heading under which `slotkeeper --help` lists a subcommand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HelpGroup {
    Running,
    Setup,
    Agents,
    People,
    Pending,
    Diary,
    Money,
    Customers,
    Connections,
    Upkeep,
    Plumbing,
}

/// The name of one of an action's fields. A test fails if the action has no such field.
type FieldName = &'static str;

/// One way in which a subcommand differs from having a flag for each field.
#[derive(Clone, Copy)]
pub enum Usage {
    /// These fields are given in this order, without flags.
    Positional(&'static [FieldName]),
    /// This positional field takes several words, so that a name needs no quotation marks.
    Words(FieldName),
    /// This field's flag is `--name VALUE`. The fields that many actions have, such as `customer_phone`, need no such entry.
    Flag { field: FieldName, name: &'static str, value: &'static str },
    /// The help for this field, if the field is shared with a tool and so has a doc comment that is written for a model.
    Help(FieldName, &'static str),
    /// The items of this list may be given with commas between them.
    CommaSeparated(FieldName),
    /// The help lists the values of this enum, and any other is wrong usage.
    Choice(FieldName),
    /// The command needs this field, though the action can do without it.
    Required(FieldName),
    /// The command needs this field, unless one of the others is given.
    RequiredUnless(FieldName, &'static [FieldName]),
    /// This field cannot be given with any of the others.
    Conflicts(FieldName, &'static [FieldName]),
    /// Exactly one of these fields must be given.
    OneOf(&'static [FieldName]),
    /// These fields are for the desk, and have no flag.
    Omitted(&'static [FieldName]),
}
