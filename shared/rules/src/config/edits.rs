//! Which settings were changed at the desk, so that applying an older file cannot undo them unnoticed.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::refusal::Refusal;

/// If more settings than this were changed, every setting counts as changed.
const MAX_PATHS: usize = 500;
const MAX_NAMED: usize = 8;

/// The settings that were changed at the desk since a file was last applied. Each is a path such as
/// `services.haircut.price` or `closed.2027-02-09`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Edits(BTreeSet<String>);

/// Collects every setting under its path. An entry of a list is named by its id or its own text, so the list's order
/// makes no difference.
fn settings(value: &Value, path: String, found: &mut BTreeMap<String, String>) {
    let inside = |step: &str| if path.is_empty() { step.into() } else { format!("{path}.{step}") };
    match value {
        Value::Null => {}
        Value::Object(fields) => fields.iter().for_each(|(name, it)| settings(it, inside(name), found)),
        Value::Array(items) => items.iter().enumerate().for_each(|(n, it)| {
            settings(it, inside(it["id"].as_str().or(it.as_str()).unwrap_or(&n.to_string())), found)
        }),
        other => {
            let text = other.as_str().map_or_else(|| other.to_string(), String::from);
            // 90 and "90.00" are one price.
            let number = text.parse::<f64>().ok().filter(|_| path.ends_with(".price"));
            found.insert(path, number.map_or(text, |it| it.to_string()));
        }
    }
}

fn differences(old: &Value, new: &Value) -> BTreeSet<String> {
    let [old, new] = [old, new].map(|file| {
        let mut found = BTreeMap::new();
        settings(file, String::new(), &mut found);
        found
    });
    old.keys().chain(new.keys()).filter(|path| old.get(*path) != new.get(*path)).cloned().collect()
}

impl Edits {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// These edits, plus those that turn `old` into `new`.
    pub fn and(&self, old: &Value, new: &Value) -> Self {
        let all = &self.0 | &differences(old, new);
        Self(if all.len() > MAX_PATHS { [String::new()].into() } else { all })
    }

    /// Refuses a `file` that differs from the one `in_force` in any edited setting.
    pub fn check_kept(&self, in_force: &Value, file: &Value) -> Result<(), Refusal> {
        let mut lost: Vec<String> = differences(in_force, file).into_iter().collect();
        lost.retain(|path| self.0.contains(path) || self.0.contains(""));
        let more = lost.len().saturating_sub(MAX_NAMED);
        lost.truncate(MAX_NAMED);
        if lost.is_empty() { Ok(()) } else { Err(Refusal::UndoesTheDesk { settings: lost, more }) }
    }
}
