//! The business: its services, staff, hours and classes.

pub mod class;
pub mod hours;
mod model;
pub mod rota;

pub use model::*;
