//! Storing a booking, with all that follows from it.

use slotkeeper_rules::audit::{ChangeKind, Facts};
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::booking::{Booking, By};
use slotkeeper_rules::business::Business;
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::lifecycle::Transition;

use crate::db::item::{ItemKey, Stored};
use crate::unit_of_work::EntryDraft;
use crate::{Fault, Needs, Shelf, UnitOfWork};

impl UnitOfWork<'_> {
    /// Stores a new booking, or a new state of one, with its copies, its holds, its phone's active bookings and its
    /// customer's record.
    pub async fn put_booking(
        &mut self,
        business: &Business,
        old: Option<&Stored<Booking>>,
        transition: &Transition,
    ) -> Result<(), Fault> {
        let Some(event) = transition.step().map(ChangeKind::from) else { return Ok(()) };
        let (before, new) = (old.map(|old| &old.value), transition.booking());
        let active = |it: &Booking| {
            it.status
                .is_active()
                .then(|| (it.customer.name.clone(), it.customer.phone.clone(), it.plan.during(), it.counts_as()))
        };
        let states = || before.into_iter().chain([new]);
        let mut phones: Vec<Phone> = states().filter_map(|it| it.customer.phone.clone()).collect();
        phones.dedup();
        phones.retain(|_| before.and_then(active) != active(new));
        let people = states().filter_map(|it| CustomerIdentity::of(&it.customer)).collect();
        let (old_uses, uses) = (before.map(Booking::uses).unwrap_or_default(), new.uses());
        let takes_new_time = uses.iter().any(|used| !old_uses.contains(used));
        self.replace_uses(old_uses, uses, Needs { phones: phones.clone(), people, ..Needs::default() }).await?;
        phones.iter().try_for_each(|phone| self.note_active(phone, new))?;
        let mut was_unsure = self.unsure_of(business, states())?;
        // A booking that staff had let stand was never noted.
        was_unsure.retain(|it| before.is_none_or(|before| before.id != it.booking || !before.waived));
        self.list_in_customer(before, new, event == ChangeKind::Edited).await?;
        self.note_unmet(new, &self.unsure_of(business, states())? - &was_unsure)?;
        // An agent's booking rests on the number not being barred, or being known to be.
        let is_placed = matches!(event, ChangeKind::Booked | ChangeKind::Rescheduled);
        if let Some(phone) = new.customer.phone.as_ref().filter(|_| is_placed && transition.by() != By::Staff) {
            self.check_unchanged(ItemKey::phone_record(phone));
        }
        // A booking that is placed or takes more time commits only if the wide blocks are as they were read. Otherwise a new
        // block could leave it out of its conflicts, or an agent's move that the block forbids could go through.
        if takes_new_time || is_placed || event == ChangeKind::Approved && new.status.is_active() {
            self.check_unchanged(ItemKey::wide_blocks());
        }
        let data = serde_json::to_string(new)?;
        before.into_iter().flat_map(ItemKey::copies).for_each(|place| self.write(place, None, None));
        ItemKey::copies(new).into_iter().for_each(|place| self.write(place, Some(data.clone()), None));
        if let (ChangeKind::Requested, Some(request)) = (event, &new.request) {
            self.write(Shelf::Requests.at(&request.id), Some(serde_json::to_string(&new.id)?), None);
        }
        if let (ChangeKind::Erased, Some(plan)) = (event, &new.imported_as) {
            self.write(ItemKey::erased_row(plan, &new.id), Some(serde_json::to_string(plan)?), None);
        }
        let mut step = self.put_record(event, Shelf::Bookings.at(&new.id), old, data);
        step.change.booking = Some(Facts::of(before, transition));
        let request = new.request.as_ref().or(before.and_then(|before| before.request.as_ref()));
        let (booking, request) = (Some(new.id.clone()), request.map(|request| request.id.clone()));
        let phone = before.unwrap_or(new).customer.phone.as_ref().map(Phone::masked);
        self.writes.steps.push(EntryDraft { booking, request, phone, ..step });
        Ok(())
    }

    /// As [`Self::put_booking`], unless the transaction is full. Then nothing more may be put.
    #[expect(clippy::disallowed_methods)]
    pub async fn put_booking_if_room(
        &mut self,
        business: &Business,
        old: Option<&Stored<Booking>>,
        transition: &Transition,
    ) -> Result<bool, Fault> {
        let so_far = self.writes.clone();
        self.put_booking(business, old, transition).await?;
        Ok(self.keep_if_room(so_far, 0))
    }

    /// Takes `booking` into account from here on without storing it, as a dry run does.
    pub async fn suppose(&mut self, booking: &Booking) -> Result<(), Fault> {
        let (uses, phone) = (booking.uses(), booking.customer.phone.as_ref().filter(|_| booking.status.is_active()));
        let days = uses.iter().map(|used| used.busy.during.days()).collect();
        self.load(Needs { days, phones: phone.into_iter().cloned().collect(), ..Needs::default() }).await?;
        uses.iter().for_each(|used| self.diary.add(used));
        if let Some(active_bookings) =
            phone.and_then(|phone| self.active_bookings.get_mut(&ItemKey::active_bookings(phone)))
        {
            active_bookings.note(booking, self.now);
        }
        Ok(())
    }

    fn note_active(&mut self, phone: &Phone, booking: &Booking) -> Result<(), Fault> {
        let mut active = self.active_bookings(phone)?.clone();
        if booking.customer.phone.as_ref() == Some(phone) {
            active.note(booking, self.now);
        } else {
            active.forget(&booking.id);
        }
        self.write_derived(ItemKey::active_bookings(phone), Some(&active).filter(|active| !active.is_empty()))?;
        self.active_bookings.insert(ItemKey::active_bookings(phone), active);
        Ok(())
    }
}
