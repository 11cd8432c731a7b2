//! Brings in a diary or a client list that was kept elsewhere.
//!
//! An import has two sides. Whoever holds the file turns its bytes into rows, and sends those to a staff action in batches:
//!
//! | Module | What it does |
//! |---|---|
//! | [`file`] | Finds the table in a CSV file or a workbook, and which of its columns holds what |
//! | [`values`] | Reads one cell as a date, a time, a price or a known word |
//! | [`lines`] | Turns the table's lines into rows, and lists the lines that cannot be read |
//! | [`batch`] | Sends the rows, first to check them and then to add them |
//!
//! The staff action hands its rows to [`diary`], which compares them with the bookings that exist and adds the new ones.
//! [`wire`] has the types that pass between the two sides.
//!
//! Nothing here uses a terminal, the file system or a particular way of reaching the staff function.

pub mod batch;
pub mod diary;
pub mod file;
pub mod lines;
pub mod problems;
pub mod values;
pub mod wire;
