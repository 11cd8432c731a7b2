//! Adding or changing a customer, and noting or barring a number.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::cursor::{Cursor, that_fit};
use slotkeeper_engine::customer::change::CustomerChange;
use slotkeeper_engine::customer::search::{self, MAX_SEARCH_BYTES};
use slotkeeper_engine::jobs::{self, customer_change};
use slotkeeper_engine::personal::Personal;
use slotkeeper_engine::view::Warning;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, shelves};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::email::MAX_EMAIL;
use slotkeeper_rules::base::id::CustomerId;
use slotkeeper_rules::base::limits::{MAX_CUSTOMER_NOTE, MAX_FURTHER_PHONES, MAX_NAME};
use slotkeeper_rules::base::name::check_customer_name;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::business::Business;
use slotkeeper_rules::business::texts::Language;
use slotkeeper_store::Access;

use super::view::CustomerView;
use crate::description::{CommandLine, HelpGroup, StaffAction, Usage};
use crate::parse;

/// Add or change a customer, keep a note on her, or bar her number.
#[derive(Deserialize, JsonSchema)]
pub struct SetCustomer {
    /// Whom to change. A name or number is then her new one. Without an id, they say whom the change is for.
    customer_id: Option<String>,
    customer_phone: Option<String>,
    /// Her name. One that is new to the number adds a customer.
    #[schemars(length(max = MAX_NAME))]
    customer_name: Option<String>,
    /// Take her number off.
    #[serde(default)]
    no_phone: bool,
    /// Refuse if that name and number are a customer already.
    #[serde(default)]
    new: bool,
    /// A note for staff and the owner's assistant, in place of the last. "" clears it.
    #[schemars(length(min = 0, max = MAX_CUSTOMER_NOTE))]
    note: Option<String>,
    /// The customer's note as the caller last saw it. If it has changed since, the action is refused.
    #[schemars(length(min = 0))]
    if_note: Option<String>,
    /// A note about everyone on her main number, in place of the last. "" clears it.
    #[schemars(length(min = 0, max = MAX_CUSTOMER_NOTE))]
    shared_note: Option<String>,
    /// Send the callers of her main number, and anyone who acts for her, to staff. "no" lifts the bar.
    barred: Option<bool>,
    /// Whether she may be texted. Without an id, this is for everyone on the number.
    ///
    /// True also forgets an opt-out at Twilio, for someone who has since sent START.
    texts: Option<bool>,
    /// "" clears it.
    #[schemars(length(min = 0, max = MAX_EMAIL))]
    email: Option<String>,
    /// en, pt or es. "" clears it.
    #[schemars(length(min = 0))]
    language: Option<String>,
    /// Whether she pays deposits: always or never. "" leaves it to the business's rule.
    #[schemars(length(min = 0))]
    deposit: Option<String>,
    /// The numbers that may find, book, move and cancel for her, such as a carer's. They replace the last, and "" clears them.
    #[schemars(inner(length(min = 0)))]
    other_phones: Option<Vec<String>>,
    /// Numbers that are only for staff to search and ring. They replace the last, and "" clears them.
    #[schemars(inner(length(min = 0)))]
    spare_phones: Option<Vec<String>>,
    /// Other names that lead to her on her number. They replace the last, and "" clears them.
    #[schemars(inner(length(min = 0, max = MAX_NAME)))]
    other_names: Option<Vec<String>>,
    cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
pub struct CustomerSet {
    barred: bool,
    /// Left out if the change was to the number itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    customer_id: Option<CustomerId>,
    /// Everyone whose main number it is.
    customers: Personal<Vec<CustomerView>>,
    /// How many bookings have gone to her new number.
    moved: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    warnings: Option<Personal<Vec<Warning>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<Cursor>,
}

impl StaffAction for SetCustomer {
    const COMMAND: CommandLine = CommandLine::Derived(
        HelpGroup::Customers,
        &[
            Usage::Positional(&["customer_phone"]),
            Usage::Flag { field: "customer_id", name: "customer", value: "ID" },
            Usage::Flag { field: "other_phones", name: "other-phone", value: "NUMBER" },
            Usage::Flag { field: "spare_phones", name: "spare-phone", value: "NUMBER" },
            Usage::Flag { field: "other_names", name: "other-name", value: "NAME" },
            Usage::Omitted(&["if_note", "new"]),
        ],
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
    const WRITE_MODE: WriteMode = WriteMode::ChangesAlone;
    const ALLOWED: Allowed = Allowed::FRONT_DESK;
    const ACCESS: Access = shelves::BRING_OVER;
    type Output = CustomerSet;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<CustomerSet, Failure> {
        let business = context.business;
        let (phone, is_doubtful) = parse::phone(business, self.customer_phone.as_deref())?;
        let change = self.change(business, phone.clone())?;
        // Write conditions cover this change unless it lifts the bar from the customer's old number. `leave_number` then clears this.
        context.work.writes.is_covered_by_conditions = true;
        let job =
            customer_change::SetCustomer { customer_id: self.customer_id.as_deref(), change, must_be_new: self.new };
        let round = jobs::round(context, job, self.cursor.clone()).await?;

        let (customer, bar) = round.outcome;
        let mut warnings = bar.warnings(context).await?;
        warnings.extend(is_doubtful.then(|| Warning::of(&Refusal::DoubtfulPhone)));
        let customer_id = customer.as_ref().map(|customer| customer.id.clone());
        let phone = customer.as_ref().map_or(phone, |customer| customer.phone.clone());
        let mut on_number = search::on_number(context, phone.as_ref(), customer).await?;
        if self.texts != Some(true) {
            search::note_opt_outs(context, &mut on_number).await?;
        }
        let barred = on_number.first().is_some_and(|first| first.is_barred());
        let shown = that_fit(on_number.into_iter().map(|it| CustomerView::of(it, &business.zone)), MAX_SEARCH_BYTES);
        Ok(CustomerSet {
            barred,
            customer_id,
            customers: Personal::once(shown),
            moved: round.tally.moved,
            warnings: (!warnings.is_empty()).then(|| Personal::once(warnings)),
            cursor: round.cursor,
        })
    }
}

impl SetCustomer {
    fn change(&self, business: &Business, phone: Option<Phone>) -> Result<CustomerChange<'_>, Refusal> {
        if phone.is_some() && self.no_phone {
            return Err(BadInput::PhoneAndNoPhone.into());
        }
        let other_names = self.other_names.as_deref().map(filled);
        for name in self.customer_name.iter().chain(other_names.iter().flatten()) {
            check_customer_name(name)?;
        }
        let change = CustomerChange {
            name: self.customer_name.as_deref(),
            phone: (phone.is_some() || self.no_phone).then_some(phone),
            note: self.note.as_deref(),
            if_note: self.if_note.as_deref(),
            shared_note: self.shared_note.as_deref(),
            barred: self.barred,
            texts: self.texts,
            email: self.email.as_deref(),
            language: self.language.as_deref().map(language).transpose()?,
            other_phones: self.other_phones.as_deref().map(|typed| phones(business, typed)).transpose()?,
            spare_phones: self.spare_phones.as_deref().map(|typed| phones(business, typed)).transpose()?,
            other_names,
            pays_deposits: self.deposit.as_deref().map(pays_deposits).transpose()?,
        };
        if self.customer_id.is_none() && change.is_empty() { Err(BadInput::NothingToNote.into()) } else { Ok(change) }
    }
}

fn filled(typed: &[String]) -> Vec<String> {
    typed.iter().filter(|text| !text.trim().is_empty()).cloned().collect()
}

fn phones(business: &Business, typed: &[String]) -> Result<Vec<Phone>, Refusal> {
    if typed.len() > MAX_FURTHER_PHONES {
        return Err(BadInput::TooManyPhones { max: MAX_FURTHER_PHONES }.into());
    }
    filled(typed).iter().map(|typed| Phone::of_someone(typed, business.country)).collect()
}

fn language(typed: &str) -> Result<Option<Language>, Refusal> {
    if typed.is_empty() {
        return Ok(None);
    }
    let unknown = |_| BadInput::WrongValue { argument: "language".into(), why: "use en, pt or es".into() }.into();
    serde_json::from_value(typed.to_lowercase().into()).map(Some).map_err(unknown)
}

fn pays_deposits(typed: &str) -> Result<Option<bool>, BadInput> {
    match typed.trim().to_lowercase().as_str() {
        "" => Ok(None),
        "always" => Ok(Some(true)),
        "never" => Ok(Some(false)),
        _ => Err(BadInput::WrongValue { argument: "deposit".into(), why: "use always or never".into() }),
    }
}
