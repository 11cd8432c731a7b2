//! One customer's whole record.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::customer::profile;
use slotkeeper_engine::personal::Personal;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, shelves};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::limits::MAX_NAME;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_store::{Access, Shelf};

use crate::description::{CommandLine, HelpGroup, StaffAction, Usage};
use crate::view::StaffBooking;

/// Show one customer's note and bookings.
#[derive(Deserialize, JsonSchema)]
pub struct ShowCustomer {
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
    note: Personal,
    /// The note on the number as a whole.
    shared_note: Personal,
    barred: bool,
    texts: bool,
    visits: usize,
    no_shows: usize,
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
        &[Usage::Positional(&["customer_name"]), Usage::Required("customer_name")],
    );
    const EXAMPLE: &str = r#"{"customer_name": "Carla Dias", "customer_phone": "+55 11 95555-0100"}"#;
}

impl Operation for ShowCustomer {
    const NAME: &str = "customer";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = Allowed::FRONT_DESK;
    const ACCESS: Access = shelves::READ_PHONE.gets(&[Shelf::Customers, Shelf::Bookings, Shelf::Texted]);
    type Output = CustomerProfile;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<CustomerProfile, Failure> {
        context.config.check_upgraded()?;
        let phone = self.customer_phone.map(|typed| Phone::parse(&typed, context.business.country)).transpose()?;
        let customer = CustomerIdentity { name: self.customer_name.unwrap_or_default(), phone };
        let profile = profile::load(context, &customer).await?;
        Ok(CustomerProfile {
            note: Personal::once(profile.note),
            shared_note: Personal::once(profile.shared_note),
            barred: profile.is_barred,
            texts: profile.gets_texts,
            visits: profile.summary.visits,
            no_shows: profile.summary.no_shows,
            upcoming: profile.upcoming.iter().map(|booking| StaffBooking::of(booking, context)).collect(),
            history: profile.history.iter().map(|booking| StaffBooking::of(booking, context)).collect(),
            truncated: profile.is_truncated,
        })
    }
}
