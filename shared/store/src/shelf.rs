//! The list of shelves. A shelf is one partition of a business's items, and holds one kind of item.
//!
//! A shelf's line in the list gives its stored name, what it holds, and how erasure treats it. Its table and its checks in
//! `verify` follow from what it holds:
//!
//! | It holds | Table | How `verify` checks it |
//! |---|---|---|
//! | `Log` | audit | It follows each hash chain |
//! | `Records(T)` | diary | Against the log, and against the copies and links of `T`'s [`Record`](crate::Record) |
//! | `Records(_)` | diary | Against the log alone. The writer makes each key, and no other item follows from them |
//! | `Copies(T)` | diary | Each item must be one of the copies of a `T`, and the same as that record |
//! | `Derived(T)` | diary | Against the sources of `T`'s [`Derived`](crate::db::record::Derived) |
//! | `Scratch` | scratch | Not at all. It is no part of the diary, and most of it expires |
//!
//! A shelf whose check needs the stored items themselves, and not just their values, names a function: `Records(with f)`.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Passes the list of shelves to the macro `$then`. This file makes [`Shelf`] from it, `verify/checks.rs` makes each shelf's
/// check, and `erasure.rs` its erasure. So only those two depend on the types and functions that the list names.
///
/// `verify` goes through the shelves in this order: the log first, and then everything that the log accounts for.
macro_rules! with_shelves {
    ($then:ident) => { $then! {
        Log = "log": Log, NothingPersonal;

        /// The business file, and the progress of an upgrade.
        Business = "business": Records(with records::business_file::dependants), NothingPersonal;
        Keys = "keys": Records(rules::access::key::Key), NothingPersonal;
        Bookings = "bookings": Records(rules::booking::Booking), WithTheBooking;
        Blocks = "blocks": Records(rules::booking::block::Block), NothingPersonal;
        Endpoints = "endpoints": Records(rules::events::endpoint::Endpoint), NothingPersonal;
        Feeds = "feeds": Records(rules::access::feed::Feed), NothingPersonal;
        /// The daily allowances that were reached.
        Alerts = "alerts": Records(_), NothingPersonal;
        PhoneRecords = "phone_records": Records(rules::customer::phone_record::PhoneRecord), ByPhone(records::phone_records::erase);
        /// Who each customer is. Erasure blanks her record last, once nothing else of hers is left.
        Customers = "customer_records": Records(rules::customer::record::Customer), WithTheCustomer;
        Messages = "messages": Records(rules::customer::message::Message), ByPhone(records::messages::erase);
        ClassSessions = "sessions": Records(rules::booking::arrangement::Arrangement), NothingPersonal;
        Calendars = "calendars": Records(rules::calendars::calendar::Calendar), NothingPersonal;
        Holidays = "holidays": Records(rules::calendars::holiday::Holidays), NothingPersonal;
        PastHours = "past_hours": Records(_), NothingPersonal;
        /// How far the paying of each invoice has got.
        Checkouts = "checkouts": Records(rules::booking::checkout::Checkout), NothingPersonal;
        PackSales = "pack_sales": Records(_), NothingPersonal;
        Accounts = "accounts": Records(rules::access::account::Account), NothingPersonal;

        /// Every booking, by its start.
        Agenda = "agenda": Copies(rules::booking::Booking), WithItsOriginal;
        /// Each phone's bookings, and those of each customer who has no phone.
        History = "history": Copies(rules::booking::Booking), WithItsOriginal;
        /// The bookings that have a request, or that staff have yet to confirm.
        AwaitingStaff = "waiting": Copies(rules::booking::Booking), WithItsOriginal;
        Series = "series": Copies(rules::booking::Booking), WithItsOriginal;
        /// The bookings that wait for a deposit, or have a refund to follow at Stripe.
        MoneyDue = "money_due": Copies(rules::booking::Booking), WithItsOriginal;
        /// The checkouts whose session can still be paid.
        OpenCheckouts = "open_checkouts": Copies(rules::booking::checkout::Checkout), NothingPersonal;
        PhoneRecordsByPhone = "phones": Copies(rules::customer::phone_record::PhoneRecord), WithItsOriginal;
        CustomersByName = "customer_list": Copies(rules::customer::record::Customer), WithTheCustomer;
        /// The customers who have each number, as their main one or otherwise.
        CustomersByPhone = "customer_phones": Copies(rules::customer::record::Customer), WithTheCustomer;
        /// The customers who have a possible duplicate, or whose merge or new number is unfinished.
        CustomersToReview = "customer_review": Copies(rules::customer::record::Customer), WithTheCustomer;
        /// The messages that have not been dismissed.
        Inbox = "inbox": Copies(rules::customer::message::Message), WithItsOriginal;
        MessagesByPhone = "senders": Copies(rules::customer::message::Message), WithItsOriginal;

        FileRevision = "file_revision": Derived(with records::business_file::revision_sources), NothingPersonal;
        Days = "days": Derived(derived::days::DayItem), NothingPersonal;
        WideBlocks = "wide_blocks": Derived(rules::booking::block::WideBlocks), NothingPersonal;
        /// The busy times in staff's own calendars.
        Away = "away": Derived(rules::calendars::calendar::AwayMonth), NothingPersonal;
        /// Each customer's bookings, in brief.
        Histories = "customers": Derived(rules::customer::history::BookingHistory), WithTheBooking;
        /// The customers whom each name leads to.
        Namesakes = "customer_names": Derived(rules::customer::matching::Namesakes), WithTheCustomer;
        SearchTerms = "customer_terms": Derived(rules::customer::search::SearchTerm), WithTheCustomer;
        /// The search terms of format 2, which nothing reads. The upgrade removes them, and erasure waits for the upgrade.
        TermsOfFormat2 = "terms": Derived(with records::upgrade::no_sources), WithTheCustomer;
        ActiveBookings = "visits": Derived(rules::customer::limits::ActiveBookings), WithTheBooking;
        Requests = "requests": Derived(derived::requests::RequestedFor), NothingPersonal;
        ErasedRows = "erased": Derived(derived::erased_rows::ErasedRow), NothingPersonal;

        Conflicts = "conflicts": Scratch, NothingPersonal;
        UnmetPrerequisites = "unmet": Scratch, NothingPersonal;
        /// The upcoming dates of each series, from which those that are about to end are found.
        SeriesDates = "series_dates": Scratch, NothingPersonal;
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
        /// Each phone's count of texts today, whether it knows how to stop them, and whether it has.
        Texted = "texted": Scratch, ByPhone(queues::texts::erase);
        /// The links to the customer's page that texts carry.
        Links = "links": Scratch, NothingPersonal;
        /// The bookings that no longer stand as their customers were last told.
        OwedTexts = "owed_texts": Scratch, NothingPersonal;
        LastTexts = "last_texts": Scratch, NothingPersonal;
        /// The texts whose outcome Twilio has yet to be asked for.
        Lookups = "lookups": Scratch, NothingPersonal;
        TextsStatus = "texts_status": Scratch, NothingPersonal;
        /// The endpoints by which a message can reach a customer, without their secrets.
        Messengers = "messengers": Scratch, NothingPersonal;
        SignInUsage = "usage": Scratch, NothingPersonal;
        /// The free times that each waitlist entry has been offered.
        WaitlistOffers = "told": Scratch, NothingPersonal;
        /// How far the outbox has read the log, and how far each endpoint has read the outbox.
        OutboxProgress = "post": Scratch, NothingPersonal;
        Notices = "notices": Scratch, NothingPersonal;
        HeldNotices = "held": Scratch, NothingPersonal;
        FailedNotices = "failed": Scratch, NothingPersonal;
    }};
}
pub(crate) use with_shelves;

macro_rules! define_shelf {
    ($($(#[$doc:meta])* $shelf:ident = $name:literal: $contents:ident $(($($kind:tt)+))?, $erasure:ident $(($eraser:path))?;)*) => {
        /// One partition of a business's items. Its stored name is in keys, IAM policies and hashed entries, and never changes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        pub enum Shelf {
            $($(#[$doc])* #[serde(rename = $name)] $shelf,)*
        }

        impl Shelf {
            pub const ALL: &[Self] = &[$(Self::$shelf,)*];

            pub(crate) const fn contents(self) -> Contents {
                match self {
                    $(Self::$shelf => Contents::$contents,)*
                }
            }
        }
    };
}

with_shelves!(define_shelf);

/// What a shelf holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Contents {
    Log,
    Records,
    Copies,
    Derived,
    Scratch,
}

impl Shelf {
    /// Whether checking this shelf means reading records that hold outside services' secrets until the diary is upgraded.
    /// The hosted desk may not read those. Its role serves every business in the stack, upgraded or not.
    pub(crate) fn rests_on_secrets(self) -> bool {
        matches!(self, Self::Endpoints | Self::Calendars | Self::Away)
    }
}

impl fmt::Display for Shelf {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(out)
    }
}
