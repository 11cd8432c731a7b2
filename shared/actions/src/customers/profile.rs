//! One customer's whole record.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::cursor::Cursor;
use slotkeeper_engine::customer::identify;
use slotkeeper_engine::customer::profile::{self, Export};
use slotkeeper_engine::on_record::BriefCustomer;
use slotkeeper_engine::personal::Personal;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, shelves, view};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::id::{BookingId, MessageId};
use slotkeeper_rules::base::limits::MAX_NAME;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::customer::message::Message;
use slotkeeper_rules::customer::record::Customer;
use slotkeeper_store::{Access, Shelf};

use super::view::{CustomerDetails, CustomerView};
use crate::description::{CommandLine, HelpGroup, StaffAction, Usage};
use crate::view::{LastTextView, StaffBooking};

/// Show one customer's record and bookings.
#[derive(Deserialize, JsonSchema)]
pub struct ShowCustomer {
    /// The customer's id, in place of her name and number.
    customer_id: Option<String>,
    /// The customer's name.
    ///
    /// The desk leaves it out for a number on which no one is named.
    #[schemars(length(max = MAX_NAME))]
    customer_name: Option<String>,
    /// Left out for a walk-in.
    customer_phone: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct CustomerProfile {
    #[serde(flatten)]
    details: CustomerDetails,
    /// Her own note or, for a number on which no one is named, the number's.
    note: String,
    /// The note on the number as a whole.
    shared_note: String,
    texts: bool,
    /// The other customers whose main number is hers. A bar stops them too.
    shares_number_with: Vec<BriefCustomer>,
    possible_duplicates: Vec<BriefCustomer>,
    /// A merge or a new number was interrupted. `set_customer` with only her id finishes it.
    unfinished: bool,
    /// Soonest first.
    upcoming: Vec<StaffBooking>,
    /// All other bookings, latest first.
    history: Vec<StaffBooking>,
    /// Whether there are more bookings than these.
    truncated: bool,
}

impl StaffAction for ShowCustomer {
    const COMMAND: CommandLine = CommandLine::Derived(
        HelpGroup::Customers,
        &[
            Usage::Positional(&["customer_name"]),
            Usage::RequiredUnless("customer_name", &["customer_id"]),
            Usage::Flag { field: "customer_id", name: "customer", value: "ID" },
        ],
    );
    const EXAMPLE: &str = r#"{"customer_name": "Carla Dias", "customer_phone": "+55 11 95555-0100"}"#;
}

impl Operation for ShowCustomer {
    const NAME: &str = "customer";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = Allowed::FRONT_DESK;
    const ACCESS: Access = shelves::IDENTIFY.gets(&[Shelf::Bookings, Shelf::Texted]);
    type Output = CustomerProfile;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<CustomerProfile, Failure> {
        let is_of_the_number = self.customer_id.is_none() && self.customer_name.is_none();
        let profile = if let Some(id) = &self.customer_id {
            let customer = identify::by_id(context, id).await?;
            let phone = customer.phone.clone();
            profile::load(context, Some(customer), phone).await?
        } else {
            let phone = self.customer_phone.map(|typed| Phone::parse(&typed, context.business.country)).transpose()?;
            let identity = CustomerIdentity { name: self.customer_name.unwrap_or_default(), phone };
            let customer = profile::find(context, &identity).await?;
            profile::load(context, customer, identity.phone).await?
        };
        let own = &profile.own;
        let brief = |customers: &[Customer]| customers.iter().map(|it| BriefCustomer::of(it, &context.notes)).collect();
        let shown = |bookings: &[Booking]| bookings.iter().map(|it| StaffBooking::of(it, context)).collect();
        let (note, shared_note) =
            if is_of_the_number { (own.shared_note(), "") } else { (own.customer.note.as_str(), own.shared_note()) };
        Ok(CustomerProfile {
            details: CustomerDetails::of(own),
            note: note.into(),
            shared_note: shared_note.into(),
            texts: own.gets_texts(),
            shares_number_with: brief(&profile.others_on_number),
            possible_duplicates: brief(&profile.possible_duplicates),
            unfinished: !own.customer.left_behind.is_empty(),
            upcoming: shown(&profile.upcoming),
            history: shown(&profile.history),
            truncated: profile.is_truncated,
        })
    }
}

/// Give all that is held on one customer. Later pages add only to `bookings`.
#[derive(Deserialize, JsonSchema)]
pub struct ExportCustomer {
    customer_id: String,
    cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
pub struct CustomerExport {
    customer: Personal<CustomerView>,
    /// Earliest first.
    bookings: Vec<ExportedBooking>,
    messages: Personal<Vec<ExportedMessage>>,
    waitlist: Vec<view::WaitlistEntry>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
struct ExportedBooking {
    #[serde(flatten)]
    booking: StaffBooking,
    made_at: String,
    /// The reasons that were given for its changes, and what staff wrote to her about them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    said: Vec<Personal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    last_text: Option<LastTextView>,
}

#[derive(Serialize, JsonSchema)]
struct ExportedMessage {
    id: MessageId,
    at: String,
    name: Option<String>,
    phone: Phone,
    ring_back: Option<Phone>,
    text: String,
    booking_id: Option<BookingId>,
}

impl StaffAction for ExportCustomer {
    const COMMAND: CommandLine = CommandLine::None;
    const EXAMPLE: &str = r#"{"customer_id": "CU-7QF3M2XA"}"#;
}

impl Operation for ExportCustomer {
    const NAME: &str = "export_customer";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = Allowed::FRONT_DESK;
    const ACCESS: Access = shelves::READ_BELONGINGS.gets(&[Shelf::LastTexts]);
    type Output = CustomerExport;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<CustomerExport, Failure> {
        let from = self.cursor.map(|cursor| cursor.read(Self::NAME)).transpose()?;
        let customer = identify::by_id(context, &self.customer_id).await?;
        let Export { own, bookings, messages, waitlist, next } = profile::export(context, customer, from).await?;
        let zone = &context.business.zone;
        let ids: Vec<BookingId> = bookings.iter().map(|booking| booking.id.clone()).collect();
        let mut last = slotkeeper_store::booking_texts::last(context.store, &ids).await?;
        let booking = |booking: &Booking| ExportedBooking {
            last_text: last.remove(&booking.id).map(|last| LastTextView::of(last, booking, context)),
            booking: StaffBooking::without_record(booking, context),
            made_at: view::stamp(booking.created_at, zone),
            said: booking.customer.words_kept().map(|words| Personal::once(words.to_owned())).collect(),
        };
        let message = |Message { id, at, words, booking, .. }: Message| {
            let words = words?;
            Some(ExportedMessage {
                id,
                at: view::stamp(at, zone),
                name: words.name,
                phone: words.phone,
                ring_back: words.ring_back,
                text: words.text,
                booking_id: booking,
            })
        };
        Ok(CustomerExport {
            customer: Personal::once(CustomerView::of(own, zone)),
            bookings: bookings.iter().map(booking).collect(),
            messages: Personal::once(messages.into_iter().filter_map(message).collect()),
            waitlist: waitlist.iter().map(view::WaitlistEntry::of).collect(),
            cursor: next.map(|next| Cursor::new(Self::NAME, &next)).transpose()?,
        })
    }
}
