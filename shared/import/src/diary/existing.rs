//! Finds what the diary already has of a call's rows, and decides whether each row is new.

use std::collections::{BTreeMap, BTreeSet};

use chrono::NaiveDateTime;
use futures::future::try_join_all;
use slotkeeper_engine::booking::steps;
use slotkeeper_engine::{CallContext, Decided, Failure};
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::name::fold;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::base::time::{Dates, Interval};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::plan::Plan;
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::scheduling::availability::days_needed;
use slotkeeper_store::{BusinessStore, Fault, Needs, bookings, erased_rows};

use super::fingerprints::Fingerprints;
use super::parsed_row::ParsedRow;
use super::parts;
use crate::wire::result::VisitPart;

/// A customer may have hundreds of past or called-off visits, so only this many, the nearest in time, are read for a row.
const MAX_PAST_VISITS: usize = 8;

/// The bookings that a call's rows could be.
pub struct ExistingBookings {
    /// The booking that has each id that was looked up, if there is one. It includes the rows that this call has admitted.
    by_id: BTreeMap<BookingId, Option<Booking>>,
    /// The bookings that start at some row's time.
    booked: Vec<Booking>,
    /// The plans of erased bookings on the rows' dates. One that had been moved is also here as its row had placed it.
    erased: Vec<Plan>,
    /// By folded name, the imported visits of several services that no row's id leads to, because their id was shared.
    visits: BTreeMap<String, Vec<Booking>>,
}

/// What is to become of a row.
pub enum Admission {
    New(Box<Decided>),
    Present {
        lacks_phone: bool,
        /// The services of the row's booking, if that is one visit of several services.
        parts: Vec<VisitPart>,
    },
    /// A booking at the row's time was erased, and may have been this customer's.
    Erased,
    Refused(Refusal),
}

impl Admission {
    /// Whether the row is sound, and the diary does not have it. That includes a row that a booking rule refuses: one that
    /// has moved by a few minutes is refused because it overlaps its own old booking.
    pub fn is_absent(&self) -> bool {
        match self {
            Self::New(_) => true,
            Self::Refused(refusal) => !matches!(refusal, Refusal::BadInput(_)),
            Self::Present { .. } | Self::Erased => false,
        }
    }
}

/// What the diary has of one row.
enum Match {
    Booking(Box<Booking>),
    Erased,
    /// It holds the id that a new booking would get.
    Nothing(BookingId),
}

impl ExistingBookings {
    /// Reads the bookings, days and phones of all the rows together.
    pub async fn load(context: &mut CallContext<'_>, rows: &[&ParsedRow<'_>]) -> Result<Self, Fault> {
        let with_lines = || rows.iter().flat_map(|row| row.joined.iter().chain([*row]));
        let ids = Vec::from_iter(with_lines().flat_map(ParsedRow::possible_ids).collect::<BTreeSet<_>>());
        let active = || rows.iter().filter(|row| row.sent.status().is_active());
        let needs = Needs {
            days: active().map(|row| days_needed(context.business, Dates::single(row.wall.date()))).collect(),
            phones: active().filter_map(|row| Some(row.phone.as_ref()?.phone.clone())).collect(),
            names: active().map(|row| row.customer()).collect(),
            ..Needs::default()
        };
        let store = context.store;
        let dates = rows.iter().map(|row| row.wall.date()).collect();
        let starts = with_lines().map(|row| row.wall).collect();
        let spans = Dates::runs(&dates).into_iter().map(|run| context.business.zone.span(run));
        let agendas = try_join_all(spans.map(|span| read_agenda(store, span, &starts)).collect::<Vec<_>>());
        let (found, agendas, ()) =
            futures::try_join!(bookings::by_ids(store, &ids), agendas, context.work.load(needs))?;

        let by_id = ids.into_iter().map(|id| (id.clone(), found.get(&id).map(|it| it.value.clone()))).collect();
        let (booked, erased): (Vec<_>, Vec<_>) = agendas.into_iter().unzip();
        let mut existing = Self { by_id, booked: booked.concat(), erased: erased.concat(), visits: BTreeMap::new() };
        existing.add_visits(booked.into_iter().flatten());
        Ok(existing)
    }

    /// Reads the customers' visits on other dates. A row that is not found by its id may be a line of a visit that staff have
    /// since moved here, which the agenda of the row's own date does not show.
    pub async fn load_other_visits(
        &mut self,
        context: &mut CallContext<'_>,
        rows: &[&ParsedRow<'_>],
    ) -> Result<(), Fault> {
        let is_found = |row: &ParsedRow| matches!(self.by_id.get(&row.id(0)), Some(Some(_)));
        let rows: Vec<_> = rows.iter().filter(|row| row.sent.may_have_been_joined() && !is_found(row)).collect();
        // The visit may have been imported before the file or the client list had the customer's number.
        let customers_of = |row: &ParsedRow| [row.customer(), CustomerIdentity { phone: None, ..row.customer() }];
        let names = rows.iter().flat_map(|row| customers_of(row)).collect();
        context.work.load(Needs { names, ..Needs::default() }).await?;

        let mut ids = BTreeSet::new();
        for row in rows {
            let start = context.business.zone.reaching(row.wall);
            for customer in customers_of(row) {
                let listed = context.work.history_by_name(&customer)?.into_iter().flat_map(|history| &history.bookings);
                let (upcoming, mut others): (Vec<_>, Vec<_>) =
                    listed.filter(|it| it.parts.len() > 1).partition(|it| it.is_upcoming(context.now));
                others.retain(|visit| visit.parts.iter().any(|part| row.service_ids().any(|id| *id == part.service)));
                others.sort_by_key(|visit| (visit.start() - start).abs());
                others.truncate(MAX_PAST_VISITS);
                ids.extend(upcoming.into_iter().chain(others).map(|visit| visit.id.clone()));
            }
        }
        for visit in self.visits.values().flatten() {
            ids.remove(&visit.id);
        }
        let found = bookings::by_ids(context.store, &Vec::from_iter(ids)).await?;
        self.add_visits(found.into_values().map(|stored| stored.value));
        Ok(())
    }

    fn add_visits(&mut self, bookings: impl Iterator<Item = Booking>) {
        for visit in bookings.filter(is_a_visit_with_no_id) {
            self.visits.entry(fold(&visit.customer.name)).or_default().push(visit);
        }
    }

    /// The imported visits that a line of `row` may have been joined into.
    pub fn visits_of(&self, row: &ParsedRow) -> Vec<&Booking> {
        if !row.sent.may_have_been_joined() {
            return vec![];
        }
        // Staff may have corrected the name or the number of a booking that has the row's id.
        let by_id = row.possible_ids().filter_map(|id| self.by_id.get(&id)?.as_ref());
        let by_id = by_id.filter(|it| !it.customer.is_erased() && (it.changes > 0 || row.is_for_customer_of(it)));
        let by_name = row.sent.names().filter_map(|name| self.visits.get(&fold(name))).flatten();
        by_id.chain(by_name.filter(|it| row.is_for_customer_of(it))).collect()
    }

    /// Looks for the booking that is the whole of `row`. It is refused if that booking and the row disagree.
    ///
    /// An erased booking is matched without regard to the customer, so that the answer confirms no guess at whose it was.
    async fn find(&mut self, context: &CallContext<'_>, row: &ParsedRow<'_>) -> Result<Match, Failure> {
        let mut collisions = 0;
        loop {
            let id = row.id(collisions);
            if !self.by_id.contains_key(&id) {
                self.by_id.insert(id.clone(), context.store.get::<Booking>(&id).await?.map(|stored| stored.value));
            }
            match &self.by_id[&id] {
                Some(found) if found.customer.is_erased() && row.sent.exported_id().is_none() => {
                    return Ok(Match::Erased);
                }
                Some(found) if row.matches_by_id(found)? => return Ok(Match::Booking(found.clone().into())),
                Some(_) => collisions += 1,
                None => return Ok(self.find_under_another_id(row)?.unwrap_or(Match::Nothing(id))),
            }
        }
    }

    fn find_under_another_id(&self, row: &ParsedRow) -> Result<Option<Match>, Refusal> {
        let others = || row.other_ids.iter().filter_map(|id| self.by_id.get(id)?.as_ref());
        if others().any(|it| it.customer.is_erased() && row.may_be(parts::imported_plan(it))) {
            return Ok(Some(Match::Erased));
        }
        for found in others() {
            if row.matches_by_other_id(found)? {
                return Ok(Some(Match::Booking(found.clone().into())));
            }
        }
        if let Some(found) = self.booked.iter().find(|other| row.repeats(other)) {
            return Ok(Some(Match::Booking(found.clone().into())));
        }
        let is_part_of = |plan: &Plan| {
            row.sent.shares_its_id() && parts::segments(plan).any(|(wall, segment)| row.is_segment(wall, segment))
        };
        Ok(self.erased.iter().any(|plan| row.may_be(plan) || is_part_of(plan)).then_some(Match::Erased))
    }

    /// A row is present if the diary has it whole, or has each of its lines as a booking or within a visit. It is new only if
    /// the diary has none of its lines.
    pub async fn admit<'r, 'c: 'r>(
        &mut self,
        context: &mut CallContext<'c>,
        row: ParsedRow<'r>,
    ) -> Result<Admission, Fault> {
        match self.admit_or_refuse(context, row).await {
            Ok(admission) => Ok(admission),
            Err(Failure::Refused(refusal, _)) => Ok(Admission::Refused(refusal)),
            Err(Failure::Fault(fault)) => Err(fault),
        }
    }

    async fn admit_or_refuse<'r, 'c: 'r>(
        &mut self,
        context: &mut CallContext<'c>,
        row: ParsedRow<'r>,
    ) -> Result<Admission, Failure> {
        let new_id = match self.find(context, &row).await {
            Ok(Match::Booking(found)) => {
                let parts = parts::of(&found).map(|(part, _)| part).collect();
                return Ok(Admission::Present { lacks_phone: lacks_phone(&row, &found), parts });
            }
            Ok(Match::Erased) => return Ok(Admission::Erased),
            Ok(Match::Nothing(id)) => Ok(id),
            // The booking that has a joined row's id may be just one of its lines, so the refusal waits for those to be looked for.
            Err(refusal @ Failure::Refused(..)) => Err(refusal),
            Err(fault) => return Err(fault),
        };
        // The booking that holds each of the row's lines.
        let mut found: Vec<Option<Booking>> = vec![None; row.lines().len()];
        for (line, found) in row.joined.iter().zip(&mut found) {
            match self.find(context, line).await? {
                Match::Booking(booking) => *found = Some(*booking),
                Match::Erased => return Ok(Admission::Erased),
                Match::Nothing(_) => {}
            }
        }
        if new_id.is_ok() {
            let visits = self.visits_of(&row);
            // A second line for the same service, staff and time is not the one that the visit was made from.
            let lines = row.lines().iter().zip(&mut found).filter(|(line, _)| line.sent.occurrence == 0);
            for (line, found) in lines.filter(|(_, found)| found.is_none()) {
                *found = parts::described_by(line, &visits).map(|(_, visit)| visit.clone());
            }
        }
        let Some((missing, _)) = row.lines().iter().zip(&found).find(|(_, found)| found.is_none()) else {
            let lacks_phone = found.iter().flatten().any(|it| lacks_phone(&row, it));
            return Ok(Admission::Present { lacks_phone, parts: vec![] });
        };
        if let Some(booking) = found.iter().flatten().next() {
            return Err(partly_present(booking, missing).into());
        }
        let id = new_id?;
        for line in row.joined.iter().chain([&row]) {
            line.check_is_no_correction(&self.booked)?;
        }
        let new = row.into_new_booking(context, id.clone());
        let decided = steps::decide_new(context, new).await?;
        self.by_id.insert(id, Some(decided.booking().clone()));
        Ok(Admission::New(decided.into()))
    }
}

/// The bookings in `span` that rows with these `starts` could be, and the plans of the erased ones that they could be.
async fn read_agenda(
    store: BusinessStore<'_>,
    span: Interval,
    starts: &BTreeSet<NaiveDateTime>,
) -> Result<(Vec<Booking>, Vec<Plan>), Fault> {
    let mut booked = vec![];
    let mut erased = vec![];
    let keep = |booking: Booking| {
        let is_at_a_row = starts.contains(&booking.plan.promised);
        if !booking.customer.is_erased() {
            if is_at_a_row || is_a_visit_with_no_id(&booking) {
                booked.push(booking);
            }
        } else if is_at_a_row || parts::segments(&booking.plan).any(|(wall, _)| starts.contains(&wall)) {
            erased.push(booking.plan);
        }
    };
    let ((), moved_and_erased) =
        futures::try_join!(bookings::walk_agenda(store, span, keep), erased_rows::during(store, span))?;
    erased.extend(moved_and_erased);
    Ok((booked, erased))
}

fn is_a_visit_with_no_id(booking: &Booking) -> bool {
    Fingerprints::of(booking).is_some_and(|it| !it.has_id()) && parts::of(booking).next().is_some()
}

fn lacks_phone(row: &ParsedRow, found: &Booking) -> bool {
    row.phone.is_some() && found.customer.phone.is_none() && !found.customer.is_erased()
}

fn partly_present(found: &Booking, missing: &ParsedRow) -> Refusal {
    BadInput::ImportedInPart {
        booking_id: found.id.to_string(),
        when: found.plan.promised.format("%Y-%m-%d %H:%M").to_string(),
        service: missing.legs()[0].service.name.clone(),
        time: missing.wall.format("%H:%M").to_string(),
    }
    .into()
}
