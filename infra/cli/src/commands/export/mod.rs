//! The `export` command: bookings or customers as CSV that `import` reads back, or one customer as JSON.

mod bookings;
mod customers;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::{Value, json};
use slotkeeper_engine::Reply;
use slotkeeper_import::values::formula::guard;

use crate::backend::{Backend, accepted};
use crate::printing::terminal::{self, Progress};

#[derive(clap::Args)]
pub struct ExportArgs {
    /// A file that does not exist yet [default: standard output]
    file: Option<PathBuf>,
    /// First date [default: the first booking's]
    #[arg(long, value_name = "DATE")]
    from: Option<String>,
    /// Last date
    #[arg(long, value_name = "DATE")]
    to: Option<String>,
    /// Write every customer, in place of the bookings
    #[arg(long, value_name = "FILE", num_args = 0..=1, conflicts_with_all = ["file", "from", "to"])]
    clients: Option<Option<PathBuf>>,
    /// Write all that is held on one customer, as JSON
    #[arg(long, value_name = "ID", conflicts_with_all = ["clients", "from", "to"])]
    customer: Option<String>,
}

pub async fn export(backend: &Backend, args: ExportArgs) -> Result<()> {
    match (args.clients, args.customer) {
        (Some(file), _) => customers::all(backend, file.as_deref()).await,
        (None, Some(id)) => customers::one(backend, &id, args.file.as_deref()).await,
        (None, None) => bookings::between(backend, args.from, args.to, args.file.as_deref()).await,
    }
}

/// A listing of the staff function, and how it becomes a table.
struct Sheet {
    /// The action, which is also the field of its reply that has the rows.
    action: &'static str,
    /// What the rows are called at the start of a sentence.
    title: &'static str,
    /// Each column's heading, and the field that fills it.
    columns: &'static [(&'static str, &'static str)],
    cell: fn(row: &Value, field: &str) -> String,
}

impl Sheet {
    async fn write(&self, backend: &Backend, mut payload: Value, file: Option<&Path>) -> Result<()> {
        let mut table = csv::Writer::from_writer(vec![]);
        let mut count = 0;
        let mut progress = Progress::default();
        table.write_record(self.columns.iter().map(|(heading, _)| heading))?;
        let add = |page: &Reply| {
            for row in page.0[self.action].as_array().into_iter().flatten() {
                table.write_record(self.columns.iter().map(|(_, field)| (self.cell)(row, field)))?;
                count += 1;
            }
            progress.show(&format!("Read {count} {}", self.action));
            Ok(())
        };
        payload["action"] = self.action.into();
        accepted(backend.pages(payload, add).await?)?;

        // Nothing is written until all is read, so a failure leaves no half of a table that looks whole.
        let text = String::from_utf8(table.into_inner()?)?;
        let Some(file) = file else { return terminal::exactly(text.trim_end_matches('\n')) };
        // Without the byte-order mark, Excel misreads accents.
        create(file, &format!("\u{feff}{text}"))?;
        if backend.options.json {
            return terminal::json(&json!({"ok": true, self.action: count}));
        }
        terminal::say(&format!("{} written to {}: {count}.", self.title, file.display()))
    }
}

/// A value as a cell that a spreadsheet will not run.
fn plain_cell(value: &Value) -> String {
    match value {
        Value::String(text) => guard(&terminal::lines(text)),
        Value::Bool(flag) => if *flag { "yes" } else { "no" }.into(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

/// Writes a new file, whole or not at all, that only its owner can read.
fn create(file: &Path, text: &str) -> Result<()> {
    let write = || -> std::io::Result<()> {
        let mut whole = tempfile::NamedTempFile::new_in(std::path::absolute(file)?.parent().unwrap_or(file))?;
        whole.write_all(text.as_bytes())?;
        whole.as_file().sync_all()?;
        Ok(whole.persist_noclobber(file).map(drop)?)
    };
    write().with_context(|| format!("cannot create {}", file.display()))
}
