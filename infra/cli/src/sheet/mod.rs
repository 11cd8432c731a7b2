//! The diary as a spreadsheet: the `import` and `export` commands.

mod contained;
mod export;
mod import;

pub use contained::{READ_WORKBOOK, read_workbook};
pub use export::export;
pub use import::{ImportArgs, import};
