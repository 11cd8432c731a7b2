//! The diary as a spreadsheet: other diaries' exports in, and CSV out.

mod cells;
mod clients;
mod contained;
pub mod dates;
mod delimited;
mod export;
pub mod formula;
mod grid;
mod headings;
mod import;
mod moved;
mod not_a_table;
mod phones;
pub mod prices;
mod problems;
mod repeats;
mod rows;
mod schedule;
mod standing;
mod surnames;
pub mod times;
mod unread;
mod visits;
mod words;
mod workbook;

pub use contained::{READ_WORKBOOK, read_workbook};
pub use export::export;
pub use import::{Import, import};
