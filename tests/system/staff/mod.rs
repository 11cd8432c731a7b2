//! What staff and the owner do: the desk, reports, settings and imports.

mod actions;
mod business_file;
mod console_events;
mod desk;
mod desk_types;
mod import;
mod jobs;
mod owner;
mod past_hours;
mod report;
mod settings;
mod warnings;
