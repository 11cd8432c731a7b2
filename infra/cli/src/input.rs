//! Reads files and standard input, up to a limit on their size, and secrets. Text is UTF-8, or UTF-16 with a byte-order mark.

use std::fmt::Display;
use std::io::{IsTerminal, Read};
use std::path::Path;

use anyhow::{Context, Result, bail};

pub fn read_file(file: &Path, max_mib: u64) -> Result<String> {
    decode(&file_bytes(file, max_mib)?, file.display())
}

pub fn read(source: impl Read, name: &str, max_mib: u64) -> Result<String> {
    decode(&bytes(source, name, max_mib)?, name)
}

pub fn file_bytes(file: &Path, max_mib: u64) -> Result<Vec<u8>> {
    bytes(
        std::fs::File::open(file).with_context(|| format!("cannot read {}", file.display()))?,
        file.display(),
        max_mib,
    )
}

fn bytes(source: impl Read, name: impl Display, max_mib: u64) -> Result<Vec<u8>> {
    let mut bytes = vec![];
    let max = max_mib << 20;
    if source.take(max + 1).read_to_end(&mut bytes).with_context(|| format!("cannot read {name}"))? as u64 > max {
        bail!("{name} is over the limit of {max_mib} MiB");
    }
    Ok(bytes)
}

fn decode(bytes: &[u8], name: impl Display) -> Result<String> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        let line = line_of(&text, text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0));
        bail!("{name}, line {line}: this is not UTF-8 text. Save it as UTF-8");
    }
    Ok(text.into_owned())
}

/// The number of the line, counting from 1, that has the byte at `offset`.
pub fn line_of(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1
}

pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// Reads a secret from the environment variable `name`, or else asks for it. No secret is an argument, because other users and the
/// shell's history could read that.
pub fn secret(name: &str, what: &str) -> Result<String> {
    match variable(name) {
        Some(secret) => Ok(secret),
        None if std::io::stdin().is_terminal() => {
            rpassword::prompt_password(format!("{what}: ")).with_context(|| format!("cannot read the {what}"))
        }
        None => bail!("set {name}, or run this in a terminal to be asked for the {what}"),
    }
}
