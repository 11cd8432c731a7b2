//! Secrets in a folder on this machine, with a file for each that only its owner can read.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use futures::future::BoxFuture;
use slotkeeper_engine::{SecretKind, Secrets};
use slotkeeper_rules::base::id::BusinessId;
use slotkeeper_store::{DISK_FULL, Fault};

use crate::path;

pub struct Folder(PathBuf);

impl Folder {
    /// The folder is made when the first secret is stored.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self(folder.into())
    }

    fn file(&self, kind: SecretKind, business: &BusinessId, name: &str) -> Result<PathBuf, Fault> {
        Ok(self.0.join(path::of(kind, business, name)?))
    }
}

fn fault(error: io::Error) -> Fault {
    let code = if error.kind() == ErrorKind::StorageFull { DISK_FULL } else { "the secrets folder cannot be used" };
    Fault::permanent(format!("{code}: {error}"))
}

/// Turns "not found" into `None`.
fn found<T>(result: io::Result<T>) -> Result<Option<T>, Fault> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        result => result.map(Some).map_err(fault),
    }
}

/// Writes a file atomically, and waits until it is on the disk, since a record that needs it is committed next.
fn replace(file: &Path, value: &str) -> io::Result<()> {
    let folder = file.parent().ok_or(ErrorKind::InvalidInput)?;
    let mut create = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut create, 0o700);
    create.recursive(true).create(folder)?;
    // A temporary file is readable only by its owner, and keeps that mode when it is renamed.
    let mut temporary = tempfile::NamedTempFile::new_in(folder)?;
    temporary.write_all(value.as_bytes())?;
    temporary.as_file().sync_all()?;
    temporary.persist(file)?;
    #[cfg(unix)]
    fs::File::open(folder)?.sync_all()?;
    Ok(())
}

impl Secrets for Folder {
    fn put<'a>(
        &'a self,
        kind: SecretKind,
        business: &'a BusinessId,
        name: &'a str,
        value: &'a str,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move { replace(&self.file(kind, business, name)?, value).map_err(fault) })
    }

    fn get<'a>(
        &'a self,
        kind: SecretKind,
        business: &'a BusinessId,
        name: &'a str,
    ) -> BoxFuture<'a, Result<Option<String>, Fault>> {
        Box::pin(async move { found(fs::read_to_string(self.file(kind, business, name)?)) })
    }

    fn delete<'a>(
        &'a self,
        kind: SecretKind,
        business: &'a BusinessId,
        name: &'a str,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move { found(fs::remove_file(self.file(kind, business, name)?)).map(drop) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const KIND: SecretKind = SecretKind::Calendar;

    #[tokio::test]
    async fn a_secret_is_stored_replaced_and_deleted() {
        let data = tempfile::tempdir().unwrap();
        let folder = Folder::new(data.path().join("secrets"));
        let business = &"aurora".to_owned().try_into().unwrap();
        for value in ["first", "second"] {
            folder.put(KIND, business, "a", value).await.unwrap();
            assert_eq!(folder.get(KIND, business, "a").await.unwrap().as_deref(), Some(value));
        }
        for _ in 0..2 {
            folder.delete(KIND, business, "a").await.unwrap();
            assert_eq!(folder.get(KIND, business, "a").await.unwrap(), None);
        }
    }

    #[cfg(unix)]
    #[tokio::test]
    async fn only_the_owner_can_read_a_secret() {
        use std::os::unix::fs::PermissionsExt;
        let data = tempfile::tempdir().unwrap();
        let business = &"aurora".to_owned().try_into().unwrap();
        Folder::new(data.path().join("secrets")).put(KIND, business, "a", "hush").await.unwrap();
        let mode = |path| fs::metadata(data.path().join(path)).unwrap().permissions().mode() & 0o777;
        assert_eq!(
            ["secrets", "secrets/calendar/aurora", "secrets/calendar/aurora/a"].map(mode),
            [0o700, 0o700, 0o600]
        );
    }
}
