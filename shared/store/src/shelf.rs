//! Every kind of item. Where it is kept, how `verify` checks it and what erasure must do all follow from its line here.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What a shelf holds, which settles its table and how `verify` checks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Contents {
    /// The audit table's hash chains.
    Log,
    /// The log holds a digest of every revision.
    Records,
    /// Records, under the other keys that they are found by. An index would lag behind a change.
    Copies,
    /// Worked out from records, and compared with them in both directions.
    Derived,
    /// No part of the diary. Most of it expires.
    Scratch,
}

/// How a customer's name, phone or words leave a shelf.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Erasure {
    NothingPersonal,
    /// Storing the erased booking rewrites or removes the item.
    WithTheBooking,
    /// It is found by the phone number, and removed or blanked.
    ByPhone,
}

macro_rules! shelves {
    ($($shelf:ident: $contents:ident, $erasure:ident;)*) => {
        /// One partition of a business's items. Its name is in IAM policies and hashed entries, and never changes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Shelf {
            $($shelf,)*
        }

        impl Shelf {
            pub const ALL: &[Self] = &[$(Self::$shelf,)*];

            pub(crate) fn contents(self) -> Contents {
                match self {
                    $(Self::$shelf => Contents::$contents,)*
                }
            }

            pub fn erasure(self) -> Erasure {
                match self {
                    $(Self::$shelf => Erasure::$erasure,)*
                }
            }
        }
    };
}

// In the order in which `verify` goes through them: the log first, and then all that it accounts for.
shelves! {
    Log: Log, NothingPersonal;
    Business: Records, NothingPersonal;
    Keys: Records, NothingPersonal;
    Bookings: Records, WithTheBooking;
    Blocks: Records, NothingPersonal;
    Endpoints: Records, NothingPersonal;
    Feeds: Records, NothingPersonal;
    Alerts: Records, NothingPersonal;
    PhoneRecords: Records, ByPhone;
    Messages: Records, ByPhone;
    Sessions: Records, NothingPersonal;
    Calendars: Records, NothingPersonal;
    Holidays: Records, NothingPersonal;
    PastHours: Records, NothingPersonal;
    Accounts: Records, NothingPersonal;
    Agenda: Copies, WithTheBooking;
    History: Copies, WithTheBooking;
    Waiting: Copies, WithTheBooking;
    Series: Copies, WithTheBooking;
    Phones: Copies, ByPhone;
    Inbox: Copies, ByPhone;
    Senders: Copies, ByPhone;
    FileRevision: Derived, NothingPersonal;
    Days: Derived, NothingPersonal;
    WideBlocks: Derived, NothingPersonal;
    Away: Derived, NothingPersonal;
    Customers: Derived, WithTheBooking;
    Terms: Derived, WithTheBooking;
    Visits: Derived, WithTheBooking;
    Requests: Derived, NothingPersonal;
    Erased: Derived, NothingPersonal;
    Conflicts: Scratch, NothingPersonal;
    Unmet: Scratch, NothingPersonal;
    CalendarStatus: Scratch, NothingPersonal;
    Previews: Scratch, NothingPersonal;
    Receipts: Scratch, NothingPersonal;
    Meters: Scratch, NothingPersonal;
    Public: Scratch, NothingPersonal;
    Callers: Scratch, ByPhone;
    Waiters: Scratch, ByPhone;
    Waitlist: Scratch, ByPhone;
    Texted: Scratch, ByPhone;
    Links: Scratch, NothingPersonal;
    Usage: Scratch, NothingPersonal;
    Told: Scratch, NothingPersonal;
    Post: Scratch, NothingPersonal;
    Notices: Scratch, NothingPersonal;
    Held: Scratch, NothingPersonal;
    Failed: Scratch, NothingPersonal;
}

impl Shelf {
    /// Whether checking it means reading the secrets of outside services, which the hosted desk cannot.
    pub(crate) fn rests_on_secrets(self) -> bool {
        matches!(self, Self::Endpoints | Self::Calendars | Self::Away)
    }
}

impl fmt::Display for Shelf {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(out)
    }
}
