//! Reads one cell as a date, a time, a price or a known word.

pub mod dates;
pub mod formula;
pub mod prices;
pub mod times;
pub(crate) mod words;
