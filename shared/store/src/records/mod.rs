//! What a business keeps, with one file for each kind of thing.

pub(crate) mod accounts;
pub(crate) mod blocks;
pub(crate) mod bookings;
pub(crate) mod business_file;
pub(crate) mod calendars;
pub(crate) mod class_sessions;
pub(crate) mod customers;
pub(crate) mod keys;
pub(crate) mod messages;
pub(crate) mod past_hours;
pub(crate) mod phone_records;
pub(crate) mod upgrade;
