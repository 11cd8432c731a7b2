//! What the business file says about texts to customers: their language, and the owner's own wording.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::name::words;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    #[default]
    En,
    Pt,
    Es,
}

impl Language {
    /// Reads a code, with or without a region, or a language's name: "pt", "pt-BR", "Spanish" or "español".
    pub fn parse(typed: &str) -> Option<Self> {
        // Only the first word can be a code. In "ca-ES", the second is a region.
        words(typed).iter().enumerate().find_map(|(n, word)| match (n, word.as_str()) {
            (0, "en") | (_, "english" | "ingles") => Some(Self::En),
            (0, "pt") | (_, "portuguese" | "portugues") => Some(Self::Pt),
            (0, "es") | (_, "spanish" | "espanol" | "espanhol" | "castellano") => Some(Self::Es),
            _ => None,
        })
    }
}

/// A kind of text. The kinds from `Party` on are not whole texts, but sentences that are added to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TextKind {
    Booked,
    /// The booking was made or moved, and the business has yet to accept it.
    Awaiting,
    /// The booking waits for a deposit. WhatsApp sends this with the template of `Awaiting`.
    Held,
    Accepted,
    Declined,
    Moved,
    Cancelled,
    RequestDeclined,
    Reminder,
    Opening,
    Party,
    OneOfParty,
    Series,
    SeriesExcept,
    OtherDates,
    OneOfSeries,
    RestOfSeries,
    SomeOfSeries,
    RestMoved,
    SomeMoved,
    /// Where the booking is, in a business that has places.
    Place,
}

impl TextKind {
    /// The kinds that are whole texts.
    pub const WHOLE: [Self; 9] = [
        Self::Booked,
        Self::Awaiting,
        Self::Accepted,
        Self::Declined,
        Self::Moved,
        Self::Cancelled,
        Self::RequestDeclined,
        Self::Reminder,
        Self::Opening,
    ];
}

impl fmt::Display for TextKind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(out)
    }
}

/// The names that any text may have in braces. None of them is ever filled with a caller's own words.
const PLACEHOLDERS: [&str; 9] = ["business", "service", "staff", "date", "time", "place", "address", "phone", "link"];

/// The names that a text of this kind may have in braces.
pub fn placeholders(kind: TextKind) -> Vec<&'static str> {
    let own: &[_] = match kind {
        TextKind::Series => &["every", "until"],
        TextKind::SeriesExcept => &["every", "until", "dates"],
        TextKind::OtherDates => &["dates"],
        TextKind::SomeOfSeries | TextKind::RestMoved | TextKind::SomeMoved => &["count", "until"],
        _ => &[],
    };
    [&PLACEHOLDERS, own].concat()
}

/// The owner's wording for some kinds of text, which replaces the built-in wording.
pub type OwnTexts = BTreeMap<TextKind, String>;

/// Replaces each `{name}` in `text`. Fails with the first name for which `value` returns `None`.
pub fn fill<'v>(text: &str, value: impl Fn(&str) -> Option<&'v str>) -> Result<String, String> {
    let mut parts = text.split('{');
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (name, rest) = part.split_once('}').ok_or(part)?;
        filled.extend([value(name).ok_or(name)?, rest]);
    }
    Ok(filled)
}
