//! Reading text: UTF-8, or UTF-16 with a byte-order mark.

use std::fmt::Display;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail};

pub fn read_file(file: &Path, most_mib: u64) -> Result<String> {
    decode(&file_bytes(file, most_mib)?, file.display())
}

pub fn read(source: impl Read, name: &str, most_mib: u64) -> Result<String> {
    decode(&bytes(source, name, most_mib)?, name)
}

pub fn file_bytes(file: &Path, most_mib: u64) -> Result<Vec<u8>> {
    bytes(
        std::fs::File::open(file).with_context(|| format!("cannot read {}", file.display()))?,
        file.display(),
        most_mib,
    )
}

fn bytes(source: impl Read, name: impl Display, most_mib: u64) -> Result<Vec<u8>> {
    let (mut bytes, most) = (vec![], most_mib << 20);
    if source.take(most + 1).read_to_end(&mut bytes).with_context(|| format!("cannot read {name}"))? as u64 > most {
        bail!("{name} is over the limit of {most_mib} MiB");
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

pub fn line_of(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1
}
