//! Changing a booking for a caller, who must hear first of a new price or of a service that is dropped.

use slotkeeper_rules::access::caller::Claimed;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::plan::Plan;
use slotkeeper_rules::lifecycle::{Amendment, Command};
use slotkeeper_rules::scheduling::preview::Preview;

use crate::{CallContext, Failure};

pub struct Moved {
    /// As it now is.
    pub booking: Booking,
    /// If nothing has changed yet, what a confirmation would do.
    pub preview: Option<Plan>,
}

impl CallContext<'_> {
    /// Moves the booking whose id was `typed`, or asks to, unless it needs a preview that the customer has not `agreed` to.
    /// It must still be at any revision that was `seen`.
    pub async fn move_if_confirmed(
        &mut self,
        typed: &str,
        claimed: Option<&Claimed>,
        seen: Option<u32>,
        amendment: Amendment<'_>,
        agreed: bool,
    ) -> Result<Moved, Failure> {
        let id = BookingId::parse(typed).ok_or(Refusal::NoBooking)?;
        let (store, key) = (self.store, self.preview_key(&[id.to_string()]));
        let needs = self.needs(amendment.date, claimed.map(Claimed::phone));
        let may_see = |booking: &Booking| claimed.is_none_or(|claimed| claimed.owns(booking));
        let count = store.count(self.call.caller.quota_to_move(self.business, &id), self.today());
        let own = async { Ok(futures::try_join!(store.previews(&key), count)?) };
        let (booking, (mut previews, count)) = futures::try_join!(self.booking_with(typed, may_see, needs), own)?;

        booking.check_revision(seen)?;
        let decided = self.decide(&booking, Command::Amend(amendment)).await?;
        let count = count.filter(|_| decided.step().is_some());
        self.check_quota(count.as_ref()).await?;
        let asked = decided.booking().request.as_ref().and_then(|request| request.asks.plan());
        let (old, new) = (&booking.plan, asked.unwrap_or(&decided.booking().plan));
        let must_be_heard = new.price() != old.price() || new.segments().count() < old.segments().count();
        if decided.step().is_some() && must_be_heard && !(agreed && previews.valid(self.now).any(|it| it.plan == *new))
        {
            previews.add(Preview::of(id, new.clone(), self.now));
            self.work.put_previews(&key, &previews)?;
            return Ok(Moved { booking: booking.value, preview: Some(new.clone()) });
        }
        count.into_iter().try_for_each(|count| self.work.add_to_count(count))?;
        Ok(Moved { booking: self.save(decided).await?.booking().clone(), preview: None })
    }
}
