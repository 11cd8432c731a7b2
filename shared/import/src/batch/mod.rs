//! Sends a file's rows to the `import` and `import_clients` actions, and gathers what became of them.
//!
//! One call takes only some of the rows, so anything that needs the whole file is decided here.

mod moved;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde_json::{Value, json};

pub use self::moved::MovedRow;
use crate::problems::BadRow;
use crate::wire::result::{RowOutcome, RowResult};
use crate::wire::row::{ClientRow, MAX_ADDED, MAX_ROWS, Numbered, Row};

/// The most bytes of notes in one call, which keeps its payload within Lambda's 6 MB.
const MAX_NOTE_BYTES: usize = 1 << 20;

/// When an import goes on from checking the rows to adding them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AddWhen {
    /// This is a dry run.
    Never,
    NoRowIsBad,
    /// The good rows are added, and the bad ones are skipped.
    Always,
}

/// Checks every row of both files, and only then adds any. Returns whether it added the good rows.
///
/// `invoke` takes a staff action's payload, and gives its reply or fails with its refusal. `progress` is given a sentence
/// such as "Checked 500 of 1200 rows" after each call.
pub async fn import(
    appointments: &mut Batch<Row>,
    clients: &mut Batch<ClientRow>,
    add_when: AddWhen,
    invoke: impl AsyncFn(Value) -> Result<Value>,
    mut progress: impl FnMut(&str),
) -> Result<bool> {
    appointments.send(true, &invoke, &mut progress).await?;
    clients.send(true, &invoke, &mut progress).await?;
    let has_bad_rows = !appointments.bad.is_empty() || !clients.bad.is_empty();
    if add_when == AddWhen::Never || (add_when == AddWhen::NoRowIsBad && has_bad_rows) {
        return Ok(false);
    }
    let stopped = "the import stopped part of the way; run it again to add the rest";
    // A booking then finds its customer's record, whichever of her names it has.
    clients.send(false, &invoke, &mut progress).await.context(stopped)?;
    appointments.send(false, &invoke, &mut progress).await.context(stopped)?;
    Ok(true)
}

/// A row of either kind of file.
pub trait Importable: Serialize + Sized {
    /// The staff action that takes such rows.
    const ACTION: &str;
    /// The field of that action that lists them.
    const FIELD: &str;

    fn note_bytes(&self) -> usize;

    /// Revises `results` in the light of the whole file, and gives the rows that seem to have moved.
    fn review(_rows: &[Numbered<Self>], _results: &mut [RowResult]) -> Vec<MovedRow> {
        vec![]
    }
}

impl Importable for Row {
    const ACTION: &str = "import";
    const FIELD: &str = "rows";

    fn note_bytes(&self) -> usize {
        self.notes.as_ref().map_or(0, |notes| notes.len())
    }

    fn review(rows: &[Numbered<Self>], results: &mut [RowResult]) -> Vec<MovedRow> {
        moved::refuse_changed_parts(rows, results);
        moved::find(rows, results)
    }
}

impl Importable for ClientRow {
    const ACTION: &str = "import_clients";
    const FIELD: &str = "clients";

    fn note_bytes(&self) -> usize {
        self.note.iter().chain(&self.shared_note).chain(&self.other_names).map(String::len).sum::<usize>()
            + self.customer_name.len()
            + self.packs.iter().map(|it| it.pack.len()).sum::<usize>()
    }
}

/// One file's rows, and what has become of them.
pub struct Batch<T> {
    /// The rows that were added, or would be. Until they have been sent, these are all the rows that could be read.
    pub new: Vec<Numbered<T>>,
    /// How many rows the diary has already.
    pub present: usize,
    pub bad: Vec<BadRow>,
    /// The lines that are left out because their client, or a booking at their time, was erased.
    pub erased: Vec<u64>,
    /// The new, upcoming lines at whose time the business is closed or the staff member is off.
    pub outside_hours: Vec<u64>,
    /// The lines that have a phone number which their booking in the diary lacks.
    pub lacks_phone: Vec<u64>,
    /// The lines of clients who were recorded already, and whose note lacks some of what the line says.
    pub lacks_note: BTreeSet<u64>,
    pub moved: Vec<MovedRow>,
    /// For each service or staff member that the business does not have, how many rows name it.
    pub former: BTreeMap<String, usize>,
}

impl<T: Importable> Batch<T> {
    /// `bad` has the file's lines that could not be read as rows.
    pub fn new(rows: Vec<Numbered<T>>, bad: Vec<BadRow>) -> Self {
        Self {
            new: rows,
            present: 0,
            bad,
            erased: vec![],
            outside_hours: vec![],
            lacks_phone: vec![],
            lacks_note: BTreeSet::new(),
            moved: vec![],
            former: BTreeMap::new(),
        }
    }

    /// Sends the new rows in order, in as many calls as they need.
    async fn send(
        &mut self,
        dry_run: bool,
        invoke: &impl AsyncFn(Value) -> Result<Value>,
        progress: &mut impl FnMut(&str),
    ) -> Result<()> {
        let mut results = Vec::with_capacity(self.new.len());
        let mut supposed = Value::Null;
        while results.len() < self.new.len() {
            let rows = for_one_call(&self.new[results.len()..], if dry_run { MAX_ROWS } else { MAX_ADDED });
            let mut payload = json!({"action": T::ACTION, T::FIELD: rows, "dry_run": dry_run});
            if !supposed.is_null() {
                payload["supposed"] = supposed;
            }
            let mut reply = invoke(payload).await?;
            supposed = reply["supposed"].take();
            let answered: Vec<RowResult> = serde_json::from_value(reply["results"].take())?;
            ensure!(!answered.is_empty(), "the staff function took no rows");
            results.extend(answered);
            let verb = if dry_run { "Checked" } else { "Added" };
            progress(&format!("{verb} {} of {} {}", results.len(), self.new.len(), T::FIELD));
        }
        self.moved.extend(T::review(&self.new, &mut results));
        self.record(results);
        Ok(())
    }

    /// Notes the result of each new row, and keeps as new only those that were added, or would be.
    fn record(&mut self, results: Vec<RowResult>) {
        // These describe the rows that stay new, so a second sending would otherwise count them again.
        self.outside_hours.clear();
        self.former.clear();
        let mut results = results.into_iter();
        self.new.retain(|(line, _)| {
            let Some(result) = results.next() else { return false };
            if result.lacks_phone {
                self.lacks_phone.push(*line);
            }
            if result.lacks_note {
                self.lacks_note.insert(*line);
            }
            match result.outcome {
                RowOutcome::Added if result.outside_hours => self.outside_hours.push(*line),
                RowOutcome::Added => {}
                RowOutcome::Present => self.present += 1,
                RowOutcome::Erased => self.erased.push(*line),
                RowOutcome::Refused => {
                    let cause = result.error.filter(|code| code != "bad_input").or(result.reason);
                    self.bad.push(BadRow::new(*line, result.message.unwrap_or_default()).with_cause(cause));
                }
            }
            for name in result.former {
                *self.former.entry(name).or_default() += 1;
            }
            result.outcome == RowOutcome::Added
        });
        self.bad.sort_by_key(|row| row.line);
        for lines in [&mut self.erased, &mut self.outside_hours, &mut self.lacks_phone] {
            lines.sort_unstable();
        }
    }
}

/// As many of the first `rows` as fit in one call.
fn for_one_call<T: Importable>(rows: &[Numbered<T>], max_rows: usize) -> Vec<&T> {
    let mut taken = vec![];
    let mut note_bytes = 0;
    for (_, row) in rows.iter().take(max_rows) {
        taken.push(row);
        note_bytes += row.note_bytes();
        if note_bytes >= MAX_NOTE_BYTES {
            break;
        }
    }
    taken
}
