//! The whole system in one process: router, tools, staff function and store, on the embedded database.

mod access;
mod booking;
mod business_file;
mod callers;
mod changing;
mod deployment;
mod diaries;
mod hours;
mod import;
mod input;
mod lifecycle;
mod log;
mod news;
mod owner;
mod paths;
mod properties;
mod protocol;
mod public;
mod requests;
mod round_trips;
mod simulation;
mod staff;
mod stored;
mod strangers;
mod tampering;
mod waitlist;
