//! Connecting and disconnecting Stripe.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::view::Warning;
use slotkeeper_engine::{Access, CallContext, Done, Failure, Operation, SecretKind, Shelf, WriteMode, shelves};
use slotkeeper_outbound::Outbound;
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::id;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_store::{Fault, bookings, business_file, checkouts};
use slotkeeper_stripe::{Account, Stripe, Trouble};

use crate::description::{CommandLine, HelpGroup, StaffAction};

/// Take deposits by card, through Stripe. Doing so again replaces the key.
#[derive(Deserialize, JsonSchema)]
pub struct AddPayments {
    /// A restricted key that may write Checkout Sessions and refunds.
    secret_key: String,
    api_url: Option<String>,
}

#[derive(Serialize)]
pub struct PaymentsAdded {
    warnings: Vec<Warning>,
}

impl StaffAction for AddPayments {
    const COMMAND: CommandLine = CommandLine::Custom(HelpGroup::Connections);
    const EXAMPLE: &str = r#"{"secret_key": "the key, which starts with rk_live_"}"#;
}

impl Operation for AddPayments {
    const NAME: &str = "add_payments";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::Staff;
    const ACCESS: Access = shelves::CHANGE_FILE;
    type Output = PaymentsAdded;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<PaymentsAdded, Failure> {
        let url_policy = context.call.host.url_policy;
        let account = Account::new(&self.secret_key, self.api_url.as_deref(), url_policy)?;
        let mut warnings = vec![];
        if !account.is_pretend() {
            let outbound = Outbound::new(url_policy).map_err(Fault::permanent)?;
            match Stripe::new(outbound, account.clone()).try_key().await {
                Ok(()) => {}
                Err(Trouble::KeyRefused(why)) => return Err(BadInput::StripeRefusesKey { why }.into()),
                Err(trouble) => warnings.push(Warning::of(&Refusal::StripeUntried { why: trouble.to_string() })),
            }
        }
        let name = id::secret(&mut context.rng);
        context.secrets.add(SecretKind::Stripe, &name, &serde_json::to_string(&account).map_err(Fault::from)?)?;
        replace_account(context, Some(name))?;
        Ok(PaymentsAdded { warnings })
    }
}

fn replace_account(context: &mut CallContext, name: Option<String>) -> Result<(), Fault> {
    if let Some(old) = &context.config.stripe {
        context.secrets.remove(SecretKind::Stripe, old);
    }
    business_file::set_stripe(&mut context.work, context.config, name)
}

/// Stop taking cards, and forget Stripe's key.
#[derive(Deserialize, JsonSchema)]
pub struct RemovePayments {}

impl StaffAction for RemovePayments {
    const COMMAND: CommandLine = CommandLine::Derived(HelpGroup::Connections, &[]);
}

impl Operation for RemovePayments {
    const NAME: &str = "remove_payments";
    // No write condition can show that nothing is under way.
    const WRITE_MODE: WriteMode = WriteMode::ChangesAlone;
    const ALLOWED: Allowed = Allowed::Staff;
    const ACCESS: Access = shelves::CHANGE_FILE.lists(&[Shelf::OpenCheckouts, Shelf::MoneyDue]);
    type Output = Done;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Done, Failure> {
        let store = context.store;
        let (open, due) = futures::try_join!(checkouts::open(store), bookings::with_money_due(store, context.now))?;
        let mut refunds = due.iter().flat_map(|booking| booking.bill.refunds_to_follow());
        if !open.is_empty() || refunds.any(|(.., at_stripe)| at_stripe.id.is_none()) {
            return Err(Refusal::PaymentsUnderWay.into());
        }
        if context.config.stripe.is_some() {
            replace_account(context, None)?;
        }
        Ok(Done {})
    }
}
