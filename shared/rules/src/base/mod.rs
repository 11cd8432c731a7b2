//! Ids, time, money, phones, names, limits and refusals.

mod bad_input;
mod causes;
pub mod country;
pub mod digest;
pub mod email;
pub mod id;
pub mod limits;
pub mod mistake;
pub mod money;
pub mod name;
pub mod parse;
pub mod person_name;
pub mod phone;
pub mod refusal;
pub mod status;
pub mod time;
