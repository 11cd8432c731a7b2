//! What is kept of a text while it is on its way, and afterwards. None of it is personal.

use chrono::TimeDelta;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::id::BookingId;
use crate::base::time::Instant;
use crate::business::texts::TextKind;
use crate::events::delivery::Queued;
use crate::events::owed::OwedText;
use crate::events::standing::Standing;

/// How long after a text Twilio is asked what became of it, for as long as it does not know.
const LOOKS: [TimeDelta; 3] = [TimeDelta::minutes(3), TimeDelta::minutes(15), TimeDelta::hours(2)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TextOutcome {
    /// Twilio took it. Some carriers never say more than that.
    Sent,
    Delivered,
    Undelivered,
    /// `slotkeeper serve` printed it, because no sender is connected.
    Printed,
}

/// The last text that was sent about one booking.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LastText {
    pub booking: BookingId,
    /// The id of the attempt that sent it.
    pub attempt: String,
    pub kind: TextKind,
    pub at: Instant,
    /// The text without its link or staff's messages.
    pub words: String,
    pub said: Standing,
    /// The booking's changes up to this revision have been texted.
    pub told_through: u32,
    /// The text had staff's messages for the revisions after this one.
    pub messages_after: u32,
    /// For a reminder, how many hours before the booking it was due.
    pub reminder_hours: Option<u32>,
    pub outcome: TextOutcome,
    pub error: Option<String>,
    /// What is owed again if the text turns out not to have arrived.
    pub settled: Option<OwedText>,
}

impl LastText {
    /// Whether this is the reminder that is due so many `hours` before `start`, and may have arrived.
    pub fn is_reminder(&self, start: Instant, hours: u32) -> bool {
        self.reminder_hours == Some(hours) && self.said.start == start && self.outcome != TextOutcome::Undelivered
    }
}

/// A text that Twilio has taken, and whose outcome is still to be looked up.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lookup {
    /// Twilio's id for the message.
    pub sid: String,
    pub attempt: String,
    pub bookings: Vec<BookingId>,
    /// The notice under which the text is listed if it was not delivered.
    pub notice: Queued,
    pub sent_at: Instant,
    /// How often Twilio has been asked.
    pub looks: usize,
}

impl Lookup {
    /// When to ask next. `None` once Twilio has been asked often enough.
    pub fn due(&self) -> Option<Instant> {
        LOOKS.get(self.looks).map(|wait| self.sent_at + *wait)
    }
}
