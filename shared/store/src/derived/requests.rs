//! Finding a booking by the id of a request that was made for it. The item stays after the request is decided.

use serde::{Deserialize, Serialize};
use slotkeeper_rules::audit::{ChangeKind, Entry};
use slotkeeper_rules::base::id::{BookingId, RequestId};
use slotkeeper_rules::booking::Booking;

use crate::db::item::{ItemKey, Stored};
use crate::db::log;
use crate::db::record::{Derived, Link};
use crate::{BusinessStore, Fault, Shelf};

/// The booking that a request was made for.
#[derive(Serialize, Deserialize)]
pub(crate) struct RequestedFor(pub BookingId);

pub(crate) fn key(request: &RequestId) -> ItemKey {
    Shelf::Requests.at(request)
}

impl Derived for RequestedFor {
    /// The booking may have dropped its request since, so the source is the log entry that made the request.
    fn sources(self, key: &ItemKey, seq: u64) -> Option<Vec<Link>> {
        let request = Some((key.clone(), self.0));
        Some(vec![Link::to(log::change_key(seq), move |entry: Entry| made_by(&entry) == request)])
    }
}

/// The key and the booking of the request that `entry` made, if it made one.
fn made_by(entry: &Entry) -> Option<(ItemKey, BookingId)> {
    entry.change.as_ref().filter(|change| change.event == ChangeKind::Requested)?;
    Some((key(entry.summary.request_id.as_ref()?), entry.summary.booking_id.clone()?))
}

pub(crate) fn link_left_by(entry: &Entry) -> Option<Link> {
    let (key, booking) = made_by(entry)?;
    Some(Link::to(key, move |it: RequestedFor| it.0 == booking))
}

/// The booking that a request was made for, whether or not the request still waits.
pub async fn booking_of(store: BusinessStore<'_>, request: &RequestId) -> Result<Option<Stored<Booking>>, Fault> {
    match store.value_at(key(request)).await? {
        Some(RequestedFor(id)) => store.get(&id).await,
        None => Ok(None),
    }
}
