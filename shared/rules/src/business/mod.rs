//! The business: its services, staff, hours and classes.

pub mod class;
pub mod deposit;
pub mod half_day;
pub mod hours;
pub mod lookup;
mod model;
pub mod pack;
pub mod past;
mod place;
mod placing;
pub mod quiet;
pub mod rota;
mod service;
mod settings;
mod staff;
pub mod texts;

pub use model::{About, Business};
pub use place::{Place, PlaceRef};
pub use service::{Class, Gap, Requires, Room, Service, Sold, StartTime, WeeklyClass};
pub use settings::{LateCancel, Rules};
pub use staff::{Override, Staff};
