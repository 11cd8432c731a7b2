//! Reports and revenue, for the owner's assistant and for the desk.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use chrono::TimeDelta;
use futures::future::try_join_all;
use schemars::JsonSchema;
use serde::Serialize;
use slotkeeper_rules::base::id::{CustomerId, StaffId};
use slotkeeper_rules::base::parse;
use slotkeeper_rules::base::time::{Dates, Instant, Interval};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::business::Staff;
use slotkeeper_rules::business::lookup::{Naming, member_among};
use slotkeeper_rules::report::takings::Takings;
use slotkeeper_rules::report::unpaid::Unpaid;
use slotkeeper_rules::report::{Figures, GroupBy, Report, Row};
use slotkeeper_store::{Fault, blocks, bookings, pack_sales, past_hours};

use crate::{CallContext, Failure};

/// Each page of a query must wait for the one before it, and a busy week fills a page. So a long span of the agenda is
/// split into parts, which are read at the same time.
const MAX_PARALLEL_READS: usize = 8;

#[derive(Serialize, JsonSchema)]
pub struct Reported {
    from: String,
    to: String,
    currency: &'static str,
    total: Figures,
    rows: Vec<Row>,
    #[serde(flatten)]
    takings: Takings,
    /// It names customers, so whoever shows it gives it a view of their own.
    #[serde(skip)]
    pub unpaid: Unpaid,
}

/// The figures from the date `from` to the date `to`. The dates and `staff` are as the caller typed them.
pub async fn report(
    context: &CallContext<'_>,
    from: &str,
    to: &str,
    by: Option<GroupBy>,
    staff: Option<&str>,
) -> Result<Reported, Failure> {
    let business = context.business;
    let store = context.store;
    let dates = Dates { first: parse::diary_date(from)?, last: parse::diary_date(to)? };
    Report::check_dates(dates, by)?;
    let staff = match staff {
        Some(typed) if context.call.caller.staff.is_none() => {
            Some(current_or_former_staff(context, typed, dates).await?)
        }
        typed => context.call.caller.scope(business, typed)?,
    };

    let mut report = Report::new(business, dates, by, staff.clone());
    let mut unpaid = Unpaid::default();
    let mut takings = Takings::default();
    let agenda = walk_in_parts(context, dates, |booking| {
        report.add(&booking);
        takings.add(&booking, staff.as_ref());
        unpaid.add(&booking, staff.as_ref(), context.now);
    });
    let span = business.zone.span(dates);
    let ((), blocks, past_hours, sales) = futures::try_join!(
        agenda,
        blocks::during(store, span),
        past_hours::during(store, span),
        pack_sales::during(store, span)
    )?;
    // A pack is no one person's work.
    for sale in sales.iter().filter(|_| staff.is_none()) {
        takings.add_sale(sale);
    }
    let (total, rows) = report.finish(&blocks, &past_hours);
    let currency = business.currency.code();
    Ok(Reported { from: dates.first.to_string(), to: dates.last.to_string(), currency, total, rows, takings, unpaid })
}

/// Calls `each` for every booking that starts on `dates`, in no particular order.
async fn walk_in_parts(context: &CallContext<'_>, dates: Dates, each: impl FnMut(Booking)) -> Result<(), Fault> {
    let each = Mutex::new(each);
    let add = |booking| each.lock().unwrap_or_else(PoisonError::into_inner)(booking);
    let parts = dates.split(dates.iter().count().div_ceil(7).min(MAX_PARALLEL_READS));
    let walk = |part| bookings::walk_agenda(context.store, context.business.zone.span(part), add);
    try_join_all(parts.into_iter().map(walk)).await.map(drop)
}

/// What was paid for `booking`, or for one staff member's part of it, in the currency's minor units.
fn paid_for(booking: &Booking, staff: Option<&StaffId>) -> Option<u64> {
    booking.plan.part_of(staff).next()?;
    Some(booking.sum_for(staff, booking.revenue()?))
}

/// What each customer has paid for the bookings that start on `dates`, or for one staff member's parts of them.
pub async fn spend(
    context: &CallContext<'_>,
    dates: Dates,
    staff: Option<&StaffId>,
) -> Result<BTreeMap<CustomerId, u64>, Fault> {
    let mut spent = BTreeMap::new();
    let add = |booking: Booking| {
        if let (Some(paid), Some(customer)) = (paid_for(&booking, staff), booking.customer.id) {
            *spent.entry(customer).or_default() += paid;
        }
    };
    walk_in_parts(context, dates, add).await?;
    Ok(spent)
}

/// Finds the staff member whom `typed` names. An exact name wins over a partial one, and then current staff over former.
async fn current_or_former_staff(context: &CallContext<'_>, typed: &str, dates: Dates) -> Result<StaffId, Failure> {
    let business = context.business;
    let current = business.member(typed);
    if let Some(staff) = current.as_ref().ok().filter(|staff| staff.is_called(typed)) {
        return Ok(staff.id.clone());
    }
    let mut names = BTreeMap::new();
    let searched =
        if current.is_ok() { dates } else { Dates { first: *parse::DIARY_DATES.start(), last: context.today() } };
    for (_, earlier) in past_hours::during(context.store, business.zone.span(searched)).await? {
        names.extend(earlier.staff.into_iter().map(|staff| (staff.id, staff.name)));
    }
    if current.is_err() {
        // Someone who came with an import, or who left before past hours were kept, is known only from their bookings.
        let note =
            |booking: Booking| names.extend(booking.plan.segments().map(|it| (it.staff_id.clone(), it.staff.clone())));
        bookings::walk_agenda(context.store, business.zone.span(dates), note).await?;
    }
    names.retain(|id, _| business.member_by_id(id).is_none());
    let former: Vec<Staff> = names.into_iter().map(|(id, name)| Staff::former(id, &name)).collect();
    let found = match former.iter().find(|staff| staff.is_called(typed)) {
        Some(staff) => staff,
        None => current.or_else(|unknown| member_among(&former, Naming::Words, typed).map_err(|_| unknown))?,
    };
    Ok(found.id.clone())
}

#[derive(Default)]
pub struct Revenue {
    pub bookings: u64,
    /// In the currency's minor units.
    pub total: u64,
}

/// What was paid for the bookings that started from `first` to `last`, or for one staff member's parts of them.
///
/// Both ends are included, so a walk-in who was seated and has paid in this very second counts.
pub async fn revenue(
    context: &CallContext<'_>,
    first: Instant,
    last: Instant,
    staff: Option<&StaffId>,
) -> Result<Revenue, Fault> {
    let mut revenue = Revenue::default();
    let add = |booking: Booking| {
        if let Some(paid) = paid_for(&booking, staff) {
            revenue.bookings += 1;
            revenue.total += paid;
        }
    };
    bookings::walk_agenda(context.store, Interval { start: first, end: last + TimeDelta::seconds(1) }, add).await?;
    Ok(revenue)
}
