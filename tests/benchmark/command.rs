//! The `slotkeeper` command as a process: starting on stdio, serving the desk, sending texts, keeping records, importing, and verifying.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use chrono::{Days, NaiveDate};
use serde_json::{Value, json};
use slotkeeper_embedded::Database;
use slotkeeper_tests::shop::{phone, with};
use tempfile::TempDir;

use crate::{binary, past, peak_mib, percentile};

fn command(folder: &TempDir, words: &[&str]) -> Command {
    let mut command = Command::new(binary("slotkeeper"));
    command.current_dir(folder.path()).args(["--data", "."]).args(words).stdout(Stdio::null()).stderr(Stdio::null());
    command
}

/// How long it took, and its memory in MiB.
fn run(folder: &TempDir, words: &[&str]) -> (Duration, f64) {
    let (started, mut process, mut mib) = (Instant::now(), command(folder, words).spawn().expect("the command"), 0.0);
    while let Some(peak) = peak_mib(process.id()) {
        mib = peak;
        std::thread::sleep(Duration::from_millis(20));
    }
    assert!(process.wait().expect("its own process").success(), "{words:?}");
    (started.elapsed(), mib)
}

fn salon() -> TempDir {
    let folder = TempDir::new().expect("a folder");
    run(&folder, &["init"]);
    run(&folder, &["apply", "business.toml"]);
    folder
}

/// Of all the threads of a running process.
fn cpu(pid: u32) -> Duration {
    let threads = std::fs::read_dir(format!("/proc/{pid}/task")).expect("its threads").flatten();
    let stats = threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("schedstat")).ok());
    stats.filter_map(|stat| stat.split(' ').next()?.parse().ok()).map(Duration::from_nanos).sum()
}

pub fn stdio() {
    let (folder, mut times, mut mib) = (salon(), vec![], 0.0_f64);
    let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "benchmark", "version": "1"}});
    for _ in 0..21 {
        let mut process =
            command(&folder, &["stdio"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("the command");
        let (mut input, output) = process.stdin.take().zip(process.stdout.take()).expect("its pipes");
        for (id, (method, params)) in [("initialize", &hello), ("tools/list", &json!({}))].into_iter().enumerate() {
            writeln!(input, "{}", json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}))
                .expect("its input");
        }
        assert!(
            BufReader::new(output).lines().nth(1).is_some_and(|line| line.is_ok_and(|it| it.contains("find_slots")))
        );
        times.push(cpu(process.id()));
        mib = mib.max(peak_mib(process.id()).expect("its memory"));
        drop(input);
        process.wait().expect("its own process");
    }
    println!("From start to tools/list: {:.1?} of CPU (median of 21), and {mib:.1} MiB.", percentile(times, 50));
}

/// It needs Chromium, and what `npm ci` installs.
pub fn desk() {
    let mut node = Command::new("node_modules/.bin/node");
    node.arg("tests/browser/drawing_benchmark.js").env("SLOTKEEPER_BINARY", binary("slotkeeper"));
    assert!(node.status().expect("to be run from the checkout, after `npm ci`").success());
}

/// An .xlsx file of text cells, with no more parts than it needs.
fn workbook(csv: &str) -> zip::result::ZipResult<Vec<u8>> {
    const OFFICE: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let cells =
        |line: &str| line.split(',').map(|it| format!("<c t='inlineStr'><is><t>{it}</t></is></c>")).collect::<String>();
    let rows: String = csv.lines().map(|line| format!("<row>{}</row>", cells(line))).collect();
    let link = |kind, to| {
        format!("<Relationships><Relationship Id='a' Type='{OFFICE}/{kind}' Target='{to}'/></Relationships>")
    };
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(vec![]));
    for (name, xml) in [
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml")),
        ("xl/_rels/workbook.xml.rels", link("worksheet", "worksheets/diary.xml")),
        (
            "xl/workbook.xml",
            format!("<workbook xmlns:r='{OFFICE}'><sheets><sheet name='Diary' r:id='a'/></sheets></workbook>"),
        ),
        ("xl/worksheets/diary.xml", format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")),
    ] {
        zip.start_file(name, zip::write::SimpleFileOptions::default())?;
        zip.write_all(xml.as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}

pub fn import() {
    let (folder, first) = (salon(), NaiveDate::from_ymd_opt(2019, 1, 1).expect("a date"));
    let row = |n: u64| {
        let (date, hour, staff) =
            (first + Days::new(n / 20), n % 20 / 2 * 2, ["Ana Lima", "Bia Rocha"][n as usize % 2]);
        format!(
            "{date},{hour:02}:00,Haircut,{staff},Guest Number {n},11 95555-{:04},80.00,captured,Likes the window seat\n",
            n % 5000
        )
    };
    let header = "date,time,service,staff,customer_name,customer_phone,price,payment_status,notes\n";
    let text = header.to_owned() + &(0..50_000).map(row).collect::<String>();
    std::fs::write(folder.path().join("diary.csv"), &text).expect("a file");
    let (time, mib) = run(&folder, &["import", "diary.csv"]);
    println!("50,000 rows: {time:.0?}, and {mib:.0} MiB.");
    let folder = salon();
    std::fs::write(folder.path().join("diary.xlsx"), workbook(&text).expect("memory")).expect("a file");
    let (time, mib) = run(&folder, &["import", "diary.xlsx"]);
    println!("The same as a workbook: {time:.0?}, and {mib:.0} MiB.");
}

/// A running `serve` whose clock is frozen at `now`, and the lines that it prints.
fn serve(folder: &TempDir, now: &str) -> (Child, Receiver<String>) {
    let mut process =
        command(folder, &["--now", now, "serve", "--port", "0"]).stderr(Stdio::piped()).spawn().expect("the command");
    let output = BufReader::new(process.stderr.take().expect("its pipe"));
    let (sender, lines) = std::sync::mpsc::channel();
    std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    (process, lines)
}

/// `serve` with 400 reminders to print, and 400 more that are held because their bookings are unconfirmed.
pub fn texts() {
    const EACH: usize = 400;
    let folder = TempDir::new().expect("a folder");
    let staff: Value =
        (0..100).map(|n| json!({"id": format!("p{n}"), "name": format!("Person {n}"), "services": ["cut"]})).collect();
    let row = |n: usize| {
        let status = if n < EACH { "confirmed" } else { "pending_confirmation" };
        format!("2027-01-13,{}:00,cut,p{},Guest Number {n},{},{status}\n", 9 + n / 100, n % 100, phone(n))
    };
    let header = "date,time,service,staff,customer_name,customer_phone,status\n".to_owned();
    let file = toml::to_string(&with(crate::round::business(), json!({"staff": staff}))).expect("TOML");
    std::fs::write(folder.path().join("business.toml"), file).expect("a file");
    std::fs::write(folder.path().join("diary.csv"), header + &(0..2 * EACH).map(row).collect::<String>())
        .expect("a file");
    run(&folder, &["--now", "2027-01-11T08:00:00-03:00", "apply", "business.toml"]);
    run(&folder, &["--now", "2027-01-11T08:00:00-03:00", "import", "diary.csv"]);

    let started = Instant::now();
    let (mut process, lines) = serve(&folder, "2027-01-12T17:00:00-03:00");
    assert_eq!(lines.iter().filter(|line| line.contains("a reminder of")).take(EACH).count(), EACH);
    let sending = started.elapsed();
    std::thread::sleep(Duration::from_secs(5));
    let before = cpu(process.id());
    std::thread::sleep(Duration::from_secs(10));
    let share = (cpu(process.id()) - before).as_secs_f64() * 10.0;
    process.kill().and_then(|()| process.wait()).expect("its own process");
    println!(
        "{EACH} reminders are printed in {sending:.1?}. With {EACH} more held, `serve` uses {share:.2}% of a core."
    );
}

/// The commands about customers, in a diary of 10,000 of them.
pub fn records() {
    let folder = salon();
    let row = |n: usize| format!("Guest{n} Number,{},guest{n}@example.com,Likes the window seat\n", phone(n));
    let list = "name,phone,email,notes\n".to_owned() + &(0..10_000).map(row).collect::<String>();
    std::fs::write(folder.path().join("clients.csv"), list).expect("a file");
    let timed = |what: &str, words: &[&str]| println!("{what}: {:.2?}.", run(&folder, words).0);
    timed("Importing 10,000 clients", &["import", "--clients", "clients.csv"]);
    timed("Exporting them", &["export", "--clients", "out.csv"]);

    let ids = [1, 2].map(|n| {
        let words = ["--json", "book", "haircut", "2030-01-02", &format!("1{n}:00"), "--staff", "ana", "--count", "50"];
        let mut book = command(&folder, &words);
        let booked =
            book.args(["--name", &format!("Guest{n} Number"), "--phone", &phone(n)]).stdout(Stdio::piped()).output();
        let booked: Value = serde_json::from_slice(&booked.expect("the command").stdout).expect("JSON");
        booked["booking"]["customer_id"].as_str().expect("an id").to_owned()
    });
    timed("Merging two customers with 50 bookings each", &["merge-customers", &ids[0], &ids[1]]);
    timed("Giving her a new number", &["set-customer", "--customer", &ids[0], &phone(10_001)]);
    timed("Exporting her", &["export", "--customer", &ids[0], "her.json"]);
    timed("Erasing her", &["erase", "--customer", &ids[0]]);
}

pub fn verify() {
    let folder = salon();
    for (year, more, total) in [(2020, 100_000, "100,000"), (2021, 900_000, "1,000,000")] {
        past::add_entries(&open(&folder.path().join("slotkeeper.db")), year, more);
        let (time, mib) = run(&folder, &["verify"]);
        println!("{total} entries: {time:.1?}, and {mib:.0} MiB.");
    }
}

fn open(file: &std::path::Path) -> Database {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().expect("a runtime");
    runtime.block_on(Database::open(file)).expect("the database").0
}
