//! What a customer was shown, and so may confirm.

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use crate::base::id::{BookingId, ServiceId};
use crate::base::time::Instant;
use crate::booking::Booking;
use crate::booking::plan::Plan;
use crate::business::texts::Language;

/// How many previews are kept for one caller and subject. They share one DynamoDB item.
const MAX_KEPT: usize = 20;
pub const VALID_FOR: TimeDelta = TimeDelta::minutes(30);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Preview {
    /// The id that the booking will have. The preview is used up once a booking has it, so two confirmations that
    /// race can only make the same booking.
    pub booking: BookingId,
    pub plan: Plan,
    pub shown_at: Instant,
    /// The ids and plans of the rest of a party, or of a course.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub companions: Vec<(BookingId, Plan)>,
    /// Whether the preview had notes. The notes themselves are personal, so they are not stored here.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub had_notes: bool,
    /// The language that the preview was asked in, which a confirmation keeps if it names none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language: Option<Language>,
    /// See [`PaymentTerms::of_each`].
    #[serde(default)]
    pub terms: Vec<PaymentTerms>,
}

/// What a customer agrees to pay a booking with, beyond its price.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PaymentTerms {
    deposit_due: u64,
    /// The services that credits pay for.
    credits: Vec<ServiceId>,
}

impl PaymentTerms {
    /// It is empty if none of `bookings` has a deposit or a credit, as in a preview of format 2.
    pub fn of_each(bookings: &[Booking]) -> Vec<Self> {
        let each: Vec<Self> = bookings.iter().map(Self::of).collect();
        if each.iter().all(|it| *it == Self::default()) { vec![] } else { each }
    }

    fn of(booking: &Booking) -> Self {
        let credits = booking.bill.credits.iter().map(|credit| credit.service.clone()).collect();
        Self { deposit_due: booking.bill.deposit_due(), credits }
    }
}

impl Preview {
    pub fn of(booking: BookingId, plan: Plan, shown_at: Instant) -> Self {
        Self { booking, plan, shown_at, companions: vec![], had_notes: false, language: None, terms: vec![] }
    }

    /// Whether a confirmation that names this `language` contradicts the preview.
    pub fn has_other_language(&self, language: Option<Language>) -> bool {
        self.language.zip(language).is_some_and(|(shown, given)| shown != given)
    }

    /// The id and plan of each booking in the preview.
    pub fn party(&self) -> impl Iterator<Item = (&BookingId, &Plan)> {
        std::iter::once((&self.booking, &self.plan)).chain(self.companions.iter().map(|(id, plan)| (id, plan)))
    }
}

/// The previews shown to one key and caller for one customer, service and time, or for moves of one booking.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Previews(Vec<Preview>);

impl Previews {
    /// The previews that can still be confirmed, latest first.
    pub fn valid(&self, now: Instant) -> impl Iterator<Item = &Preview> {
        self.0.iter().rev().filter(move |preview| now - preview.shown_at <= VALID_FOR)
    }

    /// Adds a preview. It replaces any earlier one with the same start, place, services and staff.
    pub fn add(&mut self, preview: Preview) {
        let choice = |plan: &Plan| {
            (
                plan.start(),
                plan.place.clone(),
                plan.segments().map(|it| (it.service_id.clone(), it.staff_id.clone())).collect::<Vec<_>>(),
            )
        };
        self.0.retain(|old| preview.shown_at - old.shown_at <= VALID_FOR && choice(&old.plan) != choice(&preview.plan));
        self.0.push(preview);
        self.0.drain(..self.0.len().saturating_sub(MAX_KEPT));
    }
}
