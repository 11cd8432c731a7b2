//! The booking rules. Nothing here does I/O, waits or reads a clock: callers pass in the time and what is stored.
//!
//! Each folder imports only those before it: `base`, `business`, `booking`, `customer`, `scheduling`, `lifecycle`,
//! `access`, `calendars`, `config`, `audit`, `events`, `report`.

pub mod access;
pub mod audit;
pub mod base;
pub mod booking;
pub mod business;
pub mod calendars;
pub mod config;
pub mod customer;
pub mod events;
#[cfg(test)]
mod fixture;
pub mod lifecycle;
pub mod report;
pub mod scheduling;
