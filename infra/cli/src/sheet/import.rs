//! Importing a diary and its clients: every row is checked first, and only then are any added.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde_json::{Value, json};
use slotkeeper_engine::Reply;
use slotkeeper_import::{Client, MAX_ADDED, MAX_ROWS, Row, RowOutcome, RowResult};
use slotkeeper_rules::base::status::Status;

use super::clients::ClientList;
use super::dates::Order;
use super::grid::Grid;
use super::headings::{Kind, Named, Sought};
use super::moved::{self, Moved};
use super::prices::Mark;
use super::problems::{self, BadRow, some_of};
use super::rows::{Lines, Reader};
use super::unread;
use crate::backend::{Backend, accepted};
use crate::output::Progress;

/// Of notes in one call, so that it stays within Lambda's 6 MB.
const MAX_NOTE_BYTES: usize = 1 << 20;

#[derive(clap::Args)]
pub struct Import {
    /// The appointments
    #[arg(required_unless_present = "clients")]
    file: Option<PathBuf>,
    /// A client list, for customers' records, notes and bars, and for the numbers that the appointments lack
    #[arg(long, value_name = "FILE")]
    clients: Option<PathBuf>,
    /// Check every row, and add nothing
    #[arg(long)]
    dry_run: bool,
    /// Add the good rows even if others are bad
    #[arg(long)]
    skip_bad_rows: bool,
    /// Say which heading a column has, as in date="Scheduled date". With no heading, it is not read. May be repeated
    #[arg(long, value_name = "COLUMN=HEADING", value_parser = |text: &str| Kind::Diary.named(text))]
    column: Vec<Named>,
    /// The same for the client list
    #[arg(long, value_name = "COLUMN=HEADING", requires = "clients", value_parser = |text: &str| Kind::Clients.named(text))]
    client_column: Vec<Named>,
    /// Which sheet of a workbook has the appointments, where several could
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// How to read a date such as 03/04/2027, where the file does not settle it
    #[arg(long, value_enum)]
    dates: Option<Order>,
    /// The decimal mark, where the file does not settle a price such as 1.250
    #[arg(long, value_enum)]
    decimals: Option<Mark>,
}

/// A booking or a client.
trait Importable: Serialize + Sized {
    const ACTION: &str;
    const LIST: &str;
    fn note_bytes(&self) -> usize;

    /// Judges the results in the light of the whole file, and gives the rows that have moved. Only a booking can have.
    fn review(_rows: &[(u64, Self)], _results: &mut [RowResult]) -> Vec<Moved> {
        vec![]
    }
}

impl Importable for Row {
    const ACTION: &str = "import";
    const LIST: &str = "rows";

    fn note_bytes(&self) -> usize {
        self.notes.as_ref().map_or(0, |notes| notes.len())
    }

    fn review(rows: &[(u64, Self)], results: &mut [RowResult]) -> Vec<Moved> {
        moved::refuse_changed_parts(rows, results);
        moved::find(rows, results)
    }
}

impl Importable for Client {
    const ACTION: &str = "import_clients";
    const LIST: &str = "clients";

    fn note_bytes(&self) -> usize {
        self.note.as_ref().map_or(0, String::len) + self.customer_name.len()
    }
}

/// One file's rows, and what has come of them.
struct Batch<T> {
    /// Those that were added, or would be, with their lines.
    new: Vec<(u64, T)>,
    present: usize,
    bad: Vec<BadRow>,
    erased: Vec<u64>,
    outside_hours: Vec<u64>,
    lacks_phone: Vec<u64>,
    moved: Vec<Moved>,
    /// How many rows name each service or person that the business does not have.
    former: BTreeMap<String, usize>,
}

impl<T: Importable> Batch<T> {
    fn of(new: Vec<(u64, T)>, bad: Vec<BadRow>) -> Self {
        Self {
            new,
            present: 0,
            bad,
            erased: vec![],
            outside_hours: vec![],
            lacks_phone: vec![],
            moved: vec![],
            former: BTreeMap::new(),
        }
    }

    /// Sends the rows in order, and keeps those that were added, or would be.
    async fn send(&mut self, backend: &Backend, dry_run: bool) -> Result<()> {
        let (mut all, mut supposed, mut progress) =
            (Vec::with_capacity(self.new.len()), Value::Null, Progress::default());
        (self.outside_hours, self.former) = Default::default();
        while all.len() < self.new.len() {
            let (rest, mut note_bytes) = (&self.new[all.len()..], 0);
            let batch = rest.iter().map(|(_, row)| row).take(if dry_run { MAX_ROWS } else { MAX_ADDED });
            let batch = batch.take_while(|row| {
                note_bytes += row.note_bytes();
                note_bytes - row.note_bytes() < MAX_NOTE_BYTES
            });
            let mut payload = json!({"action": T::ACTION, T::LIST: batch.collect::<Vec<_>>(), "dry_run": dry_run});
            if !supposed.is_null() {
                payload["supposed"] = supposed;
            }
            let mut reply = accepted(backend.invoke(payload).await?)?;
            supposed = reply["supposed"].take();
            let results: Vec<RowResult> = serde_json::from_value(reply["results"].take())?;
            ensure!(!results.is_empty(), "the staff function took no rows");
            all.extend(results);
            progress.show(&format!(
                "{} {} of {} {}",
                if dry_run { "Checked" } else { "Added" },
                all.len(),
                self.new.len(),
                T::LIST
            ));
        }
        self.moved.extend(T::review(&self.new, &mut all));
        let mut outcomes = all.into_iter();
        self.new.retain(|(line, _)| {
            let Some(result) = outcomes.next() else { return false };
            self.lacks_phone.extend(result.lacks_phone.then_some(*line));
            match result.outcome {
                RowOutcome::Added => self.outside_hours.extend(result.outside_hours.then_some(*line)),
                RowOutcome::Present => self.present += 1,
                RowOutcome::Erased => self.erased.push(*line),
                RowOutcome::Refused => {
                    self.bad.push(BadRow::new(*line, result.message.unwrap_or_default()).with_code(result.error));
                }
            }
            for name in result.former {
                *self.former.entry(name).or_default() += 1;
            }
            result.outcome == RowOutcome::Added
        });
        self.bad.sort_by_key(|row| row.line);
        [&mut self.erased, &mut self.outside_hours, &mut self.lacks_phone]
            .into_iter()
            .for_each(|lines| lines.sort_unstable());
        Ok(())
    }

    fn counts(&self) -> String {
        format!("{}. Already in the diary: {}. Bad rows: {}.", self.new.len(), self.present, self.bad.len())
    }

    fn reply(&self, is_written: bool) -> Value {
        let mut reply = json!({"new": self.new.len(), "present": self.present, "added": if is_written { self.new.len() } else { 0 }});
        if !self.bad.is_empty() {
            reply["bad_rows"] = json!(self.bad);
        }
        reply
    }
}

pub async fn import(backend: &Backend, import: &Import) -> Result<Reply> {
    let business = backend.business().await?;
    let open = |file: &PathBuf, sheet, kind, named| Grid::open(file, sheet, Sought { kind, named }, business.country);
    let list =
        import.clients.as_ref().map(|file| open(file, None, Kind::Clients, &import.client_column)).transpose()?;
    if let Some(grid) = &list {
        unread::check_phones(grid, Kind::Clients, business.country)?;
    }
    let mut list = list.map(|grid| ClientList::read(&grid, business.country)).unwrap_or_default();
    let grid = import
        .file
        .as_ref()
        .map(|file| open(file, import.sheet.as_deref(), Kind::Diary, &import.column))
        .transpose()?;
    if let Some(grid) = &grid {
        unread::check_diary(grid, &business)?;
    }
    let lines =
        grid.map(|grid| Reader::of(&grid, &business, &list, import.dates, import.decimals, backend.now()).read(&grid));
    let mut lines = lines.unwrap_or_default();
    let mut rows = Batch::of(std::mem::take(&mut lines.rows), std::mem::take(&mut lines.bad));
    let mut clients = Batch::of(std::mem::take(&mut list.clients), std::mem::take(&mut list.bad));

    rows.send(backend, true).await?;
    clients.send(backend, true).await?;
    let writes = !import.dry_run && ((rows.bad.is_empty() && clients.bad.is_empty()) || import.skip_bad_rows);
    if writes {
        let both = async {
            rows.send(backend, false).await?;
            clients.send(backend, false).await
        };
        both.await.context("the import stopped part of the way; run it again to add the rest")?;
    }

    let verb = if writes {
        "Added"
    } else if import.dry_run {
        "Would add"
    } else {
        "Nothing was added. Good rows"
    };
    let mut message = Vec::from_iter(import.file.as_ref().map(|_| format!("{verb}: {}", rows.counts())));
    message.extend(
        (!rows.outside_hours.is_empty())
            .then(|| format!("Upcoming, and outside the hours: {}.", rows.outside_hours.len())),
    );
    message.extend(import.clients.as_ref().map(|_| format!("Clients. {verb}: {}", clients.counts())));
    message.extend((!writes && !import.dry_run).then(|| "Mend those, or use --skip-bad-rows.".into()));
    let problems =
        [problems::by_cause(&rows.bad, ""), problems::by_cause(&clients.bad, " of the client list")].concat();

    let mut reply = rows.reply(writes);
    (reply["ok"], reply["message"], reply["outside_hours"]) =
        (problems.is_empty().into(), message.join(" ").into(), rows.outside_hours.len().into());
    reply["warnings"] = warnings(&rows, &lines, &list, business.staff.len() > 1).into();
    if import.clients.is_some() {
        reply["clients"] = clients.reply(writes);
    }
    if !rows.erased.is_empty() {
        reply["erased_lines"] = json!(rows.erased);
    }
    if !lines.doubtful.is_empty() {
        reply["doubtful_phones"] = json!(lines.doubtful);
    }
    if !list.doubtful.is_empty() {
        reply["clients"]["doubtful_phones"] = json!(list.doubtful);
    }
    if !rows.moved.is_empty() {
        reply["moved"] = json!(rows.moved);
    }
    if !problems.is_empty() {
        (reply["error"], reply["problems"]) = ("bad_input".into(), json!(problems));
    }
    Ok(Reply(reply))
}

fn warnings(rows: &Batch<Row>, read: &Lines, list: &ClientList, has_a_choice: bool) -> Vec<Value> {
    let unnamed = rows.new.iter().filter(|(_, row)| has_a_choice && row.staff.is_none() && row.status().is_active());
    let completed = rows.new.iter().filter(|(_, row)| row.status() == Status::Completed).count();
    let has_payments = rows.new.iter().any(|(_, row)| row.payment_status.is_some() || row.amount_paid.is_some());
    let (lines, former) = (
        |lines: &[u64]| some_of(lines.iter(), 20),
        rows.former.iter().map(|(name, count)| format!("{name:?} ({count})")),
    );
    let moved =
        rows.moved.iter().map(|it| format!("line {} ({}, on {} at {})", it.line, it.booking_id, it.date, it.time));
    let warnings = [
        (
            "moved",
            "Some rows look like a booking that was imported before and has since moved: the customer and service are the same, and the file has no row at the old time. An import changes no booking, so if one has moved, cancel the old one with `slotkeeper cancel ID`. The rows, each with its old booking",
            // Importing again finds these rows present, so this is the only time that the ids are shown.
            some_of(moved, usize::MAX),
        ),
        (
            "set_aside",
            "Some upcoming rows say \"rescheduled\" or \"archived\", and count as cancelled. If your old diary uses that word for an appointment that still stands, replace it with \"confirmed\". Their lines",
            lines(&read.set_aside),
        ),
        (
            "left_out",
            "Some rows are left out, as they name no customer and are a break or were cancelled. Keep an upcoming break free with `slotkeeper block`. Their lines",
            lines(&read.left_out),
        ),
        (
            "outside_hours",
            "Some rows are upcoming, at a time when the business is closed or the person is off. They count as meant, and will not wait in `pending`, so check the hours and rotas. Their lines",
            lines(&rows.outside_hours),
        ),
        (
            "no_staff",
            "Some rows name no staff member, so they go to whoever is free. Their lines",
            lines(&unnamed.map(|(line, _)| *line).collect::<Vec<_>>()),
        ),
        (
            "unpaid",
            "No row says that it was paid, so none is revenue. If a column has what was received, name it with --column amount_paid=HEADING, and leave `price` unread if it is the same one. Completed rows",
            if completed > 0 && !has_payments { completed.to_string() } else { String::new() },
        ),
        (
            "lacks_phone",
            "Some rows have a number that their booking in the diary lacks. An import changes no booking, so add it with `slotkeeper edit`. Their lines",
            lines(&rows.lacks_phone),
        ),
        (
            "doubtful_phone",
            "Some rows have a number that seems to have a digit too many or too few. Check each, and correct its booking with `slotkeeper edit`. They are read as",
            read.doubtful.told(),
        ),
        (
            "doubtful_client_phone",
            "Some clients have a number that seems to have a digit too many or too few, so check each in the client list. They are read as",
            list.doubtful.told(),
        ),
        (
            "former",
            "The business file does not have these services and people, so their rows keep the names as they are, and do not count as a service that another `requires`",
            some_of(former, 20),
        ),
        (
            "erased",
            "Some rows are left out, as a booking at that time was erased and they may be that customer's. Add any that is someone else's with `slotkeeper book`. Their lines",
            lines(&rows.erased),
        ),
        (
            "shared_name",
            "Several clients have each of these names, so no row is given their number",
            some_of(list.shared.iter(), 20),
        ),
        ("no_phone", "Some clients have no number, so their note or bar is not kept. Their lines", lines(&list.unkept)),
    ];
    let warnings = warnings.into_iter().filter(|(_, _, which)| !which.is_empty());
    warnings.map(|(code, what, which)| json!({"code": code, "message": format!("{what}: {which}.")})).collect()
}
