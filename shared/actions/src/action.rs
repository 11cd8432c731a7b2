//! The list of staff actions.

use slotkeeper_engine::schema::Shape;
use slotkeeper_engine::{Handler, Reply};
use slotkeeper_rules::base::refusal::BadInput;

use crate::access::{feeds, keys, people, sign_out};
use crate::bookings::{book, cancel, change, class_session, edit, flood, list, slots};
use crate::customers::{erase, profile, search, waitlist};
use crate::diary::{blocks, calendars, day, report};
use crate::pending::answer;
use crate::setup::{business_file, endpoints, upgrade};
use crate::{import, log, pending};

/// Defines [`Action`] from the two lists below. The actions under `desk` also get TypeScript types for the desk's page.
macro_rules! actions {
    (desk { $($offered:ident: $described:ty,)* } staff { $($others:tt)* }) => {
        pub static DESK_SHAPES: &[Shape] = &[$(Shape::of::<$described>(),)*];
        actions! { $($offered: $described,)* $($others)* }
    };
    ($($action:ident: $operation:ty,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Action {
            $($action,)*
        }

        impl Action {
            pub const ALL: &[Self] = &[$(Self::$action,)*];

            pub fn handler(self) -> &'static Handler {
                match self {
                    $(Self::$action => const { &Handler::of::<$operation>() },)*
                }
            }
        }
    };
}

actions! {
    desk {
        Apply: business_file::Apply,
        Config: business_file::Config,
        Invite: people::Invite,
        People: people::ListPeople,
        RemovePerson: people::RemovePerson,
        SignOut: sign_out::SignOut,
        Bookings: list::ListBookings,
        Booking: list::ShowBooking,
        Day: day::ShowDay,
        Approve: answer::Approve,
        Reject: answer::Reject,
        Dismiss: answer::Dismiss,
        CancelUnverified: flood::CancelUnverified,
        FindSlots: slots::FindSlots,
        Book: book::Book,
        Move: change::Move,
        Cancel: cancel::Cancel,
        SetStatus: change::SetStatus,
        Edit: edit::Edit,
        Customers: search::SearchCustomers,
        Customer: profile::ShowCustomer,
        Report: report::Report,
        SetCustomer: search::SetCustomer,
        Waitlist: waitlist::ListWaitlist,
        Block: blocks::BlockTime,
        Unblock: blocks::Unblock,
        Session: class_session::ChangeSession,
        Audit: log::Audit,
        Verify: log::Verify,
    }
    staff {
        CreateKey: keys::CreateKey,
        Keys: keys::Keys,
        RevokeKey: keys::RevokeKey,
        Pending: pending::list::ListPending,
        Blocks: blocks::Blocks,
        AddCalendar: calendars::AddCalendar,
        Calendars: calendars::Calendars,
        RemoveCalendar: calendars::RemoveCalendar,
        Erase: erase::Erase,
        Import: import::Import,
        ImportClients: import::ImportClients,
        AddWebhook: endpoints::AddWebhook,
        AddTexts: endpoints::AddTexts,
        AddEmail: endpoints::AddEmail,
        AddPhone: endpoints::AddPhone,
        Webhooks: endpoints::Webhooks,
        TestWebhook: endpoints::TestWebhook,
        ResendWebhook: endpoints::ResendWebhook,
        RemoveWebhook: endpoints::RemoveWebhook,
        CreateFeed: feeds::CreateFeed,
        Feeds: feeds::Feeds,
        RevokeFeed: feeds::RevokeFeed,
        Upgrade: upgrade::Upgrade,
    }
}

impl Action {
    pub fn name(self) -> &'static str {
        self.handler().name
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|action| action.name() == name)
    }
}

/// Answers an empty or unknown action with the list of those that there are.
pub fn refuse_unknown(unknown: &str) -> Reply {
    let names: Vec<&str> =
        Action::ALL.iter().map(|action| action.name()).chain([crate::CALL_TOOL, crate::LATEST]).collect();
    let mut reply = Reply::refusal(&BadInput::UnknownAction { typed: unknown.into(), choices: names.clone() }.into());
    reply.0["actions"] = names.into();
    reply
}
