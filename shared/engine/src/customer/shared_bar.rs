//! Telling staff whom else a bar stops, once a new number or a merge has moved it.

use serde::{Deserialize, Serialize};
use slotkeeper_rules::base::id::CustomerId;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_store::{Fault, Needs};

use crate::CallContext;
use crate::view::Warning;

/// How many of a number's customers a warning names.
const MAX_NAMED: usize = 10;

/// The others whom one customer's bar stops. It travels in a job's cursor, so it holds no names.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SharedBar {
    /// Those on the number that the bar has come to.
    pub spreads_to: Vec<CustomerId>,
    /// Those on the barred number that she has left.
    pub stays_on: Vec<CustomerId>,
}

impl SharedBar {
    /// The warnings have customers' names, so a reply must mark them as personal.
    pub async fn warnings(&self, context: &mut CallContext<'_>) -> Result<Vec<Warning>, Fault> {
        context.work.load_customers(self.spreads_to.iter().chain(&self.stays_on).cloned().collect()).await?;
        let names = |ids: &[CustomerId]| {
            let customers = ids.iter().filter_map(|id| context.work.current_customer(id));
            let mut names: Vec<String> = customers.map(|customer| customer.name.clone()).collect();
            names.sort();
            Some(names).filter(|names| !names.is_empty())
        };
        let spreads = names(&self.spreads_to).map(|names| Refusal::BarSpreads { names });
        let stays = names(&self.stays_on).map(|names| Refusal::BarStays { names });
        Ok(spreads.iter().chain(&stays).map(Warning::of).collect())
    }
}

/// The customers besides `own` whose main number is `phone`.
pub async fn others_on(
    context: &mut CallContext<'_>,
    phone: &Phone,
    own: &CustomerId,
) -> Result<Vec<CustomerId>, Fault> {
    context.work.load(Needs { numbers: vec![phone.clone()], ..Needs::default() }).await?;
    let others = context.work.customers_on(phone)?.into_iter().filter(|it| it.id != *own && it.has_phone(phone));
    Ok(others.take(MAX_NAMED).map(|it| it.id.clone()).collect())
}
