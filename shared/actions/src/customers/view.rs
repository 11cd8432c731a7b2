//! A customer as staff see her.

use schemars::JsonSchema;
use serde::Serialize;
use slotkeeper_engine::customer::pack_view::PackView;
use slotkeeper_engine::customer::search::CustomerMatch;
use slotkeeper_engine::view;
use slotkeeper_rules::base::id::{BookingId, CustomerId};
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::time::Zone;
use slotkeeper_rules::business::texts::Language;
use slotkeeper_rules::customer::history::ListedBooking;

/// Who she is and how she is reached.
#[derive(Serialize, JsonSchema)]
pub struct CustomerDetails {
    /// Left out for a number that staff have noted or barred, on which no one is named.
    #[serde(skip_serializing_if = "Option::is_none")]
    customer_id: Option<CustomerId>,
    name: String,
    phone: Option<Phone>,
    /// Numbers that may find, book, move and cancel for her.
    other_phones: Vec<Phone>,
    /// Numbers that are only for staff to search and ring.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    spare_phones: Vec<Phone>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    other_names: Vec<String>,
    email: Option<String>,
    language: Option<Language>,
    /// "always" or "never", if staff have decided whether she pays deposits.
    #[serde(skip_serializing_if = "Option::is_none")]
    deposit: Option<&'static str>,
    /// In the order in which they end, with those that have.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    packs: Vec<PackView>,
    /// False if only unverified callers have given her name.
    verified: bool,
    barred: bool,
    visits: usize,
    no_shows: usize,
}

impl CustomerDetails {
    pub fn of(found: &CustomerMatch) -> Self {
        let customer = found.customer.clone();
        Self {
            customer_id: found.id(),
            packs: PackView::all(&customer, &found.summary.credits_spent),
            name: customer.name,
            phone: customer.phone,
            other_phones: customer.other_phones,
            spare_phones: customer.spare_phones,
            other_names: customer.other_names,
            email: customer.email,
            language: customer.language,
            deposit: customer.pays_deposits.map(|pays| if pays { "always" } else { "never" }),
            verified: customer.is_verified,
            barred: found.is_barred(),
            visits: found.summary.visits,
            no_shows: found.summary.no_shows,
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct CustomerView {
    #[serde(flatten)]
    details: CustomerDetails,
    /// The note on her whole number, followed by her own.
    note: String,
    /// The two parts of `note`, if her number has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    shared_note: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    own_note: Option<String>,
    /// The customer wants no texts, whether she told staff or Twilio.
    opted_out: bool,
    last_visit: Option<Brief>,
    next_booking: Option<Brief>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    truncated: bool,
}

#[derive(Serialize, JsonSchema)]
struct Brief {
    id: BookingId,
    date: String,
    start: String,
}

impl CustomerView {
    pub fn of(found: CustomerMatch, zone: &Zone) -> Self {
        let brief = |listed: ListedBooking| {
            let start = zone.wall(listed.start());
            Brief { id: listed.id, date: start.date().to_string(), start: view::clock(start) }
        };
        let shared_note = Some(found.shared_note().to_owned()).filter(|note| !note.is_empty());
        Self {
            details: CustomerDetails::of(&found),
            note: found.whole_note(),
            own_note: shared_note.as_ref().map(|_| found.customer.note.clone()),
            shared_note,
            opted_out: !found.gets_texts(),
            last_visit: found.summary.last_visit.map(brief),
            next_booking: found.summary.next_booking.map(brief),
            truncated: found.summary.is_truncated,
        }
    }
}
