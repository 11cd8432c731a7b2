//! Booking for an agent, who must read a preview to the customer and hear them agree before anything changes.

use chrono::NaiveDateTime;
use slotkeeper_rules::access::caller::Claimed;
use slotkeeper_rules::audit::Outcome;
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::id::{BookingId, InvoiceId};
use slotkeeper_rules::base::name::{check_customer_name, fold};
use slotkeeper_rules::base::person_name::PersonName;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::contact::Contact;
use slotkeeper_rules::booking::plan::Plan;
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::business::texts::Language;
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::customer::matching;
use slotkeeper_rules::lifecycle::{Actor, Invoicing, NewBooking, Source};
use slotkeeper_rules::scheduling::preview::{PaymentTerms, Preview};
use slotkeeper_rules::scheduling::query::SlotQuery;
use slotkeeper_store::{Fault, Needs, bookings, previews, quotas};

use super::course::{self, Course, Repeating};
use super::repeating::Clash;
use super::steps::{self, Decided};
use crate::customer::identify;
use crate::{CallContext, Failure};

const MAX_COMPANIONS: usize = 3;
const MAX_NAMES_ON_FILE: usize = 10;

/// One customer, or a few who want the same service at the same time under one phone number.
pub struct Party<'a, 'n> {
    /// What the first of them wants.
    pub query: SlotQuery<'a>,
    pub wall: NaiveDateTime,
    /// From [`party_names`].
    pub names: Vec<&'n str>,
    pub claimed: &'n Claimed,
    pub notes: Option<&'n str>,
    pub language: Option<Language>,
    /// For a course, which is for one person.
    pub repeating: Option<Repeating>,
}

/// Checks the names of a customer and their companions, and lists them with the customer's first.
pub fn party_names<'n>(
    customer: &'n str,
    companions: &'n [String],
    has_extra_services: bool,
) -> Result<Vec<&'n str>, Refusal> {
    if companions.len() > MAX_COMPANIONS {
        return Err(BadInput::TooManyCompanions { max: MAX_COMPANIONS }.into());
    }
    if !companions.is_empty() && has_extra_services {
        return Err(BadInput::PartyWithExtras.into());
    }
    let names: Vec<&str> = std::iter::once(customer).chain(companions.iter().map(String::as_str)).collect();
    let parsed: Vec<PersonName> = names.iter().map(|name| PersonName::parse(name)).collect();
    if (1..parsed.len()).any(|n| parsed[..n].iter().any(|earlier| earlier.is_same_as(&parsed[n]))) {
        return Err(BadInput::SameNameInParty.into());
    }
    for name in &names {
        check_customer_name(name)?;
    }
    Ok(names)
}

pub struct BookingOutcome {
    pub stage: Stage,
    /// In the order of the party's names, or of the course's dates. A preview's bookings are not stored.
    pub bookings: Vec<Booking>,
    /// The dates of a course that are left out.
    pub clashes: Vec<Clash>,
    /// If a verified caller's preview has a name that her number does not have, the names that it does have.
    pub names_on_file: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// Nothing has changed. A confirmation would make these bookings.
    Previewed,
    Booked,
    /// An earlier call booked these. If this caller is unverified, that call may have been someone else's, so the reply
    /// must not give the ids.
    BookedAlready,
}

/// Books only if the customer has `agreed`, and only exactly what a preview showed this caller. Otherwise it stores a
/// new preview. A party or a course is booked whole, or not at all.
pub async fn book_if_confirmed<'a>(
    context: &mut CallContext<'a>,
    party: Party<'a, '_>,
    agreed: bool,
) -> Result<BookingOutcome, Failure> {
    let Party { query, wall, names, claimed, notes, language, repeating } = &party;
    if repeating.is_some() && names.len() > 1 {
        return Err(BadInput::CourseForAParty.into());
    }
    if repeating.is_some() && claimed.verification == Verification::Unverified {
        return Err(Refusal::CourseNeedsCaller.into());
    }
    let starts = repeating.map_or(Ok(vec![*wall]), |repeating| repeating.starts(context, *wall))?;
    let store = context.store;
    let now = context.now;
    let mut subject = vec![claimed.phone().identity(), query.services(), wall.to_string()];
    subject.extend(names.iter().map(|name| fold(name)));
    subject.extend(starts[1..].iter().map(ToString::to_string));
    let key = preview_key(context, &subject);
    let count =
        quotas::count(store, context.call.caller.quota_to_book(context.business, &context.call.actor), context.today());
    let days = starts.iter().flat_map(|start| steps::needs_for_start(context, Some(start.date()), None).days).collect();
    let customer = |name: &&str| CustomerIdentity { name: (*name).into(), phone: Some(claimed.phone().clone()) };
    let mut needs = Needs { days, ..identify::needs(names.iter().map(customer).collect()) };
    if agreed || repeating.is_some() {
        needs.customers_to_add = needs.names.clone();
    }
    let (mut previews, count, ()) = futures::try_join!(previews::get(store, &key), count, context.work.load(needs))?;
    let mut acted_for = context.work.customers_on(claimed.phone())?;
    acted_for.retain(|customer| claimed.acts_for(customer));
    if names.iter().any(|name| matching::named(name, acted_for.iter().copied()).is_none()) {
        claimed.check_uncontradicted()?;
    }
    let acted_for: Vec<_> = acted_for.into_iter().map(|customer| Some(customer.id.clone())).collect();

    // An unverified caller is never refused with `customer_busy`, so a new preview would lead them to a second booking.
    // Their earlier previews are therefore checked even when they do not confirm.
    let is_unverified = claimed.verification == Verification::Unverified;
    let earlier: Vec<&Preview> =
        previews.valid(now).filter(|preview| (agreed || is_unverified) && query.admits(&preview.plan)).collect();
    let ids: Vec<BookingId> = earlier.iter().flat_map(|preview| preview.party()).map(|(id, _)| id.clone()).collect();
    let stored = bookings::by_ids(store, &ids).await?;
    let booked_as_shown = |(id, plan): (&BookingId, &Plan)| {
        let booking = stored.get(id)?;
        let is_reached = claimed.owns(booking) || acted_for.contains(&booking.customer.id);
        let stands = booking.status.is_active() && booking.plan.has_same_staff_and_times(plan) && is_reached;
        stands.then(|| booking.value.clone())
    };
    let all_booked = |preview: &&Preview| preview.party().map(booked_as_shown).collect::<Option<Vec<Booking>>>();
    if let Some(bookings) = earlier.iter().find_map(all_booked) {
        context.summary.booking_id = Some(bookings[0].id.clone());
        if bookings[0].is_unconfirmed() {
            context.summary.outcome = Outcome::NeedsApproval;
        }
        let stage = Stage::BookedAlready;
        return Ok(BookingOutcome { stage, bookings, clashes: vec![], names_on_file: vec![] });
    }

    let shown = earlier.first().filter(|it| agreed && !stored.contains_key(&it.booking)).map(|it| (*it).clone());
    let shown = shown.filter(|shown| !shown.has_other_language(*language));
    let language = language.or(shown.as_ref().and_then(|shown| shown.language));
    if shown.as_ref().is_some_and(|shown| shown.had_notes) && notes.is_none() {
        return Err(BadInput::PreviewHadNotes.into());
    }
    let new = new_bookings(context, &party, shown.as_ref(), language);
    let count = count.map(|count| count.for_party(names.len()));
    // Only saving a course shows whether it fits, so a preview undoes that.
    let mut unsaved = None;
    let (decided, clashes) = if repeating.is_some() {
        context.check_quota(count.as_ref()).await?;
        unsaved = Some((context.work.clone(), context.summary.clone()));
        context.use_quota(count.clone())?;
        let Course { booked, clashes } = course::save(context, &new[0], &starts, shown.as_ref()).await?;
        (booked, clashes)
    } else {
        let decided = steps::decide_party(context, new).await?;
        context.check_quota(count.as_ref()).await?;
        (decided, vec![])
    };
    let bookings: Vec<Booking> = decided.iter().map(|decided| decided.booking().clone()).collect();
    let terms = PaymentTerms::of_each(&bookings);
    if shown.is_some_and(|shown| shown.terms == terms && shown.party().eq(bookings.iter().map(|it| (&it.id, &it.plan))))
    {
        if unsaved.is_none() {
            context.use_quota(count)?;
            save_party(context, &decided).await?;
        }
        return Ok(BookingOutcome { stage: Stage::Booked, bookings, clashes, names_on_file: vec![] });
    }

    if let Some(before) = unsaved {
        (context.work, context.summary) = before;
    }
    let mut planned: Vec<(BookingId, Plan)> = bookings.iter().map(|it| (it.id.clone(), it.plan.clone())).collect();
    let (id, plan) = planned.remove(0);
    previews.add(Preview {
        companions: planned,
        had_notes: notes.is_some(),
        language,
        terms,
        ..Preview::of(id, plan, now)
    });
    previews::put(&mut context.work, &key, &previews)?;
    let names_on_file = names_on_file(context, claimed, &decided)?;
    Ok(BookingOutcome { stage: Stage::Previewed, bookings, clashes, names_on_file })
}

async fn save_party(context: &mut CallContext<'_>, party: &[Decided]) -> Result<(), Failure> {
    for decided in party {
        if !steps::save_if_room(context, decided).await? {
            return Err(BadInput::PartyTooLarge.into());
        }
    }
    Ok(())
}

/// The names that the agent can ask about, with those that are near a new name first.
fn names_on_file(context: &CallContext, claimed: &Claimed, party: &[Decided]) -> Result<Vec<String>, Fault> {
    let members = || party.iter().filter_map(|decided| decided.customer.as_ref());
    if claimed.verification == Verification::Unverified || members().all(|member| member.was_verified) {
        return Ok(vec![]);
    }
    let mut known = matching::known_to(claimed.phone(), context.work.customers_on(claimed.phone())?);
    known.retain(|it| members().all(|member| member.customer.id != it.id));
    known.sort_by_key(|it| (members().all(|member| !member.customer.possible_duplicates.contains(&it.id)), &it.name));
    Ok(known.into_iter().take(MAX_NAMES_ON_FILE).map(|customer| customer.name.clone()).collect())
}

/// One new booking for each name. If a preview was `shown`, they take its ids and its staff.
fn new_bookings<'a>(
    context: &mut CallContext<'a>,
    party: &Party<'a, '_>,
    shown: Option<&Preview>,
    language: Option<Language>,
) -> Vec<NewBooking<'a>> {
    let mut shown = shown.into_iter().flat_map(Preview::party);
    let mut bookings: Vec<NewBooking> = vec![];
    let invoicing = Invoicing::IfDue(InvoiceId::random(&mut context.rng));
    for name in &party.names {
        let (id, plan) = shown.next().unzip();
        let id = id.cloned().unwrap_or_else(|| BookingId::random(&mut context.rng));
        let mut customer = Contact::new(name, Some(party.claimed.phone().clone()), &mut context.rng);
        customer.add_note(party.notes);
        customer.language = language;
        let source = Source::Single {
            shown: plan.map(|plan| plan.clone().into()),
            through: context.call.actor.clone(),
            party: None,
        };
        let query =
            if bookings.is_empty() { party.query.clone() } else { party.query.for_a_companion(context.business) };
        let wall = party.wall;
        let invoicing = invoicing.clone();
        bookings.push(NewBooking {
            id,
            query,
            wall,
            customer,
            source,
            invoicing,
            strict: false,
            is_phone_doubtful: false,
        });
    }
    bookings
}

/// Where previews are stored. Two calls share previews only if they have the same key, kind of caller and `subject`.
pub(super) fn preview_key(context: &CallContext, subject: &[String]) -> Digest {
    let kind_of_caller = match context.actor() {
        Actor::Customer(Verification::Verified) => "Customer(Verified)",
        Actor::Customer(Verification::Unverified) => "Customer(Unverified)",
        Actor::Owner => "Owner",
        Actor::Staff => "Staff",
    };
    let mut parts = vec![context.call.actor.as_str(), kind_of_caller];
    parts.extend(subject.iter().map(String::as_str));
    context.config.fingerprint(&parts)
}
