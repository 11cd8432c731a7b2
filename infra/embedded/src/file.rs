//! What a database in a file needs that DynamoDB does not: private permissions, removal of deleted text, and a check of
//! its indexes.

use std::fs::{File, OpenOptions};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use dynoxide::DynoxideError;
use rusqlite::{Connection, TransactionBehavior, ffi};
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_store::Store;

use crate::Database;

/// How long to wait for another process that is using the file.
const BUSY_TIMEOUT: Duration = Duration::from_secs(30);
/// The log's indexes, with the attributes that are their keys.
const INDEXES: [(&str, &str, &str); 2] = [("by_time", "pk", "time"), ("by_subject", "subject", "sk")];

/// The path of a file that goes with the database, such as its `-wal` journal.
fn beside(file: &Path, ending: &str) -> std::path::PathBuf {
    let mut name = file.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

fn create_privately(file: &Path) -> std::io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.append(true).create(true).open(file)
}

/// Makes the database and its journals readable only by their owner. SQLite gives later journals the database's mode.
fn make_private(file: &Path) -> std::io::Result<()> {
    if !file.exists() {
        create_privately(file)?;
    }
    #[cfg(unix)]
    for file in ["", "-wal", "-shm"].map(|ending| beside(file, ending)) {
        // A failure is ignored: the journal may not exist, or the file may be another user's.
        let _ = std::fs::set_permissions(file, std::os::unix::fs::PermissionsExt::from_mode(0o600));
    }
    Ok(())
}

pub fn is_disk_full(error: &DynoxideError) -> bool {
    let cannot_grow = |it: &ffi::Error| it.extended_code == ffi::SQLITE_IOERR_SHMSIZE;
    // dynoxide passes most of SQLite's errors on as text.
    error.to_string().contains("disk is full")
        || matches!(error, DynoxideError::SqliteError(error) if error.sqlite_error().is_some_and(cannot_grow))
}

impl Database {
    /// Opens or creates a database file, and returns it with a store whose tables exist. Several processes may have one
    /// file open at once.
    pub async fn open(file: &Path) -> Result<(Self, Store)> {
        let name = file.to_str().context("the path is not Unicode")?;
        let cannot = || format!("cannot open {name}");
        // Processes open the file one at a time, or one could find the tables half made.
        let turn = create_privately(&beside(file, "-lock")).with_context(cannot)?;
        turn.lock().and_then(|()| make_private(file)).with_context(cannot)?;
        let explained = |error| if is_disk_full(&error) { anyhow!(Refusal::DiskFull) } else { anyhow!(error) };
        let tables = dynoxide::Database::new(name).map_err(explained).with_context(cannot)?;
        let database = Self { tables, file: Some(file.into()) };
        let store = database.store().await.with_context(cannot)?;
        Ok((database, store))
    }

    fn connect(&self) -> Result<Option<Connection>> {
        let connection = self.file.as_ref().map(Connection::open).transpose()?;
        if let Some(connection) = &connection {
            connection.busy_timeout(BUSY_TIMEOUT)?;
        }
        Ok(connection)
    }

    /// Rewrites the file and empties its journal, since SQLite leaves deleted text in both.
    pub fn scrub(&self) -> Result<()> {
        let Some(connection) = self.connect()? else { return Ok(()) };
        connection.execute_batch("VACUUM")?;
        // SQLite does not wait for another process's checkpoint.
        let started = std::time::Instant::now();
        while connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get::<_, bool>(0))? {
            ensure!(started.elapsed() < BUSY_TIMEOUT, "another program kept the database busy");
            std::thread::sleep(Duration::from_millis(50));
        }
        Ok(())
    }

    /// Rebuilds the log's indexes if they disagree with the log, and returns whether they did.
    ///
    /// DynamoDB lets no one write to an index. Here each index is a SQLite table that could be edited, and `verify`
    /// does not read it.
    pub fn repair_indexes(&self) -> Result<bool> {
        let Some(mut connection) = self.connect()? else { return Ok(false) };
        let mut was_edited = false;
        for (index, partition, sort) in INDEXES {
            let index = format!(r#""audit::gsi::{index}""#);
            let key = |name: &str| format!("'S:' || json_extract(item_json, '$.{name}.S')");
            let due = format!(
                "SELECT * FROM (SELECT {} AS p, {} AS s, pk, sk, item_json AS item FROM audit) WHERE p NOTNULL AND s NOTNULL",
                key(partition),
                key(sort)
            );
            let differs = format!(
                "SELECT count(*) != count(gsi_pk) OR count(*) != (SELECT count(*) FROM {index}) FROM ({due})
                 LEFT JOIN {index} ON (gsi_pk, gsi_sk, table_pk, table_sk, item_json) = (p, s, pk, sk, item)"
            );
            if connection.query_row(&differs, [], |row| row.get(0))? {
                let change = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
                change.execute_batch(&format!("DELETE FROM {index}; INSERT INTO {index} {due}"))?;
                change.commit()?;
                was_edited = true;
            }
        }
        Ok(was_edited)
    }
}
