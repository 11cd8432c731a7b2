//! Selling and adjusting packs.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::customer::pack_view::PackView;
use slotkeeper_engine::money::packs::{self, Adjustment};
use slotkeeper_engine::{Access, CallContext, Failure, Operation, Shelf, WriteMode, shelves};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::id::CustomerId;
use slotkeeper_rules::base::money::Amount;
use slotkeeper_rules::base::parse;
use slotkeeper_rules::booking::payment::{OTHER, method_of_a_sale};
use slotkeeper_rules::customer::record::Customer;

use crate::description::{CommandLine, HelpGroup, StaffAction, Usage};
use crate::parse::money;

const ACCESS: Access = shelves::CHANGE_RECORD_IN_PLACE.puts(&[Shelf::PackSales]);

#[derive(Serialize, JsonSchema)]
pub struct CustomerPacks {
    customer_id: CustomerId,
    packs: Vec<PackView>,
}

impl CustomerPacks {
    fn of(customer: Customer, context: &CallContext) -> Result<Self, Failure> {
        let history = context.work.history(&customer.reference())?;
        let packs =
            PackView::all(&customer, &Vec::from_iter(history.into_iter().flat_map(|it| it.credits_spent()).cloned()));
        Ok(Self { customer_id: customer.id, packs })
    }
}

/// Sell a customer a pack. Her next bookings spend its credits.
#[derive(Deserialize, JsonSchema)]
pub struct SellPack {
    customer_id: String,
    /// Its id or name in the business file.
    pack: String,
    /// What she paid, if not the pack's price.
    price: Option<Amount>,
    /// Such as cash, card or pix.
    method: Option<String>,
}

impl StaffAction for SellPack {
    const COMMAND: CommandLine = CommandLine::Derived(HelpGroup::Money, &[Usage::Positional(&["customer_id", "pack"])]);
    const EXAMPLE: &str = r#"{"customer_id": "CU-7QF3M2XA", "pack": "ten-classes", "method": "card", "idempotency_key": "carla-pack-1", "by": "Ana"}"#;
}

impl Operation for SellPack {
    const NAME: &str = "sell_pack";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::FRONT_DESK;
    const ACCESS: Access = ACCESS;
    type Output = CustomerPacks;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<CustomerPacks, Failure> {
        let price = money(context.business, "price", self.price)?;
        let method = method_of_a_sale(self.method.as_deref().unwrap_or(OTHER))?;
        CustomerPacks::of(packs::sell(context, &self.customer_id, &self.pack, price, &method).await?, context)
    }
}

/// Adjust one of a customer's packs, or bring in a balance from another diary.
#[derive(Deserialize, JsonSchema)]
pub struct SetPack {
    customer_id: String,
    /// The id of one of her packs, or a pack of the business file. If she has none of that kind, she gets one with no sale.
    pack: String,
    /// How many credits she has left.
    left: Option<u32>,
    /// The last date that it can pay for.
    until: Option<String>,
    /// Money that you gave back for it.
    refund: Option<Amount>,
    /// How you gave that back.
    method: Option<String>,
}

impl StaffAction for SetPack {
    const COMMAND: CommandLine = CommandLine::Derived(HelpGroup::Money, &[Usage::Positional(&["customer_id", "pack"])]);
    const EXAMPLE: &str =
        r#"{"customer_id": "CU-7QF3M2XA", "pack": "ten-classes", "left": 4, "until": "2027-03-31", "by": "Ana"}"#;
}

impl Operation for SetPack {
    const NAME: &str = "set_pack";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::FRONT_DESK;
    const ACCESS: Access = ACCESS;
    type Output = CustomerPacks;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<CustomerPacks, Failure> {
        let method = self.method.as_deref().map(method_of_a_sale).transpose()?;
        let adjustment = Adjustment {
            left: self.left,
            until: self.until.as_deref().map(parse::diary_date).transpose()?,
            refund: money(context.business, "refund", self.refund)?,
            method: method.as_deref(),
        };
        CustomerPacks::of(packs::adjust(context, &self.customer_id, &self.pack, adjustment).await?, context)
    }
}
