//! Staff's accounts, and the use of their sign-ins. A sign-in is an invitation, a device or an assistant.
//!
//! What changes with mere use, such as the time of the last request, is a scratch item, so that it adds no entry to the log.

use slotkeeper_rules::access::account::{Account, SignIn, Usage, Usages};
use slotkeeper_rules::access::grant::IDLE_LIMIT;
use slotkeeper_rules::access::pass::Pass;
use slotkeeper_rules::base::id::{AccountId, SignInId};
use slotkeeper_rules::base::time::Instant;

use crate::db::commit;
use crate::db::item::ItemKey;
use crate::db::record::{Record, Standalone};
use crate::db::write::Write;
use crate::records::business_file;
use crate::{BusinessStore, Fault, Shelf, Stored, StoredConfig, UnitOfWork, Versioned};

impl Record for Account {
    const SHELF: Shelf = Shelf::Accounts;
    type Id = AccountId;

    fn id(&self) -> AccountId {
        self.id.clone()
    }
}

impl Standalone for Account {}

/// A sign-in that has neither ended nor lapsed.
pub struct Admitted {
    pub config: Stored<StoredConfig>,
    pub account: Account,
    pub sign_in: SignIn,
    pub usage: Versioned<Usage>,
}

/// The accounts that count under `config`, oldest first.
pub async fn current(store: BusinessStore<'_>, config: &StoredConfig) -> Result<Vec<Stored<Account>>, Fault> {
    let mut accounts = store.all::<Account>().await?;
    accounts.retain(|account| config.counts(account));
    accounts.sort_by_key(|account| account.created_at);
    Ok(accounts)
}

/// Whether assistants sign in at the hosted desk: the business has accounts, and its file names no other issuer.
pub async fn is_an_issuer(store: BusinessStore<'_>, config: &StoredConfig) -> Result<bool, Fault> {
    Ok(config.oauth().is_none() && !current(store, config).await?.is_empty())
}

/// The sign-in that `pass` names, read in one round trip. The caller has yet to check the secret in `pass`.
pub async fn sign_in_named(store: BusinessStore<'_>, pass: &Pass, now: Instant) -> Result<Option<Admitted>, Fault> {
    let (found, usage) = futures::try_join!(
        business_file::with_record::<Account>(store, &pass.account),
        store.versioned::<Usage>(usage_key(&pass.sign_in))
    )?;
    let Some((account, config)) = found else { return Ok(None) };
    let is_live = |it: &SignIn| config.counts(&account) && now < it.lapses_at(Some(&usage.value));
    let sign_in = account.sign_in(&pass.sign_in).cloned().filter(is_live);
    Ok(sign_in.map(|sign_in| Admitted { config, account, sign_in, usage }))
}

/// The sign-in that `pass` names, if `pass` is an invitation, a device's cookie or an access token that works.
pub async fn admit(store: BusinessStore<'_>, pass: &Pass, now: Instant) -> Result<Option<Admitted>, Fault> {
    let admitted = sign_in_named(store, pass, now).await?.filter(|it| it.sign_in.accepts(pass, &it.usage.value, now));
    // An invitation works only while the device that made it is still signed in.
    let Some((maker, device)) = admitted.as_ref().and_then(|it| it.sign_in.made_on()) else { return Ok(admitted) };
    let is_still_in = store.get::<Account>(maker).await?.is_some_and(|maker| maker.sign_in(device).is_some());
    Ok(admitted.filter(|_| is_still_in))
}

fn usage_key(sign_in: &SignInId) -> ItemKey {
    Shelf::SignInUsage.at(sign_in)
}

fn usage_write(usage: &Versioned<Usage>) -> Result<Write, Fault> {
    usage.write(Some(usage.value.used_at + IDLE_LIMIT))
}

/// The usage of each of the accounts' sign-ins that has any.
pub async fn usages(store: BusinessStore<'_>, accounts: &[Account]) -> Result<Usages, Fault> {
    let ids = || accounts.iter().flat_map(|account| &account.sign_ins).map(|it| &it.id);
    let found = store.items_at(ids().map(usage_key).collect()).await?;
    ids().filter_map(|id| Some(found.get(&usage_key(id))?.value().map(|usage| (id.clone(), usage)))).collect()
}

/// Stores a new sign-in's usage, together with the change that adds the sign-in.
pub fn put_first_usage(work: &mut UnitOfWork<'_>, id: &SignInId, usage: Usage) -> Result<(), Fault> {
    work.writes.items.insert(usage_key(id), usage_write(&Versioned { value: usage, version: 0 })?);
    Ok(())
}

/// Writes a sign-in's usage at once, with no log entry. False if someone else has written it since it was read.
pub async fn save_usage(store: BusinessStore<'_>, id: &SignInId, usage: &Versioned<Usage>) -> Result<bool, Fault> {
    commit::unlogged(store, vec![(usage_key(id), usage_write(usage)?)]).await
}
