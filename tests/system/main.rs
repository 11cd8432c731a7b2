
mod access;
mod bookings;
mod customers;
mod deployment;
mod input;
mod notifications;
mod scheduling;
mod staff;
mod storage;
