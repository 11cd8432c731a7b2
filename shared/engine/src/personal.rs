//! What a reply may show and a receipt may not keep: a customer's details, and secrets.
//!
//! [`Personal`] is serialised inside a mark: `{"$personal": SOURCE, "value": VALUE}`. The caller gets the reply [`shown`], with
//! only the values. The receipt keeps it [`blanked`], with only the sources, so erasure need not find receipts.

use std::borrow::Cow;
use std::collections::BTreeMap;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::contact::Contact;

const MARK: &str = "$personal";
/// A receipt is one DynamoDB item. A closure can conflict with more bookings than one item can list.
const MAX_KEPT_OF_A_LIST: usize = 5000;

#[derive(Clone, Debug, Serialize)]
pub struct Personal<T = String> {
    #[serde(rename = "$personal")]
    source: Option<Source>,
    value: T,
}

/// Where the value is stored. A repeated reply reads it from there again.
pub(crate) type Source = (BookingId, Detail);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Detail {
    Name,
    Phone,
    /// The number that the booking was made under.
    GivenPhone,
    Notes,
    RequestReason,
}

impl Detail {
    pub(crate) fn of(self, contact: &Contact) -> String {
        match self {
            Self::Name => contact.name.clone(),
            Self::Phone => contact.phone.as_ref().map(ToString::to_string).unwrap_or_default(),
            Self::GivenPhone => contact.phone_as_given().map(ToString::to_string).unwrap_or_default(),
            Self::Notes => contact.notes.clone(),
            Self::RequestReason => contact.request_reason.clone().unwrap_or_default(),
        }
    }
}

impl Personal {
    pub fn on(booking: &Booking, detail: Detail) -> Self {
        Self { value: detail.of(&booking.customer), source: Some((booking.id.clone(), detail)) }
    }

    /// Keeps only the first `characters` of the value, and adds an ellipsis.
    pub(crate) fn cut_to(self, characters: usize) -> Self {
        Self { value: self.value.chars().take(characters).chain(['…']).collect(), ..self }
    }

    pub fn unless_empty(self) -> Option<Self> {
        (!self.value.is_empty()).then_some(self)
    }
}

impl<T> Personal<T> {
    /// A value that is shown only once, such as a new key. A repeated reply leaves its field out.
    pub fn once(value: T) -> Self {
        Self { value, source: None }
    }
}

impl<T: JsonSchema> JsonSchema for Personal<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<T>()
    }
}

/// Calls `visit` for each mark that is inside no other, and drops the fields that it makes null.
pub(crate) fn each_mark(value: &mut Value, visit: &mut impl FnMut(Option<Source>, &mut Value)) {
    match value {
        Value::Object(fields) if fields.contains_key(MARK) => visit(Source::deserialize(&fields[MARK]).ok(), value),
        Value::Object(fields) => fields.retain(|_, field| {
            let was_null = field.is_null();
            each_mark(field, visit);
            was_null || !field.is_null()
        }),
        Value::Array(items) => items.iter_mut().for_each(|item| each_mark(item, visit)),
        _ => {}
    }
}

/// Replaces each mark by its value.
pub fn shown(mut marked: Value) -> Value {
    each_mark(&mut marked, &mut |_, mark| *mark = shown(mark["value"].take()));
    marked
}

/// Replaces each of the `titles` wherever a text has it.
fn retitle(value: &mut Value, titles: &BTreeMap<String, String>) {
    match value {
        Value::String(text) => {
            for (title, nameless) in titles {
                *text = text.replace(title, nameless);
            }
        }
        Value::Object(fields) => fields.values_mut().for_each(|field| retitle(field, titles)),
        Value::Array(items) => items.iter_mut().for_each(|item| retitle(item, titles)),
        _ => {}
    }
}

/// Removes the value from each mark, and customers' names from the imported `titles` that have them.
pub(crate) fn blanked(mut marked: Value, titles: &BTreeMap<String, String>) -> Value {
    retitle(&mut marked, titles);
    for list in
        marked.as_object_mut().into_iter().flat_map(|fields| fields.values_mut()).filter_map(Value::as_array_mut)
    {
        list.truncate(MAX_KEPT_OF_A_LIST);
    }
    each_mark(&mut marked, &mut |source, mark| *mark = source.map(|source| json!({MARK: source})).unwrap_or_default());
    marked
}
