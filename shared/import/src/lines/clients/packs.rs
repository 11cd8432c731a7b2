//! Reads the credits that a client has left of her packs.

use crate::file::Line;
use crate::values::dates;
use crate::wire::row::PackBalance;

/// The cell has a line for each pack, such as "Ten classes: 4 left until 2027-03-31", or just "Ten classes: 4".
pub fn balances(line: &Line) -> Result<Vec<PackBalance>, String> {
    let cell = line.text("pack_balances").unwrap_or_default();
    cell.lines().filter(|it| !it.trim().is_empty()).map(balance).collect()
}

fn balance(text: &str) -> Result<PackBalance, String> {
    let unclear =
        || format!("Write a pack's balance as \"Ten classes: 4 left until 2027-03-31\", not {:?}.", text.trim());
    let (pack, rest) = text.rsplit_once(':').ok_or_else(unclear)?;
    let rest = rest.to_lowercase();
    let (left, until) = rest.split_once("until").map_or((&*rest, None), |(left, until)| (left, Some(until)));
    Ok(PackBalance {
        pack: pack.trim().into(),
        left: left.trim().trim_end_matches("left").trim().parse().map_err(|_| unclear())?,
        until: until.map(|date| dates::read(date.trim(), None)).transpose()?,
    })
}
