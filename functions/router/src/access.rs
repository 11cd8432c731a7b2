//! What the router may do to the tables. Each tool has a role of its own.

use slotkeeper_engine::shelves;
use slotkeeper_store::{Access, Partition, Shelf, Verb};

pub const ACCESS: Access = shelves::LOG_CALL
    // Finding the business, and checking a key or an assistant's token.
    .with(Verb::List, Partition::Businesses)
    .lists(&[Shelf::Accounts])
    .gets(&[Shelf::Business, Shelf::Keys, Shelf::Accounts, Shelf::SignInUsage])
    // Counting calls against a rate.
    .updates(&[Shelf::Meters])
    // Answering from its receipt a change whose reply was lost.
    .gets(&[Shelf::Bookings]);
