//! The tools with which an agent books, moves and cancels, and those for a waitlist and for messages.

pub mod cancel_booking;
pub mod create_booking;
pub mod find_bookings;
pub mod find_slots;
pub mod join_waitlist;
pub mod leave_message;
pub mod leave_waitlist;
pub mod list_services;
pub mod reschedule_booking;

mod changing;
mod regular;
mod telling;

use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::access::role::Role;

const ALLOWED: Allowed = Allowed::Roles(&[Role::Customer, Role::FrontDesk, Role::Owner]);
