//! Keeps secrets in step with the records that need them, although no transaction covers both.
//!
//! A secret is stored before its record is committed, and deleted after the record's removal is. So a crash can leave a secret
//! that nothing needs, but never a record without its secret.

use std::collections::{BTreeMap, BTreeSet};

use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::refusal::BadInput;
use slotkeeper_store::{Fault, Receipt};

use super::request::Call;
use crate::secrets::{MAX_SECRET_BYTES, SecretKind};

type SecretName = (SecretKind, String);

/// What one attempt at a call asks to have done to secrets. None of it is done if the attempt is refused.
#[derive(Default)]
pub struct SecretChanges {
    to_store: BTreeMap<SecretName, String>,
    /// Those of `to_store` that nothing needs unless this attempt commits.
    new: BTreeSet<SecretName>,
    to_delete: BTreeSet<SecretName>,
}

impl SecretChanges {
    /// Stores the secret of a record that this call writes. It is deleted again if this attempt does not commit.
    ///
    /// `name` must be random and drawn in this attempt, as a new record's id is. To replace a secret, add one under a new name and
    /// [`Self::remove`] the old one. Fails if `value` is too long.
    pub fn add(&mut self, kind: SecretKind, name: &str, value: &str) -> Result<(), BadInput> {
        self.store_again(kind, name, value)?;
        self.new.insert((kind, name.into()));
        Ok(())
    }

    /// Stores the secret that an existing record already has. It stays even if this attempt does not commit, because another
    /// call may rely on it. Fails if `value` is too long.
    pub fn store_again(&mut self, kind: SecretKind, name: &str, value: &str) -> Result<(), BadInput> {
        if value.len() > MAX_SECRET_BYTES {
            return Err(BadInput::SecretTooLong { max: MAX_SECRET_BYTES });
        }
        self.to_store.insert((kind, name.into()), value.into());
        Ok(())
    }

    /// Deletes a secret once this attempt has committed. The same attempt must write the record that stops needing it.
    pub fn remove(&mut self, kind: SecretKind, name: &str) {
        self.to_delete.insert((kind, name.into()));
    }

    /// What the receipt keeps, to show which attempt committed. It is made from names alone.
    fn digest(&self) -> Option<Digest> {
        let added = self.new.iter().map(|(kind, name)| format!("+{kind}/{name}"));
        let removed = self.to_delete.iter().map(|(kind, name)| format!("-{kind}/{name}"));
        let names: String = added.chain(removed).collect();
        (!names.is_empty()).then(|| Digest::of(&names))
    }
}

/// The changes that all of a call's attempts asked for.
#[derive(Default)]
pub(super) struct SecretAttempts(Vec<SecretChanges>);

impl SecretAttempts {
    /// Stores the secrets of an attempt that is about to be committed, and gives the digest for its receipt.
    pub async fn prepare(&mut self, call: &Call, mut changes: SecretChanges) -> Result<Option<Digest>, Fault> {
        let digest = changes.digest();
        let to_store = std::mem::take(&mut changes.to_store);
        // The attempt is noted first, because a put that fails may have stored its secret all the same.
        self.0.push(changes);
        for ((kind, name), value) in to_store {
            call.host.secrets()?.put(kind, &call.business, &name, &value).await?;
        }
        Ok(digest)
    }

    /// Deletes the secrets that nothing needs, now that the call's `receipt` is stored and no other attempt can commit. A failure
    /// is only logged, since the call itself is done.
    pub async fn settle(&mut self, call: &Call, receipt: &Receipt) {
        for (kind, name) in self.unneeded(receipt.secrets.as_ref()) {
            let deleted = async { call.host.secrets()?.delete(kind, &call.business, &name).await };
            if let Err(fault) = deleted.await {
                tracing::error!(%fault, %kind, name, "a secret that nothing needs was not deleted");
            }
        }
    }

    /// What the attempt with the `committed` digest removed, and what every other attempt added.
    fn unneeded(&mut self, committed: Option<&Digest>) -> BTreeSet<SecretName> {
        let (won, lost): (Vec<_>, Vec<_>) = self.0.drain(..).partition(|it| it.digest().as_ref() == committed);
        let added_in_vain = lost.into_iter().flat_map(|attempt| attempt.new);
        let mut unneeded: BTreeSet<_> = added_in_vain.collect();
        for attempt in won {
            unneeded.retain(|name| !attempt.new.contains(name));
            unneeded.extend(attempt.to_delete);
        }
        unneeded
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn replacing(old: &str, new: &str) -> SecretChanges {
        let mut changes = SecretChanges::default();
        changes.remove(SecretKind::Stripe, old);
        changes.add(SecretKind::Stripe, new, "hush").unwrap();
        changes
    }

    #[test]
    fn only_what_the_committed_attempt_does_not_need_is_deleted() {
        let table: [(Option<SecretChanges>, &[&str]); 4] = [
            (Some(replacing("old", "first")), &["old", "second"]),
            (Some(replacing("other", "second")), &["first", "other"]),
            // An earlier delivery of the same call committed, and its secret is the one that these attempts would remove.
            (Some(replacing("older", "old")), &["first", "second"]),
            // The call was refused in the end.
            (None, &["first", "second"]),
        ];
        for (committed, expected) in table {
            let mut attempts = SecretAttempts(vec![replacing("old", "first"), replacing("other", "second")]);
            let unneeded = attempts.unneeded(committed.and_then(|it| it.digest()).as_ref());
            assert_eq!(Vec::from_iter(unneeded.iter().map(|(_, name)| name.as_str())), expected);
        }
    }

    #[test]
    fn an_existing_records_secret_outlives_an_attempt_that_lost() {
        let mut changes = replacing("old", "new");
        changes.store_again(SecretKind::Calendar, "existing", "hush").unwrap();
        assert_eq!(SecretAttempts(vec![changes]).unneeded(None), [(SecretKind::Stripe, "new".into())].into());
    }
}
