//! Every DynamoDB key, item and write condition. `docs/design.md` lists the access patterns.
//!
//! A call reads through a [`BusinessStore`], gathers its changes in a [`UnitOfWork`], and stores them with a [`Commit`]. Those
//! types work the same for every kind of [`Record`]. What is special to one kind is a function in that kind's module, such as
//! [`bookings::agenda`] or [`waitlist::join`].
//!
//! | Path | What it holds |
//! |---|---|
//! | `shelf.rs` | The list of shelves, which has a line for every kind of item |
//! | `db/` | Items, reads, the transaction and its log entries |
//! | `unit_of_work/` | What one attempt at a call has read and will write |
//! | `records/` | What a business keeps. Every change to it is logged |
//! | `derived/` | Items that are worked out from records, such as each day's busy times |
//! | `records/bookings/review/` | The lists of bookings that staff have to look at |
//! | `scratch/` | Previews and the waitlist |
//! | `queues/` | The outbox, timers, and the counters that limit calls and texts |
//! | `verify/` | Checking the log, and the diary against it |

mod db;
mod derived;
pub mod erasure;
mod queues;
mod records;
mod scratch;
mod shelf;
mod unit_of_work;
pub mod verify;

pub use db::access::{Access, Partition, Verb, WARM_UP};
pub use db::commit::{Commit, Rejection};
pub use db::fault::{DISK_FULL, Fault};
pub use db::item::Stored;
pub use db::log::{LogFilter, Logged};
pub use db::range::{Position, ResultPage};
pub use db::receipts::Receipt;
pub use db::record::{Record, Standalone};
pub use db::store::{BusinessStore, Store, WARM_UP_TIME, sdk_behaviour};
pub use db::tables::Tables;
pub use db::write::{Versioned, Writes};
pub use db::{log, receipts};
pub use derived::series_dates::UnfinishedMove;
pub use derived::{erased_rows, histories, requests, search_terms};
pub use queues::delivery::{FailedNotice, Fate, Sending};
pub use queues::meters::Meter;
pub use queues::outbox::{MAX_RESENT, Outbox};
pub use queues::quotas::QuotaCount;
pub use queues::texts::{NumberSource, TextedNumber};
pub use queues::timers::Timer;
pub use queues::*;
pub use records::accounts::Admitted;
pub use records::bookings::review::conflicts::InConflict;
pub use records::bookings::review::*;
pub use records::business_file::StoredConfig;
pub use records::calendars::CalendarStatus;
pub use records::*;
pub use scratch::*;
pub use shelf::Shelf;
pub use unit_of_work::{Needs, UnitOfWork};
