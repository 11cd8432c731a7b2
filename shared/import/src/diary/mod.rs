//! The staff function's side of an import: compares rows with the diary, and adds the new ones under the rules of `book`.

mod bookings;
mod clients;
mod existing;
mod fingerprints;
mod lookalikes;
mod main_numbers;
mod parsed_row;
mod parts;
mod services;

pub use bookings::add_rows;
pub use clients::add_clients;
