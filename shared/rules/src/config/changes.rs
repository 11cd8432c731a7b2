//! What an edit of the business file changes, setting by setting, for a person to review before saving it.
//!
//! It compares what the two files mean. For example, a staff member with no hours of her own works the business's, so
//! giving her hours of her own lists the days that she loses, although the old file never gave her those days in writing.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

#[derive(Debug, PartialEq, Serialize, JsonSchema)]
pub struct SettingChange {
    path: Vec<SettingStep>,
    #[serde(flatten)]
    effect: Effect,
}

/// One step of the path to a setting.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum SettingStep {
    /// A key of the file, such as `hours` or `mon`.
    Key(String),
    /// The name of a service, a staff member or a resource. Any other entry of a list goes by its position, from 1.
    Name(String),
}

#[derive(Debug, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Effect {
    /// A service, a staff member or a resource is new. Each of its settings follows as a change of its own.
    Added,
    Removed {
        ends_sign_ins: bool,
    },
    Changed {
        before: SettingValue,
        after: SettingValue,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum SettingValue {
    Flag(bool),
    /// A text or a number. It is empty if the file does not have the setting, or has an empty list.
    Text(String),
    List(Vec<String>),
    /// What holds on a date for which the file gives no times.
    SpecialHours(NoSpecialHours),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum NoSpecialHours {
    Usual,
    Closed,
    Off,
}

/// The changes that turn `old` into `new`, in the order of the file.
pub fn changes(old: &Value, new: &Value) -> Vec<SettingChange> {
    let before = Reader { file: old, other: new, services: [new, old] }.business();
    let after = Reader { file: new, other: old, services: [new, old] }.business();
    let mut found = vec![];
    compare(&before, &after, &[], &mut found);
    found
}

/// A setting, or a group of them.
#[derive(Clone)]
struct Setting {
    /// What matches it with its counterpart in the other file: its key, its id or its position.
    id: String,
    step: SettingStep,
    content: Content,
}

#[derive(Clone)]
enum Content {
    /// `default` is what holds in a file that leaves the setting out.
    Value {
        value: SettingValue,
        default: SettingValue,
    },
    Group(Vec<Setting>),
    /// A service, a staff member or a resource, which is added or removed as a whole.
    Entry(Vec<Setting>),
}

impl Setting {
    fn keyed(key: &str, content: Content) -> Self {
        Self { id: key.into(), step: SettingStep::Key(key.into()), content }
    }

    fn children(&self) -> &[Self] {
        match &self.content {
            Content::Group(children) | Content::Entry(children) => children,
            Content::Value { .. } => &[],
        }
    }
}

impl SettingValue {
    const NONE: Self = Self::Text(String::new());

    fn of(value: &Value) -> Self {
        match value {
            Value::Bool(flag) => Self::Flag(*flag),
            Value::Array(items) if !items.is_empty() => Self::List(items.iter().map(text).collect()),
            other => Self::Text(text(other)),
        }
    }
}

fn text(value: &Value) -> String {
    match value {
        Value::Null | Value::Array(_) => String::new(),
        Value::String(text) => text.clone(),
        // A browser sends a stored 45.0 back as 45.
        other => other.as_f64().map_or_else(|| other.to_string(), |number| number.to_string()),
    }
}

fn fields(table: &Value) -> impl Iterator<Item = (&String, &Value)> {
    table.as_object().into_iter().flatten()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// Any part of the file that means just what it says.
fn plain(value: &Value) -> Content {
    if value.is_object() {
        Content::Group(plain_fields(value))
    } else if value[0].is_object() {
        entries(value, plain_fields)
    } else {
        let default = if value.is_boolean() { SettingValue::Flag(false) } else { SettingValue::NONE };
        Content::Value { value: SettingValue::of(value), default }
    }
}

fn plain_fields(table: &Value) -> Vec<Setting> {
    fields(table).map(|(key, value)| Setting::keyed(key, plain(value))).collect()
}

fn entries(list: &Value, settings_of: impl Fn(&Value) -> Vec<Setting>) -> Content {
    let entry = |(position, item): (usize, &Value)| {
        let (id, content) = match item["id"].as_str() {
            Some(id) => (id.to_owned(), Content::Entry(settings_of(item))),
            None => (position.to_string(), Content::Group(settings_of(item))),
        };
        Setting { step: SettingStep::Name(item["name"].as_str().unwrap_or(&id).into()), id, content }
    };
    Content::Group((1..).zip(items(list)).map(entry).collect())
}

/// A date that is left out has the usual hours, and a date with an empty list has none.
fn special_hours(dates: &Value, when_empty: NoSpecialHours) -> Content {
    let date = |(date, hours): (&String, &Value)| {
        let mut value = SettingValue::of(hours);
        if value == SettingValue::NONE {
            value = SettingValue::SpecialHours(when_empty);
        }
        Setting::keyed(date, Content::Value { value, default: SettingValue::SpecialHours(NoSpecialHours::Usual) })
    };
    Content::Group(fields(dates).map(date).collect())
}

/// Reads `file` for a comparison with `other`.
struct Reader<'a> {
    file: &'a Value,
    other: &'a Value,
    /// The files in which a service's name is looked up, the new one first, so that a new name is only one change.
    services: [&'a Value; 2],
}

impl Reader<'_> {
    fn business(&self) -> Vec<Setting> {
        let content = |key: &str, value| match key {
            "special_hours" => special_hours(value, NoSpecialHours::Closed),
            "staff" => entries(value, |member| self.staff_member(member)),
            _ => plain(value),
        };
        fields(self.file).map(|(key, value)| Setting::keyed(key, content(key, value))).collect()
    }

    fn staff_member(&self, member: &Value) -> Vec<Setting> {
        let own_terms = |(id, terms): (&String, &Value)| Setting {
            id: id.clone(),
            step: SettingStep::Name(self.service_name(id)),
            content: plain(terms),
        };
        let content = |key: &str, value| match key {
            "special_hours" => special_hours(value, NoSpecialHours::Off),
            "new_customers" => Content::Value { value: SettingValue::of(value), default: SettingValue::Flag(true) },
            "services" => plain(&items(value).map(|id| self.service_name(&text(id))).collect()),
            "overrides" => Content::Group(fields(value).map(own_terms).collect()),
            _ => plain(value),
        };
        let others = fields(member).filter(|(key, _)| *key != "hours");
        let mut settings: Vec<Setting> = others.map(|(key, value)| Setting::keyed(key, content(key, value))).collect();

        let has_own_hours = |member: &Value| !member["hours"].is_null();
        let follows_the_business = !has_own_hours(member) && member["rota"].is_null();
        settings.push(Setting::keyed("works_whenever_we_are_open", plain(&follows_the_business.into())));
        if has_own_hours(member) {
            settings.push(Setting::keyed("hours", plain(&member["hours"])));
        } else if items(&self.other["staff"]).any(|it| it["id"] == member["id"] && has_own_hours(it)) {
            settings.push(Setting::keyed("hours", plain(&self.file["hours"])));
        }
        settings
    }

    fn service_name(&self, id: &str) -> String {
        let service = self.services.iter().flat_map(|file| items(&file["services"])).find(|it| it["id"] == id);
        service.and_then(|it| it["name"].as_str()).unwrap_or(id).into()
    }
}

fn compare(before: &[Setting], after: &[Setting], parent: &[SettingStep], found: &mut Vec<SettingChange>) {
    let kept_or_removed = before.iter().map(|old| (Some(old), after.iter().find(|new| new.id == old.id)));
    let added = after.iter().filter(|new| before.iter().all(|old| old.id != new.id)).map(|new| (None, Some(new)));
    for (old, new) in kept_or_removed.chain(added) {
        let Some(setting) = new.or(old) else { continue };
        let path = [parent, std::slice::from_ref(&setting.step)].concat();
        let old_children = old.map_or(&[][..], Setting::children);
        let new_children = new.map_or(&[][..], Setting::children);
        match &setting.content {
            Content::Entry(_) if new.is_none() => {
                let ends_sign_ins = parent == [SettingStep::Key("staff".into())];
                found.push(SettingChange { path, effect: Effect::Removed { ends_sign_ins } });
            }
            Content::Entry(settings) if old.is_none() => {
                found.push(SettingChange { path: path.clone(), effect: Effect::Added });
                // The path names it already.
                let identity: Vec<Setting> =
                    settings.iter().filter(|it| it.id == "id" || it.id == "name").cloned().collect();
                compare(&identity, settings, &path, found);
            }
            Content::Value { default, .. } if old_children.is_empty() => {
                let [before, after] = [old, new].map(|setting| match setting.map(|it| &it.content) {
                    Some(Content::Value { value, .. }) => value.clone(),
                    _ => default.clone(),
                });
                if before != after {
                    found.push(SettingChange { path, effect: Effect::Changed { before, after } });
                }
            }
            _ => compare(old_children, new_children, &path, found),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn salon() -> Value {
        json!({
            "hours": {"mon": ["09:00-17:00"], "sat": ["09:00-12:00"]},
            "special_hours": {"2027-12-24": []},
            "services": [{"id": "cut", "name": "Cut", "price": 45.0}],
            "staff": [{"id": "ana", "name": "Ana", "services": ["cut"], "overrides": {"cut": {"price": 70}}}],
        })
    }

    /// Each change that `edit` makes to the salon, as its path and the JSON of the rest.
    fn listed(edit: impl FnOnce(&mut Value)) -> Vec<(String, Value)> {
        let mut new = salon();
        edit(&mut new);
        let step = |(SettingStep::Key(text) | SettingStep::Name(text)): &SettingStep| text.clone();
        let line = |it: &SettingChange| (it.path.iter().map(step).collect::<Vec<_>>().join("/"), json!(it.effect));
        changes(&salon(), &new).iter().map(line).collect()
    }

    fn changed(path: &str, before: Value, after: Value) -> (String, Value) {
        (path.into(), json!({"kind": "changed", "before": before, "after": after}))
    }

    #[test]
    fn another_way_of_writing_a_setting_is_no_change() {
        let changes = listed(|file| {
            file["services"][0]["price"] = json!("45");
            file["services"][0]["needs_confirmation"] = json!(false);
            file["closed"] = json!([]);
        });
        assert_eq!(changes, []);
    }

    #[test]
    fn hours_of_her_own_are_compared_with_those_of_the_business() {
        let expected = [
            changed("staff/Ana/works_whenever_we_are_open", json!({"flag": true}), json!({"flag": false})),
            changed("staff/Ana/hours/sat", json!({"list": ["09:00-12:00"]}), json!({"text": ""})),
        ];
        assert_eq!(listed(|file| file["staff"][0]["hours"] = json!({"mon": ["09:00-17:00"]})), expected);
    }

    #[test]
    fn a_date_with_no_hours_differs_from_a_date_that_is_left_out() {
        let changes = listed(|file| {
            file["special_hours"] = json!({});
            file["staff"][0]["special_hours"] = json!({"2027-03-01": []});
        });
        let hours = |which| json!({"special_hours": which});
        let expected = [
            changed("special_hours/2027-12-24", hours("closed"), hours("usual")),
            changed("staff/Ana/special_hours/2027-03-01", hours("usual"), hours("off")),
        ];
        assert_eq!(changes, expected);
    }

    #[test]
    fn a_new_name_for_a_service_is_one_change() {
        let expected = [changed("services/Trim/name", json!({"text": "Cut"}), json!({"text": "Trim"}))];
        assert_eq!(listed(|file| file["services"][0]["name"] = json!("Trim")), expected);
    }

    #[test]
    fn an_added_entry_lists_its_settings_and_a_removed_one_does_not() {
        let changes = listed(|file| {
            file["services"] = json!([{"id": "dye", "name": "Dye", "price": 20}]);
            file["staff"] = json!([]);
        });
        let expected = [
            ("services/Cut".into(), json!({"kind": "removed", "ends_sign_ins": false})),
            ("services/Dye".into(), json!({"kind": "added"})),
            changed("services/Dye/price", json!({"text": ""}), json!({"text": "20"})),
            ("staff/Ana".into(), json!({"kind": "removed", "ends_sign_ins": true})),
        ];
        assert_eq!(changes, expected);
    }
}
