//! The one text that may be on its way to Twilio.

use serde::{Deserialize, Serialize};

use crate::base::digest::Digest;
use crate::base::id::BookingId;
use crate::base::time::Instant;
use crate::business::texts::TextKind;
use crate::events::standing::Standing;
use crate::events::texting::Charge;

/// It is stored before the request is made. Twilio has no idempotency key, so a sender that finds one asks Twilio whether it
/// has the message before it sends anything else.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub id: String,
    /// The real time of the request.
    pub at: Instant,
    /// The digest of the token in the text's link, by which the message is known at Twilio. An opening has none.
    pub link: Option<Digest>,
    pub kind: TextKind,
    /// The text without its link or staff's messages.
    pub words: String,
    pub charge: Charge,
    /// The bookings that it is about. Its link opens the first.
    pub bookings: Vec<Covered>,
    /// For a reminder or an opening, the number of its held notice.
    pub held: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Covered {
    pub booking: BookingId,
    pub revision: u32,
    pub standing: Standing,
}
