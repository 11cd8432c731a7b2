//! The steps that a customer must hear of first: making a booking, and a move that changes what they pay.

use chrono::NaiveDateTime;
use slotkeeper_rules::access::caller::{Claimed, Entrance};
use slotkeeper_rules::audit::Outcome;
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::name::fold;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::base::status::Status;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::contact::Contact;
use slotkeeper_rules::booking::plan::Plan;
use slotkeeper_rules::booking::request::{Asks, Request};
use slotkeeper_rules::lifecycle::{Amendment, Command, NewBooking, Source};
use slotkeeper_rules::scheduling::preview::Preview;
use slotkeeper_rules::scheduling::query::SlotQuery;

use crate::{CallContext, Failure};

pub enum Confirmed {
    /// Nothing has changed. This is what a confirmation would do.
    NotYet(Box<Plan>),
    Done(Box<Booking>),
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
        let key = self.preview_key(&[&claimed.phone.identity(), &fold(name), &query.services()], wall);
        let (today, needs) = (business.zone.date(now), self.needs(Some(wall.date()), Some(&claimed.phone)));
        let is_public = caller.entrance == Entrance::Public;
        let public = async { Ok(if is_public { Some(store.public_bookings(today).await?) } else { None }) };
        let (mut previews, public, ()) = futures::try_join!(store.previews(&key), public, self.work.load(needs))?;

        let mut shown = previews.latest(now, |plan| agreed && query.admits(plan)).cloned();
        if let Some(preview) = &shown
            && let Some(made) = store.booking(&preview.booking).await?
        {
            if made.status.is_active() && made.plan.is_placed_like(&preview.plan) && claimed.owns(&made) {
                self.summary.booking_id = Some(made.id.clone());
                if made.status == Status::PendingConfirmation {
                    self.summary.outcome = Outcome::NeedsApproval;
                }
                return Ok(Confirmed::Done(made.value.into()));
            }
            shown = None;
        }

        let id = shown.as_ref().map_or_else(|| BookingId::random(&mut self.rng), |shown| shown.booking.clone());
        let customer = Contact::new(name, Some(claimed.phone.clone()), &mut self.rng);
        let source = Source::Single { shown: shown.as_ref().map(|shown| shown.plan.clone().into()) };
        let decided =
            self.decide_new(NewBooking { id: id.clone(), query, wall, customer, source, strict: false }).await?;
        caller.check_public_limit(business, public.as_ref().map_or(0, |made| made.value))?;

        let plan = decided.booking().plan.clone();
        if shown.is_some_and(|shown| shown.plan == plan) {
            public.iter().try_for_each(|made| self.work.count_public_booking(today, made))?;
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
        let needs = self.needs(Some(amendment.wall.date()), claimed.map(|claimed| &claimed.phone));
        let may_see = |booking: &Booking| claimed.is_none_or(|claimed| claimed.owns(booking));
        let (booking, mut previews) =
            futures::try_join!(self.booking_with(typed, may_see, needs), async { Ok(store.previews(&key).await?) })?;

        let decided = self.decide(&booking, Command::Amend(amendment)).await?;
        let plan = match &decided.booking().request {
            Some(Request { asks: Asks::Reschedule { to, .. }, .. }) => to,
            _ => &decided.booking().plan,
        };
        let changes_price = decided.step().is_some() && plan.price() != booking.plan.price();
        if changes_price && previews.latest(self.now, |shown| agreed && shown == plan).is_none() {
            previews.add(Preview { booking: id, plan: plan.clone(), shown_at: self.now });
            self.work.put_previews(&key, &previews)?;
            return Ok((booking.value, Confirmed::NotYet(plan.clone().into())));
        }
        Ok((booking.value, Confirmed::Done(self.save(decided).await?.booking().clone().into())))
    }

    /// The same only for the same key, kind of caller, `subject` and time.
    fn preview_key(&self, subject: &[&str], wall: NaiveDateTime) -> Digest {
        let (actor, wall) = (format!("{:?}", self.actor()), wall.to_string());
        self.config.fingerprint(&[&[self.call.actor.as_str(), &actor], subject, &[&wall]].concat())
    }
}
