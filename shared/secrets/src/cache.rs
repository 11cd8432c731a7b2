//! Remembers secrets briefly, because Parameter Store allows a whole account only 40 reads a second.
//!
//! A secret that staff replace gets a new name, so the old value is never used in its place. A missing secret is not remembered.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use futures::future::BoxFuture;
use slotkeeper_engine::{SecretKind, Secrets};
use slotkeeper_rules::base::id::BusinessId;
use slotkeeper_store::Fault;

use crate::path;

/// How long it takes to notice that another program has overwritten or deleted a secret.
const KEPT_FOR: Duration = Duration::from_secs(60);

struct Entry {
    value: String,
    /// This is the wall clock's time, which also runs while Lambda has frozen the function.
    read_at: SystemTime,
}

pub struct Cached<S> {
    source: S,
    entries: Mutex<BTreeMap<String, Entry>>,
}

impl<S> Cached<S> {
    pub fn new(source: S) -> Self {
        Self { source, entries: Mutex::default() }
    }

    /// The entries that have not expired, by path.
    fn fresh(&self) -> MutexGuard<'_, BTreeMap<String, Entry>> {
        let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        entries.retain(|_, entry| entry.read_at.elapsed().is_ok_and(|age| age < KEPT_FOR));
        entries
    }
}

impl<S: Secrets> Secrets for Cached<S> {
    fn put<'a>(
        &'a self,
        kind: SecretKind,
        business: &'a BusinessId,
        name: &'a str,
        value: &'a str,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            let result = self.source.put(kind, business, name, value).await;
            self.fresh().remove(&path::of(kind, business, name)?);
            result
        })
    }

    fn get<'a>(
        &'a self,
        kind: SecretKind,
        business: &'a BusinessId,
        name: &'a str,
    ) -> BoxFuture<'a, Result<Option<String>, Fault>> {
        Box::pin(async move {
            let path = path::of(kind, business, name)?;
            if let Some(entry) = self.fresh().get(&path) {
                return Ok(Some(entry.value.clone()));
            }
            let read_at = SystemTime::now();
            let value = self.source.get(kind, business, name).await?;
            if let Some(value) = value.clone() {
                self.fresh().insert(path, Entry { value, read_at });
            }
            Ok(value)
        })
    }

    fn delete<'a>(
        &'a self,
        kind: SecretKind,
        business: &'a BusinessId,
        name: &'a str,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            let result = self.source.delete(kind, business, name).await;
            self.fresh().remove(&path::of(kind, business, name)?);
            result
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::InMemory;

    const KIND: SecretKind = SecretKind::Endpoint;

    #[tokio::test]
    async fn another_programs_change_is_seen_once_the_entry_expires() {
        let cached = Cached::new(InMemory::default());
        let business = &"aurora".to_owned().try_into().unwrap();
        assert_eq!(cached.get(KIND, business, "a").await.unwrap(), None);
        for value in ["first", "second"] {
            cached.source.put(KIND, business, "a", value).await.unwrap();
            assert_eq!(cached.get(KIND, business, "a").await.unwrap().as_deref(), Some("first"));
        }
        cached.fresh().values_mut().for_each(|entry| entry.read_at -= KEPT_FOR);
        assert_eq!(cached.get(KIND, business, "a").await.unwrap().as_deref(), Some("second"));
    }

    #[tokio::test]
    async fn its_own_change_is_seen_at_once() {
        let cached = Cached::new(InMemory::default());
        let business = &"aurora".to_owned().try_into().unwrap();
        for value in ["first", "second"] {
            cached.put(KIND, business, "a", value).await.unwrap();
            assert_eq!(cached.get(KIND, business, "a").await.unwrap().as_deref(), Some(value));
        }
        cached.delete(KIND, business, "a").await.unwrap();
        assert_eq!(cached.get(KIND, business, "a").await.unwrap(), None);
    }
}
