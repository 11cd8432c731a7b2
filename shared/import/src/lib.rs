//! Brings in a diary or a client list that was kept elsewhere.

mod diary;

pub use diary::{Client, Earlier, Imported, MAX_ADDED, MAX_ROWS, Row, RowOutcome, RowResult, add_clients, add_rows};
