//! Signing out a device or an assistant. A lost device takes with it every device and assistant that it added.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_rules::access::account::{Account, SignIn, Usages, added_through};
use slotkeeper_rules::access::role::Role;
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::{AccountId, SignInId};
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_store::accounts;

use super::{Batch, Job, PreviousReply, Tally};
use crate::access::accounts::{SignInView, hold_sign_in};
use crate::{CallContext, Failure};

/// Each account takes two of a transaction's actions: its record and its log entry.
const ACCOUNTS_PER_BATCH: usize = 40;

/// An owner may end anyone's sign-in, and everyone else only their own.
pub struct EndSignIn<'a> {
    /// `None` stands for the device that is asking.
    pub sign_in_id: Option<&'a str>,
    /// The ids of sign-ins that it added and that are to stay.
    pub keep: &'a [String],
    pub dry_run: bool,
}

/// The fields of the reply that each round adds to.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct SignOutResults {
    ended: SignInId,
    name: String,
    person: String,
    /// The devices and assistants that it added, which end with it.
    also_ended: Vec<AddedSignIn>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct AddedSignIn {
    #[serde(flatten)]
    sign_in: SignInView,
    person_id: AccountId,
    person: String,
}

impl Job for EndSignIn<'_> {
    type Position = PreviousReply;
    type Outcome = SignOutResults;

    async fn next_batch(
        self,
        context: &mut CallContext<'_>,
        from: Option<PreviousReply>,
        _: &mut Tally,
    ) -> Result<Batch<SignOutResults, PreviousReply>, Failure> {
        let previous = PreviousReply::read(from.as_ref(), context.store);
        let stored = async { Ok(accounts::current(context.store, context.config).await?) };
        let (previous, mut stored) = futures::try_join!(previous, stored)?;
        let asking = hold_sign_in(context, &stored)?.map(|sign_in| sign_in.id);
        let is_owner = context.call.caller.role == Role::Owner;
        stored.retain(|account| is_owner || asking.as_ref().is_some_and(|id| account.sign_in(id).is_some()));
        let accounts: Vec<Account> = stored.iter().map(|account| account.value.clone()).collect();
        let usages = accounts::usages(context.store, &accounts).await?;

        let mut results = match previous {
            Some(results) => results,
            None => SignOutResults::begin(self.sign_in_id, asking.as_ref(), &accounts, &usages, context)?,
        };
        // A device that signs itself out is in its owner's hand, so what it added stays.
        let is_lost = asking.as_ref() != Some(&results.ended);
        let mut added =
            if is_lost { added_through(&accounts, &results.all_ended(), asking.as_ref()) } else { BTreeSet::new() };
        for typed in self.keep {
            let was_added = SignInId::parse(typed).is_some_and(|id| added.remove(&id));
            if from.is_none() && !was_added {
                return Err(
                    BadInput::NotAddedByDevice { typed: typed.clone(), sign_in_id: results.ended.to_string() }.into()
                );
            }
        }

        // The lost device's own account comes first, so that the first round ends that device.
        stored.sort_by_key(|account| account.sign_in(&results.ended).is_none());
        let mut accounts_changed = 0;
        for old in &stored {
            let mut new = old.value.clone().without_lapsed(&usages, context.now);
            let ending = new.sign_ins.iter().filter(|sign_in| added.contains(&sign_in.id));
            let ending: Vec<_> = ending.filter_map(|sign_in| AddedSignIn::of(old, sign_in, &usages, context)).collect();
            if ending.is_empty() && old.sign_in(&results.ended).is_none() {
                continue;
            }
            for id in ending.iter().map(|added| &added.sign_in.sign_in_id).chain([&results.ended]) {
                new.end(id);
            }
            results.also_ended.extend(ending);
            if !self.dry_run {
                context.work.put(ChangeKind::SignedOut, Some(old), &new)?;
                accounts_changed += 1;
            }
            if accounts_changed == ACCOUNTS_PER_BATCH {
                break;
            }
        }
        // Someone whom the lost device invited may have joined since the accounts were read. Joining writes no record
        // that this round is conditional on, so the rounds go on until one finds nothing more to end.
        let next = (is_owner && is_lost && accounts_changed > 0).then(|| PreviousReply::of_this_round(context));
        Ok(Batch { outcome: results, next })
    }
}

impl SignOutResults {
    /// Finds the device or assistant whose id was `typed`, or else the one that is `asking`.
    fn begin(
        typed: Option<&str>,
        asking: Option<&SignInId>,
        accounts: &[Account],
        usages: &Usages,
        context: &CallContext,
    ) -> Result<Self, Refusal> {
        let ended = match typed {
            Some(typed) => SignInId::parse(typed).ok_or(Refusal::NoSuchSignIn)?,
            None => asking.cloned().ok_or(BadInput::MissingSignIn)?,
        };
        let (account, sign_in) =
            accounts.iter().find_map(|it| Some((it, it.sign_in(&ended)?))).ok_or(Refusal::NoSuchSignIn)?;
        let name = SignInView::of(sign_in, usages, context).ok_or(Refusal::NoSuchSignIn)?.name;
        Ok(Self { ended, name, person: account.name.clone(), also_ended: vec![] })
    }

    fn all_ended(&self) -> BTreeSet<SignInId> {
        self.also_ended.iter().map(|added| &added.sign_in.sign_in_id).chain([&self.ended]).cloned().collect()
    }
}

impl AddedSignIn {
    /// Gives `None` for an unused invitation, which stops working by itself when the device that made it is signed out.
    fn of(account: &Account, sign_in: &SignIn, usages: &Usages, context: &CallContext) -> Option<Self> {
        let sign_in = SignInView::of(sign_in, usages, context)?;
        Some(Self { sign_in, person_id: account.id.clone(), person: account.name.clone() })
    }
}
