//! Reads a workbook in a process of its own, which is ended if it takes too much memory or time.
//!
//! A file's size does not show how much memory it needs: see [`workbook::sheets`].

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use slotkeeper_import::file::workbook::{self, Sheet};

/// The argument that makes this program the reading process.
pub const READ_WORKBOOK: &str = "--read-workbook";
const MAX_MEMORY_MIB: usize = 768;
const MAX_SECONDS: u64 = 120;
const CHECK_EVERY: Duration = Duration::from_millis(5);

const OUT_OF_MEMORY: i32 = 3;
const OUT_OF_TIME: i32 = 4;
/// The exit status of a Rust program that panics.
const PANICKED: i32 = 101;

/// The first line that the reading process writes: each sheet's name and length in bytes, or why it refused the file.
/// The sheets' texts follow it.
type Contents = Result<Vec<(String, u64)>, String>;

/// The sheets of a workbook that are not hidden.
pub fn sheets(bytes: &[u8]) -> Result<Vec<Sheet>> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg(READ_WORKBOOK).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut reader = command.spawn().context("the process that reads workbooks did not start")?;
    let sent = reader.stdin.take().context("the reading process has no input")?.write_all(bytes);
    let sheets = receive(reader.stdout.take().context("the reading process has no output")?);
    match reader.wait()?.code() {
        Some(0) => sent.map_err(Into::into).and(sheets),
        Some(OUT_OF_TIME) => bail!("reading it takes over the limit of {MAX_SECONDS} seconds; split it"),
        Some(PANICKED) => bail!("it is damaged. Open it in a spreadsheet, and save it again"),
        // The system ends the process in its own way if it has less memory to give than our limit.
        _ => bail!(
            "reading it takes more memory than is free, or than the limit of {MAX_MEMORY_MIB} MiB. Split it, or save its sheet as CSV"
        ),
    }
}

fn receive(output: impl Read) -> Result<Vec<Sheet>> {
    let mut output = BufReader::new(output);
    let mut line = String::new();
    output.read_line(&mut line)?;
    let contents = serde_json::from_str::<Contents>(&line)?.map_err(|why| anyhow!(why))?;
    let sheet = |(name, length)| Ok(Sheet { name, csv: std::io::read_to_string(output.by_ref().take(length))? });
    contents.into_iter().map(sheet).collect()
}

/// The whole work of the reading process: a workbook comes on standard input, and its sheets go to standard output.
pub fn read_workbook() -> ExitCode {
    std::thread::spawn(exit_at_a_limit);
    if send().is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn send() -> Result<()> {
    let mut bytes = vec![];
    std::io::stdin().read_to_end(&mut bytes)?;
    let sheets = workbook::sheets(&bytes);
    let contents: Contents = match &sheets {
        Ok(sheets) => Ok(sheets.iter().map(|sheet| (sheet.name.clone(), sheet.csv.len() as u64)).collect()),
        Err(error) => Err(format!("{error:#}")),
    };
    let mut output = std::io::stdout().lock();
    writeln!(output, "{}", serde_json::to_string(&contents)?)?;
    for sheet in sheets.iter().flatten() {
        output.write_all(sheet.csv.as_bytes())?;
    }
    Ok(output.flush()?)
}

/// The process watches itself because macOS does not enforce a resource limit on memory.
fn exit_at_a_limit() {
    let started = Instant::now();
    while started.elapsed().as_secs() < MAX_SECONDS {
        if memory_stats::memory_stats().is_some_and(|used| used.physical_mem > MAX_MEMORY_MIB << 20) {
            std::process::exit(OUT_OF_MEMORY);
        }
        std::thread::sleep(CHECK_EVERY);
    }
    std::process::exit(OUT_OF_TIME);
}
