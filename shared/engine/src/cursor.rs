//! Cursors: the opaque word with which a caller asks for the next page of a listing, or the next round of a job.

use std::borrow::Cow;

use base64::Engine as _;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_store::Fault;

/// How many items one page of a listing holds.
pub const PAGE_SIZE: usize = 200;
/// Raise this when the state that any cursor holds changes shape. Cursors that were given out before are then refused.
const VERSION: u32 = 1;
/// The largest state is a flood's list of bookings to cancel, which comes to about 10,000 characters.
const MAX_CHARACTERS: usize = 16_000;

/// The JSON array `[version, action, state]`, in URL-safe base64.
///
/// A cursor is not signed. Its state may say where to go on from, but must never grant access to anything.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cursor(String);

impl Cursor {
    pub fn new(action: &str, state: &impl Serialize) -> Result<Self, Fault> {
        Ok(Self(BASE64_URL_SAFE_NO_PAD.encode(serde_json::to_vec(&(VERSION, action, state))?)))
    }

    /// Gives back the state. Refuses a cursor that another action or another version gave.
    pub fn read<T: DeserializeOwned>(&self, action: &str) -> Result<T, Refusal> {
        let unreadable = |_| refusal("it is not one that this action gave");
        let json = BASE64_URL_SAFE_NO_PAD.decode(&self.0).unwrap_or_default();
        let (version, given_by, state): (u32, String, Value) = serde_json::from_slice(&json).map_err(unreadable)?;
        if version != VERSION {
            return Err(refusal("another version of Slotkeeper gave it"));
        }
        if given_by != action {
            return Err(refusal("another action gave it"));
        }
        serde_json::from_value(state).map_err(unreadable)
    }
}

/// Gives as many `items` as fit in a page of `max_bytes`, and always the first.
pub fn that_fit<T: Serialize>(items: impl Iterator<Item = T>, max_bytes: usize) -> Vec<T> {
    let mut shown = vec![];
    let mut bytes = 0;
    for item in items {
        bytes += serde_json::to_string(&item).map_or(0, |text| text.len() + 1);
        if bytes > max_bytes && !shown.is_empty() {
            break;
        }
        shown.push(item);
    }
    shown
}

pub fn refusal(why: &str) -> Refusal {
    BadInput::WrongValue { argument: "cursor".into(), why: format!("{why}. Start again without it") }.into()
}

impl JsonSchema for Cursor {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Cursor".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "maxLength": MAX_CHARACTERS})
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cursor_of_another_version_is_refused_although_its_state_fits() {
        let of_version = |version: u32| Cursor(BASE64_URL_SAFE_NO_PAD.encode(format!("[{version},\"waitlist\",200]")));
        assert_eq!(of_version(VERSION).read::<usize>("waitlist"), Ok(200));
        let refused = of_version(VERSION + 1).read::<usize>("waitlist").unwrap_err();
        assert!(refused.to_string().contains("another version"), "{refused}");
    }
}
