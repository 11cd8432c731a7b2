//! What an agent may sell, and to whom. Staff may set each of these rules aside, and are warned.

use std::collections::BTreeSet;

use crate::base::id::StaffId;
use crate::base::refusal::Refusal;
use crate::base::time::Instant;
use crate::booking::plan::Plan;
use crate::business::{Service, Sold, Staff};
use crate::customer::history::ListedBooking;
use crate::scheduling::query::SlotQuery;

/// Why an agent may not sell `services` as one visit. A booking that is being changed may keep what it `had`.
pub(crate) fn not_for_sale(services: &[&Service], had: Option<&Plan>) -> Vec<Refusal> {
    let is_kept = |service: &Service| had.is_some_and(|had| had.segments().any(|it| it.service_id == service.id));
    let staff_only = services.iter().filter(|it| it.sold == Sold::StaffOnly && !is_kept(it));
    let is_unchanged =
        had.is_some_and(|had| had.segments().count() == services.len()) && services.iter().all(|it| is_kept(it));
    let alone = services.first().filter(|_| !is_unchanged && services.iter().all(|it| it.sold == Sold::AddOn));
    (staff_only.map(|it| Refusal::StaffOnly { service: it.name.clone() }))
        .chain(alone.map(|it| Refusal::AddOnAlone { service: it.name.clone() }))
        .collect()
}

/// The refusal for a visit that has no notes, if one of its `services` that it `had` not already asks for some.
pub(crate) fn unanswered(services: &[&Service], had: Option<&Plan>) -> Option<Refusal> {
    let is_new = |service: &&&Service| had.is_none_or(|had| had.segments().all(|it| it.service_id != service.id));
    let (names, asks): (Vec<&str>, Vec<&str>) =
        services.iter().filter(is_new).filter_map(|it| Some((it.name.as_str(), it.ask.as_deref()?))).unzip();
    (!asks.is_empty()).then(|| Refusal::NeedsNotes { service: names.join(" + "), ask: asks.join(" ") })
}

/// The staff who have seen a customer before, and so will see her although they take no new customers.
#[derive(Clone, Debug, Default)]
pub struct SeenBy(BTreeSet<StaffId>);

impl SeenBy {
    pub fn of<'h>(history: impl Iterator<Item = &'h ListedBooking>, now: Instant) -> Self {
        Self(history.filter(|it| it.is_a_visit(now)).flat_map(|it| &it.parts).map(|it| it.staff.clone()).collect())
    }

    /// Adds the staff of a `plan` that the business has accepted for her.
    pub fn and_booked_with(mut self, plan: Option<&Plan>) -> Self {
        self.0.extend(plan.into_iter().flat_map(Plan::segments).map(|it| it.staff_id.clone()));
        self
    }

    pub(crate) fn will_see(&self, staff: &Staff) -> bool {
        staff.takes_new_customers || self.0.contains(&staff.id)
    }
}

impl<'a> SlotQuery<'a> {
    pub(crate) fn service_list(&self) -> Vec<&'a Service> {
        self.legs.iter().map(|leg| leg.service).collect()
    }

    /// Refuses services that an agent may not sell. A booking that is being changed may keep what it `had`.
    pub fn check_for_sale(&self, had: Option<&Plan>) -> Result<(), Refusal> {
        not_for_sale(&self.service_list(), had).into_iter().next().map_or(Ok(()), Err)
    }

    /// This query, without the staff who will not see the customer. If that would leave a service with no one, as when such a
    /// person was named, it stays as it is, and the refusal for that comes with it.
    pub fn with_those_who_will_see(mut self, seen_by: &SeenBy) -> (Self, Option<Refusal>) {
        let mut refusal = None;
        for leg in &mut self.legs {
            if leg.offers.iter().any(|offer| seen_by.will_see(offer.staff)) {
                leg.offers.retain(|offer| seen_by.will_see(offer.staff));
            } else {
                refusal.get_or_insert(Refusal::NoNewCustomers { staff: leg.offers[0].staff.name.clone() });
            }
        }
        (self, refusal)
    }

    /// Whether everyone who could be given part of the visit will see the customer.
    pub fn will_all_see(&self, seen_by: &SeenBy) -> bool {
        self.legs.iter().flat_map(|leg| &leg.offers).all(|offer| seen_by.will_see(offer.staff))
    }
}
