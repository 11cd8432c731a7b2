//! The desk's page has its types from the actions' own. With `INSTA_UPDATE=always`, this writes them anew.

use schemars::generate::SchemaSettings;
use serde_json::Value;
use slotkeeper_actions::{Action, DESK_SHAPES, Latest};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_tests::shop::list_or_none;

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../functions/desk/web/actions.d.ts");

fn either(kinds: impl Iterator<Item = String>) -> String {
    kinds.collect::<Vec<_>>().join(" | ")
}

/// In a reply, a field that may be left out is never null.
fn object(schema: &Value, is_reply: bool) -> String {
    let Some(fields) = schema["properties"].as_object() else {
        let values =
            schema.get("additionalProperties").map(|it| format!("Record<string, {}>", typescript(it, is_reply)));
        return values.unwrap_or("{}".into());
    };
    let field = |(name, field): (&String, &Value)| match typescript(field, is_reply) {
        kind if list_or_none(&schema["required"]).contains(&name.as_str().into()) => format!("{name}: {kind};"),
        kind => format!("{name}?: {};", kind.strip_suffix(" | null").filter(|_| is_reply).unwrap_or(&kind)),
    };
    format!("{{\n  {}\n}}", fields.iter().map(field).collect::<Vec<_>>().join("\n").replace('\n', "\n  "))
}

fn typescript(schema: &Value, is_reply: bool) -> String {
    let inner = |schema| typescript(schema, is_reply);
    let of_type = |kind: &Value| match kind.as_str().unwrap_or_default() {
        "object" => object(schema, is_reply),
        "array" if schema["maxItems"] == 2 => format!("[{0}, {0}]", inner(&schema["items"])),
        "array" => format!("Array<{}>", inner(&schema["items"])),
        "integer" => "number".into(),
        other => other.into(),
    };
    let own = match (&schema["$ref"], &schema["enum"], &schema["type"]) {
        (Value::String(path), ..) => path.rsplit('/').next().map(String::from),
        (_, Value::Array(choices), _) => Some(either(choices.iter().map(Value::to_string))),
        _ if !schema["const"].is_null() => Some(schema["const"].to_string()),
        (.., Value::Array(kinds)) => Some(either(kinds.iter().map(of_type))),
        (.., kind) => kind.is_string().then(|| of_type(kind)),
    };
    // Beside fields of its own, a choice that adds none is an empty object.
    let choice = |schema| Some(inner(schema)).filter(|it| own.is_none() || it != "unknown").unwrap_or("{}".into());
    let choices = schema["anyOf"].as_array().or(schema["oneOf"].as_array()).map(|it| either(it.iter().map(choice)));
    match (own, choices) {
        (Some(own), Some(choices)) => format!("{own} & ({choices})"),
        (own, choices) => own.or(choices).unwrap_or("unknown".into()),
    }
}

#[test]
fn the_pages_types_are_those_of_the_actions_that_it_may_take() {
    let offered = Action::ALL.iter().filter(|it| matches!(it.handler().allowed, Allowed::Desk(_))).map(|it| it.name());
    assert_eq!(offered.collect::<Vec<_>>(), DESK_SHAPES.iter().map(|shape| shape.name).collect::<Vec<_>>());

    let mut fields =
        SchemaSettings::default().for_deserialize().with(|it| it.inline_subschemas = true).into_generator();
    let (mut replies, mut text) = (SchemaSettings::default().for_serialize().into_generator(), String::new());
    for shape in DESK_SHAPES.iter().chain(&slotkeeper_desk::SHAPES) {
        let asked = typescript((shape.fields)(&mut fields).as_value(), false);
        let given = typescript((shape.reply)(&mut replies).as_value(), true);
        text += &format!(
            "\n{}: {{{}\n}};",
            shape.name,
            format!("\nfields: {asked};\nreply: {given};").replace('\n', "\n  ")
        );
    }
    text = format!("\ninterface Actions {{{}\n}}", text.replace('\n', "\n  "));
    let _ = (replies.subschema_for::<Latest>(), replies.subschema_for::<slotkeeper_desk::You>());
    replies.subschema_for::<slotkeeper_engine::Problem>();
    for (name, schema) in replies.definitions() {
        text += &format!("\ntype {name} = {};", typescript(schema, true));
    }
    let heading = "// Generated from the Rust types by tests/system/staff/desk_types.rs. Do not edit.";
    text = format!("{heading}\n\ndeclare namespace Api {{{}\n}}\n", text.replace('\n', "\n  "));
    if std::env::var("INSTA_UPDATE").is_ok_and(|it| it == "always")
        && std::fs::read_to_string(FILE).ok().as_ref() != Some(&text)
    {
        std::fs::write(FILE, &text).unwrap();
    }
    assert!(std::fs::read_to_string(FILE).unwrap() == text, "actions.d.ts is out of date");
}
