//! The room that one reply has for bookings' notes.
//!
//! A booking's notes can be 40 KB, and Lambda fails a reply of over 6 MB. On its way to an agent, a reply is repeated and then
//! escaped twice, which can make it six times as long.

use std::sync::atomic::{AtomicUsize, Ordering};

use slotkeeper_rules::booking::Booking;

use crate::personal::{Detail, Personal};

const MAX_BYTES: usize = 512 * 1024;
/// How much of each booking's notes is shown once the room is used up.
const SHORT_CHARACTERS: usize = 80;

/// A booking's notes, as one reply shows them.
pub struct Notes {
    /// `None` if it has none.
    pub text: Option<Personal>,
    pub is_truncated: bool,
}

/// Counts the bytes of notes that the reply holds so far.
#[derive(Debug, Default)]
pub struct RoomForNotes(AtomicUsize);

impl RoomForNotes {
    /// Takes room for the notes of `booking`, and says whether they all fit.
    pub fn take(&self, booking: &Booking) -> bool {
        self.take_text(&booking.customer.notes)
    }

    fn take_text(&self, text: &str) -> bool {
        let bytes = serde_json::json!(text).to_string().len();
        self.0.fetch_add(bytes, Ordering::Relaxed) + bytes <= MAX_BYTES
    }

    /// As [`Self::show`], for staff's note on a customer.
    pub fn show_text(&self, text: String) -> String {
        if self.take_text(&text) || text.chars().nth(SHORT_CHARACTERS).is_none() {
            return text;
        }
        text.chars().take(SHORT_CHARACTERS).chain(['…']).collect()
    }

    /// Gives all of the booking's notes while there is room, and after that only their start.
    pub fn show(&self, booking: &Booking) -> Notes {
        let text = Personal::on(booking, Detail::Notes).unless_empty();
        let is_truncated = !self.take(booking) && booking.customer.notes.chars().nth(SHORT_CHARACTERS).is_some();
        Notes { text: text.map(|text| if is_truncated { text.cut_to(SHORT_CHARACTERS) } else { text }), is_truncated }
    }
}
