//! The `import` command: its options, and how it words what `slotkeeper_import` found.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::{Value, json};
use slotkeeper_engine::Reply;
use slotkeeper_import::batch::{self, AddWhen, Batch, Importable};
use slotkeeper_import::file::{ColumnSearch, FileKind, Grid, MAX_FILE_MIB, NamedColumn};
use slotkeeper_import::lines::{AppointmentNotes, Appointments, ClientList, ClientNotes, Notation};
use slotkeeper_import::problems::{self, some_of};
use slotkeeper_import::values::dates::DateOrder;
use slotkeeper_import::values::prices::DecimalMark;
use slotkeeper_import::wire::row::{ClientRow, Row};
use slotkeeper_rules::base::country::Country;
use slotkeeper_rules::base::status::Status;

use super::workbook_reader;
use crate::backend::{Backend, accepted};
use crate::input::file_bytes;
use crate::printing::terminal::{Progress, complain};

#[derive(clap::Args)]
pub struct ImportArgs {
    /// The appointments
    #[arg(required_unless_present = "clients")]
    file: Option<PathBuf>,
    /// A client list, for customers' records, and for the numbers that the appointments lack
    #[arg(long, value_name = "FILE")]
    clients: Option<PathBuf>,
    /// Check every row, and add nothing
    #[arg(long)]
    dry_run: bool,
    /// Add the good rows even if others are bad
    #[arg(long)]
    skip_bad_rows: bool,
    /// Say which heading a column has, as in date="Scheduled date". With no heading, it is not read. May be repeated
    #[arg(long, value_name = "COLUMN=HEADING", value_parser = |text: &str| FileKind::Diary.named(text))]
    column: Vec<NamedColumn>,
    /// The same for the client list, where unread=HEADING leaves one heading unread
    #[arg(long, value_name = "COLUMN=HEADING", requires = "clients", value_parser = |text: &str| FileKind::Clients.named(text))]
    client_column: Vec<NamedColumn>,
    /// Which sheet of a workbook has the appointments, where several could
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// How to read a date such as 03/04/2027, where the file does not settle it
    #[arg(long, value_parser = date_order())]
    dates: Option<DateOrder>,
    /// The decimal mark, where the file does not settle a price such as 1.250
    #[arg(long, value_parser = decimal_mark())]
    decimals: Option<DecimalMark>,
}

fn date_order() -> impl TypedValueParser<Value = DateOrder> {
    PossibleValuesParser::new(["day-first", "month-first"])
        .map(|word| if word == "day-first" { DateOrder::DayFirst } else { DateOrder::MonthFirst })
}

fn decimal_mark() -> impl TypedValueParser<Value = DecimalMark> {
    PossibleValuesParser::new(["point", "comma"])
        .map(|word| if word == "point" { DecimalMark::Point } else { DecimalMark::Comma })
}

impl ImportArgs {
    fn add_when(&self) -> AddWhen {
        if self.dry_run {
            AddWhen::Never
        } else if self.skip_bad_rows {
            AddWhen::Always
        } else {
            AddWhen::NoRowIsBad
        }
    }

    /// Finds the table in `file`, and says on standard error how its columns are read.
    fn open(&self, file: &Path, kind: FileKind, country: Country) -> Result<Grid> {
        let (sheet, named) = match kind {
            FileKind::Diary => (self.sheet.as_deref(), &self.column),
            FileKind::Clients => (None, &self.client_column),
        };
        let bytes = file_bytes(file, MAX_FILE_MIB)?;
        let grid = Grid::read(bytes, sheet, ColumnSearch { kind, named }, country, workbook_reader::sheets)
            .with_context(|| format!("cannot import {}", file.display()))?;
        complain(&format!("{}, {}", file.display(), grid.explanation()));
        Ok(grid)
    }
}

pub async fn import(backend: &Backend, args: &ImportArgs) -> Result<Reply> {
    let business = backend.business().await?;
    let mut progress = Progress::default();
    let list = match &args.clients {
        Some(file) => ClientList::read(&args.open(file, FileKind::Clients, business.country)?, business.country)?,
        None => ClientList::default(),
    };
    let appointments = match &args.file {
        Some(file) => {
            let grid = args.open(file, FileKind::Diary, business.country)?;
            let notation = Notation { dates: args.dates, decimals: args.decimals };
            Appointments::read(&grid, &business, &list, notation, backend.now(), |text| progress.show(text))?
        }
        None => Appointments::default(),
    };

    let mut rows = Batch::new(appointments.rows, appointments.bad);
    let mut clients = Batch::new(list.clients, list.bad);
    let invoke = async |payload| accepted(backend.invoke(payload).await?);
    let has_added = batch::import(&mut rows, &mut clients, args.add_when(), invoke, |text| progress.show(text)).await?;

    let problems =
        [problems::by_cause(&rows.bad, ""), problems::by_cause(&clients.bad, " of the client list")].concat();
    let mut reply = counts(&rows, has_added);
    reply["ok"] = problems.is_empty().into();
    reply["message"] = summary(args, &rows, &clients, has_added).into();
    reply["outside_hours"] = rows.outside_hours.len().into();
    reply["warnings"] = warnings(&rows, &clients, &appointments.notes, &list.notes, business.staff.len() > 1).into();
    if args.clients.is_some() {
        reply["clients"] = counts(&clients, has_added);
    }
    if !rows.erased.is_empty() {
        reply["erased_lines"] = json!(rows.erased);
    }
    if !appointments.notes.doubtful_phones.is_empty() {
        reply["doubtful_phones"] = json!(appointments.notes.doubtful_phones);
    }
    if !list.notes.doubtful_phones.is_empty() {
        reply["clients"]["doubtful_phones"] = json!(list.notes.doubtful_phones);
    }
    if !rows.moved.is_empty() {
        reply["moved"] = json!(rows.moved);
    }
    if !problems.is_empty() {
        reply["error"] = "bad_input".into();
        reply["problems"] = json!(problems);
    }
    Ok(Reply(reply))
}

fn counts<T>(batch: &Batch<T>, has_added: bool) -> Value {
    let added = if has_added { batch.new.len() } else { 0 };
    let mut counts = json!({"new": batch.new.len(), "present": batch.present, "added": added});
    if !batch.bad.is_empty() {
        counts["bad_rows"] = json!(batch.bad);
    }
    counts
}

fn summary(args: &ImportArgs, rows: &Batch<Row>, clients: &Batch<impl Importable>, has_added: bool) -> String {
    fn in_words<T>(batch: &Batch<T>) -> String {
        format!("{}. Already in the diary: {}. Bad rows: {}.", batch.new.len(), batch.present, batch.bad.len())
    }

    let verb = if has_added {
        "Added"
    } else if args.dry_run {
        "Would add"
    } else {
        "Nothing was added. Good rows"
    };
    let mut sentences = vec![];
    if args.file.is_some() {
        sentences.push(format!("{verb}: {}", in_words(rows)));
    }
    if !rows.outside_hours.is_empty() {
        sentences.push(format!("Upcoming, and outside the hours: {}.", rows.outside_hours.len()));
    }
    if args.clients.is_some() {
        sentences.push(format!("Clients. {verb}: {}", in_words(clients)));
    }
    if !has_added && !args.dry_run {
        sentences.push("Mend those, or use --skip-bad-rows.".into());
    }
    sentences.join(" ")
}

fn warnings(
    rows: &Batch<Row>,
    clients: &Batch<ClientRow>,
    read: &AppointmentNotes,
    list: &ClientNotes,
    has_several_staff: bool,
) -> Vec<Value> {
    let unnamed =
        rows.new.iter().filter(|(_, row)| has_several_staff && row.staff.is_none() && row.status().is_active());
    let completed = rows.new.iter().filter(|(_, row)| row.status() == Status::Completed).count();
    let has_payments = rows.new.iter().any(|(_, row)| row.payment_status.is_some() || row.amount_paid.is_some());
    let lines = |lines: &[u64]| some_of(lines.iter(), 20);
    let headings = |headings: &[String]| some_of(headings.iter().map(|it| format!("{it:?}")), 20);
    let former = rows.former.iter().map(|(name, count)| format!("{name:?} ({count})"));
    let moved =
        rows.moved.iter().map(|it| format!("line {} ({}, on {} at {})", it.line, it.booking_id, it.date, it.time));
    // Each is a code, a message and what the message is about. It is left out if it is about nothing.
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
            read.doubtful_phones.summary(),
        ),
        (
            "doubtful_client_phone",
            "Some clients have a number that seems to have a digit too many or too few, so check each in the client list. They are read as",
            list.doubtful_phones.summary(),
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
            some_of(read.shared_names.iter(), 20),
        ),
        (
            "no_phone",
            "A bar is on a number, and some barred clients have none, so only their note says \"Barred\". Their lines",
            lines(&list.barred_without_phone),
        ),
        (
            "lacks_note",
            "Some clients have a note or an alert that their record lacks. An import leaves the note of someone who is recorded already, so add what still holds with `slotkeeper set-customer`. Their lines",
            some_of(clients.lacks_note.iter(), usize::MAX),
        ),
        (
            "no_client",
            "Some lines of the client list are left out, as they have only one cell, which does not look like a name. Their lines",
            lines(&list.left_out),
        ),
        ("erased_client", "Some clients are left out, as they have been erased. Their lines", lines(&clients.erased)),
        (
            "kept_in_note",
            "Some clients have a number or an email address that is faulty or one too many, or a language other than English, Portuguese and Spanish. It is kept in the client's note. Their lines",
            lines(&list.kept_in_note),
        ),
        (
            "joined",
            "Some lines of the client list have the name of an earlier line, and the same number or none, so they are taken for one person. If they are two, add to one name. Their lines",
            some_of(list.joined.iter().map(|(line, first)| format!("{line} (with {first})")), 20),
        ),
        (
            "marketing_choice",
            "Some columns seem to be a choice about marketing or email. Slotkeeper sends customers neither, so these stop no text about an appointment. To go by one all the same, name it as `texts` or `no_texts` with --client-column, or as `notes` to keep it. Their headings",
            headings(&list.other_choices),
        ),
        (
            "blank_choice",
            "Some columns say who takes texts, and are blank for everyone else. Those clients will be texted, so if a blank means no, write \"no\" there. Their headings",
            headings(&list.only_ticks),
        ),
    ];
    let warnings = warnings.into_iter().filter(|(_, _, which)| !which.is_empty());
    warnings.map(|(code, what, which)| json!({"code": code, "message": format!("{what}: {which}.")})).collect()
}
