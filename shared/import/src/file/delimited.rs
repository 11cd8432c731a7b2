//! Reads CSV as people save it: in any encoding, with any separator and line ends.

use anyhow::{Context, Result};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use csv::StringRecord;
use encoding_rs::Encoding;
use slotkeeper_rules::base::country::Country;

pub const SEPARATORS: [u8; 4] = *b",;\t|";

/// Guesses the encoding, and gives the text with `\n` for every line end. `country` says which encodings are likely.
pub fn decode(bytes: &[u8], country: Country) -> (String, &'static Encoding) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, encoding, _) =
        detector.guess(Some(country.to_string().to_lowercase().as_bytes()), Utf8Detection::Allow).decode(bytes);
    (text.replace("\r\n", "\n").replace('\r', "\n"), encoding)
}

/// The rows of `text`, with the spaces around each cell trimmed.
pub fn records(text: &str, separator: u8) -> impl Iterator<Item = StringRecord> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(separator).has_headers(false).flexible(true);
    // Reading text from memory, with rows of any length, cannot fail.
    reader.from_reader(text.as_bytes()).into_records().flatten().map(|mut record| {
        // Trimming copies the record, and a file is gone through several times, so it is done only where it is needed.
        if record.iter().any(|cell| cell.trim().len() < cell.len()) {
            let position = record.position().cloned();
            record.trim();
            record.set_position(position);
        }
        record
    })
}

/// Drops the spaces before a quoted value, which would otherwise not count as quoted, and refuses a stray quote,
/// which would otherwise swallow the rows after it.
pub fn align_quotes(text: &str, separator: char) -> Result<String> {
    let mut aligned = String::with_capacity(text.len());
    let mut rest = text;
    while !rest.is_empty() {
        let mut quoted = 0;
        if rest.trim_start_matches(' ').starts_with('"') {
            rest = rest.trim_start_matches(' ');
            let closed = quoted_length(rest).filter(|length| {
                let after = rest[*length..].trim_start_matches(' ');
                after.is_empty() || after.starts_with([separator, '\n']) || !rest[..*length].contains('\n')
            });
            let line = || text[..text.len() - rest.len()].matches('\n').count() + 1;
            quoted = closed.with_context(|| format!("on line {}, a quotation mark is never closed", line()))?;
        }
        let end = rest[quoted..].find([separator, '\n']).map_or(rest.len(), |end| quoted + end + 1);
        aligned.push_str(&rest[..end]);
        rest = &rest[end..];
    }
    Ok(aligned)
}

/// The length of the quoted value that `text` starts with, quotes included.
fn quoted_length(text: &str) -> Option<usize> {
    let mut length = 0;
    while text[length..].starts_with('"') {
        length += text[length + 1..].find('"')? + 2;
    }
    Some(length)
}
