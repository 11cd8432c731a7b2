//! The diary as a spreadsheet: other diaries' exports in, and CSV out.

#[path = "../../../../shared/import/src/file/line.rs"]
mod cells;
#[path = "../../../../shared/import/src/lines/clients.rs"]
mod clients;
mod contained;
#[path = "../../../../shared/import/src/values/dates.rs"]
pub mod dates;
#[path = "../../../../shared/import/src/file/delimited.rs"]
mod delimited;
mod export;
#[path = "../../../../shared/import/src/values/formula.rs"]
pub mod formula;
#[path = "../../../../shared/import/src/file/grid.rs"]
mod grid;
#[path = "../../../../shared/import/src/file/headings.rs"]
mod headings;
mod import;
#[path = "../../../../shared/import/src/batch/moved.rs"]
mod moved;
#[path = "../../../../shared/import/src/file/not_a_table.rs"]
mod not_a_table;
#[path = "../../../../shared/import/src/lines/phones.rs"]
mod phones;
#[path = "../../../../shared/import/src/values/prices.rs"]
pub mod prices;
#[path = "../../../../shared/import/src/problems.rs"]
mod problems;
#[path = "../../../../shared/import/src/lines/repeats.rs"]
mod repeats;
#[path = "../../../../shared/import/src/lines/appointments.rs"]
mod rows;
#[path = "../../../../shared/import/src/lines/timing.rs"]
mod schedule;
#[path = "../../../../shared/import/src/lines/status.rs"]
mod standing;
#[path = "../../../../shared/import/src/lines/surnames.rs"]
mod surnames;
#[path = "../../../../shared/import/src/values/times.rs"]
pub mod times;
#[path = "../../../../shared/import/src/lines/unread.rs"]
mod unread;
#[path = "../../../../shared/import/src/lines/visits.rs"]
mod visits;
#[path = "../../../../shared/import/src/values/words.rs"]
mod words;
#[path = "../../../../shared/import/src/file/workbook.rs"]
mod workbook;

pub use contained::{READ_WORKBOOK, read_workbook};
pub use export::export;
pub use import::{Import, import};
