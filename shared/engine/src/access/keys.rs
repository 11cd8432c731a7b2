//! Making and revoking the keys with which agents call.

use std::num::NonZeroU32;

use slotkeeper_rules::access::key::{CALLS_PER_MINUTE, Key, KeyToken};
use slotkeeper_rules::access::role::Role;
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::id::KeyId;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_store::Stored;

use crate::{CallContext, Failure};

pub struct NewKey {
    pub role: Role,
    /// The id or name of the staff member whom a professional's key is for.
    pub staff: Option<String>,
    pub name: Option<String>,
    pub require_caller: bool,
    pub calls_per_minute: Option<NonZeroU32>,
    pub unverified_per_day: Option<u32>,
}

/// Returns the key's record and its token. Only a digest of the token is stored.
pub fn create(context: &mut CallContext, new: NewKey) -> Result<(Key, String), Failure> {
    if new.require_caller && new.role != Role::Customer {
        return Err(BadInput::OnlyForRole { argument: "require_caller".into(), role: "customer" }.into());
    }
    if new.unverified_per_day.is_some() && new.role != Role::Customer {
        return Err(BadInput::OnlyForRole { argument: "unverified_per_day".into(), role: "customer" }.into());
    }
    let staff = new.role.holder(context.business, new.staff.as_deref())?;
    let id = KeyId::random(&mut context.rng);
    let token = KeyToken::mint(&context.business.id, &id, &mut context.rng);
    let key = Key {
        id,
        token_digest: Digest::of(&token),
        role: new.role,
        holder: staff.and_then(|staff| context.config.holder(&staff)),
        name: new.name,
        require_caller: new.require_caller,
        calls_per_minute: new.calls_per_minute.map_or(CALLS_PER_MINUTE, NonZeroU32::get),
        unverified_per_day: new.unverified_per_day,
        created_at: context.now,
        revoked_at: None,
    };
    context.work.put(ChangeKind::KeyCreated, None, &key)?;
    Ok((key, token))
}

pub(crate) async fn find(context: &CallContext<'_>, typed: &str) -> Result<Stored<Key>, Failure> {
    let id = KeyId::parse(typed).ok_or(Refusal::NoSuchKey)?;
    Ok(context.store.get::<Key>(&id).await?.ok_or(Refusal::NoSuchKey)?)
}

/// Revoking a key for a second time changes nothing.
pub async fn revoke(context: &mut CallContext<'_>, typed: &str) -> Result<Key, Failure> {
    let old = find(context, typed).await?;
    if old.revoked_at.is_some() {
        return Ok(old.value);
    }
    let key = Key { revoked_at: Some(context.now), ..old.value.clone() };
    context.work.put(ChangeKind::KeyRevoked, Some(&old), &key)?;
    Ok(key)
}
