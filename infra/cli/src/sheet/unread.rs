//! Columns that go unread, though a booking would be wrong without them.

use anyhow::{Result, bail};
use slotkeeper_rules::business::Business;
use slotkeeper_rules::business::lookup::Naming;

use super::grid::Grid;
use super::words::{WORDS, keyword};

/// Of each column's cells.
const LOOKED_AT: usize = 200;

/// Asks about one that seems to hold the staff, the status or the length, where no other does and the user has not said.
pub fn check(grid: &Grid, business: &Business) -> Result<()> {
    let lines: Vec<_> = grid.lines().take(LOOKED_AT).collect();
    for (position, heading) in grid.unread() {
        let cells: Vec<&str> = lines.iter().filter_map(|line| line.at(position)).collect();
        let mostly = |is_one: &dyn Fn(&str) -> bool| 2 * cells.iter().filter(|cell| is_one(cell)).count() > cells.len();
        let guesses = [
            ("staff", mostly(&|cell| business.member_by(Naming::Whole, cell).is_ok()) && business.staff.len() > 1),
            ("status", mostly(&|cell| WORDS.status(cell).is_some())),
            ("minutes", WORDS.words.lengths.is_in(&keyword(heading)) && !cells.is_empty() && !grid.is_settled("end")),
        ];
        if let Some((column, _)) = guesses.into_iter().find(|(column, seems)| *seems && !grid.is_settled(column)) {
            bail!(
                "the column {heading:?} seems to hold the {column}. If it does, add --column {column}={heading:?}, and otherwise --column {column}="
            );
        }
    }
    Ok(())
}
