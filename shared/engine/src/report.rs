//! The figures for a span of dates, for the owner's assistant and for the desk.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use futures::future::try_join_all;
use schemars::JsonSchema;
use serde::Serialize;
use slotkeeper_rules::base::id::StaffId;
use slotkeeper_rules::base::parse;
use slotkeeper_rules::base::time::Dates;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::business::Staff;
use slotkeeper_rules::business::lookup::{Naming, member_among};
use slotkeeper_rules::report::{Figures, Grouping, Report, Row};

use crate::{CallContext, Failure};

/// The agenda is read in parts at once, as each page of a query must wait for the one before it. A busy week fills a page.
const MAX_PARTS: usize = 8;

#[derive(Serialize, JsonSchema)]
pub struct Reported {
    from: String,
    to: String,
    currency: &'static str,
    total: Figures,
    rows: Vec<Row>,
}

impl CallContext<'_> {
    pub async fn report(
        &self,
        from: &str,
        to: &str,
        by: Option<Grouping>,
        staff: Option<&str>,
    ) -> Result<Reported, Failure> {
        let (business, store) = (self.business, self.store);
        let dates = Dates { first: parse::diary_date(from)?, last: parse::diary_date(to)? };
        Report::check_dates(dates, by)?;
        let staff = match staff {
            Some(typed) if self.call.caller.staff.is_none() => Some(self.anyone_who_worked(typed, dates).await?),
            typed => self.call.caller.scope(business, typed)?,
        };
        let report = Mutex::new(Report::new(business, dates, by, staff));
        let add = |booking| report.lock().unwrap_or_else(PoisonError::into_inner).add(&booking);
        let parts = dates.iter().count().div_ceil(7).min(MAX_PARTS);
        let walks = dates.split(parts).into_iter().map(|part| store.walk_agenda(business.zone.span(part), add));
        let (_, blocks, past_hours) = futures::try_join!(
            try_join_all(walks),
            store.blocks(business.zone.span(dates)),
            store.past_hours(business.zone.span(dates))
        )?;
        let (total, rows) = report.into_inner().unwrap_or_else(PoisonError::into_inner).finish(&blocks, &past_hours);
        let (from, to) = (dates.first.to_string(), dates.last.to_string());
        Ok(Reported { from, to, currency: business.currency.code(), total, rows })
    }

    /// The person whom `typed` names, of today's staff or of those who have left.
    async fn anyone_who_worked(&self, typed: &str, dates: Dates) -> Result<StaffId, Failure> {
        let current = self.business.member(typed);
        if let Some(staff) = current.as_ref().ok().filter(|staff| staff.is_called(typed)) {
            return Ok(staff.id.clone());
        }
        let mut names = BTreeMap::new();
        let searched =
            if current.is_ok() { dates } else { Dates { first: *parse::DIARY_DATES.start(), last: self.today() } };
        for (_, business) in self.store.past_hours(self.business.zone.span(searched)).await? {
            names.extend(business.staff.into_iter().map(|staff| (staff.id, staff.name)));
        }
        if current.is_err() {
            // Someone who came with an import, or who left before hours were kept, is known only from her bookings.
            let note = |booking: Booking| {
                names.extend(booking.plan.segments().map(|it| (it.staff_id.clone(), it.staff.clone())))
            };
            self.store.walk_agenda(self.business.zone.span(dates), note).await?;
        }
        names.retain(|id, _| self.business.member_by_id(id).is_none());
        let former: Vec<Staff> = names.into_iter().map(|(id, name)| Staff::former(id, &name)).collect();
        let found = match former.iter().find(|staff| staff.is_called(typed)) {
            Some(staff) => staff,
            None => current.or_else(|unknown| member_among(&former, Naming::Words, typed).map_err(|_| unknown))?,
        };
        Ok(found.id.clone())
    }
}
