//! The people who may use the hosted desk.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::personal::Personal;
use slotkeeper_engine::view::stamp;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::access::account::{Account, INVITATION_LASTS, MAX_PEOPLE, Means, SignIn, Usages};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::access::role::Role;
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::{AccountId, SignInId, StaffId};
use slotkeeper_rules::base::name::fold;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_store::Stored;

/// The sign-in that the caller came by, or `None` for the staff function. `accounts` are everyone's.
///
/// A change to who may do what commits only while that sign-in stands. Two owners could otherwise remove each other at
/// once, or a lost phone invite someone just as it is signed out.
pub(super) fn hold_sign_in(accounts: &[Stored<Account>], context: &mut CallContext) -> Result<Option<SignIn>, Refusal> {
    let Some((person, through)) = &context.call.caller.signed_in else { return Ok(None) };
    let account = accounts.iter().find(|it| it.id == *person).ok_or(Refusal::SignedOut)?;
    let sign_in = account.sign_in(through).ok_or(Refusal::SignedOut)?;
    context.work.check_account_unchanged(account);
    Ok(Some(sign_in.clone()))
}

#[derive(Deserialize, JsonSchema)]
pub struct Invite {
    #[schemars(length(max = 100))]
    name: String,
    role: Role,
    staff: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Invited {
    person_id: AccountId,
    name: String,
    /// Shown once.
    path: Personal,
    until: String,
}

impl Invited {
    /// Stores `account` with a new invitation. `accounts` are everyone's, and hold its old revision unless it is new.
    pub fn to(mut account: Account, accounts: &[Stored<Account>], context: &mut CallContext) -> Result<Self, Failure> {
        let mut added_by = hold_sign_in(accounts, context)?.map(|device| device.lineage()).unwrap_or_default();
        // Dropping the devices that have ended keeps the list short, however often one phone replaces another.
        added_by.retain(|device| accounts.iter().any(|it| it.sign_in(device).is_some()));
        let made_on = context.call.caller.signed_in.clone();
        let path = account.invite(&context.business.id, made_on, added_by, context.now, &mut context.rng);
        let old = accounts.iter().find(|it| it.id == account.id);
        context.work.put_account(ChangeKind::Invited, old, &account)?;
        let until = stamp(context.now + INVITATION_LASTS, &context.business.zone);
        Ok(Self { person_id: account.id, name: account.name, path: Personal::once(path), until })
    }
}

impl Operation for Invite {
    const NAME: &str = "invite";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::OWNER;
    type Output = Invited;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Invited, Failure> {
        if self.role == Role::Customer {
            return Err(BadInput::NotAStaffRole.into());
        }
        if fold(&self.name).is_empty() || self.name.contains(char::is_control) {
            return Err(BadInput::BadPersonName.into());
        }
        let staff = self.role.holder(context.business, self.staff.as_deref())?;
        let accounts = context.store.stored_accounts(context.config).await?;
        if accounts.len() >= MAX_PEOPLE {
            return Err(BadInput::TooManyPeople { max: MAX_PEOPLE }.into());
        }
        let account = Account {
            id: AccountId::random(&mut context.rng),
            name: self.name,
            role: self.role,
            holder: staff.and_then(|staff| context.config.holder(&staff)),
            created_at: context.now,
            is_removed: false,
            sign_ins: vec![],
        };
        Invited::to(account, &accounts, context)
    }
}

#[derive(Serialize, JsonSchema)]
pub struct PersonView {
    person_id: AccountId,
    name: String,
    role: Role,
    staff: Option<StaffId>,
    /// While an invitation is unused.
    invited_until: Option<String>,
    devices: Vec<SignInView>,
    assistants: Vec<SignInView>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(super) struct SignInView {
    pub sign_in_id: SignInId,
    pub name: String,
    since: String,
    /// To within an hour for a device, and a day for an assistant.
    last_used: String,
}

impl SignInView {
    /// `None` for an invitation.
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

impl PersonView {
    pub fn of(account: Account, usages: &Usages, context: &CallContext) -> Self {
        let Account { id, name, role, holder, sign_ins, .. } = account.without_lapsed(usages, context.now);
        let (zone, staff) = (&context.business.zone, holder.map(|holder| holder.staff));
        let mut person =
            Self { person_id: id, name, role, staff, invited_until: None, devices: vec![], assistants: vec![] };
        for it in sign_ins {
            let view = SignInView::of(&it, usages, context);
            match &it.by {
                Means::Invitation { .. } => person.invited_until = Some(stamp(it.lapses_at(None), zone)),
                Means::Device { .. } => person.devices.extend(view),
                Means::Assistant { .. } => person.assistants.extend(view),
            }
        }
        person
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct People {}

#[derive(Serialize, JsonSchema)]
pub struct Listing {
    people: Vec<PersonView>,
}

impl Operation for People {
    const NAME: &str = "people";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = Allowed::OWNER;
    type Output = Listing;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Listing, Failure> {
        let mut accounts = context.store.accounts(context.config).await?;
        let usages = context.store.usages(&accounts).await?;
        let all: Vec<SignInId> = accounts.iter().flat_map(|it| &it.sign_ins).map(|it| it.id.clone()).collect();
        for account in &mut accounts {
            account.sign_ins.retain(|it| it.made_on().is_none_or(|(_, device)| all.contains(device)));
        }
        Ok(Listing { people: accounts.into_iter().map(|it| PersonView::of(it, &usages, context)).collect() })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct RemovePerson {
    person_id: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Removed {
    person_id: AccountId,
    name: String,
}

impl Operation for RemovePerson {
    const NAME: &str = "remove_person";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::OWNER;
    type Output = Removed;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Removed, Failure> {
        let unknown = || Refusal::NoSuchPerson;
        let id = AccountId::parse(&self.person_id).ok_or_else(unknown)?;
        // Only AWS credentials could then let a last owner in again.
        if context.call.caller.signed_in.as_ref().is_some_and(|(own, _)| *own == id) {
            return Err(BadInput::RemovingYourself.into());
        }
        let (old, accounts) =
            futures::try_join!(context.store.account(&id), context.store.stored_accounts(context.config))?;
        hold_sign_in(&accounts, context)?;
        let old = old.ok_or_else(unknown)?;
        if !old.is_removed {
            context.work.put_account(ChangeKind::PersonRemoved, Some(&old), &old.removed())?;
        }
        Ok(Removed { person_id: id, name: old.value.name })
    }
}
