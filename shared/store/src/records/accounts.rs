//! People's accounts, and the use of their devices and assistants.

use slotkeeper_rules::access::account::{Account, IDLE_LIMIT, SignIn, Usage, Usages};
use slotkeeper_rules::access::pass::Pass;
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::{AccountId, SignInId};
use slotkeeper_rules::base::time::Instant;

use crate::db::item::{Item, ItemKey, Stored};
use crate::unit_of_work::Write;
use crate::{BusinessStore, Fault, Shelf, StoredConfig, UnitOfWork, Versioned};

/// A sign-in that has neither ended nor lapsed.
pub struct Admitted {
    pub config: Stored<StoredConfig>,
    pub account: Account,
    pub sign_in: SignIn,
    pub usage: Versioned<Usage>,
}

impl StoredConfig {
    /// Whether they are neither removed, nor a professional who has left.
    pub fn counts(&self, account: &Account) -> bool {
        !account.is_removed && self.still_has(account.holder.as_ref())
    }
}

fn write(usage: &Versioned<Usage>) -> Result<Write, Fault> {
    usage.write(Some(usage.value.used_at + IDLE_LIMIT))
}

impl BusinessStore<'_> {
    pub async fn account(&self, id: &AccountId) -> Result<Option<Stored<Account>>, Fault> {
        self.get(Shelf::Accounts.at(id)).await
    }

    /// Those that count under `config`, oldest first.
    pub async fn stored_accounts(&self, config: &StoredConfig) -> Result<Vec<Stored<Account>>, Fault> {
        let items = self.query(self.shelf(Shelf::Accounts), usize::MAX).await?;
        let mut accounts = items.iter().map(Item::stored).collect::<Result<Vec<Stored<Account>>, _>>()?;
        accounts.retain(|account| config.counts(account));
        accounts.sort_by_key(|account| account.created_at);
        Ok(accounts)
    }

    /// The same, for a caller that changes none of them.
    pub async fn accounts(&self, config: &StoredConfig) -> Result<Vec<Account>, Fault> {
        Ok(self.stored_accounts(config).await?.into_iter().map(|stored| stored.value).collect())
    }

    /// Whether assistants sign in at the hosted desk: the business has people, and its file names no other issuer.
    pub async fn is_an_issuer(&self, config: &StoredConfig) -> Result<bool, Fault> {
        Ok(config.oauth().is_none() && !self.accounts(config).await?.is_empty())
    }

    pub async fn usages(&self, accounts: &[Account]) -> Result<Usages, Fault> {
        let ids = || accounts.iter().flat_map(|account| &account.sign_ins).map(|it| &it.id);
        let found = self.get_many(ids().map(|id| Shelf::Usage.at(id)).collect()).await?;
        ids().filter_map(|id| Some(found.get(&Shelf::Usage.at(id))?.value().map(|it| (id.clone(), it)))).collect()
    }

    /// The sign-in that `pass` names, in one round trip. Its secret has yet to be checked.
    pub async fn sign_in_named(&self, pass: &Pass, now: Instant) -> Result<Option<Admitted>, Fault> {
        let place = Shelf::Accounts.at(&pass.account);
        let (found, usage) = futures::try_join!(
            self.get_many([place.clone(), ItemKey::config()].into()),
            self.versioned::<Usage>(Shelf::Usage.at(&pass.sign_in))
        )?;
        let (Some(account), Some(config)) = (found.get(&place), found.get(&ItemKey::config())) else { return Ok(None) };
        let (account, config): (Account, Stored<StoredConfig>) = (account.value()?, config.stored()?);
        let is_live = |it: &SignIn| config.counts(&account) && now < it.lapses_at(Some(&usage.value));
        let sign_in = account.sign_in(&pass.sign_in).cloned().filter(is_live);
        Ok(sign_in.map(|sign_in| Admitted { config, account, sign_in, usage }))
    }

    /// The same, if `pass` is an invitation, a device's cookie or an access token that works.
    pub async fn admit_pass(&self, pass: &Pass, now: Instant) -> Result<Option<Admitted>, Fault> {
        let admitted = self.sign_in_named(pass, now).await?.filter(|it| it.sign_in.accepts(pass, &it.usage.value, now));
        let Some((maker, device)) = admitted.as_ref().and_then(|it| it.sign_in.made_on()) else { return Ok(admitted) };
        let is_still_in = self.account(maker).await?.is_some_and(|maker| maker.sign_in(device).is_some());
        Ok(admitted.filter(|_| is_still_in))
    }

    /// With no entry in the log. False if someone else has written it since it was read.
    pub async fn keep_usage(&self, id: &SignInId, usage: &Versioned<Usage>) -> Result<bool, Fault> {
        self.write_versioned(vec![(Shelf::Usage.at(id), write(usage)?)]).await
    }
}

impl UnitOfWork<'_> {
    pub fn put_account(
        &mut self,
        event: ChangeKind,
        old: Option<&Stored<Account>>,
        new: &Account,
    ) -> Result<(), Fault> {
        self.put(event, Shelf::Accounts.at(&new.id), old, new)
    }

    /// Makes the commit conditional on an account that it does not write, such as the caller's own.
    pub fn check_account_unchanged(&mut self, account: &Stored<Account>) {
        let check = Write { expect: Some(account.revision.seq), only_checks: true, ..Write::default() };
        self.writes.items.entry(Shelf::Accounts.at(&account.id)).or_insert(check);
    }

    pub fn put_first_usage(&mut self, id: &SignInId, usage: Usage) -> Result<(), Fault> {
        self.writes.items.insert(Shelf::Usage.at(id), write(&Versioned { value: usage, version: 0 })?);
        Ok(())
    }
}
