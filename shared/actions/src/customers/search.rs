//! Finding customers, and keeping a note on them or barring their number.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::customer::phone_record::{self, PhoneRecordChange};
use slotkeeper_engine::customer::search::{self, CustomerFilter, CustomerMatch};
use slotkeeper_engine::personal::Personal;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, view};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::limits::{MAX_CUSTOMER_NOTE, MAX_NAME, MAX_QUERY};
use slotkeeper_rules::base::name::check_customer_name;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::refusal::BadInput;
use slotkeeper_rules::base::time::Zone;
use slotkeeper_rules::customer::record::ListedBooking;
use slotkeeper_rules::customer::search::Search;

#[derive(Deserialize, JsonSchema)]
pub struct SearchCustomers {
    #[schemars(length(max = MAX_QUERY))]
    query: String,
}

#[derive(Serialize, JsonSchema)]
pub struct CustomerList {
    total: usize,
    customers: Personal<Vec<CustomerView>>,
}

#[derive(Serialize, JsonSchema)]
struct CustomerView {
    name: String,
    phone: Option<Phone>,
    verified: bool,
    note: String,
    barred: bool,
    /// The customer wants no texts, whether they told staff or Twilio.
    opted_out: bool,
    visits: usize,
    no_shows: usize,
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
    fn of(CustomerMatch { identity, summary, note, is_barred, wants_no_texts }: CustomerMatch, zone: &Zone) -> Self {
        let brief = |listed: ListedBooking| {
            let start = zone.wall(listed.start());
            Brief { id: listed.id, date: start.date().to_string(), start: view::clock(start) }
        };
        Self {
            name: identity.name,
            phone: identity.phone,
            verified: summary.is_verified,
            note,
            barred: is_barred,
            opted_out: wants_no_texts,
            visits: summary.visits,
            no_shows: summary.no_shows,
            last_visit: summary.last_visit.map(brief),
            next_booking: summary.next_booking.map(brief),
            truncated: !summary.is_whole,
        }
    }
}

impl Operation for SearchCustomers {
    const NAME: &str = "customers";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = Allowed::FRONT_DESK;
    type Output = CustomerList;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<CustomerList, Failure> {
        let search = Some(Search::parse(&self.query, context.business.country)?);
        let matches = search::find(context, &CustomerFilter { search, ..CustomerFilter::default() }).await?;
        let matches = matches.with_opt_outs(context).await?;
        Ok(CustomerList {
            total: matches.total,
            customers: matches.shown(|it| CustomerView::of(it, &context.business.zone)),
        })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct SetCustomer {
    customer_phone: String,
    /// Which of the customers who share the number the note is about.
    #[schemars(length(max = MAX_NAME))]
    customer_name: Option<String>,
    /// Replaces the earlier note. An empty text clears it.
    #[schemars(length(min = 0, max = MAX_CUSTOMER_NOTE))]
    note: Option<String>,
    /// The customer's note as the caller last saw it. If it has changed since, the action is refused.
    #[schemars(length(min = 0, max = MAX_CUSTOMER_NOTE))]
    if_note: Option<String>,
    barred: Option<bool>,
    /// True also forgets an opt-out at Twilio, for someone who has since sent START.
    texts: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
pub struct CustomerSet {
    barred: bool,
    /// Everyone who is known to use the number.
    customers: Personal<Vec<CustomerView>>,
}

impl Operation for SetCustomer {
    const NAME: &str = "set_customer";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::FRONT_DESK;
    type Output = CustomerSet;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<CustomerSet, Failure> {
        let phone = Phone::parse(&self.customer_phone, context.business.country)?;
        context.summary.phone = Some(phone.masked());
        self.customer_name.as_deref().map(check_customer_name).transpose()?;
        if self.customer_name.is_none() && self.note.is_none() && self.barred.is_none() && self.texts.is_none() {
            return Err(BadInput::NothingToNote.into());
        }
        let change = PhoneRecordChange {
            name: self.customer_name.as_deref(),
            note: self.note.as_deref(),
            if_note: self.if_note.as_deref(),
            barred: self.barred,
            texts: self.texts,
        };
        let (record, users) = phone_record::change(context, &phone, change).await?;
        Ok(CustomerSet {
            barred: record.is_barred,
            customers: users.shown(|it| CustomerView::of(it, &context.business.zone)),
        })
    }
}
