//! Making, listing and revoking keys.

use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::access::keys::{self, NewKey};
use slotkeeper_engine::personal::Personal;
use slotkeeper_engine::view::stamp;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::access::key::Key;
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::access::quota::default_allowance;
use slotkeeper_rules::access::role::Role;
use slotkeeper_rules::base::id::{KeyId, StaffId};
use slotkeeper_store::{Access, Shelf};

use crate::description::{CommandLine, HelpGroup, StaffAction, Usage};

#[derive(Serialize)]
pub struct KeyView {
    /// Shown once, when it is made.
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<Personal>,
    key_id: KeyId,
    role: Role,
    staff: Option<StaffId>,
    name: Option<String>,
    require_caller: bool,
    calls_per_minute: u32,
    /// For the role customer.
    #[serde(skip_serializing_if = "Option::is_none")]
    unverified_per_day: Option<u32>,
    created_at: String,
    /// Also true once its holder has left the business file.
    revoked: bool,
}

impl KeyView {
    fn of(key: Key, context: &CallContext) -> Self {
        let takes_unverified = key.role == Role::Customer && !key.require_caller;
        Self {
            key: None,
            revoked: !context.config.honours(&key),
            key_id: key.id,
            role: key.role,
            staff: key.holder.map(|holder| holder.staff),
            name: key.name,
            require_caller: key.require_caller,
            calls_per_minute: key.calls_per_minute,
            unverified_per_day: takes_unverified
                .then(|| key.unverified_per_day.unwrap_or_else(|| default_allowance(context.business))),
            created_at: stamp(key.created_at, &context.business.zone),
        }
    }
}

/// Make a key for an agent. It is shown once.
#[derive(Deserialize, JsonSchema)]
pub struct CreateKey {
    /// customer, front_desk, owner or professional.
    role: Role,
    /// Whose key it is, for the role professional.
    staff: Option<String>,
    /// A label, to tell keys apart.
    #[schemars(length(max = 100))]
    name: Option<String>,
    /// Book only for callers whose number the platform sends.
    #[serde(default)]
    require_caller: bool,
    /// The default is 600.
    calls_per_minute: Option<NonZeroU32>,
    /// Bookings and waitlist entries a day, for all callers with no verified number. The default is 10 for each staff
    /// member, and at least 20.
    unverified_per_day: Option<u32>,
}

impl StaffAction for CreateKey {
    const COMMAND: CommandLine = CommandLine::Derived(HelpGroup::Agents, &[]);
    const EXAMPLE: &str = r#"{"role": "customer", "name": "Website chat"}"#;
}

impl Operation for CreateKey {
    const NAME: &str = "create_key";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::Staff;
    const ACCESS: Access = Access::NONE.puts(&[Shelf::Keys]);
    type Output = KeyView;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<KeyView, Failure> {
        let Self { role, staff, name, require_caller, calls_per_minute, unverified_per_day } = self;
        let new = NewKey { role, staff, name, require_caller, calls_per_minute, unverified_per_day };
        let (key, token) = keys::create(context, new)?;
        Ok(KeyView { key: Some(Personal::once(token)), ..KeyView::of(key, context) })
    }
}

/// List keys.
#[derive(Deserialize, JsonSchema)]
pub struct Keys {}

#[derive(Serialize)]
pub struct KeyList {
    keys: Vec<KeyView>,
}

impl StaffAction for Keys {
    const COMMAND: CommandLine = CommandLine::Derived(HelpGroup::Agents, &[]);
}

impl Operation for Keys {
    const NAME: &str = "keys";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = Allowed::Staff;
    const ACCESS: Access = Access::NONE.lists(&[Shelf::Keys]);
    type Output = KeyList;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<KeyList, Failure> {
        let mut keys = context.store.all_values::<Key>().await?;
        keys.sort_by_key(|key| key.created_at);
        Ok(KeyList { keys: keys.into_iter().map(|key| KeyView::of(key, context)).collect() })
    }
}

/// Stop a key working.
#[derive(Deserialize, JsonSchema)]
pub struct RevokeKey {
    key_id: String,
}

impl StaffAction for RevokeKey {
    const COMMAND: CommandLine = CommandLine::Derived(HelpGroup::Agents, &[Usage::Positional(&["key_id"])]);
    const EXAMPLE: &str = r#"{"key_id": "KEY-4T9WXB2C"}"#;
}

impl Operation for RevokeKey {
    const NAME: &str = "revoke_key";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::Staff;
    const ACCESS: Access = Access::NONE.gets(&[Shelf::Keys]).puts(&[Shelf::Keys]);
    type Output = KeyView;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<KeyView, Failure> {
        Ok(KeyView::of(keys::revoke(context, &self.key_id).await?, context))
    }
}
