//! Finding customers, and keeping a note on them or barring their number.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::customer::phone_record::{self, PhoneRecordChange};
use slotkeeper_engine::customer::search::{self, CustomerFilter, CustomerMatch};
use slotkeeper_engine::personal::Personal;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, shelves, view};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::limits::{MAX_CUSTOMER_NOTE, MAX_NAME, MAX_QUERY};
use slotkeeper_rules::base::name::check_customer_name;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::refusal::BadInput;
use slotkeeper_rules::base::time::Zone;
use slotkeeper_rules::customer::record::ListedBooking;
use slotkeeper_rules::customer::search::Search;
use slotkeeper_store::{Access, Shelf};

use crate::description::{CommandLine, HelpGroup, StaffAction, Usage};

/// Find customers by part of a name, a number or its last four digits, or a booking's id.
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

impl StaffAction for SearchCustomers {
    const COMMAND: CommandLine =
        CommandLine::Derived(HelpGroup::Customers, &[Usage::Positional(&["query"]), Usage::Words("query")]);
    const EXAMPLE: &str = r#"{"query": "carla"}"#;
}

impl Operation for SearchCustomers {
    const NAME: &str = "customers";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = Allowed::FRONT_DESK;
    const ACCESS: Access = shelves::SEARCH_CUSTOMERS.gets(&[Shelf::Texted]);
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

/// Keep a note on a customer, or bar their number.
#[derive(Deserialize, JsonSchema)]
pub struct SetCustomer {
    customer_phone: String,
    /// Whom the note is on, if several share the number or they are new.
    #[schemars(length(max = MAX_NAME))]
    customer_name: Option<String>,
    /// A note for staff and the owner's assistant, in place of the last. "" clears it.
    #[schemars(length(min = 0, max = MAX_CUSTOMER_NOTE))]
    note: Option<String>,
    /// The customer's note as the caller last saw it. If it has changed since, the action is refused.
    #[schemars(length(min = 0, max = MAX_CUSTOMER_NOTE))]
    if_note: Option<String>,
    /// Send the number's callers to staff. "no" lifts the bar.
    barred: Option<bool>,
    /// Whether they may be texted.
    ///
    /// True also forgets an opt-out at Twilio, for someone who has since sent START.
    texts: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
pub struct CustomerSet {
    barred: bool,
    /// Everyone who is known to use the number.
    customers: Personal<Vec<CustomerView>>,
}

impl StaffAction for SetCustomer {
    const COMMAND: CommandLine = CommandLine::Derived(
        HelpGroup::Customers,
        &[Usage::Positional(&["customer_phone"]), Usage::Omitted(&["if_note"])],
    );
    const EXAMPLE: &str = r#"{
        "customer_phone": "+55 11 95555-0100",
        "customer_name": "Carla Dias",
        "note": "Prefers mornings",
        "barred": false
    }"#;
}

impl Operation for SetCustomer {
    const NAME: &str = "set_customer";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::FRONT_DESK;
    const ACCESS: Access =
        shelves::CHANGE_CUSTOMER.and(shelves::SEARCH_CUSTOMERS).gets(&[Shelf::Texted]).deletes(&[Shelf::Texted]);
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
