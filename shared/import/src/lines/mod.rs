//! Turns a table's lines into the rows that are sent, and lists the lines that cannot be read.

mod appointments;
mod clients;
mod phones;
mod repeats;
mod status;
mod surnames;
mod timing;
mod unread;
mod visits;

pub use appointments::{AppointmentNotes, Appointments, Notation};
pub use clients::{ClientList, ClientNotes};
pub use phones::DoubtfulPhones;
