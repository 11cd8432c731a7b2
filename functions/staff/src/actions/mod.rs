//! The list of staff actions.

mod blocks;
mod book;
mod bookings;
mod business;
mod cancel;
mod change;
mod day;
mod endpoints;
mod erase;
mod feeds;
pub mod import;
mod keys;
mod log;
mod requests;
pub mod row;

pub use business::Apply;

use slotkeeper_rules::refusal::Refusal;
use slotkeeper_tools::call::{Handler, Reply};

/// How many bookings or log entries a listing gives at a time.
const PAGE: usize = 200;

pub static APPLY: Handler = Handler::of::<Apply>();
pub static VERIFY: Handler = Handler::of::<log::Verify>();

pub static ACTIONS: &[&Handler] = &[
    &APPLY,
    &Handler::of::<business::Config>(),
    &Handler::of::<keys::CreateKey>(),
    &Handler::of::<keys::Keys>(),
    &Handler::of::<keys::RevokeKey>(),
    &Handler::of::<bookings::Bookings>(),
    &Handler::of::<day::Day>(),
    &Handler::of::<requests::Pending>(),
    &Handler::of::<requests::Approve>(),
    &Handler::of::<requests::Reject>(),
    &Handler::of::<book::Book>(),
    &Handler::of::<change::Move>(),
    &Handler::of::<cancel::Cancel>(),
    &Handler::of::<change::SetStatus>(),
    &Handler::of::<blocks::BlockTime>(),
    &Handler::of::<blocks::Blocks>(),
    &Handler::of::<blocks::Unblock>(),
    &Handler::of::<erase::Erase>(),
    &Handler::of::<import::Import>(),
    &Handler::of::<endpoints::AddWebhook>(),
    &Handler::of::<endpoints::AddEmail>(),
    &Handler::of::<endpoints::Webhooks>(),
    &Handler::of::<endpoints::TestWebhook>(),
    &Handler::of::<endpoints::ResendWebhook>(),
    &Handler::of::<endpoints::RemoveWebhook>(),
    &Handler::of::<feeds::CreateFeed>(),
    &Handler::of::<feeds::Feeds>(),
    &Handler::of::<feeds::RevokeFeed>(),
    &Handler::of::<log::Audit>(),
    &VERIFY,
];

pub fn action(name: &str) -> Option<&'static Handler> {
    ACTIONS.iter().copied().find(|handler| handler.name == name)
}

/// The answer to an empty or unknown action.
pub fn list(unknown: &str) -> Reply {
    let names: Vec<&str> = ACTIONS.iter().map(|handler| handler.name).chain([crate::CALL_TOOL]).collect();
    let message = format!("There is no action {unknown:?}. Set \"action\" to one of: {}.", names.join(", "));
    let mut reply = Reply::refusal(&Refusal::BadInput(message));
    reply.0["actions"] = names.into();
    reply
}
