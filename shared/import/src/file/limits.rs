//! The limits that both CSV files and workbooks are held to.

pub const MAX_FILE_MIB: u64 = 32;
pub const MAX_LINES: usize = 200_000;
/// This is how many columns a spreadsheet has.
pub const MAX_COLUMNS: usize = 16_384;
/// This is longer than any notes that can be stored.
pub const MAX_CELL_BYTES: usize = 150_000;
