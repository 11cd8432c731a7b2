//! The MCP tools: their arguments, descriptions and replies.

pub mod booking;
mod desk_form;
mod instructions;
pub mod owner;
mod tool;

pub use instructions::instructions;
pub use tool::{Effect, Tool};

pub static ALL: &[&Tool] = &[
    &booking::list_services::TOOL,
    &booking::find_slots::TOOL,
    &booking::create_booking::TOOL,
    &booking::find_bookings::TOOL,
    &booking::reschedule_booking::TOOL,
    &booking::cancel_booking::TOOL,
    &booking::join_waitlist::TOOL,
    &booking::leave_waitlist::TOOL,
    &booking::leave_message::TOOL,
    &owner::get_appointments_today::TOOL,
    &owner::get_customer_by_phone::TOOL,
    &owner::get_revenue_summary::TOOL,
    &owner::update_appointment_status::TOOL,
    &owner::get_report::TOOL,
    &owner::find_customers::TOOL,
    &owner::block_time::TOOL,
    &owner::get_waiting::TOOL,
    &owner::add_customer_note::TOOL,
];
