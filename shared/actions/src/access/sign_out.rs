//! Ending a device or an assistant, and with a lost device whatever it added.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::access::account::{Account, SignIn, Usages, added_through};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::access::role::Role;
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::{AccountId, SignInId};
use slotkeeper_rules::base::refusal::{BadInput, Refusal};

use super::people::{SignInView, hold_sign_in};
use crate::cursor::Cursor;

/// Each takes two of a transaction's 100 actions: the record and its log entry.
const MAX_PEOPLE_A_ROUND: usize = 40;

/// An owner may end anyone's device or assistant, and others only their own.
#[derive(Deserialize, JsonSchema)]
pub struct SignOut {
    /// At the desk it may be left out, for the device that is asking.
    sign_in_id: Option<String>,
    /// Those that it added and that are to stay signed in.
    #[serde(default)]
    keep: Vec<String>,
    #[serde(default)]
    dry_run: bool,
    cursor: Option<Cursor<Ended>>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
struct Ended {
    ended: SignInId,
    name: String,
    person: String,
    /// The devices and assistants that it added, which end with it.
    also_ended: Vec<AddedSignIn>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
struct AddedSignIn {
    #[serde(flatten)]
    sign_in: SignInView,
    person_id: AccountId,
    person: String,
}

#[derive(Serialize, JsonSchema)]
pub struct SignedOut {
    dry_run: bool,
    #[serde(flatten)]
    so_far: Ended,
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<Cursor<Ended>>,
}

impl Operation for SignOut {
    const NAME: &str = "sign_out";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::DIARY;
    type Output = SignedOut;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<SignedOut, Failure> {
        let mut stored = context.store.stored_accounts(context.config).await?;
        let asking = hold_sign_in(&stored, context)?.map(|it| it.id);
        let is_owner = context.call.caller.role == Role::Owner;
        stored.retain(|it| is_owner || asking.as_ref().is_some_and(|id| it.sign_in(id).is_some()));
        let accounts: Vec<Account> = stored.iter().map(|it| it.value.clone()).collect();
        let usages = context.store.usages(&accounts).await?;

        let is_first_round = self.cursor.is_none();
        let mut so_far = match self.cursor {
            Some(cursor) => cursor.0,
            None => Ended::of(self.sign_in_id.as_deref(), asking.as_ref(), &accounts, &usages, context)?,
        };
        // A device that signs itself out is in its owner's hand, and is not lost.
        let is_lost = asking.as_ref() != Some(&so_far.ended);
        let mut added =
            if is_lost { added_through(&accounts, &so_far.ids(), asking.as_ref()) } else { BTreeSet::new() };
        for typed in &self.keep {
            let was_added = SignInId::parse(typed).is_some_and(|id| added.remove(&id));
            if is_first_round && !was_added {
                return Err(
                    BadInput::NotAddedByDevice { typed: typed.clone(), sign_in_id: so_far.ended.to_string() }.into()
                );
            }
        }

        // The lost device's own person comes first, so that the first round ends it.
        stored.sort_by_key(|it| it.sign_in(&so_far.ended).is_none());
        let mut people_changed = 0;
        for old in &stored {
            let mut new = old.value.clone().without_lapsed(&usages, context.now);
            let ending = new.sign_ins.iter().filter(|it| added.contains(&it.id));
            let ending: Vec<_> = ending.filter_map(|it| AddedSignIn::of(old, it, &usages, context)).collect();
            if ending.is_empty() && old.sign_in(&so_far.ended).is_none() {
                continue;
            }
            for id in ending.iter().map(|it| &it.sign_in.sign_in_id).chain([&so_far.ended]) {
                new.end(id);
            }
            so_far.also_ended.extend(ending);
            if !self.dry_run {
                context.work.put_account(ChangeKind::SignedOut, Some(old), &new)?;
                people_changed += 1;
            }
            if people_changed == MAX_PEOPLE_A_ROUND {
                break;
            }
        }
        // Someone whom the lost device invited may have joined since the accounts were read. That writes no record
        // that this round is conditional on, so the rounds go on until one finds nothing more to end.
        let cursor = (is_owner && is_lost && people_changed > 0).then(|| Cursor(so_far.clone()));
        Ok(SignedOut { dry_run: self.dry_run, so_far, cursor })
    }
}

impl Ended {
    /// Finds the device or assistant whose id was `typed`, or else the one that is `asking`.
    fn of(
        typed: Option<&str>,
        asking: Option<&SignInId>,
        accounts: &[Account],
        usages: &Usages,
        context: &CallContext,
    ) -> Result<Self, Refusal> {
        let unknown = || Refusal::NoSuchSignIn;
        let missing = || BadInput::MissingSignIn;
        let ended = match typed {
            Some(typed) => SignInId::parse(typed).ok_or_else(unknown)?,
            None => asking.cloned().ok_or_else(missing)?,
        };
        let (account, sign_in) = accounts.iter().find_map(|it| Some((it, it.sign_in(&ended)?))).ok_or_else(unknown)?;
        let name = SignInView::of(sign_in, usages, context).ok_or_else(unknown)?.name;
        Ok(Self { ended, name, person: account.name.clone(), also_ended: vec![] })
    }

    fn ids(&self) -> BTreeSet<SignInId> {
        self.also_ended.iter().map(|it| &it.sign_in.sign_in_id).chain([&self.ended]).cloned().collect()
    }
}

impl AddedSignIn {
    /// `None` for an unused invitation, which stops by itself with the device that it was made on.
    fn of(account: &Account, sign_in: &SignIn, usages: &Usages, context: &CallContext) -> Option<Self> {
        let sign_in = SignInView::of(sign_in, usages, context)?;
        Some(Self { sign_in, person_id: account.id.clone(), person: account.name.clone() })
    }
}
