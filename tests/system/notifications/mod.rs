//! Webhooks, texts, reminders and staff mail.

mod reminders;
mod schedule;
mod staff_news;
mod texts;
mod twilio_account;
mod webhooks;
