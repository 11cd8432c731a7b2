//! How each shelf is checked, as its line in `shelf.rs` says.

use slotkeeper_rules as rules;
use slotkeeper_rules::audit::Entry;

use crate::db::item::{Item, ItemKey};
use crate::db::record::{self, DiaryState, Link, Record};
use crate::shelf::{Shelf, with_shelves};
use crate::{derived, records};

/// How `verify` checks a shelf.
pub(super) enum Check {
    Chains,
    /// The function gives the items that must follow from a record, once a log entry has changed it.
    AgainstLog(fn(&Item, &Entry, DiaryState) -> Vec<Link>),
    /// The function gives the items that must bear an item out, or `None` if the item does not belong under its key.
    AgainstSources(fn(&ItemKey, &Item) -> Option<Vec<Link>>),
    Nothing,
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

macro_rules! define_checks {
    ($($(#[$doc:meta])* $shelf:ident = $name:literal: $contents:ident $(($($kind:tt)+))?, $erasure:ident $(($eraser:path))?;)*) => {
        pub(super) fn check_of(shelf: Shelf) -> Check {
            match shelf {
                $(Shelf::$shelf => check!($shelf, $contents $(($($kind)+))?),)*
            }
        }
    };
}

with_shelves!(define_checks);
