//! What the diary has of the rows already.

use std::collections::{BTreeMap, BTreeSet};

use futures::future::try_join_all;
use slotkeeper_engine::{CallContext, Decided, Failure};
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::name::fold;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::base::time::Dates;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::plan::Plan;
use slotkeeper_rules::scheduling::availability::days_needed;
use slotkeeper_store::{Fault, Needs};

use super::parts::{self, VisitPart};
use super::wanted::Wanted;

pub struct Known {
    /// Which ids are taken, counting the rows of this call.
    ids: BTreeMap<BookingId, Option<Booking>>,
    /// What the diary has at the rows' times.
    booked: Vec<Booking>,
    /// Where erased bookings are on those dates, and where their rows had put them.
    erased: Vec<Plan>,
    /// By folded name, the imported visits of several services that no row's id leads to, because their id was shared.
    visits: BTreeMap<String, Vec<Booking>>,
}

pub enum Admission {
    New(Box<Decided>),
    /// `parts` are those of the row's booking, if that is one visit.
    Present {
        lacks_phone: bool,
        parts: Vec<VisitPart>,
    },
    Erased,
}

enum Found {
    Booking(Box<Booking>),
    Erased,
    /// With the id that a new booking would get.
    Nothing(BookingId),
}

fn is_a_visit_with_no_id(booking: &Booking) -> bool {
    let origin = booking.origin.as_ref().and_then(|it| it.split_once('-'));
    origin.is_some_and(|(identity, content)| identity == content) && parts::of(booking).next().is_some()
}

fn lacks_phone(row: &Wanted, found: &Booking) -> bool {
    row.phone.is_some() && found.customer.phone.is_none() && !found.customer.is_erased()
}

impl Known {
    /// Reads the bookings, days and phones of all the rows together.
    pub async fn load(context: &mut CallContext<'_>, rows: &[&Wanted<'_>]) -> Result<Self, Fault> {
        let with_lines = || rows.iter().flat_map(|row| row.joined.iter().chain([*row]));
        let ids = Vec::from_iter(with_lines().flat_map(Wanted::possible_ids).collect::<BTreeSet<_>>());
        let active = || rows.iter().filter(|row| row.row.status().is_active());
        let needs = Needs {
            days: active().map(|row| days_needed(context.business, Dates::single(row.wall.date()))).collect(),
            phones: active().filter_map(|row| Some(row.phone.as_ref()?.phone.clone())).collect(),
            people: active().map(|row| row.person()).collect(),
            ..Needs::default()
        };
        let (store, zone) = (context.store, &context.business.zone);
        let dates = rows.iter().map(|row| row.wall.date()).collect();
        let walls = &with_lines().map(|row| row.wall).collect::<BTreeSet<_>>();
        let runs = Dates::runs(&dates).into_iter().map(|run| async move {
            let (mut made, mut erased) = (vec![], vec![]);
            let keep = |booking: Booking| {
                let is_at_a_row = walls.contains(&booking.plan.promised);
                if !booking.customer.is_erased() {
                    made.extend((is_at_a_row || is_a_visit_with_no_id(&booking)).then_some(booking));
                } else if is_at_a_row || parts::segments(&booking.plan).any(|(wall, _)| walls.contains(&wall)) {
                    erased.push(booking.plan);
                }
            };
            let ((), moved) =
                futures::try_join!(store.walk_agenda(zone.span(run), keep), store.erased_rows(zone.span(run)))?;
            Ok::<_, Fault>((made, [erased, moved].concat()))
        });
        let (found, made, ()) = futures::try_join!(store.bookings(&ids), try_join_all(runs), context.work.load(needs))?;
        let ids = ids.into_iter().map(|id| (id.clone(), found.get(&id).map(|it| it.value.clone()))).collect();
        let (made, erased): (Vec<_>, Vec<_>) = made.into_iter().unzip();
        let mut known = Self { ids, booked: made.concat(), erased: erased.concat(), visits: BTreeMap::new() };
        known.add_visits(made.into_iter().flatten());
        Ok(known)
    }

    /// Reads the customers' upcoming visits on other dates, since a line that shares its id may have come from one.
    pub async fn load_other_visits(&mut self, context: &CallContext<'_>, rows: &[&Wanted<'_>]) -> Result<(), Fault> {
        let mut ids = BTreeSet::new();
        for row in rows.iter().filter(|row| row.row.shares_its_id() && row.row.status().is_active()) {
            let bookings = context.work.standing(&row.person())?.record.into_iter().flat_map(|it| &it.bookings);
            ids.extend(bookings.filter(|it| it.parts.len() > 1 && it.is_upcoming(context.now)).map(|it| it.id.clone()));
        }
        for visit in self.visits.values().flatten() {
            ids.remove(&visit.id);
        }
        let found = context.store.bookings(&Vec::from_iter(ids)).await?;
        self.add_visits(found.into_values().map(|stored| stored.value));
        Ok(())
    }

    fn add_visits(&mut self, bookings: impl Iterator<Item = Booking>) {
        for visit in bookings.filter(is_a_visit_with_no_id) {
            self.visits.entry(fold(&visit.customer.name)).or_default().push(visit);
        }
    }

    /// The imported visits that a line of `row` may have been joined into. Only lines with an id are ever joined.
    pub fn visits_of(&self, row: &Wanted) -> Vec<&Booking> {
        if row.row.own_id().is_some() || (row.row.id.is_none() && !row.row.shares_its_id()) {
            return vec![];
        }
        // Staff may have corrected the name or the number of a booking that has the row's id.
        let by_id = row.possible_ids().filter_map(|id| self.ids.get(&id)?.as_ref());
        let by_id = by_id.filter(|it| !it.customer.is_erased() && (it.changes > 0 || row.is_for(it)));
        let by_name = self.visits.get(&fold(&row.row.customer_name)).into_iter().flatten().filter(|it| row.is_for(it));
        by_id.chain(by_name).collect()
    }

    /// The booking that is the whole of `row`. Fails if the two disagree.
    ///
    /// The answer for an erased booking goes by its time alone, so that it confirms no guess at whose it was.
    async fn find(&mut self, context: &CallContext<'_>, row: &Wanted<'_>) -> Result<Found, Failure> {
        let present = |found: &Booking| Ok(Found::Booking(found.clone().into()));
        let is_erased_part = |plan: &Plan| {
            row.row.shares_its_id() && parts::segments(plan).any(|(wall, segment)| row.is_segment(wall, segment))
        };
        let mut collisions = 0;
        loop {
            let id = row.id(collisions);
            if !self.ids.contains_key(&id) {
                self.ids.insert(id.clone(), context.store.booking(&id).await?.map(|stored| stored.value));
            }
            let others = || row.other_ids.iter().filter_map(|id| self.ids.get(id)?.as_ref());
            match &self.ids[&id] {
                Some(found) if found.customer.is_erased() && row.row.own_id().is_none() => return Ok(Found::Erased),
                Some(found) if row.is(found)? => return present(found),
                Some(_) => collisions += 1,
                None if others().any(|found| {
                    found.customer.is_erased() && row.may_be(found.imported_as.as_deref().unwrap_or(&found.plan))
                }) =>
                {
                    return Ok(Found::Erased);
                }
                None if let Some(found) = others().find(|found| !matches!(row.was(found), Ok(false))) => {
                    return row.was(found).map_err(Failure::from).and_then(|_| present(found));
                }
                None if let Some(found) = self.booked.iter().find(|other| row.repeats(other)) => return present(found),
                None if self.erased.iter().any(|plan| row.may_be(plan) || is_erased_part(plan)) => {
                    return Ok(Found::Erased);
                }
                None => return Ok(Found::Nothing(id)),
            }
        }
    }

    /// A row is present if the diary has it whole, or has each of its lines as a booking or within a visit. It is new only if
    /// the diary has none of its lines.
    pub async fn admit<'r, 'c: 'r>(
        &mut self,
        context: &mut CallContext<'c>,
        row: Wanted<'r>,
    ) -> Result<Admission, Failure> {
        let new_id = match self.find(context, &row).await {
            Ok(Found::Booking(found)) => {
                let parts = parts::of(&found).map(|(part, _)| part).collect();
                return Ok(Admission::Present { lacks_phone: lacks_phone(&row, &found), parts });
            }
            Ok(Found::Erased) => return Ok(Admission::Erased),
            Ok(Found::Nothing(id)) => Ok(id),
            // The booking that has a joined row's id may be just one of its lines.
            Err(refusal @ Failure::Refused(..)) => Err(refusal),
            Err(fault) => return Err(fault),
        };
        let mut found: Vec<Option<Booking>> = vec![None; row.lines().len()];
        for (line, found) in row.joined.iter().zip(&mut found) {
            match self.find(context, line).await? {
                Found::Booking(booking) => *found = Some(*booking),
                Found::Erased => return Ok(Admission::Erased),
                Found::Nothing(_) => {}
            }
        }
        if new_id.is_ok() {
            let visits = self.visits_of(&row);
            // A second line for the same service, staff and time is not the one that the visit was made from.
            let lines = row.lines().iter().zip(&mut found).filter(|(line, _)| line.row.occurrence == 0);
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
        let new = row.into_new(context, id.clone());
        let decided = context.decide_new(new).await?;
        self.ids.insert(id, Some(decided.booking().clone()));
        Ok(Admission::New(decided.into()))
    }
}

fn partly_present(found: &Booking, missing: &Wanted) -> Refusal {
    let (id, when) = (&found.id, found.plan.promised.format("%Y-%m-%d %H:%M"));
    let (service, time) = (&missing.legs()[0].service.name, missing.wall.format("%H:%M"));
    BadInput::ImportedInPart {
        booking_id: id.to_string(),
        when: when.to_string(),
        service: service.clone(),
        time: time.to_string(),
    }
    .into()
}
