//! Inviting, listing and removing the people who may use the hosted desk.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_rules::access::account::{Account, INVITATION_LASTS, MAX_ACCOUNTS, Means, SignIn, Usages};
use slotkeeper_rules::access::role::Role;
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::{AccountId, SignInId};
use slotkeeper_rules::base::name::fold;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_store::{Fault, Stored, accounts};

use crate::personal::Personal;
use crate::view::stamp;
use crate::{CallContext, Failure};

/// Makes this call commit only while the caller is still signed in, and gives their sign-in. It gives `None` for a call
/// through the staff function. `accounts` are everyone's.
///
/// Without this, two owners could remove each other at once, or a lost phone invite someone just as it is signed out.
pub(crate) fn hold_sign_in(context: &mut CallContext, accounts: &[Stored<Account>]) -> Result<Option<SignIn>, Refusal> {
    let Some((account_id, sign_in_id)) = &context.call.caller.signed_in else { return Ok(None) };
    let account = accounts.iter().find(|account| account.id == *account_id).ok_or(Refusal::SignedOut)?;
    let sign_in = account.sign_in(sign_in_id).ok_or(Refusal::SignedOut)?;
    context.work.check_record_unchanged(account);
    Ok(Some(sign_in.clone()))
}

#[derive(Serialize, JsonSchema)]
pub struct Invited {
    person_id: AccountId,
    name: String,
    /// It is shown only once.
    path: Personal,
    until: String,
    /// The whole link: the desk's origin, and then `path`.
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<Personal>,
}

/// Adds an account, with an invitation for its first device. `staff` names the staff member whom a professional is.
pub async fn invite(
    context: &mut CallContext<'_>,
    name: String,
    role: Role,
    staff: Option<&str>,
) -> Result<Invited, Failure> {
    if context.call.host.desk_site.is_none() {
        return Err(BadInput::NoHostedDesk.into());
    }
    if role == Role::Customer {
        return Err(BadInput::NotAStaffRole.into());
    }
    if fold(&name).is_empty() || name.contains(char::is_control) {
        return Err(BadInput::BadPersonName.into());
    }
    let staff = role.holder(context.business, staff)?;
    let accounts = accounts::current(context.store, context.config).await?;
    if accounts.len() >= MAX_ACCOUNTS {
        return Err(BadInput::TooManyPeople { max: MAX_ACCOUNTS }.into());
    }
    let account = Account {
        id: AccountId::random(&mut context.rng),
        name,
        role,
        holder: staff.and_then(|staff| context.config.holder(&staff)),
        created_at: context.now,
        is_removed: false,
        sign_ins: vec![],
    };
    add_invitation(context, account, &accounts)
}

/// Stores `account` with a new invitation. `accounts` are everyone's, and hold its old revision unless it is new.
pub fn add_invitation(
    context: &mut CallContext,
    mut account: Account,
    accounts: &[Stored<Account>],
) -> Result<Invited, Failure> {
    let mut added_by = hold_sign_in(context, accounts)?.map(|device| device.lineage()).unwrap_or_default();
    // Dropping the devices that have ended keeps the list short, however often one phone replaces another.
    added_by.retain(|device| accounts.iter().any(|account| account.sign_in(device).is_some()));
    let made_on = context.call.caller.signed_in.clone();
    let path = account.invite(&context.business.id, made_on, added_by, context.now, &mut context.rng);
    let old = accounts.iter().find(|old| old.id == account.id);
    context.work.put(ChangeKind::Invited, old, &account)?;
    let until = stamp(context.now + INVITATION_LASTS, &context.business.zone);
    let url = context.call.host.desk_site.as_ref().map(|desk| Personal::once(format!("{desk}{path}")));
    Ok(Invited { person_id: account.id, name: account.name, path: Personal::once(path), until, url })
}

/// Every account, and when each of their sign-ins was last used.
pub async fn list(context: &CallContext<'_>) -> Result<(Vec<Account>, Usages), Fault> {
    let stored = accounts::current(context.store, context.config).await?;
    let mut accounts: Vec<Account> = stored.into_iter().map(|it| it.value).collect();
    let usages = accounts::usages(context.store, &accounts).await?;
    // An invitation stops working when the device that made it is signed out, so such an invitation is not listed.
    let current: Vec<SignInId> = accounts.iter().flat_map(|it| &it.sign_ins).map(|it| it.id.clone()).collect();
    for account in &mut accounts {
        account.sign_ins.retain(|sign_in| sign_in.made_on().is_none_or(|(_, device)| current.contains(device)));
    }
    Ok((accounts, usages))
}

/// Ends all of an account's sign-ins for good, and gives the account as it was.
pub async fn remove(context: &mut CallContext<'_>, typed: &str) -> Result<Account, Failure> {
    let id = AccountId::parse(typed).ok_or(Refusal::NoSuchPerson)?;
    // If the last owner removed themselves, only someone with AWS credentials could let an owner in again.
    if context.call.caller.signed_in.as_ref().is_some_and(|(own, _)| *own == id) {
        return Err(BadInput::RemovingYourself.into());
    }
    let (old, accounts) =
        futures::try_join!(context.store.get::<Account>(&id), accounts::current(context.store, context.config))?;
    hold_sign_in(context, &accounts)?;
    let old = old.ok_or(Refusal::NoSuchPerson)?;
    if !old.is_removed {
        context.work.put(ChangeKind::PersonRemoved, Some(&old), &old.removed())?;
    }
    Ok(old.value)
}

/// A device or an assistant, as replies show it.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct SignInView {
    pub sign_in_id: SignInId,
    pub name: String,
    since: String,
    /// It is exact to within an hour for a device, and a day for an assistant.
    last_used: String,
}

impl SignInView {
    /// Gives `None` for an invitation.
    pub fn of(sign_in: &SignIn, usages: &Usages, context: &CallContext) -> Option<Self> {
        let name = match &sign_in.by {
            Means::Invitation { .. } => return None,
            Means::Device { name, .. } => name.clone(),
            Means::Assistant { name, host } => format!("{name} ({host})"),
        };
        let zone = &context.business.zone;
        let last_used = usages.get(&sign_in.id).map_or(sign_in.since, |usage| usage.used_at);
        Some(Self {
            sign_in_id: sign_in.id.clone(),
            name,
            since: stamp(sign_in.since, zone),
            last_used: stamp(last_used, zone),
        })
    }
}
