//! The parts of a refusal that are sentences of their own: what has a time, and what a service needs first.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

/// A person or room that a booking needs and cannot have.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, thiserror::Error)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Obstacle {
    #[error("{name} is busy with {}.", or_something_else(.occupant))]
    Staff { name: String, occupant: Option<Occupant> },
    #[error("{name} is busy with {}, counting {minutes} minutes to and from its place.", or_something_else(.occupant))]
    Travel { name: String, minutes: i64, occupant: Option<Occupant> },
    #[error("{name} is in use for {}.", or_something_else(.occupant))]
    Room { name: String, occupant: Option<Occupant> },
    /// The teacher who was to cover a session teaches another at that time.
    #[error("{name} has a session of their own then.")]
    OwnSession { name: String },
}

/// The booking or class that has a person's or a room's time. The times are local, as `HH:MM`.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Occupant {
    /// Left out for a class.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub booking_id: Option<String>,
    pub start: String,
    pub end: String,
}

fn or_something_else(occupant: &Option<Occupant>) -> String {
    match occupant {
        Some(Occupant { booking_id, start, end }) => {
            format!("{} from {start} to {end}", booking_id.as_deref().unwrap_or("a class"))
        }
        None => "something else".into(),
    }
}

/// What a service needs first, by name: "Colour needs Patch test first, at least 48 hours before."
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Prerequisite {
    pub service: String,
    /// The other services, any one of which will do.
    pub any_of: Vec<String>,
    /// An earlier visit for the same service will do too.
    pub or_itself: bool,
    pub hours_before: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within_days: Option<u32>,
}

impl fmt::Display for Prerequisite {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { service, any_of, or_itself, hours_before, within_days } = self;
        let choices = any_of.iter().cloned().chain(or_itself.then(|| format!("an earlier {service}")));
        write!(out, "{service} needs {} first", choices.collect::<Vec<_>>().join(" or "))?;
        if *hours_before > 0 {
            write!(out, ", at least {hours_before} hours before")?;
        }
        if let Some(days) = within_days {
            write!(out, ", within {days} days")?;
        }
        write!(out, ".")
    }
}
