//! `latest`, which an open desk polls to learn whether anything has changed.
//!
//! Its reply says nothing about bookings or customers, so it is the one answer that is not logged.

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::Serialize;
use slotkeeper_engine::arguments::LONGEST_TEXT;
use slotkeeper_engine::booking::repeating::{MAX_OCCURRENCES, MAX_WEEKS_APART};
use slotkeeper_engine::view::stamp;
use slotkeeper_engine::{Call, Engine};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::audit::Chain;
use slotkeeper_rules::base::limits;
use slotkeeper_rules::customer::search::MIN_DIGITS;
use slotkeeper_rules::report::MAX_DAYS_BY_DAY;
use slotkeeper_store::{Fault, booking_texts, log};

use crate::action::Action;

#[derive(Serialize, JsonSchema)]
pub struct Latest {
    /// How many changes the diary has had.
    changes: u64,
    /// This changes whenever the sending of texts has changed what `pending` lists, which the log does not record.
    texts: u64,
    /// The day that the desk shows for now. In the small hours that can be yesterday's date.
    today: NaiveDate,
    now: String,
    /// The actions that the desk may offer the caller.
    may: Vec<&'static str>,
    limits: Limits,
    /// The origin that new links name, such as `https://book.example.com`.
    site: Option<String>,
}

/// What the desk's forms hold their inputs to. Each is a maximum unless its name says otherwise, and a length is in
/// characters.
#[derive(Serialize, JsonSchema)]
struct Limits {
    name_length: usize,
    id_length: usize,
    address_length: usize,
    /// The business's own phone number.
    phone_length: usize,
    about_length: usize,
    how_to_pay_length: usize,
    description_length: usize,
    search_length: usize,
    search_min_digits: usize,
    customer_note_length: usize,
    block_reason_length: usize,
    /// What staff add to a customer's text.
    message_length: usize,
    /// The notes that a booking is made with. They can later grow to `notes_length`.
    new_notes_length: u64,
    notes_length: usize,
    visit_minutes: u32,
    visit_services: usize,
    /// A visit's services and the resources that they need, together.
    visit_uses: usize,
    repeat_count: u64,
    repeat_weeks: u64,
    daily_report_days: i64,
}

const LIMITS: Limits = Limits {
    name_length: limits::MAX_NAME,
    id_length: limits::MAX_ID,
    address_length: limits::MAX_ADDRESS,
    phone_length: limits::MAX_BUSINESS_PHONE,
    about_length: limits::MAX_ABOUT,
    how_to_pay_length: limits::MAX_HOW_TO_PAY,
    description_length: limits::MAX_DESCRIPTION,
    search_length: limits::MAX_QUERY,
    search_min_digits: MIN_DIGITS,
    customer_note_length: limits::MAX_CUSTOMER_NOTE,
    block_reason_length: limits::MAX_BLOCK_REASON,
    message_length: limits::MAX_ADDED_MESSAGE,
    new_notes_length: LONGEST_TEXT,
    notes_length: limits::MAX_NOTES,
    visit_minutes: limits::MAX_MINUTES,
    visit_services: limits::MAX_SEGMENTS,
    visit_uses: limits::MAX_USES,
    repeat_count: MAX_OCCURRENCES,
    repeat_weeks: MAX_WEEKS_APART,
    daily_report_days: MAX_DAYS_BY_DAY,
};

impl Latest {
    pub async fn of(engine: &Engine, call: &Call) -> Result<Self, Fault> {
        let business = call.config.business()?;
        let now = engine.world.now();
        let is_offered = |allowed: Allowed| matches!(allowed, Allowed::Desk(_)) && allowed.admits(&call.caller);
        let store = engine.store.of(&call.business);
        let changes = Chain::changes();
        let (head, status) = futures::try_join!(log::head(store, &changes), booking_texts::status(store))?;
        Ok(Self {
            changes: head.seq,
            texts: status.changes,
            today: business.business_day_of(now),
            now: stamp(now, &business.zone),
            may: Action::ALL.iter().filter(|it| is_offered(it.handler().allowed)).map(|it| it.name()).collect(),
            limits: LIMITS,
            site: call.host.site.clone(),
        })
    }
}
