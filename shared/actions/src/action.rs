//! The list of staff actions.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::Value;
use slotkeeper_engine::{Handler, Operation, Reply, Shape};
use slotkeeper_rules::base::refusal::BadInput;

use crate::access::{feeds, keys, people, sign_out};
use crate::bookings::{book, cancel, change, class_session, edit, flood, list, slots};
use crate::customers::{erase, merge, profile, search, set, waitlist};
use crate::description::{CommandLine, StaffAction};
use crate::diary::{blocks, calendars, day, report};
use crate::money::{packs, payments, stripe};
use crate::pending::answer;
use crate::setup::{business_file, endpoints, upgrade};
use crate::{import, log, pending};

/// Defines [`Action`] from the list below. An action that is marked `[desk]` also gets TypeScript types for the desk's page.
macro_rules! actions {
    ($($action:ident: $operation:ty $([$desk:ident])?,)*) => {
        pub static DESK_SHAPES: &[Shape] = &[$($($desk::<$operation>(),)?)*];

        /// Unlike [`Action::name`], this links none of the actions' code.
        const NAMES: &[&str] = &[$(<$operation>::NAME,)*];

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

            pub fn command_line(self) -> CommandLine {
                match self {
                    $(Self::$action => <$operation>::COMMAND,)*
                }
            }

            /// The JSON schema of the action's fields, with their doc comments and without references.
            pub fn schema(self) -> Value {
                let mut generator = SchemaSettings::default().with(|it| it.inline_subschemas = true).into_generator();
                match self {
                    $(Self::$action => <$operation>::json_schema(&mut generator).to_value(),)*
                }
            }

            /// The fields of an example call, as a JSON object.
            pub fn example(self) -> &'static str {
                match self {
                    $(Self::$action => <$operation>::EXAMPLE,)*
                }
            }
        }
    };
}

const fn desk<T: Operation<Output: JsonSchema>>() -> Shape {
    Shape::of::<T>()
}

// `slotkeeper --help` lists the commands of each group in this order.
actions! {
    Apply: business_file::Apply [desk],
    Config: business_file::Config [desk],
    Import: import::Import,
    ImportClients: import::ImportClients,
    CreateKey: keys::CreateKey,
    Keys: keys::Keys,
    RevokeKey: keys::RevokeKey,
    Invite: people::Invite [desk],
    People: people::ListPeople [desk],
    SignOut: sign_out::SignOut [desk],
    RemovePerson: people::RemovePerson [desk],
    Pending: pending::list::ListPending,
    Approve: answer::Approve [desk],
    Reject: answer::Reject [desk],
    Dismiss: answer::Dismiss [desk],
    MarkTold: answer::MarkTold [desk],
    CancelUnverified: flood::CancelUnverified [desk],
    Day: day::ShowDay [desk],
    Bookings: list::ListBookings [desk],
    Booking: list::ShowBooking [desk],
    FindSlots: slots::FindSlots [desk],
    Book: book::Book [desk],
    Extend: book::Extend [desk],
    Move: change::Move [desk],
    Cancel: cancel::Cancel [desk],
    SetStatus: change::SetStatus [desk],
    Edit: edit::Edit [desk],
    Block: blocks::BlockTime [desk],
    Blocks: blocks::Blocks,
    Unblock: blocks::Unblock [desk],
    Session: class_session::ChangeSession [desk],
    Pay: payments::Pay [desk],
    Refund: payments::Refund [desk],
    SellPack: packs::SellPack [desk],
    SetPack: packs::SetPack [desk],
    Waitlist: waitlist::ListWaitlist [desk],
    Customers: search::SearchCustomers [desk],
    Customer: profile::ShowCustomer [desk],
    SetCustomer: set::SetCustomer [desk],
    MergeCustomers: merge::MergeCustomers [desk],
    ExportCustomer: profile::ExportCustomer [desk],
    Erase: erase::Erase [desk],
    Report: report::Report [desk],
    AddTexts: endpoints::AddTexts,
    AddPhone: endpoints::AddPhone,
    AddEmail: endpoints::AddEmail,
    AddWebhook: endpoints::AddWebhook,
    Webhooks: endpoints::Webhooks,
    TestWebhook: endpoints::TestWebhook,
    ResendWebhook: endpoints::ResendWebhook,
    RemoveWebhook: endpoints::RemoveWebhook,
    AddPayments: stripe::AddPayments,
    RemovePayments: stripe::RemovePayments,
    AddCalendar: calendars::AddCalendar,
    Calendars: calendars::Calendars,
    RemoveCalendar: calendars::RemoveCalendar,
    CreateFeed: feeds::CreateFeed,
    Feeds: feeds::Feeds,
    RevokeFeed: feeds::RevokeFeed,
    Audit: log::Audit [desk],
    Verify: log::Verify [desk],
    Upgrade: upgrade::Upgrade,
}

impl Action {
    pub fn name(self) -> &'static str {
        self.handler().name
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|action| action.name() == name)
    }
}

/// The staff function also answers to these two names, which are not operations of their own.
pub const CALL_TOOL: &str = "call_tool";
pub const LATEST: &str = "latest";

/// The tool's or action's name that `typed` is, for the log entry of a call that is refused before it reaches a handler.
pub fn known_name(typed: &str) -> Option<&'static str> {
    let tools = slotkeeper_tools::ALL.iter().map(|tool| tool.handler.name);
    tools.chain(NAMES.iter().copied()).chain([CALL_TOOL]).find(|name| *name == typed)
}

/// Answers an empty or unknown action with the list of those that there are.
pub fn refuse_unknown(unknown: &str) -> Reply {
    let names: Vec<&str> = Action::ALL.iter().map(|action| action.name()).chain([CALL_TOOL, LATEST]).collect();
    let mut reply = Reply::refusal(&BadInput::UnknownAction { typed: unknown.into(), choices: names.clone() }.into());
    reply.0["actions"] = names.into();
    reply
}
