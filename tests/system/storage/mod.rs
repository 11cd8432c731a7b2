//! What is stored: the audit log, released formats, transactions and races.

mod busy;
mod invoices;
mod log;
mod released_formats;
mod round_trips;
mod secrets;
mod simulation;
mod tampering;
mod transactions;
mod upgrade;
