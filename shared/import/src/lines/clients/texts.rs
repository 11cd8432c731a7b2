//! Reads whether a client refuses texts.

use std::collections::{BTreeMap, BTreeSet};

use slotkeeper_rules::base::name::words;

use crate::file::{Cell, Grid, Line};
use crate::values::times;
use crate::values::words::WORDS;

/// One refusal is enough, whatever the line's other columns say. It fails if a cell cannot be understood.
pub fn are_refused(line: &Line) -> Result<bool, String> {
    let mut are_refused = false;
    for (column, yes_refuses) in [("texts", false), ("no_texts", true)] {
        for cell in line.each_raw(column) {
            are_refused |= refuses(&cell, yes_refuses)?;
        }
    }
    Ok(are_refused)
}

fn refuses(Cell { heading, text, .. }: &Cell, yes_refuses: bool) -> Result<bool, String> {
    let known = &WORDS.words;
    if known.refusals.has(text) || known.consents.has(text) {
        return Ok(known.refusals.has(text));
    }
    // A date says when she chose what the heading says, and "SMS and email" lists the ways that the heading is about.
    let is_yes = match WORDS.flag(text) {
        Some(flag) => flag,
        None if known.off.has(text) => false,
        None if known.nothing.has(text) => return Ok(false),
        None if known.on.has(text) || times::has_a_date(text) || lists_texts(text) => true,
        None => return Err(format!("{text:?}, under {heading}, is neither yes nor no.")),
    };
    Ok(is_yes == yes_refuses)
}

/// Whether the cell is a list of ways to reach her that has texts in it, and says nothing else.
fn lists_texts(cell: &str) -> bool {
    let known = &WORDS.words;
    let is_a_way = |word: &String| [&known.texting, &known.mail, &known.fillers].iter().any(|it| it.has(word));
    known.texting.has_a_word_of(cell) && words(cell).iter().all(is_a_way)
}

/// The headings under which no cell refuses texts, though some take them and some are blank. A blank may then be a box that
/// was not ticked.
pub fn only_ticks(grid: &Grid) -> Vec<String> {
    let mut counts = BTreeMap::<String, usize>::new();
    let mut with_a_refusal = BTreeSet::new();
    let mut lines = 0;
    for line in grid.lines().filter(|line| !line.is_totals()) {
        lines += 1;
        for cell in line.each_raw("texts") {
            *counts.entry(cell.heading.into()).or_default() += 1;
            if refuses(&cell, false) == Ok(true) {
                with_a_refusal.insert(cell.heading.to_owned());
            }
        }
    }
    let ticks = counts.into_iter().filter(|(heading, count)| *count < lines && !with_a_refusal.contains(heading));
    ticks.map(|(heading, _)| heading).collect()
}
