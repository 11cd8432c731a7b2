//! Making a booking: for a caller, at the desk, as one date of a series, or from a row of an import.

use chrono::NaiveDateTime;

use super::customer_checks::Kept;
use super::transition::check_status_change;
use super::{
    Actor, Grouping, Invoicing, Lifecycle, Refused, Step, Transition, customer_checks, deposits, unless_strict,
};
use crate::base::id::{BookingId, SeriesId};
use crate::base::money::Money;
use crate::base::refusal::Refusal;
use crate::base::status::{PaymentStatus, Status};
use crate::base::time::Instant;
use crate::booking::bill::Bill;
use crate::booking::contact::Contact;
use crate::booking::payment::Recorder;
use crate::booking::plan::Plan;
use crate::booking::verification::Verification;
use crate::booking::{Booking, By};
use crate::business::{Business, PlaceRef};
use crate::scheduling::availability::RuleSet;
use crate::scheduling::obstacles;
use crate::scheduling::query::SlotQuery;

#[derive(Clone)]
pub struct NewBooking<'b> {
    pub id: BookingId,
    pub query: SlotQuery<'b>,
    pub wall: NaiveDateTime,
    pub customer: Contact,
    pub source: Source,
    pub invoicing: Invoicing,
    /// Whether to refuse, rather than warn, if the booking breaks a rule that staff may set aside.
    pub strict: bool,
    /// Whether staff typed a number that probably has a digit missing or doubled. They are only warned, whereas an
    /// agent is refused earlier.
    pub is_phone_doubtful: bool,
}

/// Where a new booking comes from.
#[derive(Clone)]
pub enum Source {
    /// One booking. If a plan was `shown` in a preview, its staff are kept while they are still free. `through` is the
    /// key or other entrance that the call came through, as the log names it.
    Single {
        shown: Option<Box<Plan>>,
        through: String,
        /// The id of the party's first booking, if several customers are booked together.
        party: Option<BookingId>,
    },
    Series(SeriesId, Grouping),
    Import(ImportedRow),
}

/// What an imported row says, beyond its customer, services and time.
#[derive(Clone)]
pub struct ImportedRow {
    pub status: Status,
    pub payment: PaymentStatus,
    /// The price of the whole visit.
    pub price: Option<Money>,
    pub paid: Option<Money>,
    pub series: Option<SeriesId>,
    pub fingerprint: String,
    /// Whether Slotkeeper itself exported the row. The booking was allowed when it was made, so it may overlap another
    /// of the customer's.
    pub was_exported: bool,
    pub verification: Verification,
    /// Whether the row names a service or staff member that is not in the business file. Its plan is then taken as it
    /// is.
    pub has_former: bool,
    /// The row's place, if that is not in the business file.
    pub former_place: Option<PlaceRef>,
}

impl NewBooking<'_> {
    /// Whether the booking's name and number can be trusted, if `actor` makes it.
    pub fn verification(&self, actor: Actor) -> Verification {
        match &self.source {
            Source::Import(row) => row.verification,
            _ => actor.verification().unwrap_or(Verification::Verified),
        }
    }

    /// Whether this is an imported booking that is over or called off, so that neither the diary nor the customer's
    /// other bookings affect it.
    pub fn is_history(&self, business: &Business, now: Instant) -> bool {
        let Source::Import(row) = &self.source else { return false };
        let is_in_class =
            self.query.class().is_some() && business.zone.reaching(self.wall) + self.query.shortest() > now;
        !(row.status.is_active() || (row.status == Status::Completed && is_in_class))
    }
}

pub(super) fn create<'b>(lifecycle: &Lifecycle<'b, '_>, new: NewBooking<'b>) -> Result<Transition, Refused<'b>> {
    let may_keep_seat = !new.is_history(lifecycle.business, lifecycle.now);
    let verification = new.verification(lifecycle.actor);
    let NewBooking { id, query, wall, mut customer, source, invoicing, strict, is_phone_doubtful } = new;
    customer.wrote_notes = lifecycle.actor.by() == By::Customer && !customer.notes.is_empty();
    let kept = Kept::default();
    // A row is taken as it is written, whoever would see its customer today.
    let is_imported = matches!(source, Source::Import(_));
    let mut query = if is_imported { query } else { customer_checks::admit(lifecycle, query, &id, kept)? };
    customer_checks::check_answered(lifecycle, &query, kept, !customer.notes.is_empty())?;
    let limits = lifecycle.limits(&id, &customer, verification);
    let plan_at = |query, limits| lifecycle.plan_at(query, wall, lifecycle.actor.rule_set(), &id, limits);
    // An imported booking's prerequisites were the concern of the diary that it came from.
    let waived = is_imported && query.has_prerequisites();
    let is_active = !matches!(&source, Source::Import(row) if !row.status.is_active());
    let warnings_for = |booking: &Booking| {
        let of_the_phone = is_phone_doubtful.then_some(Refusal::DoubtfulPhone);
        unless_strict(of_the_phone.into_iter().chain(lifecycle.warnings(booking, kept, false)?).collect(), strict)
    };
    let booking = |plan| Booking {
        id: id.clone(),
        accepted: if is_active { lifecycle.accepted_conflicts(&id, &plan) } else { vec![] },
        imported_as: None,
        status: if customer_checks::must_wait(lifecycle, &plan, kept) {
            Status::PendingConfirmation
        } else {
            Status::Confirmed
        },
        plan,
        bill: Bill::default(),
        payment_in_format_2: None,
        paid_in_format_2: None,
        waived,
        verification,
        customer,
        request: None,
        origin: None,
        series: None,
        party: None,
        created_at: lifecycle.now,
        moved_at: None,
        changes: 0,
        late: false,
        keeps_seat: false,
        made_by: Some(lifecycle.actor.by()),
        through: None,
        adopted: false,
        attending: None,
        marked_told: None,
        doubt: None,
        part_marks: Default::default(),
    };

    match source {
        Source::Single { shown, through, party } => {
            let limits = limits.map(|limits| limits.in_party(party.clone()));
            let with_same_staff = shown.and_then(|shown| plan_at(query.pinned_to(&shown)?, limits.clone()).ok());
            let plan = with_same_staff.map_or_else(|| plan_at(query, limits.clone()), Ok)?;
            let doubt = customer_checks::doubt(lifecycle, limits.as_ref(), &plan);
            let through = (verification == Verification::Unverified).then_some(through);
            let grouping = party
                .as_ref()
                .map_or(Grouping::Alone, |first| if *first == id { Grouping::FirstOfParty } else { Grouping::Further });
            let mut booking = Booking { doubt, through, party, ..booking(plan) };
            deposits::charge_new(lifecycle, &mut booking, invoicing)?;
            let warnings = warnings_for(&booking)?;
            Ok(Transition::creating(booking, Step::Booked, lifecycle.actor, warnings).with_grouping(grouping))
        }
        Source::Series(series, grouping) => {
            // Only the first date of an agent's course is worth other times. Any other date is just left out.
            let is_asked_for = lifecycle.actor != Actor::Staff && grouping != Grouping::Further;
            let plan = plan_at(query, limits).map_err(|it| if is_asked_for { it } else { it.refusal.into() })?;
            let mut booking = Booking { series: Some(series), ..booking(plan) };
            deposits::charge_new(lifecycle, &mut booking, invoicing)?;
            let warnings = warnings_for(&booking)?;
            if let Some(clash) = warnings.iter().find(|warning| warning.rules_out_a_date()) {
                return Err(clash.clone().into());
            }
            Ok(Transition::creating(booking, Step::Booked, lifecycle.actor, warnings).with_grouping(grouping))
        }
        Source::Import(ImportedRow {
            status,
            payment,
            price,
            paid,
            series,
            fingerprint,
            was_exported,
            has_former,
            former_place,
            ..
        }) => {
            query.may_lack_a_place = former_place.is_some() || lifecycle.business.zone.reaching(wall) <= lifecycle.now;
            let mut plan = if status.is_active() && !has_former {
                plan_at(query, limits.filter(|_| !was_exported)).map_err(|refused| refused.refusal)?
            } else {
                query.recorded(wall, lifecycle.business)?
            };
            plan.place = former_place.or(plan.place);
            if status.is_active() && has_former && plan.during().end > lifecycle.now {
                obstacles::check_clear(lifecycle.availability(RuleSet::Staff), &plan, None)?;
            }
            if matches!(status, Status::Completed | Status::NoShow) {
                check_status_change(Status::Confirmed, status, plan.start() <= lifecycle.now)?;
            }
            if let Some(price) = price {
                plan.set_price(price);
            }
            let keeps_seat = status == Status::Completed && may_keep_seat && lifecycle.has_free_seat(&plan, &id);
            let total = paid.map(|paid| paid.minor);
            let bill =
                Bill::stated(payment, total, plan.price().minor, lifecycle.now, lifecycle.author, Recorder::Staff);
            let booking = Booking { status, bill, series, origin: Some(fingerprint), keeps_seat, ..booking(plan) };
            Ok(Transition::creating(booking, Step::Imported, lifecycle.actor, vec![]))
        }
    }
}
