//! Customers' records, their messages and the page that their texts link to.

mod bars_and_prerequisites;
mod carers;
mod corrections;
mod erasure;
mod matching;
mod merging;
mod messages;
mod new_number;
mod page;
mod records;
