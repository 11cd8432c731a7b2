//! Importing a file: every row is checked first, and only then are any added.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use slotkeeper_actions::{MOST_ADDED, MOST_ROWS, RowOutcome, RowResult};
use slotkeeper_engine::Reply;

use super::dates::Order;
use super::grid::Grid;
use super::prices::Mark;
use super::rows::{self, BadRow, NumberedRow};
use crate::backend::{Backend, accepted};
use crate::output::{Progress, complain};
use crate::text::read_file;

const MOST_MIB: u64 = 32;
/// Of notes in one call, so that it stays within Lambda's 6 MB.
const MOST_NOTE_BYTES: usize = 1 << 20;

#[derive(clap::Args)]
pub struct Import {
    file: PathBuf,
    /// Check every row, and add nothing
    #[arg(long)]
    dry_run: bool,
    /// Add the good rows even if others are bad
    #[arg(long)]
    skip_bad_rows: bool,
    /// How to read a date such as 03/04/2027, where the file does not settle it
    #[arg(long, value_enum)]
    dates: Option<Order>,
    /// The decimal mark, where the file does not settle a price such as 1.250
    #[arg(long, value_enum)]
    decimals: Option<Mark>,
}

#[derive(Default)]
struct Tally {
    present: usize,
    /// Their lines.
    erased: Vec<u64>,
    bad: Vec<BadRow>,
}

pub async fn import(backend: &Backend, import: &Import) -> Result<Reply> {
    let text = read_file(&import.file, MOST_MIB)?;
    let business = backend.business().await?;
    let read = || -> Result<_> {
        let grid = Grid::read(text)?;
        if !grid.ignored().is_empty() {
            complain(&format!("These columns are not read: {}.", grid.ignored().join(", ")));
        }
        rows::read(&grid, &business, import.dates, import.decimals)
    };
    let (mut rows, bad) = read().with_context(|| format!("cannot import {}", import.file.display()))?;

    let mut tally = Tally { bad, ..Tally::default() };
    send(backend, &mut rows, true, &mut tally).await?;
    let writes = !import.dry_run && (tally.bad.is_empty() || import.skip_bad_rows);
    if writes {
        let sent = send(backend, &mut rows, false, &mut tally).await;
        sent.context("the import stopped part of the way; run it again to add the rest")?;
    }

    let Tally { present, mut erased, mut bad } = tally;
    erased.sort_unstable();
    bad.sort_by_key(|row| row.line);
    let (new, counts) = (rows.len(), format!("Already in the diary: {present}. Bad rows: {}.", bad.len()));
    let message = match () {
        _ if writes => format!("Added: {new}. {counts}"),
        _ if import.dry_run => format!("Would add: {new}. {counts}"),
        _ => format!("Nothing was added. Good rows: {new}. {counts} Mend those, or use --skip-bad-rows."),
    };
    let mut reply = json!({"ok": bad.is_empty(), "message": message, "new": new, "present": present});
    reply["added"] = if writes { new } else { 0 }.into();
    if !erased.is_empty() {
        let lines = erased.iter().map(u64::to_string).collect::<Vec<_>>().join(", ");
        let message = format!(
            "These lines are left out, as a booking at that time was erased and they may be that customer's: {lines}. \
             Add any that is someone else's with `slotkeeper book`."
        );
        (reply["warnings"], reply["erased_lines"]) = (json!([{"code": "erased", "message": message}]), json!(erased));
    }
    if !bad.is_empty() {
        (reply["error"], reply["bad_rows"]) = ("bad_input".into(), json!(bad));
    }
    Ok(Reply(reply))
}

/// Sends the rows in order, and keeps those that were added, or would be.
async fn send(backend: &Backend, rows: &mut Vec<NumberedRow>, dry_run: bool, tally: &mut Tally) -> Result<()> {
    let (mut added, mut supposed, mut progress) = (Vec::with_capacity(rows.len()), Value::Null, Progress::default());
    while added.len() < rows.len() {
        let (rest, mut note_bytes) = (&rows[added.len()..], 0);
        let batch =
            rest.iter().map(|(_, row)| row).take(if dry_run { MOST_ROWS } else { MOST_ADDED }).take_while(|row| {
                let before = note_bytes;
                note_bytes += row.notes.as_ref().map_or(0, |notes| notes.len());
                before < MOST_NOTE_BYTES
            });
        let payload =
            json!({"action": "import", "rows": batch.collect::<Vec<_>>(), "dry_run": dry_run, "supposed": supposed});
        let mut reply = accepted(backend.invoke(payload).await?)?;
        supposed = reply["supposed"].take();
        let results: Vec<RowResult> = serde_json::from_value(reply["results"].take())?;
        ensure!(!results.is_empty(), "the staff function took no rows");
        for ((line, _), RowResult { outcome, message, .. }) in rest.iter().zip(results) {
            match outcome {
                RowOutcome::Added => {}
                RowOutcome::Present => tally.present += 1,
                RowOutcome::Erased => tally.erased.push(*line),
                RowOutcome::Refused => tally.bad.push(BadRow { line: *line, message: message.unwrap_or_default() }),
            }
            added.push(outcome == RowOutcome::Added);
        }
        progress.show(&format!("{} {} of {} rows", if dry_run { "Checked" } else { "Added" }, added.len(), rows.len()));
    }
    let mut added = added.into_iter();
    rows.retain(|_| added.next() == Some(true));
    Ok(())
}
