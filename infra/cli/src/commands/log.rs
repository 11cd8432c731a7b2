//! Verifies, checkpoints and exports the audit log.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use slotkeeper_engine::Reply;

use crate::backend::{Backend, Options, accepted};
use crate::input::read_file;
use crate::printing::terminal::{self, Progress};

pub async fn verify(backend: &Backend, checkpoint: Option<&Path>) -> Result<Reply> {
    let read = |file: &Path| -> Result<Value> {
        let saved: Value = serde_json::from_str(&read_file(file, 4)?)?;
        Ok(saved.get("checkpoint").unwrap_or(&saved).clone())
    };
    let checkpoint = checkpoint.map(|file| read(file).with_context(|| format!("no checkpoint in {}", file.display())));
    let mut progress = Progress::default();
    let report = |page: &Reply| {
        progress.show(&format!("Checked {} entries and {} stored items", page.0["entries"], page.0["items"]));
        Ok(())
    };
    backend.pages(json!({"action": "verify", "checkpoint": checkpoint.transpose()?}), report).await
}

pub async fn checkpoint(backend: &Backend, restart: Option<String>) -> Result<Reply> {
    let Options { business, by, .. } = &backend.options;
    let restart = restart.map(|reason| json!({"business": business, "by": by, "reason": reason}));
    backend.checkpoint(serde_json::from_value(json!({"restart": restart}))?).await
}

/// Prints the entries' stored text a page at a time, since a log can be larger than memory.
pub async fn export(backend: &Backend, payload: Value) -> Result<()> {
    let print = |page: &Reply| {
        let mut entries = page.0["entries"].as_array().into_iter().flatten();
        entries.try_for_each(|entry| terminal::exactly(entry["text"].as_str().unwrap_or_default()))
    };
    accepted(backend.pages(payload, print).await?).map(drop)
}
