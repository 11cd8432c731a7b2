//! Secrets that last only as long as the process, for tests.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use futures::future::BoxFuture;
use slotkeeper_engine::{SecretKind, Secrets};
use slotkeeper_rules::base::id::BusinessId;
use slotkeeper_store::Fault;

use crate::path;

#[derive(Default)]
pub struct InMemory(Mutex<BTreeMap<String, String>>);

impl InMemory {
    /// Every secret by its path, such as `endpoint/aurora/WH-5CJ8TQ2M`.
    pub fn contents(&self) -> MutexGuard<'_, BTreeMap<String, String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Secrets for InMemory {
    fn put<'a>(
        &'a self,
        kind: SecretKind,
        business: &'a BusinessId,
        name: &'a str,
        value: &'a str,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            self.contents().insert(path::of(kind, business, name)?, value.into());
            Ok(())
        })
    }

    fn get<'a>(
        &'a self,
        kind: SecretKind,
        business: &'a BusinessId,
        name: &'a str,
    ) -> BoxFuture<'a, Result<Option<String>, Fault>> {
        Box::pin(async move { Ok(self.contents().get(&path::of(kind, business, name)?).cloned()) })
    }

    fn delete<'a>(
        &'a self,
        kind: SecretKind,
        business: &'a BusinessId,
        name: &'a str,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            self.contents().remove(&path::of(kind, business, name)?);
            Ok(())
        })
    }
}
