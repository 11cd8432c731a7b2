//! Making, listing and revoking keys.

use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::personal::Personal;
use slotkeeper_engine::view::stamp;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::access::key::{CALLS_PER_MINUTE, Key, Token};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::access::quota::default_allowance;
use slotkeeper_rules::access::role::Role;
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::id::{KeyId, StaffId};
use slotkeeper_rules::base::refusal::{BadInput, Refusal};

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
        let takes_strangers = key.role == Role::Customer && !key.require_caller;
        Self {
            key: None,
            revoked: !context.config.honours(&key),
            key_id: key.id,
            role: key.role,
            staff: key.holder.map(|holder| holder.staff),
            name: key.name,
            require_caller: key.require_caller,
            calls_per_minute: key.calls_per_minute,
            unverified_per_day: takes_strangers
                .then(|| key.unverified_per_day.unwrap_or_else(|| default_allowance(context.business))),
            created_at: stamp(key.created_at, &context.business.zone),
        }
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct CreateKey {
    role: Role,
    staff: Option<String>,
    #[schemars(length(max = 100))]
    name: Option<String>,
    #[serde(default)]
    require_caller: bool,
    calls_per_minute: Option<NonZeroU32>,
    unverified_per_day: Option<u32>,
}

impl Operation for CreateKey {
    const NAME: &str = "create_key";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::Staff;
    type Output = KeyView;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<KeyView, Failure> {
        if self.require_caller && self.role != Role::Customer {
            return Err(BadInput::OnlyForRole { argument: "require_caller".into(), role: "customer" }.into());
        }
        if self.unverified_per_day.is_some() && self.role != Role::Customer {
            return Err(BadInput::OnlyForRole { argument: "unverified_per_day".into(), role: "customer" }.into());
        }
        let staff = self.role.holder(context.business, self.staff.as_deref())?;
        let id = KeyId::random(&mut context.rng);
        let token = Token::mint(&context.business.id, &id, &mut context.rng);
        let key = Key {
            id,
            token_digest: Digest::of(&token),
            role: self.role,
            holder: staff.and_then(|staff| context.config.holder(&staff)),
            name: self.name,
            require_caller: self.require_caller,
            calls_per_minute: self.calls_per_minute.map_or(CALLS_PER_MINUTE, NonZeroU32::get),
            unverified_per_day: self.unverified_per_day,
            created_at: context.now,
            revoked_at: None,
        };
        context.work.put_key(ChangeKind::KeyCreated, None, &key)?;
        Ok(KeyView { key: Some(Personal::once(token)), ..KeyView::of(key, context) })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Keys {}

#[derive(Serialize)]
pub struct KeyList {
    keys: Vec<KeyView>,
}

impl Operation for Keys {
    const NAME: &str = "keys";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = Allowed::Staff;
    type Output = KeyList;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<KeyList, Failure> {
        let mut keys = context.store.keys().await?;
        keys.sort_by_key(|key| key.created_at);
        Ok(KeyList { keys: keys.into_iter().map(|key| KeyView::of(key, context)).collect() })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct RevokeKey {
    key_id: String,
}

impl Operation for RevokeKey {
    const NAME: &str = "revoke_key";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::Staff;
    type Output = KeyView;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<KeyView, Failure> {
        let unknown = || Refusal::NoSuchKey;
        let id = KeyId::parse(&self.key_id).ok_or_else(unknown)?;
        let old = context.store.key_by_id(&id).await?.ok_or_else(unknown)?;
        let key = Key { revoked_at: old.revoked_at.or(Some(context.now)), ..old.value.clone() };
        if old.revoked_at.is_none() {
            context.work.put_key(ChangeKind::KeyRevoked, Some(&old), &key)?;
        }
        Ok(KeyView::of(key, context))
    }
}
