//! Reading a stored booking of any format.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::booking::Booking;
use crate::booking::bill::Bill;
use crate::booking::payment::Recorder;

impl Serialize for Booking {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Booking {
    /// The one amount that formats 1 and 2 stored becomes the first payment. They kept no time for it, so it gets the visit's.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut booking = Self::deserialize(deserializer)?;
        let total = booking.paid_in_format_2.take().map(|paid| paid.minor);
        if let Some(status) = booking.payment_in_format_2.take() {
            booking.bill =
                Bill::stated(status, total, booking.plan.price().minor, booking.plan.start(), "", Recorder::Unknown);
        }
        Ok(booking)
    }
}
