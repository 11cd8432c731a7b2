//! Why a check stopped.

use crate::Fault;
use crate::db::item::ItemKey;

/// Something that is not as the log says.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub message: String,
    /// The items that disagree, each with the `seq` that it had if it was read.
    seen: Vec<(ItemKey, Option<u64>)>,
}

impl Finding {
    pub(super) fn keys(&self) -> Vec<ItemKey> {
        self.seen.iter().map(|(key, _)| key.clone()).collect()
    }
}

#[derive(Debug)]
pub enum Stop {
    Broken(Finding),
    Fault(Fault),
}

impl<E: Into<Fault>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Fault(error.into())
    }
}

pub(super) fn broken<T>(message: String, seen: impl Into<Vec<(ItemKey, Option<u64>)>>) -> Result<T, Stop> {
    Err(Stop::Broken(Finding { message, seen: seen.into() }))
}
