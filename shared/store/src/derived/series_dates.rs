//! One small item for each series, with its upcoming dates and any move of it that is under way.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::id::SeriesId;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;

use crate::Shelf;
use crate::db::item::ItemKey;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SeriesDates {
    pub series: Option<SeriesId>,
    /// The date of each active booking, in order.
    pub dates: Vec<NaiveDate>,
    /// The last date that the series had when staff said that it may end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dismissed: Option<NaiveDate>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moving: Option<UnfinishedMove>,
}

/// How far a move of the rest of a series has got. The bookings alone cannot show which of them have been shifted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UnfinishedMove {
    /// A digest of what was asked for.
    pub asked: Digest,
    pub began: Instant,
    /// Where the booking that was named started, before it was moved.
    pub from: Instant,
    pub days: i64,
    /// The key of the receipt whose reply lists the dates that have been dealt with.
    pub receipt: Digest,
}

pub(crate) fn key(series: &SeriesId) -> ItemKey {
    Shelf::SeriesDates.at(series)
}

/// The series and date under which a booking is noted, if it is.
pub(crate) fn noted(booking: &Booking, now: Instant) -> Option<(&SeriesId, NaiveDate)> {
    Some((booking.series.as_ref()?, booking.plan.promised.date())).filter(|_| booking.is_upcoming(now))
}
