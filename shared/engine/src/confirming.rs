//! The steps that a customer must hear of first: making a booking, and a move that changes what they pay.

use chrono::NaiveDateTime;
use slotkeeper_rules::access::caller::Claimed;
use slotkeeper_rules::audit::Outcome;
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::name::fold;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::base::status::Status;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::contact::Contact;
use slotkeeper_rules::booking::plan::Plan;
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::customer::person::Person;
use slotkeeper_rules::lifecycle::{Amendment, Command, NewBooking, Source};
use slotkeeper_rules::scheduling::preview::Preview;
use slotkeeper_rules::scheduling::query::SlotQuery;

use crate::{CallContext, Failure};

pub enum Confirmed {
    /// Nothing has changed. This is what a confirmation would do.
    NotYet(Box<Plan>),
    Done(Box<Booking>),
    /// It was booked by an earlier call, perhaps someone else's, and this caller is unverified. Its id must not be given.
    Repeated(Box<Booking>),
}

impl<'a> CallContext<'a> {
    /// Books only if the customer has `agreed`, and to exactly what a preview showed this caller.
    pub async fn book_if_confirmed(
        &mut self,
        query: SlotQuery<'a>,
        wall: NaiveDateTime,
        name: &str,
        claimed: &Claimed,
        agreed: bool,
    ) -> Result<Confirmed, Failure> {
        let (business, store, caller, now) = (self.business, self.store, &self.call.caller, self.now);
        let key = self.preview_key(&[&claimed.phone().identity(), &fold(name), &query.services()], wall);
        let count = store.count(caller.quota_to_book(business, &self.call.actor), self.today());
        let person = Person { name: name.into(), phone: Some(claimed.phone().clone()) };
        let mut needs = self.needs_of(Some(wall.date()), Some(&person));
        needs.people_to_add.extend(agreed.then_some(person));
        let (mut previews, count, ()) = futures::try_join!(store.previews(&key), count, self.work.load(needs))?;

        // An unverified caller is never `customer_busy`, so for them even a new preview would lead to a second booking.
        let is_unverified = claimed.verification == Verification::Unverified;
        let earlier: Vec<&Preview> =
            previews.valid(now).filter(|it| (agreed || is_unverified) && query.admits(&it.plan)).collect();
        let made = store.bookings(&earlier.iter().map(|it| it.booking.clone()).collect::<Vec<_>>()).await?;
        let stands = |it: &&Preview| {
            made.get(&it.booking)
                .filter(|made| made.status.is_active() && made.plan.is_placed_like(&it.plan) && claimed.owns(made))
        };
        if let Some(made) = earlier.iter().find_map(stands) {
            self.summary.booking_id = Some(made.id.clone());
            if made.status == Status::PendingConfirmation {
                self.summary.outcome = Outcome::NeedsApproval;
            }
            let made = made.value.clone().into();
            return Ok(if is_unverified { Confirmed::Repeated(made) } else { Confirmed::Done(made) });
        }
        let shown = earlier.first().filter(|it| agreed && !made.contains_key(&it.booking)).map(|it| (*it).clone());

        let id = shown.as_ref().map_or_else(|| BookingId::random(&mut self.rng), |shown| shown.booking.clone());
        let customer = Contact::new(name, Some(claimed.phone().clone()), &mut self.rng);
        let source = Source::Single {
            shown: shown.as_ref().map(|shown| shown.plan.clone().into()),
            through: self.call.actor.clone(),
        };
        let decided =
            self.decide_new(NewBooking { id: id.clone(), query, wall, customer, source, strict: false }).await?;
        self.check_quota(count.as_ref()).await?;

        let plan = decided.booking().plan.clone();
        if shown.is_some_and(|shown| shown.plan == plan) {
            count.into_iter().try_for_each(|count| self.work.count_one_more(count))?;
            return Ok(Confirmed::Done(self.save(decided).await?.booking().clone().into()));
        }
        previews.add(Preview { booking: id, plan: plan.clone(), shown_at: now });
        self.work.put_previews(&key, &previews)?;
        Ok(Confirmed::NotYet(plan.into()))
    }

    /// Moves the booking whose id was `typed`, or asks to. A new price needs the customer to have `agreed` to a
    /// preview of it. Gives the booking as it was found, too.
    pub async fn move_if_confirmed(
        &mut self,
        typed: &str,
        claimed: Option<&Claimed>,
        amendment: Amendment<'_>,
        agreed: bool,
    ) -> Result<(Booking, Confirmed), Failure> {
        let id = BookingId::parse(typed).ok_or(Refusal::NoBooking)?;
        let (store, key) = (self.store, self.preview_key(&[id.as_str()], amendment.wall));
        let needs = self.needs(Some(amendment.wall.date()), claimed.map(Claimed::phone));
        let may_see = |booking: &Booking| claimed.is_none_or(|claimed| claimed.owns(booking));
        let count = store.count(self.call.caller.quota_to_move(self.business, &id), self.today());
        let own = async { Ok(futures::try_join!(store.previews(&key), count)?) };
        let (booking, (mut previews, count)) = futures::try_join!(self.booking_with(typed, may_see, needs), own)?;

        let decided = self.decide(&booking, Command::Amend(amendment)).await?;
        let count = count.filter(|_| decided.step().is_some());
        self.check_quota(count.as_ref()).await?;
        let asked = decided.booking().request.as_ref().and_then(|request| request.asks.plan());
        let plan = asked.unwrap_or(&decided.booking().plan);
        let changes_price = decided.step().is_some() && plan.price() != booking.plan.price();
        if changes_price && !(agreed && previews.valid(self.now).any(|shown| shown.plan == *plan)) {
            previews.add(Preview { booking: id, plan: plan.clone(), shown_at: self.now });
            self.work.put_previews(&key, &previews)?;
            return Ok((booking.value, Confirmed::NotYet(plan.clone().into())));
        }
        count.into_iter().try_for_each(|count| self.work.count_one_more(count))?;
        Ok((booking.value, Confirmed::Done(self.save(decided).await?.booking().clone().into())))
    }

    /// The same only for the same key, kind of caller, `subject` and time.
    fn preview_key(&self, subject: &[&str], wall: NaiveDateTime) -> Digest {
        let (actor, wall) = (format!("{:?}", self.actor()), wall.to_string());
        self.config.fingerprint(&[&[self.call.actor.as_str(), &actor], subject, &[&wall]].concat())
    }
}
