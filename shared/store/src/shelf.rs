//! The list of shelves. A shelf is one partition of a business's items, and holds one kind of item.
//!
//! A shelf's line in the list gives its stored name, what it holds, and how erasure treats it. Its table and its checks in
//! `verify` follow from what it holds:
//!
//! | It holds | Table | How `verify` checks it |
//! |---|---|---|
//! | `Log` | audit | It follows each hash chain |
//! | `Records(T)` | diary | Against the log, and against the copies and links of `T`'s [`Record`] |
//! | `Records(_)` | diary | Against the log alone. The writer makes each key, and no other item follows from them |
//! | `Copies(T)` | diary | Each item must be one of the copies of a `T`, and the same as that record |
//! | `Derived(T)` | diary | Against the sources of `T`'s [`Derived`](crate::db::record::Derived) |
//! | `Scratch` | scratch | Not at all. It is no part of the diary, and most of it expires |
//!
//! A shelf whose check needs the stored items themselves, and not just their values, names a function: `Records(with f)`.

use std::fmt;

use futures::future::BoxFuture;
use serde::{Deserialize, Serialize};
use slotkeeper_rules::access::account::Account;
use slotkeeper_rules::access::feed::Feed;
use slotkeeper_rules::access::key::Key;
use slotkeeper_rules::audit::Entry;
use slotkeeper_rules::base::phone::PhoneLookup;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::arrangement::Arrangement;
use slotkeeper_rules::booking::block::{Block, WideBlocks};
use slotkeeper_rules::calendars::calendar::{AwayMonth, Calendar};
use slotkeeper_rules::calendars::holiday::Holidays;
use slotkeeper_rules::customer::limits::ActiveBookings;
use slotkeeper_rules::customer::message::Message;
use slotkeeper_rules::customer::phone_record::PhoneRecord;
use slotkeeper_rules::customer::record::Customer;
use slotkeeper_rules::customer::search::SearchTerm;
use slotkeeper_rules::events::endpoint::Endpoint;

use crate::db::item::{Item, ItemKey};
use crate::db::record::{self, DiaryState, Link, Record};
use crate::{Fault, UnitOfWork, derived, queues, records, scratch};

macro_rules! shelves {
    ($($(#[$doc:meta])* $shelf:ident = $name:literal: $contents:ident $(($($kind:tt)+))?, $erasure:ident $(($eraser:path))?;)*) => {
        /// One partition of a business's items. Its stored name is in keys, IAM policies and hashed entries, and never changes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        pub enum Shelf {
            $($(#[$doc])* #[serde(rename = $name)] $shelf,)*
        }

        impl Shelf {
            pub const ALL: &[Self] = &[$(Self::$shelf,)*];

            pub(crate) fn contents(self) -> Contents {
                match self {
                    $(Self::$shelf => Contents::$contents,)*
                }
            }

            pub(crate) fn check(self) -> Check {
                match self {
                    $(Self::$shelf => check!($shelf, $contents $(($($kind)+))?),)*
                }
            }

            pub(crate) fn erasure(self) -> Erasure {
                match self {
                    $(Self::$shelf => Erasure::$erasure $((|work, lookup| Box::pin($eraser(work, lookup))))?,)*
                }
            }
        }
    };
}

macro_rules! check {
    ($shelf:ident, Log) => {
        Check::Chains
    };
    ($shelf:ident, Records(_)) => {
        Check::AgainstLog(|_, _, _| vec![])
    };
    ($shelf:ident, Records(with $dependants:path)) => {
        Check::AgainstLog($dependants)
    };
    ($shelf:ident, Records($record:ty)) => {{
        const _: () = assert!(matches!(<$record as Record>::SHELF, Shelf::$shelf), "the record names another shelf");
        Check::AgainstLog(record::dependants::<$record>)
    }};
    ($shelf:ident, Copies($record:ty)) => {
        Check::AgainstSources(record::original::<$record>)
    };
    ($shelf:ident, Derived(with $sources:path)) => {
        Check::AgainstSources($sources)
    };
    ($shelf:ident, Derived($item:ty)) => {
        Check::AgainstSources(record::sources::<$item>)
    };
    ($shelf:ident, Scratch) => {
        Check::Nothing
    };
}

// `verify` goes through the shelves in this order: the log first, and then everything that the log accounts for.
shelves! {
    Log = "log": Log, NothingPersonal;

    /// The business file, and the progress of an upgrade.
    Business = "business": Records(with records::business_file::dependants), NothingPersonal;
    Keys = "keys": Records(Key), NothingPersonal;
    Bookings = "bookings": Records(Booking), WithTheBooking;
    Blocks = "blocks": Records(Block), NothingPersonal;
    Endpoints = "endpoints": Records(Endpoint), NothingPersonal;
    Feeds = "feeds": Records(Feed), NothingPersonal;
    /// The daily allowances that were reached.
    Alerts = "alerts": Records(_), NothingPersonal;
    PhoneRecords = "phone_records": Records(PhoneRecord), ByPhone(records::phone_records::erase);
    Messages = "messages": Records(Message), ByPhone(records::messages::erase);
    ClassSessions = "sessions": Records(Arrangement), NothingPersonal;
    Calendars = "calendars": Records(Calendar), NothingPersonal;
    Holidays = "holidays": Records(Holidays), NothingPersonal;
    PastHours = "past_hours": Records(_), NothingPersonal;
    Accounts = "accounts": Records(Account), NothingPersonal;

    /// Every booking, by its start.
    Agenda = "agenda": Copies(Booking), WithItsOriginal;
    /// Each phone's bookings.
    History = "history": Copies(Booking), WithItsOriginal;
    /// The bookings that have a request, or that staff have yet to confirm.
    AwaitingStaff = "waiting": Copies(Booking), WithItsOriginal;
    Series = "series": Copies(Booking), WithItsOriginal;
    PhoneRecordsByPhone = "phones": Copies(PhoneRecord), WithItsOriginal;
    /// The messages that have not been dismissed.
    Inbox = "inbox": Copies(Message), WithItsOriginal;
    MessagesByPhone = "senders": Copies(Message), WithItsOriginal;

    FileRevision = "file_revision": Derived(with records::business_file::revision_sources), NothingPersonal;
    Days = "days": Derived(derived::days::DayItem), NothingPersonal;
    WideBlocks = "wide_blocks": Derived(WideBlocks), NothingPersonal;
    /// The busy times in staff's own calendars.
    Away = "away": Derived(AwayMonth), NothingPersonal;
    Customers = "customers": Derived(Customer), WithTheBooking;
    SearchTerms = "terms": Derived(SearchTerm), WithTheBooking;
    ActiveBookings = "visits": Derived(ActiveBookings), WithTheBooking;
    Requests = "requests": Derived(derived::requests::RequestedFor), NothingPersonal;
    ErasedRows = "erased": Derived(derived::erased_rows::ErasedRow), NothingPersonal;

    Conflicts = "conflicts": Scratch, NothingPersonal;
    UnmetPrerequisites = "unmet": Scratch, NothingPersonal;
    CalendarStatus = "calendar_status": Scratch, NothingPersonal;
    Previews = "previews": Scratch, NothingPersonal;
    Receipts = "receipts": Scratch, NothingPersonal;
    Meters = "meters": Scratch, NothingPersonal;
    /// How much of each daily allowance has been used.
    AllowanceCounts = "public": Scratch, NothingPersonal;
    /// How many changes each caller has made today.
    CallerCounts = "callers": Scratch, ByPhone(queues::quotas::erase);
    WaitlistByPhone = "waiters": Scratch, ByPhone(scratch::waitlist::erase);
    WaitlistByDate = "waitlist": Scratch, WithItsOriginal;
    /// Each phone's count of texts today, and whether it has opted out.
    Texted = "texted": Scratch, ByPhone(queues::texts::erase);
    /// The links to the customer's page that texts carry.
    Links = "links": Scratch, NothingPersonal;
    SignInUsage = "usage": Scratch, NothingPersonal;
    /// The free times that each waitlist entry has been offered.
    WaitlistOffers = "told": Scratch, NothingPersonal;
    /// How far the outbox has read the log, and how far each endpoint has read the outbox.
    OutboxProgress = "post": Scratch, NothingPersonal;
    Notices = "notices": Scratch, NothingPersonal;
    HeldNotices = "held": Scratch, NothingPersonal;
    FailedNotices = "failed": Scratch, NothingPersonal;
}

/// What a shelf holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Contents {
    Log,
    Records,
    Copies,
    Derived,
    Scratch,
}

/// How `verify` checks a shelf.
pub(crate) enum Check {
    Chains,
    /// The function gives the items that must follow from a record, once a log entry has changed it.
    AgainstLog(fn(&Item, &Entry, DiaryState) -> Vec<Link>),
    /// The function gives the items that must bear an item out, or `None` if the item does not belong under its key.
    AgainstSources(fn(&ItemKey, &Item) -> Option<Vec<Link>>),
    Nothing,
}

/// How a customer's name, phone or words leave a shelf.
pub(crate) enum Erasure {
    NothingPersonal,
    /// Storing the erased booking rewrites or removes the item.
    WithTheBooking,
    /// The item is a copy, and is rewritten or removed together with its original.
    WithItsOriginal,
    ByPhone(Eraser),
}

/// Erases as much of what a shelf holds about a phone number as fits in one transaction, and gives how many things that was.
/// It gives `None`, and writes nothing, once there is nothing left.
type Eraser = for<'a> fn(&'a mut UnitOfWork<'_>, &'a PhoneLookup) -> BoxFuture<'a, Result<Option<usize>, Fault>>;

impl Shelf {
    pub fn holds_personal_data(self) -> bool {
        !matches!(self.erasure(), Erasure::NothingPersonal)
    }

    /// Whether checking this shelf means reading the secrets of outside services, which the hosted desk may not do.
    pub(crate) fn rests_on_secrets(self) -> bool {
        matches!(self, Self::Endpoints | Self::Calendars | Self::Away)
    }
}

impl fmt::Display for Shelf {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(out)
    }
}
