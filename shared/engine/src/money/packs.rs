//! Selling a customer a pack, and adjusting one that she has.

use chrono::NaiveDate;
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::OwnedPackId;
use slotkeeper_rules::base::money::Money;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::booking::payment::OTHER;
use slotkeeper_rules::business::pack::{self, Pack};
use slotkeeper_rules::customer::packs::{MAX_CREDITS, MAX_OWNED, OwnedPack, PackSale};
use slotkeeper_rules::customer::record::Customer;
use slotkeeper_store::{Needs, customers, pack_sales};

use crate::customer::identify;
use crate::{CallContext, Failure};

/// What staff change about a pack. Whatever is left out stays as it is.
pub struct Adjustment<'a> {
    pub left: Option<u32>,
    pub until: Option<NaiveDate>,
    /// Money that she gets back for it.
    pub refund: Option<Money>,
    /// How she gets that. The default is the way in which she paid.
    pub method: Option<&'a str>,
}

/// The customer whose id was `typed`, with her history loaded.
async fn find(context: &mut CallContext<'_>, typed: &str) -> Result<Customer, Failure> {
    let customer = identify::by_id(context, typed).await?;
    if !customer.left_behind.is_empty() {
        return Err(Refusal::CustomerUnsettled.into());
    }
    context.work.load(Needs { histories: vec![customer.reference()], ..Needs::default() }).await?;
    Ok(customer)
}

/// Gives her `pack`. If her record is full, the pack that ended longest ago makes room.
fn give(customer: &mut Customer, pack: OwnedPack, today: NaiveDate) -> Result<(), Refusal> {
    customer.packs.sort_by_key(|pack| pack.until);
    if customer.packs.len() >= MAX_OWNED {
        customer.packs.first().filter(|oldest| oldest.until < today).ok_or(Refusal::TooManyPacks { max: MAX_OWNED })?;
        customer.packs.remove(0);
    }
    customer.packs.push(pack);
    // A correction of one booking must not take her packs to someone else.
    customer.made_by = None;
    Ok(())
}

fn check_left(left: u32) -> Result<u32, Refusal> {
    let too_many = || BadInput::WrongValue { argument: "left".into(), why: format!("the most is {MAX_CREDITS}") };
    if left > MAX_CREDITS { Err(too_many().into()) } else { Ok(left) }
}

/// Gives her the credits that are `left` of a pack that she bought elsewhere. It records no sale.
pub fn bring_in(
    context: &mut CallContext<'_>,
    customer: &mut Customer,
    kind: &Pack,
    left: u32,
    until: Option<NaiveDate>,
) -> Result<(), Refusal> {
    let today = context.today();
    let mut owned = OwnedPack::new(kind, kind.price, today, &mut context.rng);
    owned.credits = check_left(left)?;
    owned.until = until.unwrap_or(owned.until);
    give(customer, owned, today)
}

/// Sells her the pack that was `typed`, at its own price unless staff give one.
pub async fn sell(
    context: &mut CallContext<'_>,
    customer_id: &str,
    typed: &str,
    price: Option<Money>,
    method: &str,
) -> Result<Customer, Failure> {
    let mut customer = find(context, customer_id).await?;
    let pack = pack::named(&context.business.packs, typed)?;
    let price = price.unwrap_or(pack.price);
    let mut owned = OwnedPack::new(pack, price, context.today(), &mut context.rng);
    owned.paid = price.minor;
    owned.method = Some(method.into());
    let sale =
        PackSale { pack: owned.id.clone(), at: context.now, amount: price, is_a_refund: false, method: method.into() };
    give(&mut customer, owned, context.today())?;
    customers::put(&mut context.work, ChangeKind::CustomerSet, &customer).await?;
    pack_sales::add(&mut context.work, &sale, price.minor)?;
    Ok(customer)
}

/// Adjusts the pack of hers whose id was `typed`, or her latest of that kind. If she has none of that kind, she gets one with no
/// sale, which is how a balance from another diary is brought in.
pub async fn adjust(
    context: &mut CallContext<'_>,
    customer_id: &str,
    typed: &str,
    adjustment: Adjustment<'_>,
) -> Result<Customer, Failure> {
    let Adjustment { left, until, refund, method } = adjustment;
    let left = left.map(check_left).transpose()?;
    let mut customer = find(context, customer_id).await?;
    let id = OwnedPackId::parse(typed);
    let n = match customer.packs.iter().position(|pack| Some(&pack.id) == id.as_ref()) {
        Some(n) => n,
        None => {
            let kind = pack::named(&context.business.packs, typed)?;
            let today = context.today();
            // A new balance is not for a pack that has ended, but a new last date or a refund may be.
            let may_have_ended = left.is_none() || refund.is_some();
            let is_meant = |pack: &OwnedPack| pack.kind == kind.id && (may_have_ended || pack.until >= today);
            if !customer.packs.iter().any(is_meant) {
                let left = left.ok_or(BadInput::MissingArgument { argument: "left".into() })?;
                bring_in(context, &mut customer, kind, left, None)?;
            }
            customer.packs.iter().rposition(is_meant).unwrap_or_default()
        }
    };
    let reference = customer.reference();
    let pack = &mut customer.packs[n];
    if let Some(left) = left {
        pack.credits =
            left + pack.used(context.work.history(&reference)?.into_iter().flat_map(|it| it.credits_spent()));
        context.work.check_history_unchanged(&reference);
    }
    let refund = refund.filter(|amount| amount.minor > 0);
    // A pack that she gives up ends, so that a credit which comes back to it later cannot be spent.
    let ended = context.today().pred_opt().filter(|_| left == Some(0) && refund.is_some());
    pack.until = until.or(ended.map(|ended| ended.min(pack.until))).unwrap_or(pack.until);
    if let Some(amount) = refund {
        let method = method.or(pack.method.as_deref()).unwrap_or(OTHER).to_owned();
        let too_large = BadInput::WrongAmount {
            argument: "refund".into(),
            why: format!("she paid {} for it", amount.currency.amount(pack.paid)),
        };
        pack.paid = pack.paid.checked_sub(amount.minor).ok_or(too_large)?;
        let sale = PackSale { pack: pack.id.clone(), at: context.now, amount, is_a_refund: true, method };
        pack_sales::add(&mut context.work, &sale, pack.paid)?;
    }
    customers::put(&mut context.work, ChangeKind::PackAdjusted, &customer).await?;
    Ok(customer)
}
