//! What an operation or a function may do to the tables.
//!
//! The IAM statements in `template.yaml` are generated from these values. A debug build also holds every request to them, so a
//! test that uses an undeclared shelf fails at once, where AWS would have denied the request.

use serde::Deserialize;

use crate::db::tables::Tables;
use crate::shelf::{Contents, Shelf};

// These partitions belong to no business. No business's id can start with `#`.

/// The list of businesses.
pub(crate) const BUSINESSES: &str = "#businesses";
/// Every business's timers. They share a partition, so that one query shows that an idle deployment has nothing to do.
pub(crate) const TIMERS: &str = "#due";
/// The empty partition of the audit table that a function queries to open its connection. Every role may.
pub const WARM_UP: &str = "#warm-up";

/// One way to use a partition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    /// Reads a range of items, and so can find items whose keys it does not know.
    List,
    /// Reads an item by its key, or makes a transaction conditional on it.
    Get,
    Put,
    Delete,
    /// Adds to a counter in place.
    Update,
}

impl Verb {
    pub const ALL: [Self; 5] = [Self::List, Self::Get, Self::Put, Self::Delete, Self::Update];
}

/// What IAM can grant on its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Partition {
    /// The shelf of that name, in every business.
    Shelf(Shelf),
    /// The list of businesses.
    Businesses,
    /// When each business next has notifications to send.
    Timers,
    /// The indexes that list the audit log by time and by subject.
    LogIndexes,
}

impl Partition {
    pub fn all() -> impl Iterator<Item = Self> {
        Shelf::ALL.iter().copied().map(Self::Shelf).chain([Self::Businesses, Self::Timers, Self::LogIndexes])
    }

    /// The partition that a key such as `aurora#bookings` belongs to.
    pub(crate) fn of_key(key: &str) -> Option<Self> {
        match key {
            BUSINESSES => Some(Self::Businesses),
            TIMERS => Some(Self::Timers),
            _ => Shelf::deserialize(serde_json::Value::from(key.split_once('#')?.1)).ok().map(Self::Shelf),
        }
    }

    pub fn table(self, tables: &Tables) -> &str {
        match self {
            Self::Shelf(shelf) => match shelf.contents() {
                Contents::Log => &tables.audit,
                Contents::Records | Contents::Copies | Contents::Derived => &tables.diary,
                Contents::Scratch => &tables.scratch,
            },
            Self::Businesses => &tables.diary,
            Self::Timers => &tables.scratch,
            Self::LogIndexes => &tables.audit,
        }
    }

    /// The pattern that its keys match in an IAM condition. An index has none.
    pub fn key_pattern(self) -> Option<String> {
        match self {
            Self::Shelf(shelf) => Some(format!("*#{shelf}")),
            Self::Businesses => Some(BUSINESSES.into()),
            Self::Timers => Some(TIMERS.into()),
            Self::LogIndexes => None,
        }
    }

    const fn bit(self) -> u128 {
        1 << match self {
            Self::Businesses => 0,
            Self::Timers => 1,
            Self::LogIndexes => 2,
            Self::Shelf(shelf) => 3 + shelf as u32,
        }
    }
}

/// A set of partitions for each [`Verb`].
///
/// ```
/// # use slotkeeper_store::{Access, Partition, Shelf, Verb};
/// const ACCESS: Access = Access::NONE.lists(&[Shelf::History]).gets(&[Shelf::Bookings]);
/// assert!(!ACCESS.allows(Verb::List, Partition::Shelf(Shelf::Bookings)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access([u128; Verb::ALL.len()]);

impl Access {
    pub const NONE: Self = Self([0; Verb::ALL.len()]);

    pub const fn with(mut self, verb: Verb, partition: Partition) -> Self {
        self.0[verb as usize] |= partition.bit();
        self
    }

    const fn with_each(self, verb: Verb, shelves: &[Shelf]) -> Self {
        match shelves {
            [] => self,
            [first, rest @ ..] => self.with(verb, Partition::Shelf(*first)).with_each(verb, rest),
        }
    }

    pub const fn lists(self, shelves: &[Shelf]) -> Self {
        self.with_each(Verb::List, shelves)
    }

    pub const fn gets(self, shelves: &[Shelf]) -> Self {
        self.with_each(Verb::Get, shelves)
    }

    pub const fn puts(self, shelves: &[Shelf]) -> Self {
        self.with_each(Verb::Put, shelves)
    }

    pub const fn deletes(self, shelves: &[Shelf]) -> Self {
        self.with_each(Verb::Delete, shelves)
    }

    pub const fn updates(self, shelves: &[Shelf]) -> Self {
        self.with_each(Verb::Update, shelves)
    }

    /// All that either of the two allows.
    pub const fn and(mut self, other: Self) -> Self {
        let mut verb = 0;
        while verb < self.0.len() {
            self.0[verb] |= other.0[verb];
            verb += 1;
        }
        self
    }

    /// All that `self` allows and `other` does not.
    pub const fn without(mut self, other: Self) -> Self {
        let mut verb = 0;
        while verb < self.0.len() {
            self.0[verb] &= !other.0[verb];
            verb += 1;
        }
        self
    }

    pub fn allows(self, verb: Verb, partition: Partition) -> bool {
        self.0[verb as usize] & partition.bit() != 0
    }
}

/// Whose [`Access`] a store is held to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grant {
    pub holder: &'static str,
    pub access: Access,
}
