//! Booking for a caller, who must hear a preview first: for one person, or for a few together.

use chrono::NaiveDateTime;
use slotkeeper_rules::access::caller::Claimed;
use slotkeeper_rules::audit::Outcome;
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::name::fold;
use slotkeeper_rules::base::refusal::BadInput;
use slotkeeper_rules::base::status::Status;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::contact::Contact;
use slotkeeper_rules::booking::plan::Plan;
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::lifecycle::{NewBooking, Source};
use slotkeeper_rules::scheduling::preview::Preview;
use slotkeeper_rules::scheduling::query::SlotQuery;

use crate::{CallContext, Failure};

/// Who wants what, and when.
pub struct Party<'a, 'n> {
    /// For the first of them.
    pub query: SlotQuery<'a>,
    pub wall: NaiveDateTime,
    /// At least one.
    pub names: Vec<&'n str>,
    pub claimed: &'n Claimed,
    pub notes: Option<&'n str>,
}

/// Each in the order of the names.
pub enum Booked {
    /// Nothing has changed. This is what a confirmation would do.
    NotYet(Vec<Plan>),
    Now(Vec<Booking>),
    /// By an earlier call. If this caller is unverified, that may have been someone else's, and no id may be given.
    Already(Vec<Booking>),
}

impl<'a> CallContext<'a> {
    /// Books only if the customer has `agreed`, and to exactly what a preview showed this caller. All are booked, or none.
    pub async fn book_if_confirmed(&mut self, party: Party<'a, '_>, agreed: bool) -> Result<Booked, Failure> {
        let (store, now, Party { query, wall, names, claimed, notes }) = (self.store, self.now, &party);
        let subject = [claimed.phone().identity(), query.services(), wall.to_string()];
        let subject: Vec<String> = subject.into_iter().chain(names.iter().map(|name| fold(name))).collect();
        let key = self.preview_key(&subject);
        let count = store.count(self.call.caller.quota_to_book(self.business, &self.call.actor), self.today());
        let mut needs = self.needs(Some(wall.date()), Some(claimed.phone()));
        needs.people = names
            .iter()
            .map(|name| CustomerIdentity { name: (*name).into(), phone: Some(claimed.phone().clone()) })
            .collect();
        needs.people_to_add = if agreed { needs.people.clone() } else { vec![] };
        let (mut previews, count, ()) = futures::try_join!(store.previews(&key), count, self.work.load(needs))?;

        // An unverified caller is never `customer_busy`, so for them even a new preview would lead to a second booking.
        let is_unverified = claimed.verification == Verification::Unverified;
        let earlier: Vec<&Preview> =
            previews.valid(now).filter(|it| (agreed || is_unverified) && query.admits(&it.plan)).collect();
        let ids: Vec<BookingId> = earlier.iter().flat_map(|it| it.party()).map(|(id, _)| id.clone()).collect();
        let made = store.bookings(&ids).await?;
        let stands = |(id, plan): (&BookingId, &Plan)| {
            let made =
                made.get(id).filter(|it| it.status.is_active() && it.plan.is_placed_like(plan) && claimed.owns(it));
            made.map(|made| made.value.clone())
        };
        if let Some(made) = earlier.iter().find_map(|it| it.party().map(stands).collect::<Option<Vec<Booking>>>()) {
            self.summary.booking_id = Some(made[0].id.clone());
            if made[0].status == Status::PendingConfirmation {
                self.summary.outcome = Outcome::NeedsApproval;
            }
            return Ok(Booked::Already(made));
        }

        let shown = earlier.first().filter(|it| agreed && !made.contains_key(&it.booking)).map(|it| (*it).clone());
        if shown.as_ref().is_some_and(|shown| shown.had_notes) && notes.is_none() {
            return Err(BadInput::PreviewHadNotes.into());
        }
        let new = self.new_bookings(&party, shown.as_ref());
        let decided = self.decide_party(new).await?;
        let count = count.map(|count| count.for_party(names.len()));
        self.check_quota(count.as_ref()).await?;
        let bookings: Vec<Booking> = decided.iter().map(|it| it.booking().clone()).collect();
        if shown.is_some_and(|shown| shown.party().map(|(_, plan)| plan).eq(bookings.iter().map(|it| &it.plan))) {
            count.into_iter().try_for_each(|count| self.work.add_to_count(count))?;
            for decided in &decided {
                if !self.save_if_room(decided).await? {
                    return Err(BadInput::PartyTooLarge.into());
                }
            }
            return Ok(Booked::Now(bookings));
        }
        let mut planned: Vec<(BookingId, Plan)> = bookings.into_iter().map(|it| (it.id, it.plan)).collect();
        let plans = planned.iter().map(|(_, plan)| plan.clone()).collect();
        let (id, plan) = planned.remove(0);
        previews.add(Preview { companions: planned, had_notes: notes.is_some(), ..Preview::of(id, plan, now) });
        self.work.put_previews(&key, &previews)?;
        Ok(Booked::NotYet(plans))
    }

    /// With the ids and people that were `shown`, if any were.
    fn new_bookings(&mut self, party: &Party<'a, '_>, shown: Option<&Preview>) -> Vec<NewBooking<'a>> {
        let (mut shown, mut first) = (shown.into_iter().flat_map(Preview::party), None);
        let new = |(n, name): (usize, &&str)| {
            let (id, plan) = shown.next().unzip();
            let id = id.cloned().unwrap_or_else(|| BookingId::random(&mut self.rng));
            let mut customer = Contact::new(name, Some(party.claimed.phone().clone()), &mut self.rng);
            customer.add_note(party.notes);
            let source = Source::Single {
                shown: plan.map(|plan| plan.clone().into()),
                through: self.call.actor.clone(),
                party: Some(first.get_or_insert(id.clone()).clone()).filter(|_| party.names.len() > 1),
            };
            let query = if n == 0 { party.query.clone() } else { party.query.for_a_companion(self.business) };
            NewBooking { id, query, wall: party.wall, customer, source, strict: false, is_phone_doubtful: false }
        };
        party.names.iter().enumerate().map(new).collect()
    }

    /// The same only for the same key, kind of caller and `subject`.
    pub(crate) fn preview_key(&self, subject: &[String]) -> Digest {
        let actor = format!("{:?}", self.actor());
        let parts: Vec<&str> = [&self.call.actor, &actor].into_iter().chain(subject).map(String::as_str).collect();
        self.config.fingerprint(&parts)
    }
}
