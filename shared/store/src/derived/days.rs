//! When each staff member and room is busy, by UTC day. A booking commits only if the days that it was planned from are unchanged.

use std::collections::BTreeSet;

use chrono::NaiveDate;
use futures::future::try_join_all;
use serde::{Deserialize, Serialize};
use slotkeeper_rules::base::time::Dates;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::arrangement::Arrangement;
use slotkeeper_rules::booking::block::Block;
use slotkeeper_rules::booking::hold::{Busy, BusyBy, Resource, ResourceUse};

use crate::db::item::{ItemKey, end_of};
use crate::db::record::{Derived, Link};
use crate::{BusinessStore, Fault, Shelf};

/// One resource's busy times on one UTC day.
#[derive(Serialize, Deserialize)]
pub(crate) struct DayItem {
    pub day: NaiveDate,
    pub resource: Resource,
    pub holds: Vec<Busy>,
}

pub(crate) fn key(day: NaiveDate, resource: &Resource) -> ItemKey {
    Shelf::Days.at(format!("{day}#{resource}"))
}

impl Derived for DayItem {
    fn sources(self, own_key: &ItemKey, _: u64) -> Option<Vec<Link>> {
        if key(self.day, &self.resource) != *own_key {
            return None;
        }
        let source = |busy: Busy| {
            let used = ResourceUse { resource: self.resource.clone(), busy: busy.clone() };
            Some(match busy.by {
                BusyBy::Booking(id) => Link::to(Shelf::Bookings.at(id), move |it: Booking| it.uses().contains(&used)),
                BusyBy::Block(id) => Link::to(Shelf::Blocks.at(id), move |it: Block| it.uses().contains(&used)),
                BusyBy::Class(_) => {
                    let session = Shelf::ClassSessions.at(busy.session?.class_and_start());
                    Link::to(session, move |it: Arrangement| it.uses().contains(&used))
                }
            })
        };
        self.holds.into_iter().map(source).collect()
    }
}

/// Each of a record's `uses` must be shown by every day that it touches.
pub(crate) fn links(uses: Vec<ResourceUse>) -> Vec<Link> {
    let mut links = vec![];
    for used in uses {
        for day in used.busy.during.days().iter() {
            let busy = used.busy.clone();
            links.push(Link::to(key(day, &used.resource), move |it: DayItem| it.holds.contains(&busy)));
        }
    }
    links
}

/// Every resource's items on `days`, each with its `seq`. Consecutive days take one query.
pub(crate) async fn read(store: BusinessStore<'_>, days: &BTreeSet<NaiveDate>) -> Result<Vec<(DayItem, u64)>, Fault> {
    let read_run = |run: Dates| store.query(store.shelf(Shelf::Days).between(run.first, end_of(run.last)), usize::MAX);
    let items = try_join_all(Dates::runs(days).into_iter().map(read_run)).await?;
    items.iter().flatten().map(|item| Ok((item.value()?, item.seq))).collect()
}
