//! A range of keys to query, and a page of results.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

use crate::db::item::end_of;
use crate::db::tables::{Index, PRIMARY};

/// The items of one partition whose sort keys lie from `from` to `to`, both included.
#[derive(Clone, Debug)]
pub(crate) struct Range<'a> {
    pub table: &'a str,
    pub index: Index,
    pub partition: String,
    pub from: String,
    pub to: String,
    pub backwards: bool,
}

impl<'a> Range<'a> {
    pub fn whole(table: &'a str, partition: String) -> Self {
        Self { table, index: PRIMARY, partition, from: "!".into(), to: char::MAX.into(), backwards: false }
    }

    pub fn between(self, from: impl ToString, to: impl ToString) -> Self {
        Self { from: from.to_string(), to: to.to_string(), ..self }
    }

    /// The key `prefix` itself, and every key that starts with `prefix` and a `#`.
    pub fn under(self, prefix: impl Display) -> Self {
        self.between(&prefix, end_of(&prefix))
    }

    /// Leaves out the keys up to and including `key`.
    pub fn after(self, key: Option<&str>) -> Self {
        match key {
            Some(key) => Self { from: self.from.clone().max(format!("{key} ")), ..self },
            None => self,
        }
    }

    pub fn backwards(self) -> Self {
        Self { backwards: true, ..self }
    }
}

/// The sort key of a page's last item. The next page starts after it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Position(pub(crate) String);

#[derive(Debug)]
pub struct ResultPage<T> {
    pub items: Vec<T>,
    /// `None` on the last page.
    pub next: Option<Position>,
}
