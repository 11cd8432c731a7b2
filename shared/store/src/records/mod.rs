//! What a business keeps, with one file for each kind of thing.

pub(crate) mod accounts;
pub(crate) mod blocks;
pub(crate) mod bookings;
pub(crate) mod calendars;
pub(crate) mod config;
pub(crate) mod conflicts;
pub(crate) mod customers;
pub(crate) mod keys;
pub(crate) mod messages;
pub(crate) mod past_hours;
pub(crate) mod phone_records;
pub(crate) mod prerequisites;
pub(crate) mod put_booking;
pub(crate) mod scratch;
pub(crate) mod search;
pub(crate) mod sessions;
pub(crate) mod survey;
pub(crate) mod suspects;
pub(crate) mod upgrade;
pub(crate) mod waitlist;
