//! The business: its services, staff, hours and classes.

pub mod class;
mod former;
pub mod half_day;
pub mod hours;
pub mod lookup;
mod model;
pub mod past;
pub mod quiet;
pub mod rota;
pub mod texts;

pub use model::*;
