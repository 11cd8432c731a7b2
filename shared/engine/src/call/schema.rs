//! JSON Schemas in the small dialect that every client accepts: one `type` a node, and no references or unions.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::{Map, Value, json};

pub type Schema = Map<String, Value>;

pub fn of_arguments<T: JsonSchema>() -> Schema {
    generate::<T>(SchemaSettings::draft2020_12().for_deserialize())
}

/// The schema has no `additionalProperties: false`, so that a reply can gain fields without breaking clients.
pub fn of_reply<T: JsonSchema>() -> Schema {
    let mut schema = generate::<T>(SchemaSettings::draft2020_12().for_serialize());
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.shift_insert(0, "ok".into(), json!({"type": "boolean"}));
    }
    schema
}

/// For `#[schemars(transform)]` on a reply. It keeps the reply's own fields whole. Of their fields it keeps the names and types, and
/// of any deeper object only that it is one. A client fetches the schemas for every conversation, and most of their bytes would
/// repeat the same booking.
pub fn abridge(schema: &mut schemars::Schema) {
    fn cut(node: &mut Value, has_fields: bool) {
        let Some(node) = node.as_object_mut() else { return };
        node.retain(|keyword, _| match keyword.as_str() {
            "properties" => has_fields,
            keyword => !["required", "description"].contains(&keyword),
        });
        node.get_mut("items").into_iter().for_each(|items| cut(items, has_fields));
        let fields = node.get_mut("properties").and_then(Value::as_object_mut);
        fields.into_iter().flat_map(Map::values_mut).for_each(|field| cut(field, false));
    }
    let fields = schema.get_mut("properties").and_then(Value::as_object_mut);
    for field in fields.into_iter().flat_map(Map::values_mut) {
        let description = field.get("description").cloned();
        cut(field, true);
        if let Some(description) = description {
            field["description"] = description;
        }
    }
}

fn generate<T: JsonSchema>(settings: SchemaSettings) -> Schema {
    let settings = settings.with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let schema = settings.with_transform(RecursiveTransform(simplify)).into_generator().into_root_schema_for::<T>();
    let mut schema = schema.as_object().cloned().unwrap_or_default();
    schema.entry("properties").or_insert(json!({}));
    schema
}

/// An optional value is left out and is never null, so `null` is removed from types and enums.
fn simplify(schema: &mut schemars::Schema) {
    let Some(node) = schema.as_object_mut() else { return };
    node.retain(|keyword, _| !["title", "format", "minimum", "default"].contains(&keyword.as_str()));
    node.retain(|keyword, value| keyword != "additionalProperties" || !value.is_boolean());
    if let Some(Value::Array(types)) = node.get("type") {
        let only = types.iter().find(|name| *name != "null").cloned();
        node.insert("type".into(), only.unwrap_or_default());
    }
    if let Some(Value::Array(choices)) = node.get_mut("enum") {
        choices.retain(|choice| !choice.is_null());
    }
    if let Some(Value::String(description)) = node.get_mut("description") {
        *description = description.replace('\n', " ");
    }
}
