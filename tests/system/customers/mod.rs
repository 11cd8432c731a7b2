//! Customers' records, their messages and the page that their texts link to.

mod bars_and_prerequisites;
mod messages;
mod page;
mod records;
