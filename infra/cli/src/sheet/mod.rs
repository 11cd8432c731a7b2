//! The diary as a spreadsheet: other diaries' exports in, and CSV out.

mod cells;
mod clients;
mod dates;
mod delimited;
mod export;
mod formula;
mod grid;
mod headings;
mod import;
mod prices;
mod problems;
mod repeats;
mod rows;
mod schedule;
mod standing;
mod times;
mod unread;
mod words;
mod workbook;

pub use export::export;
pub use import::{Import, import};
