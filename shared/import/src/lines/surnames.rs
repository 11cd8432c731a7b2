//! Reads names that are written surname first, such as "Lima, Ana".

use std::collections::HashSet;

use slotkeeper_rules::base::name::fold;
use slotkeeper_rules::business::{Business, Staff};

use crate::file::Grid;
use crate::values::words::WORDS;

/// This is longer than any staff member's name.
const MAX_BYTES: usize = 400;

/// "Ana Lima" for "Lima, Ana". `None` for a name in any other form, such as "Rui Melo, Jr".
pub fn turned(name: &str) -> Option<String> {
    let [surname, given] = name.splitn(3, ',').map(str::trim).collect::<Vec<_>>()[..] else { return None };
    let is_a_name = !surname.is_empty() && !given.is_empty() && !WORDS.words.after_a_name.has(given);
    is_a_name.then(|| format!("{given} {surname}"))
}

/// The staff member whose whole name is `cell` with its surnames moved to the end, whether or not a comma follows them.
pub fn member<'a>(business: &'a Business, cell: &str) -> Option<&'a Staff> {
    if cell.len() > MAX_BYTES {
        return None;
    }
    let cell = fold(&cell.replace(',', " "));
    let readings: Vec<String> =
        cell.match_indices(' ').map(|(at, _)| format!("{} {}", &cell[at + 1..], &cell[..at])).collect();
    business.staff.iter().find(|staff| readings.contains(&fold(&staff.name)))
}

/// Whether the file writes any of the business's staff as "Lima, Ana". Its other names with a comma are then read that
/// way too.
pub fn come_first(grid: &Grid, business: &Business) -> bool {
    let cells: HashSet<String> = grid.lines().filter_map(|line| line.raw("staff").map(String::from)).collect();
    cells.iter().any(|cell| cell.contains(',') && member(business, cell).is_some())
}
