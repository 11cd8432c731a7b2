//! Keeps a spreadsheet from running exported text as a formula, in a way that can be undone.

/// A spreadsheet that is set to another separator starts a cell, or a row, after each of these.
const BREAKS: [char; 3] = [';', '|', '\n'];

fn looks_like_formula(text: &str) -> bool {
    text.trim_start_matches(['\'', '"', ' ']).starts_with(['=', '+', '-', '@', '\t', '\r', '＝', '＋', '－', '＠'])
}

/// Puts an apostrophe before whatever could be taken for a formula. Spreadsheets take such a cell as text.
pub fn guard(text: &str) -> String {
    text.split_inclusive(BREAKS).flat_map(|part| [if looks_like_formula(part) { "'" } else { "" }, part]).collect()
}

/// Undoes [`guard`].
pub fn unguard(cell: &str) -> String {
    let parts = cell.split_inclusive(BREAKS);
    parts.map(|part| part.strip_prefix('\'').filter(|text| looks_like_formula(text)).unwrap_or(part)).collect()
}
