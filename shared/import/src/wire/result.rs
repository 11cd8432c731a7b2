//! What the import actions answer for each row.

use std::ops::Not;

use chrono::NaiveDateTime;
use serde::{Deserialize, Serialize};
use serde_json::json;
use slotkeeper_rules::base::id::{BookingId, ServiceId};
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::booking::Booking;

#[derive(Serialize)]
pub struct Imported {
    /// The results of the first rows, in order: as many as one transaction holds or, in a dry run, all of them.
    pub results: Vec<RowResult>,
    /// In a dry run, the bookings that would have been added and that later rows could overlap. The next call is sent them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub supposed: Vec<Booking>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RowOutcome {
    Added,
    /// The diary has the row already.
    Present,
    /// The row is left out, because a booking at its time was erased and may have been this customer's, or because the
    /// exported client has been erased.
    Erased,
    Refused,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct RowResult {
    pub outcome: RowOutcome,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The refusal's `reason`, which tells apart the many refusals whose `error` is `bad_input`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The row is upcoming, and the business is closed or the staff member is off at its time.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub outside_hours: bool,
    /// The row is present and has a phone number, but its booking has none.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub lacks_phone: bool,
    /// The client was recorded already, and her note lacks some of the row's.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub lacks_note: bool,
    /// The row's services and staff that the business does not have.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub former: Vec<String>,
    /// In a dry run, for an upcoming row that is not in the diary: the bookings that it may have moved from. A booking that
    /// was given for an earlier row of the call is not given again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lookalikes: Option<Vec<Lookalike>>,
    /// In a dry run, the services of imported visits that the row still describes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub kept_parts: Vec<VisitPart>,
    /// In a dry run, the other services of the imported visits that the row belongs to. The sender has the whole file, and
    /// so can tell which of them no row keeps.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_parts: Vec<VisitPart>,
    /// In a dry run, the row's services, if the row is not in the diary and so may be a service that has left a visit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub absent_services: Vec<ServiceId>,
}

impl RowResult {
    pub(crate) fn of(outcome: RowOutcome) -> Self {
        Self {
            outcome,
            error: None,
            message: None,
            reason: None,
            outside_hours: false,
            lacks_phone: false,
            lacks_note: false,
            former: vec![],
            lookalikes: None,
            kept_parts: vec![],
            other_parts: vec![],
            absent_services: vec![],
        }
    }

    pub(crate) fn refused(refusal: &Refusal) -> Self {
        Self {
            error: Some(refusal.code().into()),
            message: Some(refusal.to_string()),
            reason: json!(refusal)["reason"].as_str().map(String::from),
            ..Self::of(RowOutcome::Refused)
        }
    }
}

/// An upcoming booking that was imported for a row's customer and services, at another time. Only the sender has the
/// whole file, and so can tell whether another row accounts for it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Lookalike {
    pub id: BookingId,
    pub starts_at: NaiveDateTime,
    /// Where its row put it. This differs from `starts_at` once the booking has been moved here.
    pub imported_at: NaiveDateTime,
}

/// One service of an imported booking that has several.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct VisitPart {
    pub booking_id: BookingId,
    /// Where its line put it, even if the booking has been moved here since.
    pub imported_at: NaiveDateTime,
    pub service_id: ServiceId,
}
