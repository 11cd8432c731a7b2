//! Finds the table in a CSV file or a workbook, and which of its columns holds what.

mod delimited;
mod grid;
mod headings;
mod limits;
mod line;
mod not_a_table;
pub mod workbook;

pub use grid::Grid;
pub use headings::{CLIENT_PHONE_COLUMNS, ColumnSearch, FileKind, NamedColumn, PHONE_COLUMNS, UNREAD};
pub use limits::MAX_FILE_MIB;
pub use line::{Cell, Line};
