//! What a business keeps, with one file for each kind of record. Every change to a record gets an entry in the log.
//!
//! To add a kind, implement [`Record`](crate::Record) in a new file here, as `feeds.rs` does, and give it a line in `shelf.rs`.
//! `BusinessStore::get`, `BusinessStore::all`, `UnitOfWork::put` and `verify` then all work with it.

pub mod accounts;
pub mod alerts;
pub mod blocks;
pub mod bookings;
pub mod business_file;
pub mod calendars;
pub mod checkouts;
pub mod class_sessions;
pub mod customers;
mod endpoints;
mod feeds;
pub mod holidays;
pub mod keys;
pub mod messages;
pub mod pack_sales;
pub mod past_hours;
pub mod phone_records;
pub mod upgrade;
