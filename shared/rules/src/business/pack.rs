//! A pack that the business sells: so many visits, paid for in advance.

use crate::base::id::{PackId, ServiceId};
use crate::base::money::Money;
use crate::base::name::{fold, with_words};
use crate::base::refusal::Refusal;

#[derive(Debug)]
pub struct Pack {
    pub id: PackId,
    pub name: String,
    /// A credit pays for any one of these.
    pub services: Vec<ServiceId>,
    pub count: u32,
    pub price: Money,
    pub valid_days: u32,
}

/// Finds one of `packs` by its id, its name, or words of its name. Fails, listing the choices, unless exactly one fits.
pub fn named<'a>(packs: &'a [Pack], typed: &str) -> Result<&'a Pack, Refusal> {
    let is_called = |pack: &&Pack| [pack.id.as_str(), &pack.name].map(fold).contains(&fold(typed));
    match (packs.iter().find(is_called), &with_words(typed, packs, |pack| &pack.name)[..]) {
        (Some(pack), _) | (None, &[pack]) => Ok(pack),
        _ => {
            Err(Refusal::UnknownPack { typed: typed.into(), choices: packs.iter().map(|it| it.name.clone()).collect() })
        }
    }
}
