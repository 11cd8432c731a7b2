//! The people who may use the hosted desk.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::access::accounts::{self, Invited, SignInView};
use slotkeeper_engine::view::stamp;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, shelves};
use slotkeeper_rules::access::account::{Account, Means, Usages};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::access::role::Role;
use slotkeeper_rules::base::id::{AccountId, StaffId};
use slotkeeper_rules::base::limits::MAX_NAME;
use slotkeeper_store::{Access, Shelf};

use crate::description::{CommandLine, HelpGroup, StaffAction, Usage};

/// Make a link and a QR code that sign someone's phone in to the hosted desk. They work once, within 48 hours.
#[derive(Deserialize, JsonSchema)]
pub struct Invite {
    #[schemars(length(max = MAX_NAME))]
    name: String,
    /// owner, front_desk or professional.
    role: Role,
    /// Whose diary, for the role professional.
    staff: Option<String>,
}

impl StaffAction for Invite {
    const COMMAND: CommandLine = CommandLine::Derived(HelpGroup::People, &[Usage::Positional(&["name"])]);
    const EXAMPLE: &str = r#"{"name": "Mira", "role": "front_desk"}"#;
}

impl Operation for Invite {
    const NAME: &str = "invite";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::OWNER;
    const ACCESS: Access = shelves::CHANGE_ACCOUNT;
    type Output = Invited;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Invited, Failure> {
        accounts::invite(context, self.name, self.role, self.staff.as_deref()).await
    }
}

#[derive(Serialize, JsonSchema)]
pub struct PersonView {
    person_id: AccountId,
    name: String,
    role: Role,
    staff: Option<StaffId>,
    /// When their unused invitation lapses, if they have one.
    invited_until: Option<String>,
    devices: Vec<SignInView>,
    assistants: Vec<SignInView>,
}

impl PersonView {
    pub fn of(account: Account, usages: &Usages, context: &CallContext) -> Self {
        let Account { id, name, role, holder, sign_ins, .. } = account.without_lapsed(usages, context.now);
        let zone = &context.business.zone;
        let staff = holder.map(|holder| holder.staff);
        let mut person =
            Self { person_id: id, name, role, staff, invited_until: None, devices: vec![], assistants: vec![] };
        for sign_in in sign_ins {
            let view = SignInView::of(&sign_in, usages, context);
            match &sign_in.by {
                Means::Invitation { .. } => person.invited_until = Some(stamp(sign_in.lapses_at(None), zone)),
                Means::Device { .. } => person.devices.extend(view),
                Means::Assistant { .. } => person.assistants.extend(view),
            }
        }
        person
    }
}

/// List who may use the hosted desk, with their devices and assistants.
#[derive(Deserialize, JsonSchema)]
pub struct ListPeople {}

#[derive(Serialize, JsonSchema)]
pub struct PersonList {
    people: Vec<PersonView>,
}

impl StaffAction for ListPeople {
    const COMMAND: CommandLine = CommandLine::Derived(HelpGroup::People, &[]);
}

impl Operation for ListPeople {
    const NAME: &str = "people";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = Allowed::OWNER;
    const ACCESS: Access = Access::NONE.lists(&[Shelf::Accounts]).gets(&[Shelf::SignInUsage]);
    type Output = PersonList;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<PersonList, Failure> {
        let (accounts, usages) = accounts::list(context).await?;
        Ok(PersonList {
            people: accounts.into_iter().map(|account| PersonView::of(account, &usages, context)).collect(),
        })
    }
}

/// End someone's invitation, devices and assistants.
#[derive(Deserialize, JsonSchema)]
pub struct RemovePerson {
    person_id: String,
}

#[derive(Serialize, JsonSchema)]
pub struct PersonRemoved {
    person_id: AccountId,
    name: String,
}

impl StaffAction for RemovePerson {
    const COMMAND: CommandLine = CommandLine::Derived(HelpGroup::People, &[Usage::Positional(&["person_id"])]);
    const EXAMPLE: &str = r#"{"person_id": "PR-7QF3M2XA"}"#;
}

impl Operation for RemovePerson {
    const NAME: &str = "remove_person";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::OWNER;
    const ACCESS: Access = shelves::CHANGE_ACCOUNT;
    type Output = PersonRemoved;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<PersonRemoved, Failure> {
        let account = accounts::remove(context, &self.person_id).await?;
        Ok(PersonRemoved { person_id: account.id, name: account.name })
    }
}
