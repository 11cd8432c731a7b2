//! The diary as a spreadsheet: other diaries' exports in, and CSV out.

mod cells;
mod clients;
pub mod dates;
mod delimited;
mod export;
pub mod formula;
mod grid;
mod headings;
mod import;
pub mod prices;
mod problems;
mod repeats;
mod rows;
mod schedule;
mod standing;
pub mod times;
mod unread;
mod words;
mod workbook;

pub use export::export;
pub use import::{Import, import};
