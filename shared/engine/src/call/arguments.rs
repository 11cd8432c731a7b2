//! Reads arguments leniently in form and strictly in meaning, against the schema that the caller was shown.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::business::Business;
use slotkeeper_rules::business::lookup::Naming;

use crate::schema;

/// In characters, unless the schema states another limit.
pub const LONGEST_TEXT: u64 = 1000;

/// What n8n adds to a tool's arguments of its own accord.
const NOT_ARGUMENTS: [&str; 4] = ["toolCallId", "sessionId", "action", "chatInput"];

/// Given an optional argument's name and its text, says whether that text is a way of leaving the argument out.
type MeansNothing<'a> = &'a dyn Fn(&str, &str) -> bool;

pub fn read<T: DeserializeOwned + JsonSchema>(given: &Value) -> Result<T, Refusal> {
    read_with(given, &|_, _| false)
}

/// As [`read`], where a word such as "null" leaves an argument out, unless `business` has something of that name.
///
/// Only models get this leniency. In a staff action, leaving `staff` out often means everyone, so a loose word could block
/// the whole team's time.
pub(crate) fn read_from_a_model<T: DeserializeOwned + JsonSchema>(
    given: &Value,
    business: &Business,
) -> Result<T, Refusal> {
    read_with(given, &|name, text| {
        let is_nothing = ["null", "none", "undefined"].contains(&text);
        match name {
            "staff" | "professionalId" => {
                (is_nothing || ["any", "anyone"].contains(&text)) && business.member_by(Naming::Whole, text).is_err()
            }
            "extra_services" => is_nothing && business.service_by(Naming::Whole, text).is_err(),
            _ => is_nothing,
        }
    })
}

/// Reads a model's arguments into a type that has only some of them.
pub fn read_some<T: DeserializeOwned + JsonSchema>(given: &Value, business: &Business) -> Result<T, Refusal> {
    let schema = schema::of_arguments::<T>();
    let mut wanted = given.as_object().cloned().unwrap_or_default();
    wanted.retain(|name, _| schema["properties"].get(name).is_some());
    read_from_a_model(&wanted.into(), business)
}

fn read_with<T: DeserializeOwned + JsonSchema>(given: &Value, means_nothing: MeansNothing) -> Result<T, Refusal> {
    let tidied = tidy_all(given, &Value::Object(schema::of_arguments::<T>()), means_nothing)?;
    serde_path_to_error::deserialize(Value::Object(tidied)).map_err(|error| {
        let why: String = error.inner().to_string().chars().take(300).collect();
        BadInput::WrongValue { argument: error.path().to_string(), why }.into()
    })
}

fn tidy_all(given: &Value, schema: &Value, means_nothing: MeansNothing) -> Result<Map<String, Value>, BadInput> {
    let none = Map::new();
    let given = if given.is_null() { Some(&none) } else { given.as_object() };
    let given = given.ok_or(BadInput::ArgumentsNotAnObject)?;
    let known = schema["properties"].as_object().unwrap_or(&none);
    if let Some(unknown) =
        given.keys().find(|name| !known.contains_key(*name) && !NOT_ARGUMENTS.contains(&name.as_str()))
    {
        let argument = unknown.chars().take(100).collect();
        return Err(BadInput::UnknownArgument { argument, choices: known.keys().cloned().collect() });
    }

    let mut tidied = Map::new();
    for (name, property) in known {
        let required = schema["required"].as_array().is_some_and(|names| names.iter().any(|it| it == name));
        match given
            .get(name)
            .filter(|value| !value.is_null() && (required || !is_left_out(name, value, property, means_nothing)))
        {
            Some(value) => {
                tidied.insert(name.clone(), tidy(name, value, property, means_nothing)?);
            }
            None if required => return Err(BadInput::MissingArgument { argument: name.clone() }),
            None => {}
        }
    }
    Ok(tidied)
}

fn is_left_out(name: &str, value: &Value, schema: &Value, means_nothing: MeansNothing) -> bool {
    let Some(text) = value.as_str().map(|text| text.trim().to_lowercase()) else { return false };
    // With `minLength: 0`, empty text is kept as it is. It may clear a note, or leaving it out may mean everyone.
    if schema["minLength"] == 0 {
        return false;
    }
    let is_a_choice = schema["enum"].as_array().is_some_and(|choices| choices.iter().any(|choice| *choice == text));
    text.is_empty() || (!is_a_choice && means_nothing(name, &text))
}

fn tidy(name: &str, value: &Value, schema: &Value, means_nothing: MeansNothing) -> Result<Value, BadInput> {
    let argument = name.to_owned();
    let text = value.as_str().map(str::trim);
    match (schema["type"].as_str(), text) {
        // Models send phone numbers as JSON numbers. A phone number has at most 15 digits, which a float holds exactly.
        (Some("string"), None)
            if name.ends_with("phone") && value.as_f64().is_some_and(|it| it > 0.0 && it.fract() == 0.0) =>
        {
            Ok(value.as_f64().unwrap_or_default().to_string().into())
        }
        (Some("string"), None) => Err(BadInput::NotText { argument }),
        (Some("string"), Some(text)) => {
            let longest = schema["maxLength"].as_u64().unwrap_or(LONGEST_TEXT);
            if text.chars().count() as u64 > longest {
                return Err(BadInput::TooLong { argument, max: longest });
            }
            Ok(if schema["enum"].is_array() { text.to_lowercase().into() } else { text.into() })
        }
        (Some("boolean"), _) => {
            let flag = value.as_bool().or_else(|| text?.to_lowercase().parse().ok());
            flag.map(Value::from).ok_or(BadInput::NotTrueOrFalse { argument })
        }
        (Some("integer"), _) => {
            let number = value.as_u64().or_else(|| text?.parse().ok());
            number.map(Value::from).ok_or(BadInput::NotAWholeNumber { argument })
        }
        // Models send a list of one as the bare value, or a whole list as its JSON text.
        (Some("array"), _) => {
            let parsed =
                text.map(|text| serde_json::from_str::<Vec<Value>>(text).unwrap_or_else(|_| vec![text.into()]));
            let items = value.as_array().or(parsed.as_ref()).ok_or(BadInput::NotAList { argument })?;
            let given = items
                .iter()
                .filter(|item| !item.is_null() && !is_left_out(name, item, &schema["items"], means_nothing));
            given.map(|item| tidy(name, item, &schema["items"], means_nothing)).collect()
        }
        (Some("object"), _) => tidy_all(value, schema, means_nothing)
            .map(Value::from)
            .map_err(|cause| BadInput::WrongInside { argument, cause: Box::new(cause) }),
        _ => Ok(value.clone()),
    }
}
