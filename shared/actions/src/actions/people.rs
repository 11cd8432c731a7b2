//! The people who may use the hosted desk.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::personal::Personal;
use slotkeeper_engine::view::stamp;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::access::account::{Account, INVITATION_LASTS, MOST_PEOPLE, Means, Usages};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::access::role::Role;
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::{AccountId, SignInId, StaffId};
use slotkeeper_rules::base::name::fold;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_store::{Fault, Stored};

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
    /// Stores `account` with a new invitation.
    pub fn to(old: Option<&Stored<Account>>, mut account: Account, context: &mut CallContext) -> Result<Self, Fault> {
        let path =
            account.invite(&context.business.id, context.call.caller.signed_in.clone(), context.now, &mut context.rng);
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
        let bad = |message: &str| Err(Refusal::BadInput(message.into()).into());
        if self.role == Role::Customer {
            return bad("A person's role is owner, front_desk or professional.");
        }
        if fold(&self.name).is_empty() || self.name.contains(char::is_control) {
            return bad("Give the person's name, on one line.");
        }
        let staff = self.role.holder(context.business, self.staff.as_deref())?;
        if context.store.accounts(context.config).await?.len() >= MOST_PEOPLE {
            return bad(&format!("There are already {MOST_PEOPLE} people. Remove one."));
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
        Ok(Invited::to(None, account, context)?)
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

#[derive(Serialize, JsonSchema)]
struct SignInView {
    sign_in_id: SignInId,
    name: String,
    since: String,
    /// To within an hour.
    last_used: String,
}

impl PersonView {
    pub fn of(account: Account, usages: &Usages, context: &CallContext) -> Self {
        let Account { id, name, role, holder, sign_ins, .. } = account.without_lapsed(usages, context.now);
        let (zone, staff) = (&context.business.zone, holder.map(|holder| holder.staff));
        let mut person =
            Self { person_id: id, name, role, staff, invited_until: None, devices: vec![], assistants: vec![] };
        for it in sign_ins {
            let usage = usages.get(&it.id);
            let last_used = stamp(usage.map_or(it.since, |usage| usage.used_at), zone);
            let view = |name| SignInView { sign_in_id: it.id.clone(), name, since: stamp(it.since, zone), last_used };
            match &it.by {
                Means::Invitation { .. } => person.invited_until = Some(stamp(it.lapses_at(usage), zone)),
                Means::Device { name, .. } => person.devices.push(view(name.clone())),
                Means::Assistant { name, host } => person.assistants.push(view(format!("{name} ({host})"))),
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
    const WRITE_MODE: WriteMode = WriteMode::Reads;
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
        let unknown = || Refusal::NotFound("person with that id".into());
        let id = AccountId::parse(&self.person_id).ok_or_else(unknown)?;
        // Only AWS credentials could then let a last owner in again.
        if context.call.caller.signed_in.as_ref().is_some_and(|(own, _)| *own == id) {
            return Err(Refusal::BadInput("You cannot remove yourself. Ask another owner.".into()).into());
        }
        let old = context.store.account(&id).await?.ok_or_else(unknown)?;
        if !old.is_removed {
            context.work.put_account(ChangeKind::PersonRemoved, Some(&old), &old.removed())?;
        }
        Ok(Removed { person_id: id, name: old.value.name })
    }
}
