//! Derives a subcommand from each staff action's schema, and turns its arguments back into the action's payload.
//!
//! `slotkeeper_actions::description` says what each kind of field becomes, and how an action states an exception.

use clap::builder::{BoolishValueParser, PossibleValuesParser};
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgGroup, ArgMatches, Command, FromArgMatches, Subcommand, value_parser};
use serde_json::{Value, json};
use slotkeeper_actions::Action;
use slotkeeper_actions::description::{CommandLine, Usage};

/// The fields that many actions have, each with the name of its flag and of the flag's value.
const COMMON_FLAGS: [(&str, &str, &str); 9] = [
    ("customer_name", "name", "NAME"),
    ("customer_phone", "phone", "PHONE"),
    ("booking_id", "booking", "ID"),
    ("extra_services", "and", "SERVICE"),
    ("from", "from", "DATE"),
    ("to", "to", "DATE"),
    ("until", "until", "DATE"),
    ("after", "after", "TIME"),
    ("before", "before", "TIME"),
];

/// A staff action, with the payload that its arguments make.
pub struct ActionCommand {
    pub action: Action,
    pub payload: Value,
}

/// An action's or a field's name as it is typed, such as `find-slots`. clap takes only names that last as long as the process.
pub fn with_dashes(name: &str) -> &'static str {
    name.replace('_', "-").leak()
}

/// The action whose derived subcommand is called `name`, and how that subcommand differs from the usual.
fn derived(name: &str) -> Option<(Action, &'static [Usage])> {
    let action = Action::named(&name.replace('-', "_"))?;
    let CommandLine::Derived(_, usage) = action.command_line() else { return None };
    Some((action, usage))
}

impl Subcommand for ActionCommand {
    /// Adds only the subcommands' names. Building a schema is slow, so clap describes only the subcommand that is typed.
    fn augment_subcommands(command: Command) -> Command {
        let actions = Action::ALL.iter().filter(|action| matches!(action.command_line(), CommandLine::Derived(..)));
        command.subcommands(actions.map(|action| {
            let alias = action.name().contains('_').then_some(action.name());
            Command::new(with_dashes(action.name())).aliases(alias).defer(describe)
        }))
    }

    fn augment_subcommands_for_update(command: Command) -> Command {
        Self::augment_subcommands(command)
    }

    fn has_subcommand(name: &str) -> bool {
        derived(name).is_some()
    }
}

impl FromArgMatches for ActionCommand {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let (name, matches) = matches.subcommand().ok_or_else(|| clap::Error::new(ErrorKind::MissingSubcommand))?;
        let (action, usage) = derived(name).ok_or_else(|| clap::Error::new(ErrorKind::InvalidSubcommand))?;
        let mut payload = json!({"action": action.name()});
        for field in fields(&action.schema(), usage) {
            let Some(value) = field.value(matches) else { continue };
            match field.parent {
                Some(parent) => payload[parent][field.name] = value,
                None => payload[field.name] = value,
            }
        }
        Ok(Self { action, payload })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

/// Gives a derived subcommand its help and its arguments.
fn describe(command: Command) -> Command {
    let Some((action, usage)) = derived(command.get_name()) else { return command };
    let schema = action.schema();
    let fields = fields(&schema, usage);
    let command = command.about(summary(&schema)).args(fields.iter().map(|field| field.argument(&fields, usage)));
    command.groups(usage.iter().filter_map(|usage| match usage {
        Usage::OneOf(fields) => Some(ArgGroup::new(fields.join(" or ").leak() as &str).args(*fields).required(true)),
        _ => None,
    }))
}

/// The first paragraph of a doc comment, on one line and without its last full stop, as clap's own help has it.
fn summary(schema: &Value) -> String {
    let description = schema["description"].as_str().unwrap_or_default();
    let paragraph = description.split("\n\n").next().unwrap_or_default();
    paragraph.trim_end_matches('.').replace('\n', " ")
}

/// What a field holds, as far as the command line is concerned.
#[derive(Clone, Copy, PartialEq)]
enum FieldKind {
    Text,
    /// One text that is typed as several words.
    Words,
    Number,
    /// It is false unless its flag is given.
    Switch,
    /// It is true, false or left out.
    YesOrNo,
    List,
}

/// A field of an action that has an argument on the command line.
struct Field<'a> {
    name: &'static str,
    /// The field that holds it, if it is in a nested object, as `count` is in `repeat`.
    parent: Option<&'static str>,
    schema: &'a Value,
    kind: FieldKind,
    /// Whether the action, or the nested object, must have it.
    is_required: bool,
}

fn has_type(schema: &Value, name: &str) -> bool {
    schema["type"] == name || schema["type"].as_array().is_some_and(|types| types.iter().any(|it| it == name))
}

/// The fields of an action's schema that have arguments, with those of a nested object in its place.
fn fields<'a>(schema: &'a Value, usage: &[Usage]) -> Vec<Field<'a>> {
    let is_omitted = |name| usage.iter().any(|it| matches!(it, Usage::Omitted(fields) if fields.contains(&name)));
    let mut found = vec![];
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        let name: &'static str = name.clone().leak();
        if name == "cursor" || is_omitted(name) {
            continue;
        }
        if property["properties"].is_object() {
            found.extend(fields(property, usage).into_iter().map(|field| Field { parent: Some(name), ..field }));
            continue;
        }
        let kind = if has_type(property, "boolean") {
            if has_type(property, "null") { FieldKind::YesOrNo } else { FieldKind::Switch }
        } else if has_type(property, "integer") {
            FieldKind::Number
        } else if has_type(property, "array") {
            FieldKind::List
        } else if usage.iter().any(|it| matches!(it, Usage::Words(field) if *field == name)) {
            FieldKind::Words
        } else {
            FieldKind::Text
        };
        let is_required = schema["required"].as_array().is_some_and(|names| names.iter().any(|it| it == name));
        found.push(Field { name, parent: None, schema: property, kind, is_required });
    }
    found
}

impl Field<'_> {
    /// `all` has every field of the action.
    fn argument(&self, all: &[Field], usage: &[Usage]) -> Arg {
        let position = usage.iter().find_map(|usage| match usage {
            Usage::Positional(fields) => fields.iter().position(|field| *field == self.name),
            _ => None,
        });
        let mut arg = match position {
            Some(position) => Arg::new(self.name).index(position + 1).value_name(in_capitals(self.name)),
            None => self.flag(),
        };
        arg = match self.kind {
            FieldKind::Text => arg,
            FieldKind::Words => arg.num_args(1..).action(ArgAction::Append),
            FieldKind::List => arg.action(ArgAction::Append),
            FieldKind::Number => arg.value_name("N").value_parser(value_parser!(u64)),
            FieldKind::Switch => arg.value_name(None).action(ArgAction::SetTrue),
            FieldKind::YesOrNo => arg
                .value_name("yes|no")
                .num_args(0..=1)
                .default_missing_value("yes")
                .value_parser(BoolishValueParser::new())
                .hide_possible_values(true),
        };
        arg = if self.parent.is_some() {
            // A nested object may be left out, but any part of it needs the parts that are required.
            let others = all.iter().filter(|other| other.parent == self.parent && other.name != self.name);
            arg.requires_all(others.filter(|other| other.is_required).map(|other| other.name))
        } else {
            arg.required(self.is_required)
        };
        usage.iter().fold(arg.help(summary(self.schema)), |arg, usage| self.apply(*usage, arg))
    }

    fn flag(&self) -> Arg {
        let arg = Arg::new(self.name);
        match COMMON_FLAGS.iter().find(|(field, ..)| *field == self.name) {
            Some((_, flag, value)) => arg.long(flag).value_name(value),
            None => arg.long(with_dashes(self.name)).value_name(in_capitals(self.name)),
        }
    }

    /// Changes this field's argument as `usage` says, if that is about this field.
    fn apply(&self, usage: Usage, arg: Arg) -> Arg {
        match usage {
            Usage::Flag { field, name, value } if field == self.name => arg.long(name).value_name(value),
            Usage::Help(field, help) if field == self.name => arg.help(help),
            Usage::CommaSeparated(field) if field == self.name => arg.value_delimiter(','),
            Usage::Choice(field) if field == self.name => {
                let choices = self.schema["enum"].as_array().into_iter().flatten().filter_map(Value::as_str);
                arg.value_parser(PossibleValuesParser::new(choices.map(|choice| choice.to_owned().leak() as &str)))
            }
            Usage::Required(field) if field == self.name => arg.required(true),
            Usage::RequiredUnless(field, others) if field == self.name => arg.required_unless_present_any(others),
            Usage::Conflicts(field, others) if field == self.name => arg.conflicts_with_all(others),
            _ => arg,
        }
    }

    /// The field's value in the payload. `None` if it was not given.
    fn value(&self, matches: &ArgMatches) -> Option<Value> {
        let texts = || Some(matches.get_many::<String>(self.name)?.map(String::as_str).collect::<Vec<_>>());
        Some(match self.kind {
            FieldKind::Text | FieldKind::Words => texts()?.join(" ").into(),
            FieldKind::List => texts()?.into(),
            FieldKind::Number => json!(matches.get_one::<u64>(self.name)?),
            FieldKind::YesOrNo => json!(matches.get_one::<bool>(self.name)?),
            FieldKind::Switch if self.is_required => matches.get_flag(self.name).into(),
            FieldKind::Switch => matches.get_flag(self.name).then_some(true)?.into(),
        })
    }
}

fn in_capitals(name: &str) -> &'static str {
    name.to_uppercase().leak()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<Value, ErrorKind> {
        let command = ActionCommand::augment_subcommands(Command::new("slotkeeper").no_binary_name(true));
        let parsed = command.try_get_matches_from(line.split(' ')).and_then(|it| ActionCommand::from_arg_matches(&it));
        parsed.map(|parsed| parsed.payload).map_err(|error| error.kind())
    }

    #[test]
    fn a_command_line_becomes_its_actions_payload() {
        let cases = [
            ("keys", json!({"action": "keys"})),
            ("revoke_key KEY-1", json!({"action": "revoke_key", "key_id": "KEY-1"})),
            ("customers carla dias", json!({"action": "customers", "query": "carla dias"})),
            ("set-customer 555 --barred", json!({"action": "set_customer", "customer_phone": "555", "barred": true})),
            ("set-customer --texts no 555", json!({"action": "set_customer", "customer_phone": "555", "texts": false})),
            (
                "set-status BK-1 --payment none",
                json!({"action": "set_status", "booking_id": "BK-1", "payment_status": "none"}),
            ),
            (
                "find-slots --booking BK-1 --weekdays thu,fri --weekdays sat",
                json!({"action": "find_slots", "booking_id": "BK-1", "weekdays": ["thu", "fri", "sat"]}),
            ),
            (
                "book cut 2027-01-13 10:00 --name Lia --and dye --and dry --strict --count 4",
                json!({
                    "action": "book", "service": "cut", "date": "2027-01-13", "time": "10:00", "customer_name": "Lia",
                    "extra_services": ["dye", "dry"], "strict": true, "repeat": {"count": 4},
                }),
            ),
        ];
        for (line, payload) in cases {
            assert_eq!(parse(line), Ok(payload), "{line}");
        }
    }

    #[test]
    fn wrong_usage_is_refused_before_anything_is_sent() {
        let cases = [
            ("book cut 2027-01-13 10:00", ErrorKind::MissingRequiredArgument),
            ("book cut 2027-01-13 10:00 --name Lia --every-weeks 2", ErrorKind::MissingRequiredArgument),
            ("book cut 2027-01-13 10:00 --name Lia --count many", ErrorKind::ValueValidation),
            ("sign-out", ErrorKind::MissingRequiredArgument),
            ("set-status BK-1", ErrorKind::MissingRequiredArgument),
            ("erase --phone 555 --booking BK-1", ErrorKind::ArgumentConflict),
            ("session mat 2027-01-14 18:00 --cancel --add", ErrorKind::ArgumentConflict),
            ("report 2027-01-01 2027-01-31 --per year", ErrorKind::InvalidValue),
            ("block ana 2027-01-13 --if-new", ErrorKind::UnknownArgument),
            ("bookings --cursor x", ErrorKind::UnknownArgument),
        ];
        for (line, kind) in cases {
            assert_eq!(parse(line), Err(kind), "{line}");
        }
    }

    fn named_fields(usage: &Usage) -> Vec<&'static str> {
        match *usage {
            Usage::Positional(fields) | Usage::OneOf(fields) | Usage::Omitted(fields) => fields.to_vec(),
            Usage::RequiredUnless(field, others) | Usage::Conflicts(field, others) => [&[field], others].concat(),
            Usage::Words(field)
            | Usage::Flag { field, .. }
            | Usage::Help(field, _)
            | Usage::CommaSeparated(field)
            | Usage::Choice(field)
            | Usage::Required(field) => vec![field],
        }
    }

    #[test]
    fn each_action_has_help_and_the_fields_that_its_usage_names() {
        for (action, usage) in Action::ALL.iter().filter_map(|action| derived(action.name())) {
            let schema = action.schema();
            assert!(!summary(&schema).is_empty(), "{} has no doc comment", action.name());
            let all: Vec<&str> = fields(&schema, &[]).iter().map(|field| field.name).collect();
            let unknown = usage.iter().flat_map(named_fields).find(|field| !all.contains(field));
            assert_eq!(unknown, None, "in {}", action.name());
        }
    }
}
