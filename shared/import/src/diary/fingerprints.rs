//! The two hashes by which an imported booking remembers its row.
//!
//! They are stored as the booking's `origin`. The identity also gives the booking its id, which is why importing a row
//! again finds the booking and adds nothing.

use std::fmt;

use slotkeeper_rules::booking::Booking;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Fingerprints {
    /// The hash of the row's id. If the row has none, it is the same as `content`.
    pub identity: u64,
    /// The hash of the row's customer, services, staff and time.
    pub content: u64,
}

impl Fingerprints {
    /// `None` if `booking` was not imported.
    pub fn of(booking: &Booking) -> Option<Self> {
        let (identity, content) = booking.origin.as_ref()?.split_once('-')?;
        Some(Self {
            identity: u64::from_str_radix(identity, 16).ok()?,
            content: u64::from_str_radix(content, 16).ok()?,
        })
    }

    /// Whether the row had an id of its own.
    pub fn has_id(self) -> bool {
        self.identity != self.content
    }
}

impl fmt::Display for Fingerprints {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:016x}-{:016x}", self.identity, self.content)
    }
}
