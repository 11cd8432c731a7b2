//! Reads whether a client is barred, or has died.

use crate::file::{Cell, Line};
use crate::values::times;
use crate::values::words::{WORDS, WordList};

/// One bar is enough, whatever the line's other columns say. It fails if a cell cannot be understood.
pub fn is_barred(line: &Line) -> Result<bool, String> {
    let mut is_barred = false;
    for (column, yes_bars) in [("barred", true), ("may_book", false)] {
        for cell in line.each(column) {
            is_barred |= is_marked(&cell, &WORDS.words.barred, yes_bars)?;
        }
    }
    Ok(is_barred)
}

/// The cell that says that she has died, with its heading. It fails if a cell cannot be understood.
pub fn death(line: &Line) -> Result<Option<String>, String> {
    for cell in line.each("deceased") {
        if is_marked(&cell, &WORDS.words.dead, true)? {
            return Ok(Some(cell.labelled()));
        }
    }
    Ok(None)
}

/// Whether the cell is one of `marks`, or gives the answer that means the same. A date is a yes.
fn is_marked(Cell { heading, text, .. }: &Cell, marks: &WordList, yes_marks: bool) -> Result<bool, String> {
    let known = &WORDS.words;
    // One column, such as "Status", may have bars, deaths and neither.
    if [&known.barred, &known.dead, &known.in_good_standing].iter().any(|it| it.has(text)) {
        return Ok(marks.has(text));
    }
    let is_yes = WORDS.flag(text).or_else(|| times::has_a_date(text).then_some(true));
    is_yes.map(|it| it == yes_marks).ok_or_else(|| format!("{text:?}, under {heading}, is neither yes nor no."))
}
