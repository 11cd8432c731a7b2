//! A booking as the booking tools tell of it: whether it can go ahead, and the words to read out.

use schemars::JsonSchema;
use serde::Serialize;
use slotkeeper_engine::money::view::HowToPay;
use slotkeeper_engine::{CallContext, view};
use slotkeeper_language::Speaker;
use slotkeeper_rules::base::refusal::BadInput;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::business::texts::Language;
use slotkeeper_rules::customer::record::{Customer, language_for};
use slotkeeper_rules::lifecycle::Actor;

#[derive(Serialize, JsonSchema)]
pub struct Shown {
    #[serde(flatten)]
    booking: view::Booking,
    /// It cannot go ahead as it is. Offer to move it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    needs_change: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    late: bool,
}

/// One booking of a list, which has its own words.
#[derive(Serialize, JsonSchema)]
pub struct Told {
    say: String,
    #[serde(flatten)]
    how_to_pay: HowToPay,
    #[serde(flatten)]
    shown: Shown,
}

impl Shown {
    pub fn of(booking: &Booking, context: &CallContext) -> Self {
        Self { booking: context.shown(booking), needs_change: context.needs_change(booking), late: booking.late }
    }
}

impl Told {
    pub fn of(booking: &Booking, record: Option<&Customer>, context: &CallContext) -> Self {
        let say = speaker(booking, record, context).booking(booking, context.needs_change(booking), None);
        Self { say, how_to_pay: HowToPay::of([booking], context), shown: Shown::of(booking, context) }
    }
}

/// Speaks the language of the booking's customer. An unverified caller must learn nothing from her `record`.
pub fn speaker<'a>(booking: &Booking, record: Option<&Customer>, context: &CallContext<'a>) -> Speaker<'a> {
    let record = record.filter(|_| context.actor() != Actor::STRANGER);
    let speaker =
        Speaker::new(context.business, language_for(Some(&booking.customer), record, context.business), context.now);
    if context.actor() == Actor::STRANGER { speaker.silent_on_packs() } else { speaker }
}

/// The record of the booking's customer, if this call has read it.
pub fn record_read<'c>(booking: &Booking, context: &'c CallContext) -> Option<&'c Customer> {
    context.work.current_customer(booking.customer.id.as_ref()?)
}

/// Reads the argument `language`.
pub fn language(typed: &str) -> Result<Language, BadInput> {
    let why = "it must be en, pt or es; for any other language, leave it out".into();
    Language::parse(typed).ok_or(BadInput::WrongValue { argument: "language".into(), why })
}
